"""The hashed n-gram features. Only n-grams that a corpus repeats have one.

cython_ext/ngram_slots.pxi describes the layout.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import kernels
from .._util.archive import Archive, require
from .._util.arrays import LINE, Ids, aligned_zeros
from .._util.memory import check_fits
from .._util.parallel import run_all
from ..corpus import Spool
from .settings import Settings

_UNIT = 3  # 32-bit words
_SLOTS_IN_A_UNIT = 64
_AUTOMATIC_SLOTS = (1 << 10, 1 << 31)
_MOST_VALUES = 2**32
_FILTER_WORDS = (1 << 10, 1 << 26)  # of 64 bits, in the filter that tells repeats
_NGRAMS_PER_FILTER_WORD = 16
_POSITIONS_PER_JOB = 1 << 20

Index = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Ngrams:
    slots: int
    index: Index
    values: NDArray[Any]

    @classmethod
    def none(cls) -> "Ngrams":
        return cls(LINE, empty_index(LINE), aligned_zeros((0,)))

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str, dtype: Any) -> "Ngrams":
        slots = int(archive.array(prefix + "ngram_slots", np.int64, 1)[0])
        require(slots >= LINE and slots.bit_count() == 1, "its hash table has the wrong size")
        index = archive.array(prefix + "ngram_index", np.uint32, _units(slots), _UNIT)
        values = archive.array(prefix + "ngram_values", dtype, None)
        # Kernels trust the index, so even a mapped one is read once.
        require(kernels.counts_fit(index, len(values)), "its n-gram index does not fit its values")
        return cls(slots, index, values)

    def to_arrays(self, prefix: str, dtype: Any) -> dict[str, NDArray[Any]]:
        return {
            prefix + "ngram_slots": np.array([self.slots], np.int64),
            prefix + "ngram_index": self.index,
            prefix + "ngram_values": self.values.astype(dtype, copy=False),
        }

    def with_repeats(
        self, spool: Spool, numbering: Ids, slots: int, settings: Settings
    ) -> "Ngrams":
        """With a feature of value 0 for each new n-gram that the corpus has twice."""
        contexts, slots = settings.maxent_order - 1, max(slots, self.slots)
        if contexts < 1:
            return self
        index = empty_index(slots)
        if len(self.values):
            # A slot is a hash modulo their number, so a table of repeats holds the same features.
            old = _flags(self.index).ravel()[: self.slots // 8]
            set_flags(index, np.tile(old, slots // self.slots))
        words = _power_of_two(spool.size * contexts / _NGRAMS_PER_FILTER_WORD, *_FILTER_WORDS)
        seen = np.full(words, 0, np.uint64)

        def mark(start: int) -> None:
            stop = min(start + _POSITIONS_PER_JOB, spool.size)
            ids = spool.read(start - contexts, stop, numbering)
            kernels.mark_repeats(index, slots, seen, ids, contexts, contexts)

        run_all(mark, range(0, spool.size, _POSITIONS_PER_JOB), settings.workers)
        if (count := kernels.count_slots(index)) > _MOST_VALUES:
            raise ValueError(f"there are over {_MOST_VALUES:,} n-gram features: lower maxent_size")
        check_fits(4 * count, "the n-gram features", "lower maxent_size or maxent_order")
        values = aligned_zeros((count,))
        values[:] = 0  # threads that first read a page and then write it stall each other
        if len(self.values):
            kernels.carry_over(self.index, self.slots, self.values, index, slots, values)
        return Ngrams(slots, index, values)


def slots_for(settings: Settings, tokens: int) -> int:
    if settings.maxent_order < 2:
        return LINE
    if settings.maxent_size:
        return _power_of_two(settings.maxent_size, LINE, 2**36)
    # Distinct n-grams grow more slowly than the text does.
    return _power_of_two(2500 * (tokens * (settings.maxent_order - 1)) ** 0.57, *_AUTOMATIC_SLOTS)


def bytes_for(slots: int, ngrams: int) -> int:
    """An estimate, in which a tenth of a corpus's n-grams are features."""
    return 4 * _UNIT * _units(slots) + 4 * min(slots, ngrams // 10)


def empty_index(slots: int) -> Index:
    return aligned_zeros((_units(slots), _UNIT), np.uint32)


def full_index(slots: int) -> Index:
    index = empty_index(slots)
    set_flags(index, np.full(slots // 8, 0xFF, np.uint8))
    kernels.count_slots(index)
    return index


def set_flags(index: Index, flags: NDArray[np.uint8]) -> None:
    """`flags` has a bit for each slot."""
    rows = _flags(index)
    rows[:] = np.pad(flags, (0, rows.size - len(flags))).reshape(rows.shape)


def _flags(index: Index) -> NDArray[np.uint8]:
    return index[:, 1:].view(np.uint8)


def _units(slots: int) -> int:
    return -(-slots // _SLOTS_IN_A_UNIT)


def _power_of_two(wanted: float, fewest: int, most: int) -> int:
    return 1 << (int(min(max(wanted, fewest), most)) - 1).bit_length()
