"""Moving dense vectors by pattern evidence.

Words that share partners are alike. Two partners are opposites only as far as antonym patterns
favour them more than "X and Y" does: "boys and girls" are counterparts, and analogies rest on them.
"""

import numpy as np
from scipy.sparse import csr_array

from .._util.arrays import Floats, unit_rows
from . import sparse
from .dense import pair_products, pushed_apart
from .smoothing import Neighbours
from .weighting import Evidence, saturated

_BETA = 0.75
_PARTING = 0.5
_PULL = 0.5
_NEIGHBOURS = 20
_MIN_PARTNERS = 5
_PARTNERS_FOR_HALF_PULL = 50


def refined(vectors: Floats, evidence: Evidence, workers: int) -> Floats:
    """Opposites part, and then words that share partners come together. Rows keep their lengths."""
    excess = sparse.compact(evidence.opposite_share - evidence.sibling_share)
    shares = sparse.with_values(excess, _PARTING * np.maximum(excess.data, 0))
    parted = pushed_apart(unit_rows(vectors), saturated(shares))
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
