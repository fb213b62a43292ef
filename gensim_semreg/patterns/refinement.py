"""Moving dense vectors by pattern evidence."""

import numpy as np

from .._arrays import Floats
from . import sparse
from .dense import pushed_apart, unit
from .weighting import Evidence

_PARTNERS_FOR_HALF_TRUST = 50


def refined(vectors: Floats, evidence: Evidence) -> Floats:
    """Words that share partners come together, and opposites part. Rows keep their lengths."""
    own = unit(vectors)
    partners = sparse.row_sizes(evidence.similar).astype(np.float32)[:, None]
    trust = partners / (partners + _PARTNERS_FOR_HALF_TRUST)
    moved = unit(own + trust * unit(evidence.similar @ (own - own.mean(axis=0))))
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return lengths * pushed_apart(moved, evidence.opposition(1))
