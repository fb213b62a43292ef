"""The model's parameters, in the padded tables that kernels work on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from .._native import kernels
from .._util.archive import Archive, require
from .._util.arrays import Counts, Floats, aligned_zeros, whole_lines
from .._util.memory import check_fits
from . import ngrams
from .ngrams import Ngrams
from .settings import Settings

PADDING_BIAS = -1e4  # gives the ids that only fill the last run no probability
_START_LENGTH = 0.3
_START_GAIN = 0.2
_START_DECAYS = (0.75, 0.96)  # from the first dimension to the last
_WIDE = ("history", "prediction")  # in half precision in a slim model
_SQUARES = ("history_squares", "prediction_squares", "scale_squares")
_TABLES = (*_WIDE, "bias", "scales", *_SQUARES)


@dataclass(frozen=True, eq=False)
class Weights:
    """Rows are by id. The squares are AdaGrad's sums, and empty in a slim model."""

    size: int
    window: int
    maxent_order: int
    ngrams: Ngrams
    history: NDArray[Any]
    prediction: NDArray[Any]
    bias: Floats
    scales: Floats  # the window's; then the long context's gains, and the logits of its decays
    history_squares: Floats
    prediction_squares: Floats
    scale_squares: Floats

    @classmethod
    def without_words(cls, settings: Settings) -> "Weights":
        size, window, width = (
            settings.vector_size,
            settings.window,
            whole_lines(settings.vector_size),
        )
        scales = aligned_zeros((window + 2 * settings.long_context, width))
        scales[:window, :size] = 1 / np.arange(1, window + 1)[:, None]
        if settings.long_context:
            scales[window, :size] = _START_GAIN
            scales[-1, :size] = logit(np.linspace(*_START_DECAYS, size) / kernels.LONG_MAX_DECAY)
        rows, numbers = aligned_zeros((0, width)), aligned_zeros((0,))
        return cls(
            size, window, settings.maxent_order, Ngrams.none(), rows, rows, numbers, scales,
            numbers, numbers, np.ones_like(scales),
        )  # fmt: skip

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str, ids: int, settings: Settings) -> "Weights":
        rows, width = whole_lines(ids), whole_lines(settings.vector_size)
        scales = (settings.window + 2 * settings.long_context, width)
        is_slim = prefix + _SQUARES[0] not in archive.arrays
        dtype = np.float16 if is_slim else np.float32
        squares = [
            aligned_zeros((0,)) if is_slim else archive.array(prefix + name, np.float32, *shape)
            for name, shape in zip(_SQUARES, [(rows,), (rows,), scales], strict=True)
        ]
        require(all(np.all(sums >= 1) for sums in squares), "its sums of squares are too low")
        return cls(
            settings.vector_size, settings.window, settings.maxent_order,
            Ngrams.from_archive(archive, prefix, dtype),
            archive.array(prefix + "history", dtype, rows, width),
            archive.array(prefix + "prediction", dtype, rows, width),
            archive.array(prefix + "bias", np.float32, rows),
            archive.array(prefix + "scales", np.float32, *scales),
            *squares,
        )  # fmt: skip

    def to_arrays(self, prefix: str, slim: bool) -> dict[str, NDArray[Any]]:
        dtype = np.float16 if slim else np.float32
        return self.ngrams.to_arrays(prefix, dtype) | {
            prefix + name: getattr(self, name).astype(dtype if name in _WIDE else "f4", copy=False)
            for name in _TABLES
            if not (slim and name in _SQUARES)
        }

    @cached_property
    def network(self) -> "kernels.Network":
        return kernels.Network(
            self.history, self.prediction, self.bias, self.scales, self.ngrams.index,
            self.ngrams.slots, self.ngrams.values, self.size, self.window, self.maxent_order,
        )  # fmt: skip

    @property
    def long_context(self) -> bool:
        return len(self.scales) > self.window

    @property
    def shape(self) -> dict[str, int]:
        """The settings that are fixed by the tables."""
        fixed = {name: getattr(self, name) for name in ("window", "maxent_order", "long_context")}
        return {"vector_size": self.size} | fixed

    @property
    def lookback(self) -> int:
        """How many ids before a position its score can depend on."""
        return max(self.window, self.maxent_order - 1, self.long_context * kernels.LONG_HORIZON)

    @property
    def is_slim(self) -> bool:
        return not self.scale_squares.size

    def copy(self) -> "Weights":
        tables: dict[str, Any] = {name: _copied(getattr(self, name)) for name in _TABLES}
        features = replace(self.ngrams, values=_copied(self.ngrams.values))  # no index is changed
        return replace(self, ngrams=features, **tables)

    def writable(self) -> "Weights":
        """These weights, or a copy in memory if they are mapped."""
        return self if self.history.flags.writeable else self.copy()

    def grown(self, known: int, counts: Counts, settings: Settings) -> "Weights":
        """With fresh rows for the ids from `known` on. Every other score stays as it is."""
        ids, rows = len(counts), whole_lines(len(counts))
        check_fits(
            sum(memory_needs(settings, ids, int(counts.sum())).values()),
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
        return replace(
            self, history=history, prediction=prediction, bias=bias,
            history_squares=longer(self.history_squares, 1),
            prediction_squares=longer(self.prediction_squares, 1),
        )  # fmt: skip

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "network"}


def memory_needs(settings: Settings, ids: int, tokens: int) -> dict[str, int]:
    """Bytes, under the names that gensim's report uses where it has one."""
    table = 4 * ids * (whole_lines(settings.vector_size) + 2)
    slots = ngrams.slots_for(settings, tokens)
    return {
        "vocab": 200 * ids,
        "vectors": 4 * ids * settings.vector_size,
        "vectors_ngrams": 4
        * settings.subwords
        * settings.vector_size
        * (ids + (settings.bucket or 3 * ids)),
        "history": table,
        "syn1neg": table,
        "maxent": ngrams.bytes_for(slots, tokens * max(settings.maxent_order - 1, 0)),
    }


def _copied(table: Floats) -> Floats:
    copy = aligned_zeros(table.shape)
    copy[...] = table
    return copy
