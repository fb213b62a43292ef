"""Array types, and the aligned, padded tables that kernels work on."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
Counts = NDArray[np.int64]

LINE = 16  # floats in a cache line
_LINE_BYTES = 64


def whole_lines(count: int) -> int:
    return -(-count // LINE) * LINE


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Zeros that start on a cache line. NumPy asks for huge pages when they are many."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + _LINE_BYTES, np.uint8)
    start = -raw.ctypes.data % _LINE_BYTES
    return raw[start : start + size].view(dtype).reshape(shape)


def padded(vectors: NDArray[Any], rows: int | None = None) -> Floats:
    """An aligned copy whose rows are whole lines, with zero rows added up to `rows`."""
    count, size = vectors.shape
    table = aligned_zeros((count if rows is None else rows, whole_lines(size)))
    table[:count, :size] = vectors
    return table


def row_lengths(vectors: NDArray[Any]) -> NDArray[np.float64]:
    """A column of lengths, summed in double precision so that no square overflows."""
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]


def unit_rows(vectors: NDArray[Any]) -> Floats:
    """Each row at length 1; a row of zeros stays so."""
    return vectors / np.maximum(row_lengths(vectors), 1e-30).astype(np.float32)


def best_of_each(keys: NDArray[np.integer], scores: NDArray[Any]) -> Counts:
    """For each distinct key, in rising order, the place of its highest score."""
    order = np.argsort(keys, kind="stable")
    is_first = np.diff(keys[order], prepend=-1) != 0
    key_numbers, ordered = np.cumsum(is_first) - 1, scores[order]
    highest = ordered[is_first]
    np.maximum.at(highest, key_numbers, ordered)
    best = np.flatnonzero(ordered == highest[key_numbers])
    return order[best[np.diff(key_numbers[best], prepend=-1) != 0]]
