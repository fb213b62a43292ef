"""Moving dense vectors by pattern evidence.

Words that share partners are alike. The partners themselves are not: "X and Y" joins siblings
and opposites, such as "boys and girls", which a language model already puts too close.
"""

import numpy as np
from scipy.sparse import csr_array

from .._arrays import Floats, unit_rows
from . import sparse
from .dense import pair_products, pushed_apart
from .smoothing import Neighbours
from .weighting import Evidence, saturated

_BETA = 0.75
_SIBLING_WEIGHT = 0.2  # more would part "tuesday" from "wednesday"
_PULL = 0.7
_NEIGHBOURS = 20
_MIN_PARTNERS = 5
_PARTNERS_FOR_HALF_PULL = 50


def refined(vectors: Floats, evidence: Evidence, workers: int) -> Floats:
    """Partners part, and then words that share partners come together. Rows keep their lengths."""
    shares = _BETA * evidence.opposite_share + _SIBLING_WEIGHT * evidence.sibling_share
    parted = pushed_apart(unit_rows(vectors), saturated(sparse.compact(shares)))
    moved = unit_rows(parted + _pull(parted, evidence.rows(_BETA), workers))
    return moved * np.linalg.norm(vectors, axis=1, keepdims=True)


def _pull(vectors: Floats, rows: csr_array, workers: int) -> Floats:
    """Toward each word's neighbours by partners, as far as the dense vectors agree with them."""
    words = np.flatnonzero(sparse.row_sizes(rows) >= _MIN_PARTNERS).astype(np.int32)
    if not len(words):
        return np.zeros_like(vectors)
    trust = sparse.trust(rows, _PARTNERS_FOR_HALF_PULL)
    # Without this, every word would be pulled along the direction that all words share.
    centred = unit_rows(vectors - trust @ vectors / trust.sum())
    found = Neighbours.find(rows, words, _NEIGHBOURS, workers)
    first, second = np.repeat(words, found.nearest.shape[1]), found.nearest.ravel()
    weights = found.cosines.ravel() * np.maximum(pair_products(centred, first, second), 0)
    directions = unit_rows(csr_array((weights, (first, second)), rows.shape) @ centred)
    return _PULL * trust[:, None] * directions
