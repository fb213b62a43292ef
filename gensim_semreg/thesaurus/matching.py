"""Which vocabulary word each thesaurus word stands for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, repeat
from typing import Any
from unicodedata import normalize

import numpy as np

from .._arrays import Ids
from .graph import Graph

_EXAMPLES = 10


def folded(words: Iterable[str]) -> Iterator[str]:
    """The spellings without their differences of case, Unicode form, and space or underscore."""
    composed = map(partial(normalize, "NFKC"), words)
    return map(str.replace, map(str.casefold, composed), repeat(" "), repeat("_"))


def match(words: Sequence[str], vocabulary: Sequence[str]) -> Ids:
    """Each word's place in the vocabulary, or -1: its own spelling, else the first like it."""
    places = _places(words, vocabulary)
    missing = places < 0
    if missing.any():
        others = folded(compress(words, missing.tolist()))
        places[missing] = _places(others, list(folded(vocabulary)))
    return places


def _places(words: Iterable[str], vocabulary: Sequence[str]) -> Ids:
    first_place = dict(zip(reversed(vocabulary), range(len(vocabulary) - 1, -1, -1), strict=True))
    return np.fromiter(map(first_place.get, words, repeat(-1)), np.int32)


def vocabulary_of(vectors: Any) -> list[str]:
    """The words of a model, a `KeyedVectors` or a collection of words."""
    vectors = getattr(vectors, "wv", vectors)
    words = getattr(vectors, "index_to_key", vectors)
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        raise TypeError(f"expected a model, KeyedVectors or a list of words, not {vectors!r:.60}")
    return list(map(str, words))


@dataclass(frozen=True, repr=False)
class Coverage:
    """How much of a thesaurus a vocabulary can use. Print it for a summary."""

    matched: dict[str, str]  # thesaurus word to vocabulary word
    unmatched: list[str]
    vocabulary_size: int
    pairs: int
    matched_pairs: int  # with both words in the vocabulary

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


def examples(words: Sequence[str]) -> str:
    shown = ", ".join(f"{word!r:.40}" for word in words[:_EXAMPLES])
    return shown + (f" and {len(words) - _EXAMPLES:,} more" if len(words) > _EXAMPLES else "")
