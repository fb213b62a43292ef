"""Choosing beta, the smoothing and the blend on scored pairs."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from .._util.arrays import Floats, Ids
from .smoothing import Neighbours
from .space import Settings, Space
from .weighting import Evidence

MIN_PAIRS = 10
MAX_PAIRS = 20_000

# The larger values are the paper's, which suit billions of words.
_BETAS = (0.0, 0.5, 1.0, 2.0, 4.0, 8.0)
_NEIGHBORS = (10, 30, 100, 250)
_SMOOTHINGS = (1.0, 3.0, 8.0)


def similarities_by_settings(
    evidence: Evidence, first: Ids, second: Ids, workers: int
) -> dict[Settings, Floats]:
    """The pairs' similarities under each setting of the grid. Only their words are smoothed."""
    if len(first) > MAX_PAIRS:
        raise ValueError(f"tuning takes up to {MAX_PAIRS:,} pairs, not {len(first):,}: sample them")
    words = np.union1d(first, second)
    similarities = {}
    for beta in _BETAS:
        rows, opposition = evidence.rows(beta), evidence.opposition(beta)
        neighbours = Neighbours.find(rows, words, max(_NEIGHBORS), workers)
        for count, alpha in [(0, 0.0), *product(_NEIGHBORS, _SMOOTHINGS)]:
            space = Space(rows, neighbours.mixture(rows, count, alpha, workers), opposition)
            similarities[Settings(beta, count, alpha)] = space.between(first, second)
    return similarities


def best_choice[Choice](
    similarities: Mapping[Choice, NDArray[Any]], scores: NDArray[Any]
) -> Choice:
    """The choice with the highest Spearman correlation; among equals, the first."""
    if len(scores) < MIN_PAIRS:
        raise ValueError(f"tuning needs {MIN_PAIRS} pairs of known words, and has {len(scores)}")
    if np.ptp(scores) == 0:
        raise ValueError("every pair has the same score, so there is nothing to tune on")

    def correlation(choice: Choice) -> float:
        ours = similarities[choice]
        return spearmanr(ours, scores).statistic if np.ptp(ours) else -1.0

    return max(similarities, key=correlation)
