"""Dense vectors from pattern evidence."""

import numpy as np
from scipy.sparse import csr_array

from .._native import kernels
from .._util.arrays import Floats, Ids, padded, unit_rows
from . import sparse
from .space import Space

_SPARE_DIMENSIONS = 20
_POWER_STEPS = 2
_NEGLIGIBLE_VARIANCE = 1e-6
_MAX_OPPOSITION = 0.99
_ROUNDING_OF_A_COSINE = 1e-6


def principal_axes(vectors: Floats) -> tuple[Floats, Floats]:
    """The singular values that are not negligible, largest first, and their axes as columns."""
    variances, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(variances > _NEGLIGIBLE_VARIANCE * variances[-1])[::-1]
    return np.sqrt(variances[kept]).astype(np.float32), axes[:, kept].astype(np.float32)


def pair_products(vectors: Floats, first: Ids, second: Ids) -> Floats:
    """The dot product of each pair of rows."""
    return kernels.pair_dots(padded(vectors), *(np.asarray(i, np.int32) for i in (first, second)))


def pushed_apart(vectors: Floats, opposition: csr_array) -> Floats:
    """Unit vectors, each stepping along its differences from its opposites.

    For a lone pair the step is exact: it scales 1 + cosine by 1 - opposition.
    """
    cosines = pair_products(vectors, sparse.row_of_entry(opposition), opposition.indices)
    kept = 1 - np.minimum(opposition.data, _MAX_OPPOSITION)
    distance = np.maximum(1 - cosines, _ROUNDING_OF_A_COSINE)
    stretch = np.sqrt((2 / kept - 2 + distance) / distance)
    steps = sparse.with_values(opposition, np.maximum(stretch - 1, 0) / 2)
    return unit_rows(vectors * (1 + steps.sum(axis=1))[:, None] - steps @ vectors)


def reduced(space: Space, size: int, seed: int) -> Floats:
    """A unit row for each of `space.words`, by randomised SVD (Halko et al. 2011)."""
    words = space.words
    mixture = space.mixture[words]
    width = min(size, len(words)) + _SPARE_DIMENSIONS
    image = np.random.default_rng(seed).standard_normal((len(words), width), np.float32)
    for _ in range(_POWER_STEPS + 1):
        basis = space.rows.T @ (mixture.T @ image)
        lengths, axes = principal_axes(basis)
        image = mixture @ (space.rows @ (basis @ (axes / lengths)))
    axes = principal_axes(image)[1][:, :size]
    vectors = np.pad(unit_rows(image @ axes), ((0, 0), (0, size - axes.shape[1])))
    return pushed_apart(vectors, space.opposition[words][:, words])
