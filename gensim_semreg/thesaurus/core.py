"""The `Thesaurus` that users hold."""

import os
from collections.abc import Iterable, KeysView, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._util.archive import Archive
from .._util.checks import real_number
from .._util.display import html_table
from .._util.files import PathLike
from .._util.messages import named, option
from ..corpus.spelling import folded, match
from ..vectors.keyed import vocabulary_of
from . import formats
from .coverage import Coverage
from .expansion import expand
from .formats.lists import read_list
from .graph import MAX_WEIGHT, Graph, GraphBuilder
from .wordnet import Wordnet

_ARRAY_PREFIX = "thesaurus."
_PAIRS_SHOWN = 6


class Thesaurus:
    """Weighted pairs of synonyms and antonyms. Pairs have no direction; a thesaurus never changes.

    Args:
        synonyms: Items of (word, word) or (word, word, weight). The weight is 1 if it is left out.
        antonyms: The same. A pair on both lists is an antonym.

    Examples:
        >>> sizes = Thesaurus(synonyms=[("big", "large")], antonyms=[("big", "small", 2)])
        >>> sizes
        <Thesaurus of 3 words, 1 synonym pairs, 1 antonym pairs>
    """

    def __init__(
        self,
        synonyms: Iterable[Sequence[Any]] | None = None,
        antonyms: Iterable[Sequence[Any]] | None = None,
    ) -> None:
        builder = GraphBuilder()
        for name, pairs, sign in ("synonyms", synonyms, 1), ("antonyms", antonyms, -1):
            if isinstance(pairs, str | os.PathLike):
                raise TypeError(f"{name} must be pairs of words; Thesaurus.from_lists reads files")
            if isinstance(pairs, Mapping):
                raise TypeError(f"{name} must be pairs such as [('big', 'large')], not a mapping")
            for pair in () if pairs is None else pairs:
                first, second, weight = _checked_pair(name, pair)
                builder.relate(first, [second], sign * weight)
        self.graph = builder.build()

    @classmethod
    def wordnet(cls) -> "Thesaurus":
        """English, from the table of Princeton WordNet 3.0 in this package.

        Examples:
            >>> "cold" in Thesaurus.wordnet().antonyms("hot")
            True
        """
        return cls._of(expand(Wordnet.shipped()))

    @classmethod
    def load(
        cls, path: PathLike, format: str | None = None, encoding: str | None = None
    ) -> "Thesaurus":
        """Read a thesaurus file.

        Args:
            path: A path or URL, compressed or not.
            format: "csv", "tsv", "mythes", "wn-lmf", "omw", "solr", or "wordnet" for Princeton's
                folder. By default it follows from the extension.
            encoding: By default the one that the file declares, or else UTF-8.

        Examples:
            >>> from pathlib import Path
            >>> _ = Path("mine.csv").write_text("hot,cold,antonym")
            >>> Thesaurus.load("mine.csv").related("hot")
            {'cold': -1.0}
        """
        return cls._of_file(formats.read(path, format, encoding), path)

    @classmethod
    def from_lists(
        cls,
        synonyms: PathLike | None = None,
        antonyms: PathLike | None = None,
        encoding: str = "utf-8",
    ) -> "Thesaurus":
        """Read files that have on each line a word, and then the words that are related to it.

        Args:
            synonyms: The path of a file of synonyms.
            antonyms: The path of a file of antonyms.
            encoding: Of both.

        Examples:
            >>> from pathlib import Path
            >>> _ = Path("antonyms.txt").write_text("hot, cold, icy")
            >>> list(Thesaurus.from_lists(antonyms="antonyms.txt").antonyms("hot"))
            ['cold', 'icy']
        """
        given = [(path, sign) for path, sign in ((synonyms, 1), (antonyms, -1)) if path is not None]
        if not given:
            raise ValueError("from_lists needs the path of synonyms, of antonyms, or both")
        builder = GraphBuilder()
        for path, sign in given:
            read_list(builder, path, sign, encoding)
        return cls._of_file(builder.build(), " and ".join(str(path) for path, _ in given))

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Write a file that `load` reads.

        Args:
            path: A path or URL.
            format: "csv" or "tsv", which keep everything, or "solr", which keeps the synonyms. By
                default it follows from the extension.

        Examples:
            >>> sizes.save("sizes.csv")
        """
        formats.write(self.graph, path, format)

    def related(self, word: str) -> dict[str, float]:
        """A word's relations, strongest first, with negative weights for antonyms.

        Args:
            word: In any case or spacing.

        Examples:
            >>> sizes.related("Big")
            {'small': -2.0, 'large': 1.0}
        """
        place = self._place(word)
        weights = {} if place is None else self.graph.related(place)
        return dict(sorted(weights.items(), key=lambda item: (-abs(item[1]), item[0])))

    def synonyms(self, word: str) -> KeysView[str]:
        """A set of words, strongest first; empty for an unknown word.

        Args:
            word: In any case or spacing.

        Examples:
            >>> sizes.synonyms("large") == {"big"}
            True
        """
        return {other: w for other, w in self.related(word).items() if w > 0}.keys()

    def antonyms(self, word: str) -> KeysView[str]:
        """A set of words, strongest first; empty for an unknown word.

        Args:
            word: In any case or spacing.

        Examples:
            >>> sizes.antonyms("small") == {"big"}
            True
        """
        return {other: w for other, w in self.related(word).items() if w < 0}.keys()

    @property
    def words(self) -> KeysView[str]:
        """The set of its words. `len` and `in` work on the thesaurus itself too.

        Examples:
            >>> sorted(sizes.words)
            ['big', 'large', 'small']
        """
        return self._index.keys()

    def without(self, words: Iterable[str]) -> "Thesaurus":
        """A thesaurus with no relation of some words.

        Args:
            words: In any case or spacing.

        Examples:
            >>> sizes.without(["small"]).related("big")
            {'large': 1.0}
        """
        unwanted = [words] if isinstance(words, str) else vocabulary_of(words)
        return self._of(self.graph.restricted(match(self.graph.words, unwanted) < 0))

    def within(self, vectors: Any) -> "Thesaurus":
        """A thesaurus of only the relations among some words.

        Args:
            vectors: A model, `KeyedVectors` or a list of words.

        Examples:
            >>> sizes.within(["big", "small"]).related("big")
            {'small': -2.0}
        """
        return self._of(self.graph.restricted(match(self.graph.words, vocabulary_of(vectors)) >= 0))

    def coverage(self, vectors: Any) -> Coverage:
        """What matches a vocabulary, and what does not.

        Args:
            vectors: A model, `KeyedVectors` or a list of words.

        Examples:
            >>> sizes.coverage(["Big", "small"]).unmatched
            ['large']
        """
        return Coverage.of(self.graph, vocabulary_of(vectors))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """What a model file stores."""
        return self.graph.to_arrays(_ARRAY_PREFIX)

    @classmethod
    def from_archive(cls, archive: Archive) -> "Thesaurus":
        """The reverse of `to_arrays`."""
        return cls._of(Graph.from_archive(archive, _ARRAY_PREFIX))

    def __or__(self, other: "Thesaurus") -> "Thesaurus":
        """Both thesauri. The right side overrules the left, in any case or spacing.

        Examples:
            >>> (sizes | Thesaurus(antonyms=[("big", "large")])).related("large")
            {'big': -1.0}
        """
        if not isinstance(other, Thesaurus):
            return NotImplemented
        return self._of(self.graph.overruled_by(other.graph))

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._place(word) is not None

    def __len__(self) -> int:
        """The number of words."""
        return len(self.graph.words)

    @property
    def sizes(self) -> dict[str, int]:
        """The numbers of its words, its pairs of each kind, and its groups that are stored whole.

        Examples:
            >>> sizes.sizes["antonym_pairs"]
            1
        """
        weights = self.graph.weights
        return {
            "words": len(self),
            "synonym_pairs": int(np.count_nonzero(weights > 0)),
            "antonym_pairs": int(np.count_nonzero(weights < 0)),
            "large_groups": len(np.unique(self.graph.members[:, 0])),
        }

    def __repr__(self) -> str:
        sizes = (f"{size:,} {name.replace('_', ' ')}" for name, size in self.sizes.items() if size)
        return f"<Thesaurus of {', '.join(sizes) or 'no words'}>"

    def _repr_html_(self) -> str:
        facts = {name.replace("_", " "): f"{size:,}" for name, size in self.sizes.items()}
        words, pairs, weights = self.graph.words, self.graph.pairs, self.graph.weights
        for name, strengths in ("synonyms", weights), ("antonyms", -weights):
            strong = np.flatnonzero((strengths > 0) & (strengths == strengths.max(initial=0)))
            shown = pairs[strong[:: len(strong) // _PAIRS_SHOWN + 1]].tolist()
            facts[f"some {name}"] = "; ".join(f"{words[a]} - {words[b]}" for a, b in shown)
        return html_table(type(self).__name__, facts)

    def __getstate__(self) -> dict[str, Graph]:
        return {"graph": self.graph}

    @classmethod
    def _of(cls, graph: Graph) -> "Thesaurus":
        thesaurus = cls.__new__(cls)
        thesaurus.graph = graph
        return thesaurus

    @classmethod
    def _of_file(cls, graph: Graph, path: PathLike) -> "Thesaurus":
        if not graph.words:
            raise ValueError(
                f"{path}: no synonyms or antonyms found. If the file is in another format, pass "
                f"{option('format')}, or read a list of words with {named('Thesaurus.from_lists')}."
            )
        return cls._of(graph)

    def _place(self, word: str) -> int | None:
        if word in self._index:
            return self._index[word]
        return self._folded_index.get(next(folded([word])))

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.graph.words)}

    @cached_property
    def _folded_index(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(folded(self.graph.words))}


def as_thesaurus(source: "Thesaurus | PathLike") -> Thesaurus:
    """What a `thesaurus=` argument stands for."""
    if isinstance(source, Thesaurus):
        return source
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f'thesaurus must be "wordnet", a path or a Thesaurus, not {source!r:.60}')
    if isinstance(source, str) and source.lower() == "wordnet":
        return Thesaurus.wordnet()
    try:
        return Thesaurus.load(source)
    except FileNotFoundError as error:
        cause = 'thesaurus must be "wordnet", a path or a Thesaurus. No such file'
        raise FileNotFoundError(error.errno, cause, error.filename) from None


def _checked_pair(name: str, pair: Any) -> tuple[str, str, float]:
    items = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
    if len(items) not in (2, 3) or not all(isinstance(word, str) for word in items[:2]):
        error = ValueError if items and len(items) not in (2, 3) else TypeError
        raise error(f"{name} must hold (word, word) or (word, word, weight), not {pair!r:.60}")
    if not all(word.strip() for word in items[:2]):
        raise ValueError(f"{name} holds an empty word: {pair!r:.60}")
    weight = items[2] if len(items) == 3 else 1
    label = f"the weight of {items[0]!r:.40} and {items[1]!r:.40}"
    return str(items[0]), str(items[1]), real_number(label, weight, 0, MAX_WEIGHT)
