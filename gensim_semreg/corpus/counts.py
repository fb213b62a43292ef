"""The count of every distinct word, without a Python object for each."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from .._native import text_to_ids as text
from .._util.arrays import Counts, Ids
from .._util.checks import whole_number
from .shards import Shard

DROPPED = "\0dropped"  # stands for the words that were too rare to be counted
_FEWEST_KEPT_IN_PRUNING = 100_000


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


def without_rare_words(shards: Iterable[Shard], most: int, known: Sequence[str]) -> Iterator[Shard]:
    """The shards with DROPPED in place of the rarest words, found in bounded memory.

    As in gensim, the counts are pruned whenever there are too many. The shards wait in a file
    meanwhile, so that the words that are left can be counted exactly.
    """
    counts, most = WordCounts(), max(most, _FEWEST_KEPT_IN_PRUNING)
    with tempfile.TemporaryFile() as file:
        waiting = 0
        for shard in shards:
            pickle.dump(shard, file)
            waiting += 1
            counts.add(shard)
            if len(counts) > 2 * most:
                common = 1 + np.argsort(-counts.by_id[1:], kind="stable")[:most]
                spelled = zip(
                    counts.lexicon.spell(common), counts.by_id[common].tolist(), strict=True
                )
                counts = WordCounts.from_mapping(dict(spelled))
        counts.lexicon.scan_sentences(iter([known]), 1)
        file.seek(0)
        for _ in range(waiting):
            shard = pickle.load(file)
            words = np.array(shard.words(), object)
            words[counts.lexicon.find(words) == 0] = DROPPED
            lexicon = text.Lexicon()
            new_ids = np.roll(lexicon.scan_sentences(iter([words]), 1), 1)  # the boundary first
            yield Shard.of(lexicon, new_ids[shard.ids])
