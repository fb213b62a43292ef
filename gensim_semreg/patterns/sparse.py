"""Sparse matrices in the one form that kernels and saved files take: float32 CSR, int32 indices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .._util.archive import Archive, require
from .._util.arrays import Floats

_MAX_ENTRIES = 2**31 - 1


def compact(matrix: Any) -> csr_array:
    """Without stored zeros. The argument's arrays may be reused."""
    matrix = csr_array(matrix, dtype=np.float32)
    matrix.eliminate_zeros()
    if matrix.nnz > _MAX_ENTRIES:
        raise ValueError(f"the patterns give over {_MAX_ENTRIES:,} word pairs: raise min_count")
    matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    matrix.indices = matrix.indices.astype(np.int32, copy=False)
    return matrix


def with_values(matrix: csr_array, values: NDArray[Any]) -> csr_array:
    """A new matrix that has other values in the same places."""
    return compact(csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape))


def row_sizes(matrix: csr_array) -> NDArray[np.int32]:
    return np.diff(matrix.indptr)


def trust(matrix: csr_array, half: float) -> Floats:
    """For each row, from 0 for no entries, through 0.5 for `half` of them, toward 1."""
    sizes = row_sizes(matrix).astype(np.float32)
    return sizes / (sizes + half)


def by_entry(matrix: csr_array, row_values: NDArray[Any]) -> NDArray[Any]:
    """For each entry, the value that belongs to its row."""
    return np.repeat(row_values, row_sizes(matrix))


def row_of_entry(matrix: csr_array) -> NDArray[np.int32]:
    return by_entry(matrix, np.arange(matrix.shape[0], dtype=np.int32))


def scaled_rows(matrix: csr_array, scales: NDArray[Any]) -> csr_array:
    return with_values(matrix, matrix.data * by_entry(matrix, scales))


def reciprocal(values: NDArray[Any]) -> Floats:
    """1 / values, and 0 for 0."""
    return np.divide(1, values, out=np.zeros(values.shape, np.float32), where=values > 0)


def unit_rows(matrix: csr_array) -> csr_array:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return scaled_rows(matrix, reciprocal(np.sqrt(squares.sum(axis=1))))


def packed(name: str, matrix: csr_array) -> dict[str, NDArray[Any]]:
    return {
        f"{name}.values": matrix.data,
        f"{name}.columns": matrix.indices,
        f"{name}.starts": matrix.indptr,
    }


def unpacked(archive: Archive, name: str, size: int | None, low: float, high: float) -> csr_array:
    """The checked square matrix, whose values must lie from `low` to `high`."""
    values = archive.array(f"{name}.values", np.float32, None)
    columns = archive.array(f"{name}.columns", np.int32, len(values))
    starts = archive.array(f"{name}.starts", np.int32, None if size is None else size + 1)
    size = len(starts) - 1
    is_in_order = size >= 0 and not starts[0] and starts[-1] == len(values)
    require(is_in_order and np.all(starts[1:] >= starts[:-1]), f"the rows of {name} overlap")
    fits = (columns >= 0) & (columns < size) & (values >= low) & (values <= high)
    require(fits.all(), f"{name} has an entry out of range")
    return compact(csr_array((values, columns, starts), (size, size), copy=True))
