"""The objective, and the sweeps that climb it. cython_ext/regulariser.pxi has the formula."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._native import kernels
from .._util.arrays import Floats, Ids
from .._util.parallel import run_all
from . import constants
from .settings import SemanticSettings

_ROWS_IN_A_JOB = 4096
_RIVALS_IN_A_JOB = 128 * kernels.RIVAL_COUNT
_NO_TARGET = 2.0  # a cosine that no pair reaches


class Pulls(NamedTuple):
    """Each `word` turns toward its `partner`, or away if the weight is negative.

    A pull ends when the cosine, or for a negative weight its opposite, reaches the target.
    """

    word: Ids
    partner: Ids
    weight: Floats
    target: Floats

    @classmethod
    def of(cls, word: Any, partner: Any, weight: Any, target: Any = 1) -> "Pulls":
        """One number may stand for all the weights or targets."""
        weight, target = (np.broadcast_to(np.float32(x), len(word)) for x in (weight, target))
        return cls(np.asarray(word, np.int32), np.asarray(partner, np.int32), weight, target)

    @classmethod
    def along(cls, pairs: Ids, weight: Any, target: Any = 1) -> "Pulls":
        return cls.of(pairs[:, 0], pairs[:, 1], weight, target)

    @classmethod
    def none(cls) -> "Pulls":
        return cls.of([], [], 1)

    @classmethod
    def joined(cls, *parts: "Pulls") -> "Pulls":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, chosen: NDArray[Any]) -> "Pulls":
        return Pulls(*(column[chosen] for column in self))

    def reversed(self) -> "Pulls":
        return self._replace(word=self.partner, partner=self.word)

    def both_ways(self) -> "Pulls":
        return Pulls.joined(self, self.reversed())

    def matrix(self, size: int) -> sparse.csr_array:
        return sparse.csr_array((self.weight, (self.word, self.partner)), (size, size))

    def totals(self, values: NDArray[Any], size: int) -> Floats:
        """For each word, the sum of a value over its pulls."""
        return np.bincount(self.word, values, size).astype(np.float32)


def relations(
    pulls: Pulls, size: int, settings: SemanticSettings, repulsion: float
) -> kernels.Relations:
    """The kernel for a table of `size` rows."""
    # A sparse matrix with a column for each pull sorts them by word in linear time.
    places = np.arange(len(pulls.word), dtype=np.int32)
    by_word = sparse.csr_array((pulls.weight, (pulls.word, places)), (size, len(places)))
    partners, targets = pulls.partner[by_word.indices], pulls.target[by_word.indices]
    if settings.semantic_margin is None:
        targets[targets >= 1] = _NO_TARGET
    else:
        np.minimum(targets, settings.semantic_margin, out=targets)
    starts = by_word.indptr.astype(np.int32)
    return kernels.Relations(
        starts, partners, by_word.data, targets, repulsion * settings.semantic_repulsion
    )


@dataclass(frozen=True, eq=False)
class Solver:
    free: NDArray[np.bool_]  # the rows that may move
    settings: SemanticSettings
    workers: int
    random: np.random.Generator

    def fit(
        self, table: Floats, anchors: Floats, holds: Floats, pulls: Pulls, repulsion: float = 0
    ) -> None:
        """Turn the unit rows of a padded table in place. The first len(holds) have anchors."""
        masses = pulls.totals(abs(pulls.weight), len(table))
        kernel = relations(pulls, len(table), self.settings, repulsion)
        ids = np.flatnonzero(self.free & (masses > 0)).astype(np.int32)
        ids = np.r_[ids[ids >= len(holds)], ids[ids < len(holds)]]  # bridges need a direction first
        held = np.pad(holds, (0, len(table) - len(holds)))[ids]

        def visit(job: tuple[Ids, Floats, Ids]) -> None:
            kernel.visit(*job, table, anchors, holds)

        # Long first steps carry meaning far in few sweeps, and short last ones let words settle.
        for length in np.linspace(
            constants.FIRST_STEP, 0, constants.SWEEPS, endpoint=False
        ).tolist():
            steps = 1 / np.maximum((masses[ids] + held) / length, held)  # never past the anchor
            parts = (slice(at, at + _ROWS_IN_A_JOB) for at in range(0, len(ids), _ROWS_IN_A_JOB))
            jobs = [
                (ids[part], steps[part], self.random.choice(pulls.partner, _RIVALS_IN_A_JOB))
                for part in parts
            ]
            run_all(visit, jobs, self.workers)
