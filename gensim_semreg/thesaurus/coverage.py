"""How much of a thesaurus a vocabulary can use."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from .._util.messages import examples
from ..corpus.spelling import match
from .graph import Graph


@dataclass(frozen=True, repr=False)
class Coverage:
    """How much of a thesaurus a vocabulary can use. Print it for a summary.

    Attributes:
        matched: From each thesaurus word to the vocabulary word that it stands for.
        unmatched: The other thesaurus words.
        vocabulary_size: The number of vocabulary words.
        pairs: The number of pairs in the thesaurus.
        matched_pairs: The number of those with both words in the vocabulary.
    """

    matched: dict[str, str]
    unmatched: list[str]
    vocabulary_size: int
    pairs: int
    matched_pairs: int

    @classmethod
    def of(cls, graph: Graph, vocabulary: Sequence[str]) -> "Coverage":
        places = match(graph.words, vocabulary)
        found = zip(graph.words, places.tolist(), strict=True)
        return cls(
            matched={word: vocabulary[place] for word, place in found if place >= 0},
            unmatched=list(compress(graph.words, places < 0)),
            vocabulary_size=len(vocabulary),
            pairs=len(graph.pairs),
            matched_pairs=int((places[graph.pairs] >= 0).all(axis=1).sum()),
        )

    @property
    def respelled(self) -> dict[str, str]:
        """The matches that differ in case, or in space and underscore."""
        return {word: found for word, found in self.matched.items() if word != found}

    def __repr__(self) -> str:
        total = len(self.matched) + len(self.unmatched)
        lines = [
            f"{len(self.matched):,} of {total:,} thesaurus words are in the vocabulary "
            f"({len(self.respelled):,} under another case or spacing)",
            f"{self.matched_pairs:,} of {self.pairs:,} pairs have both words in the vocabulary",
            f"{len(set(self.matched.values())):,} of {self.vocabulary_size:,} vocabulary words "
            "are in the thesaurus",
        ]
        if self.unmatched:
            lines.append(f"not matched: {examples(self.unmatched)}")
        return "\n".join(lines)
