"""The model's parameters, in the padded tables that kernels work on."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import kernels
from .._util.archive import Archive, require
from .._util.arrays import LINE, Counts, Floats, aligned_zeros, whole_lines
from .._util.memory import check_fits
from .._util.parallel import run_all
from .settings import Settings

PADDING_BIAS = -1e4  # gives the ids that only fill the last run no probability
_START_LENGTH = 0.3
_AUTOMATIC_SLOTS = (1 << 10, 1 << 28)
_SLOTS_PER_JOB = 1 << 22
_PARAMETERS = ("history", "prediction", "bias", "scales", "maxent")
_SQUARES = ("history_squares", "prediction_squares", "scale_squares")


@dataclass(frozen=True, eq=False)
class Weights:
    """Rows are by id. The squares are AdaGrad's sums, and empty in a slim model."""

    size: int
    maxent_order: int
    history: Floats
    prediction: Floats
    bias: Floats
    scales: Floats
    maxent: Floats
    history_squares: Floats
    prediction_squares: Floats
    scale_squares: Floats

    @classmethod
    def without_words(cls, settings: Settings) -> "Weights":
        width = whole_lines(settings.vector_size)
        scales = aligned_zeros((settings.window, width))
        scales[:, : settings.vector_size] = 1 / np.arange(1, settings.window + 1)[:, None]
        rows, numbers = aligned_zeros((0, width)), aligned_zeros((0,))
        return cls(
            settings.vector_size, settings.maxent_order, rows, rows, numbers, scales,
            aligned_zeros((LINE,)), numbers, numbers, np.ones_like(scales),
        )  # fmt: skip

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str, ids: int, settings: Settings) -> "Weights":
        if prefix + _SQUARES[0] not in archive.arrays:
            archive.verify()  # a slim model's tables are unpacked
        rows, width = whole_lines(ids), whole_lines(settings.vector_size)
        scales = (settings.window, width)
        shapes = [(rows, width), (rows, width), (rows,), scales, (None,)]
        if prefix + _SQUARES[0] in archive.arrays:
            named = zip(_PARAMETERS + _SQUARES, [*shapes, (rows,), (rows,), scales], strict=True)
            tables = [archive.array(prefix + name, np.float32, *shape) for name, shape in named]
        else:
            named = zip(_PARAMETERS, shapes, strict=True)
            tables = [_copied(archive.array(prefix + n, np.float16, *shape)) for n, shape in named]
            tables += [aligned_zeros((0,))] * len(_SQUARES)
        weights = cls(settings.vector_size, settings.maxent_order, *tables)
        squares, slots = tables[len(_PARAMETERS) :], len(weights.maxent)
        require(all(np.all(sums >= 1) for sums in squares), "its sums of squares are too low")
        require(slots >= LINE and slots.bit_count() == 1, "its hash table has the wrong size")
        return weights

    def to_arrays(self, prefix: str, slim: bool) -> dict[str, NDArray[Any]]:
        if slim:
            return {prefix + name: getattr(self, name).astype(np.float16) for name in _PARAMETERS}
        return {prefix + name: getattr(self, name) for name in _PARAMETERS + _SQUARES}

    @cached_property
    def network(self) -> "kernels.Network":
        tables = self.history, self.prediction, self.bias, self.scales, self.maxent
        return kernels.Network(*tables, self.size, self.maxent_order)

    @property
    def shape(self) -> dict[str, int]:
        """The settings that are fixed by the tables."""
        return {
            "vector_size": self.size,
            "window": len(self.scales),
            "maxent_order": self.maxent_order,
        }

    @property
    def lookback(self) -> int:
        """How many ids before a position its score can depend on."""
        return max(len(self.scales), self.maxent_order - 1)

    @property
    def is_slim(self) -> bool:
        return not self.scale_squares.size

    @property
    def nbytes(self) -> int:
        return sum(getattr(self, name).nbytes for name in _PARAMETERS)

    def copy(self) -> "Weights":
        tables = (_copied(getattr(self, name)) for name in _PARAMETERS + _SQUARES)
        return Weights(self.size, self.maxent_order, *tables)

    def writable(self) -> "Weights":
        """These weights, or a copy in memory if they are mapped."""
        return self if self.history.flags.writeable else self.copy()

    def grown(self, known: int, counts: Counts, settings: Settings) -> "Weights":
        """With fresh rows for the ids from `known` on. Every other score stays as it is."""
        ids, rows = len(counts), whole_lines(len(counts))
        slots = max(table_slots(settings, int(counts.sum())), len(self.maxent))
        check_fits(
            sum(memory_needs(settings, ids, slots).values()),
            "the model",
            "lower vector_size or maxent_size, or raise min_count",
        )

        def longer(table: Floats, filling: float) -> Floats:
            new = aligned_zeros((rows, *table.shape[1:]))
            new[:known], new[known:] = table[:known], filling
            return new

        history, prediction = longer(self.history, 0), longer(self.prediction, 0)
        rng = np.random.default_rng([settings.seed, known])
        for table in history, prediction:
            fresh = table[known:ids, : self.size]
            np.subtract(rng.random(fresh.shape, np.float32), 0.5, out=fresh)
            fresh *= _START_LENGTH * math.sqrt(12 / self.size)
        bias = longer(self.bias, PADDING_BIAS)
        bias[known:ids] = np.log(np.maximum(counts[known:], 0.5) / max(counts.sum(), 1))
        return Weights(
            self.size, self.maxent_order, history, prediction, bias, _copied(self.scales),
            _tiled(self.maxent, slots, settings.workers), longer(self.history_squares, 1),
            longer(self.prediction_squares, 1), _copied(self.scale_squares),
        )  # fmt: skip

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "network"}


def table_slots(settings: Settings, tokens: int) -> int:
    """The entries in the hash table: a power of two."""
    if settings.maxent_order < 2:
        return LINE
    fewest, most = _AUTOMATIC_SLOTS
    # Distinct n-grams grow more slowly than the text does.
    automatic = min(max(32 * (tokens * (settings.maxent_order - 1)) ** 0.82, fewest), most)
    return max(1 << (int(settings.maxent_size or automatic) - 1).bit_length(), LINE)


def memory_needs(settings: Settings, ids: int, slots: int) -> dict[str, int]:
    """Bytes, under the names that gensim's report uses where it has one."""
    table = 4 * ids * (whole_lines(settings.vector_size) + 2)
    return {
        "vocab": 200 * ids,
        "vectors": 4 * ids * settings.vector_size,
        "history": table,
        "syn1neg": table,
        "maxent": 4 * slots,
    }


def _copied(table: NDArray[Any]) -> Floats:
    copy = aligned_zeros(table.shape)
    copy[...] = table
    return copy


def _tiled(table: Floats, slots: int, workers: int) -> Floats:
    """A slot is a hash modulo the size, so a table of repeats holds the same features.

    Zeros are written too: threads that first read a page and then write it stall each other.
    """
    if slots == len(table) and table.flags.writeable:
        return table
    repeats = aligned_zeros((slots // len(table), len(table)))
    step = max(_SLOTS_PER_JOB // len(table), 1)
    run_all(
        lambda i: np.copyto(repeats[i : i + step], table), range(0, len(repeats), step), workers
    )
    return repeats.reshape(-1)
