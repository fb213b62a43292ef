"""Words that the thesaurus lacks follow the listed words that the text puts near them."""

import math

import numpy as np
from threadpoolctl import threadpool_limits

from .._arrays import Floats, Ids, unit_rows
from .._parallel import run_all
from .layout import Layout, job_slices

INFLUENCE = 300.0  # of a listed word with the same vector, against a rare word's own 1
NEAR, ALWAYS_NEAR = 0.3, 0.7  # cosines: influence starts between them, above chance
_LEADERS_IN_A_CELL = 400


def follow_neighbours(
    layout: Layout, centred: Floats, leaders: Ids, followers: Ids, resistance: Floats
) -> None:
    """Move each follower as the leaders near it have moved, on average."""
    near = min(max(NEAR, 3 / math.sqrt(layout.size)), ALWAYS_NEAR)

    def follow(job: tuple[Ids, Ids]) -> None:
        led_by, ids = job
        weights = centred[ids] @ centred[led_by].T
        weights -= near
        np.square(np.maximum(weights, 0, out=weights), out=weights)
        np.square(weights, out=weights)  # the fourth power lets the nearest few decide
        totals = weights @ np.ones(len(led_by), np.float32)
        moves = weights @ (layout.table[led_by] - layout.plain[led_by])
        moves /= (totals + resistance[ids] * (1 - near) ** 4 / INFLUENCE)[:, None]
        moved = ids[totals > 0]
        layout.table[moved] = unit_rows(layout.table[moved] + moves[totals > 0])

    # Comparing only within cells of similar words keeps the cost from growing as a square.
    with threadpool_limits(1, "blas"):
        centres = _centres(layout, centred, leaders)
        cells = (_cells(layout, centred, ids, centres) for ids in (leaders, followers))
        jobs = [(a, part) for a, b in zip(*cells, strict=True) if len(a) for part in _parts(b)]
        run_all(follow, jobs, layout.workers)


def _centres(layout: Layout, centred: Floats, ids: Ids) -> Floats:
    """One round of k-means from random words."""
    seeds = layout.random.choice(ids, math.ceil(len(ids) / _LEADERS_IN_A_CELL), replace=False)
    cells = _cells(layout, centred, ids, centred[seeds])
    return unit_rows(np.stack([centred[cell].sum(axis=0) for cell in cells]))


def _cells(layout: Layout, centred: Floats, ids: Ids, centres: Floats) -> list[Ids]:
    """For each centre, the ids that are nearest to it."""
    parts = run_all(
        lambda part: (centred[part] @ centres.T).argmax(axis=1), _parts(ids), layout.workers
    )
    nearest = np.concatenate(parts)
    ends = np.bincount(nearest, minlength=len(centres)).cumsum()
    return np.split(ids[np.argsort(nearest, kind="stable")], ends[:-1])


def _parts(ids: Ids) -> list[Ids]:
    return [ids[part] for part in job_slices(len(ids))]
