"""Nearest-neighbour smoothing. Smoothed rows are too dense to store, so they stay a product."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .._native.sparse_products import Rows, largest_products, product_norms
from .._util.arrays import Floats, Ids
from .._util.parallel import mapping
from .._util.progress import progress
from . import sparse

_MIN_PARTNERS_OF_A_NEIGHBOUR = 30
_PARTNERS_FOR_HALF_SMOOTHING = 20
_MAX_CANDIDATES = 20_000  # keeps the search linear in the number of pairs
_ROWS_PER_JOB = 256


@dataclass(frozen=True, eq=False)
class Neighbours:
    """For each of `words`, the nearest well-attested rows and their cosines, nearest first."""

    words: Ids
    nearest: Ids
    cosines: Floats

    @classmethod
    def find(cls, rows: csr_array, words: Ids, count: int, workers: int) -> "Neighbours":
        sizes = sparse.row_sizes(rows)
        candidates = np.argsort(-sizes, kind="stable")[:_MAX_CANDIDATES].astype(np.int32)
        candidates = candidates[sizes[candidates] >= _MIN_PARTNERS_OF_A_NEIGHBOUR]
        if not (count and len(candidates)):
            shape = (len(words), 0)
            return cls(words, np.zeros(shape, np.int32), np.zeros(shape, np.float32))
        column_of = np.full(len(sizes), -1, np.int32)
        column_of[candidates] = np.arange(len(candidates))
        columns = Rows(sparse.compact(rows[candidates].T))

        def search(block: slice) -> tuple[Ids, Floats]:
            left = Rows(sparse.compact(rows[words[block]]))
            return largest_products(left, columns, column_of[words[block]], count)

        found = _by_blocks("finding neighbours", search, len(words), workers)
        nearest, cosines = map(np.concatenate, zip(*found, strict=True))
        return cls(words, candidates[nearest], cosines)

    def mixture(self, rows: csr_array, count: int, alpha: float, workers: int) -> csr_array:
        """The matrix M for which M @ rows holds the smoothed unit rows of our words.

        A smoothed row is the row plus `alpha` times the cosine-weighted mean of its neighbours.
        Rows with few partners gain less: they would become the mean itself, and top every ranking.
        """
        cosines = self.cosines[:, :count]
        shares = alpha * sparse.trust(rows, _PARTNERS_FOR_HALF_SMOOTHING)[self.words, None]
        weights = shares * cosines * sparse.reciprocal(cosines.sum(axis=1, keepdims=True))
        values = np.column_stack([np.ones(len(self.words), np.float32), weights])
        columns = np.column_stack([self.words, self.nearest[:, :count]])
        places = (np.repeat(self.words, values.shape[1]), columns.ravel())
        mixture = sparse.compact(csr_array((values.ravel(), places), rows.shape))
        right = Rows(rows)

        def measure(block: slice) -> Floats:
            return product_norms(Rows(sparse.compact(mixture[self.words[block]])), right)

        norms: NDArray[np.float32] = np.zeros(rows.shape[0], np.float32)
        norms[self.words] = np.concatenate(
            _by_blocks("smoothing", measure, len(self.words), workers)
        )
        return sparse.scaled_rows(mixture, sparse.reciprocal(norms))


def _by_blocks[Result](
    label: str, work: Callable[[slice], Result], size: int, workers: int
) -> list[Result]:
    blocks = [slice(at, min(at + _ROWS_PER_JOB, size)) for at in range(0, size, _ROWS_PER_JOB)]
    results = []
    with progress(label, size) as advance, mapping(work, blocks, workers) as finished:
        for block, result in zip(blocks, finished, strict=True):
            results.append(result)
            advance(block.stop - block.start)
    return results
