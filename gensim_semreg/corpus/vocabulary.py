"""The words that a model keeps, and the numbering that kernels see."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gensim.utils import keep_vocab_item
from numpy.typing import NDArray

from .._native.text_to_ids import Lexicon
from .._util.arrays import Counts, Floats, Ids
from .counts import DROPPED, WordCounts

BOUNDARY = 0  # starts and ends each sentence
UNKNOWN = 1  # stands for every word that was not kept
FIRST_WORD = 2

TrimRule = Callable[[str, int, int], int]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Word i has id FIRST_WORD + i; `counts` is by id."""

    words: list[str]
    counts: Counts
    unknown_types: int = 0  # how many distinct words the unknown class stands for

    @classmethod
    def empty(cls) -> "Vocabulary":
        return cls([], np.zeros(FIRST_WORD, np.int64))

    @classmethod
    def select(cls, seen: WordCounts, min_count: int) -> "Vocabulary":
        """The words seen `min_count` times or more, most frequent first."""
        return cls.empty().extended(seen, kept_words(seen, min_count))

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.closed(self.words)

    @cached_property
    def unigrams(self) -> Floats:
        """The natural log of each id's share of the text."""
        counts = np.maximum(self.counts, 0.5)
        return np.log(counts / counts.sum()).astype(np.float32)

    @property
    def unknown_cost(self) -> float:
        """What an unknown word scores less than its class, of which it has an equal share."""
        return math.log(max(self.unknown_types, 1))

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.words, self.counts, self.unknown_types)

    @property
    def size(self) -> int:
        """The number of ids."""
        return len(self.counts)

    def numbering(self, seen: WordCounts) -> Ids:
        """Our id for each provisional id of `seen`."""
        ids = np.full(len(seen) + 1, UNKNOWN, np.int32)
        ids[seen.lexicon.find(self.words)] = np.arange(FIRST_WORD, self.size)
        ids[0] = BOUNDARY
        return ids

    def extended(
        self, seen: WordCounts, keep: NDArray[np.bool_], by_frequency: bool = True
    ) -> "Vocabulary":
        """With the counts of `seen` added, and its kept new words after the present ones."""
        ids = self.numbering(seen)
        new = np.flatnonzero(keep & (ids == UNKNOWN))
        if by_frequency:
            new = new[np.argsort(-seen.by_id[new], kind="stable")]
        ids[new] = np.arange(self.size, self.size + len(new))
        counts = np.pad(self.counts, (0, len(new)))
        np.add.at(counts, ids, seen.by_id)
        # Earlier unknown words are not stored, so the overlap of two corpora cannot be counted.
        unknown_types = max(
            self.unknown_types, int(np.count_nonzero(ids == UNKNOWN)) + seen.get(DROPPED, 0)
        )
        return Vocabulary(self.words + seen.lexicon.spell(new), counts, unknown_types)


def kept_words(
    seen: WordCounts, min_count: int, trim_rule: TrimRule | None = None
) -> NDArray[np.bool_]:
    """A mask by provisional id."""
    if trim_rule is None:
        keep = seen.by_id[1:] >= min_count
    else:
        pairs = zip(seen, seen.by_id[1:].tolist(), strict=True)
        keep = np.array([keep_vocab_item(*pair, min_count, trim_rule) for pair in pairs], bool)
    keep = np.concatenate([[False], keep])
    keep[seen.lexicon.find([DROPPED])] = False
    return keep


def effective_min_count(seen: WordCounts, min_count: int, *limits: int | None) -> int:
    """Words that are tied with the first one past a limit on their number all go."""
    most = min((limit for limit in limits if limit is not None), default=len(seen))
    counts = np.where(kept_words(seen, 0), seen.by_id, 0)
    return max(min_count, int(np.sort(counts)[-most - 1]) + 1) if most < len(seen) else min_count
