"""The count of every distinct word, without a Python object for each."""

from collections.abc import Iterator, Mapping

import numpy as np

from .._arrays import Counts, Ids
from .._checks import whole_number
from .._native import text
from .shards import Shard


class WordCounts(Mapping[str, int]):
    """Words have provisional ids from 1, in order of first sight; id 0 counts sentences."""

    def __init__(self) -> None:
        self.lexicon = text.Lexicon()
        self._counts = np.zeros(1, np.int64)

    @classmethod
    def from_mapping(cls, frequencies: Mapping[str, int], sentences: int = 0) -> "WordCounts":
        counts = cls()
        counts.lexicon.scan_sentences(iter([list(frequencies)]), 1)
        checked = (whole_number(f"the count of {w!r}", n, 0) for w, n in frequencies.items())
        counts._counts = np.array([sentences, *checked], np.int64)
        return counts

    def add(self, shard: Shard) -> Ids:
        """Count a shard in; returns the provisional id for each of its ids."""
        ids = self.lexicon.absorb(shard.letters, shard.ends)
        if len(self._counts) <= len(self):
            self._counts = np.pad(self._counts, (0, len(self)))
        self._counts[ids] += shard.counts
        return ids

    def check_not_empty(self) -> None:
        if not len(self):
            raise ValueError(
                "the corpus is empty: it holds no words, or is an iterator already used"
            )

    @property
    def by_id(self) -> Counts:
        return self._counts[: len(self) + 1]

    @property
    def total_words(self) -> int:
        return int(self.by_id[1:].sum())

    @property
    def sentences(self) -> int:
        return int(self._counts[0])

    def __len__(self) -> int:
        return self.lexicon.size

    def __iter__(self) -> Iterator[str]:
        return iter(self.lexicon.spell(np.arange(1, len(self) + 1, dtype=np.int64)))

    def __getitem__(self, word: str) -> int:
        if not (isinstance(word, str) and (found := self.lexicon.find([word])[0])):
            raise KeyError(word)
        return int(self._counts[found])

    def __reduce__(self) -> tuple[object, ...]:
        frequencies = dict(zip(self, self.by_id[1:].tolist(), strict=True))
        return WordCounts.from_mapping, (frequencies, self.sentences)
