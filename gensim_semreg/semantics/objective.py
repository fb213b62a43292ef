"""The objective that the settings ask for, as the kernel that climbs it."""

import math

from scipy import sparse

from .._native import kernels
from .settings import SemanticSettings

REPULSION = 7.9
SLACK = 0.6  # the cosine that a random pair may keep, in standard deviations of chance
_SIZE_FOR_ALL_THE_REPULSION = 50
_NO_MARGIN = 2.0


def objective(
    matrix: sparse.csr_array, settings: SemanticSettings, breadth: float, size: int
) -> kernels.Relations:
    # In a narrow thesaurus random pairs are related, and in few dimensions they cannot all part.
    feasible = breadth * min(size / _SIZE_FOR_ALL_THE_REPULSION, 1)
    return kernels.Relations(
        matrix,
        _NO_MARGIN if settings.semantic_margin is None else settings.semantic_margin,
        REPULSION * feasible * settings.semantic_repulsion,
        SLACK / math.sqrt(size),
    )
