"""Similarity by word index: the cosine of two smoothed rows, pulled toward -1 for opposites."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .._native.sparse_products import Rows, row_products, weighted_sum
from .._util.archive import Archive
from .._util.arrays import Floats, Ids
from .._util.checks import real_number, whole_number
from . import sparse
from .smoothing import Neighbours
from .weighting import Evidence

MAX_NEIGHBORS = 1000
_MAX_WEIGHT = 10_000
_LARGEST_MIXING_WEIGHT = 1e12
_PAIRS_AT_ONCE = 1000


@dataclass(frozen=True)
class Settings:
    beta: float = 1.0
    neighbors: int = 30
    smoothing: float = 3.0

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        keep("beta", real_number("beta", self.beta, 0, _MAX_WEIGHT))
        keep("neighbors", whole_number("neighbors", self.neighbors, 0, MAX_NEIGHBORS))
        keep("smoothing", real_number("smoothing", self.smoothing, 0, _MAX_WEIGHT))


@dataclass(frozen=True, eq=False)
class Space:
    """Word i has the unit vector mixture[i] @ rows, whose coordinates are partner words."""

    rows: csr_array
    mixture: csr_array
    opposition: csr_array

    @classmethod
    def of(cls, evidence: Evidence, settings: Settings, workers: int) -> "Space":
        rows = evidence.rows(settings.beta)
        words = np.flatnonzero(sparse.row_sizes(rows)).astype(np.int32)
        if not len(words):
            raise ValueError(
                "no two words share a pattern more often than chance: the corpus is too small"
            )
        count = settings.neighbors if settings.smoothing else 0
        neighbours = Neighbours.find(rows, words, count, workers)
        mixture = neighbours.mixture(rows, count, settings.smoothing, workers)
        return cls(rows, mixture, evidence.opposition(settings.beta))

    @property
    def words(self) -> Ids:
        """The words that have a vector."""
        return np.flatnonzero(sparse.row_sizes(self.mixture)).astype(np.int32)

    @cached_property
    def _columns(self) -> csr_array:
        return sparse.compact(self.rows.T)

    def vector(self, word: int) -> Floats:
        span = slice(*self.mixture.indptr[word : word + 2])
        return self.mixture.data[span] @ self.rows[self.mixture.indices[span]]

    def to_all(self, word: int) -> Floats:
        by_row = weighted_sum(self.vector(word), Rows(self._columns))
        scores = row_products(Rows(self.mixture), by_row)
        span = slice(*self.opposition.indptr[word : word + 2])
        opposed = self.opposition.indices[span]
        scores[opposed] = _pulled_down(scores[opposed], self.opposition.data[span])
        return scores

    def between(self, first: Ids, second: Ids) -> Floats:
        scores = np.zeros(len(first), np.float32)
        for start in range(0, len(first), _PAIRS_AT_ONCE):
            span = slice(start, start + _PAIRS_AT_ONCE)
            left, right = (self.mixture[words[span]] @ self.rows for words in (first, second))
            opposition = self.opposition[first[span], second[span]]
            scores[span] = _pulled_down(left.multiply(right).sum(axis=1), opposition)
        return scores

    def contributions(self, first: int, second: int) -> Floats:
        """The similarity, split by partner. Direct opposition is put down to `second`."""
        opposition = self.opposition[first, second]
        parts = (1 - opposition) * self.vector(first) * self.vector(second)
        parts[second] -= opposition
        return parts

    def packed(self) -> dict[str, NDArray[Any]]:
        return {
            **sparse.packed("rows", self.rows),
            **sparse.packed("mixture", self.mixture),
            **sparse.packed("opposition", self.opposition),
        }

    @classmethod
    def unpacked(cls, archive: Archive, size: int) -> "Space":
        return cls(
            sparse.unpacked(archive, "rows", size, -1.001, 1.001),
            sparse.unpacked(archive, "mixture", size, 0, _LARGEST_MIXING_WEIGHT),
            sparse.unpacked(archive, "opposition", size, 0, 1),
        )


def _pulled_down(cosines: Floats, opposition: Floats) -> Floats:
    return cosines - opposition * (cosines + 1)
