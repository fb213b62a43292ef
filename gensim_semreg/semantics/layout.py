"""The unit vectors that are being fitted to the relations, and the sweeps that fit them."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats, Ids, padded, row_lengths, unit_rows
from .._native import kernels
from .._parallel import run_all

_ROWS_IN_A_JOB = 4096
_RIVALS_IN_A_JOB = 128 * kernels.RIVAL_COUNT


@dataclass(frozen=True, eq=False)
class Layout:
    """Rows are padded, and follow the ids of an `Overlay`."""

    table: Floats  # changed in place
    plain: Floats  # as the text left them; zeros for the bridges
    free: NDArray[np.bool_]  # the rows that may move
    size: int
    workers: int
    random: np.random.Generator

    @classmethod
    def of(cls, vectors: Floats, free: NDArray[np.bool_], workers: int, seed: int) -> "Layout":
        units = unit_rows(vectors)
        tables = padded(units, len(free)), padded(units, len(free))
        return cls(*tables, free, vectors.shape[1], workers, np.random.default_rng(seed))

    def sweep(
        self, relations: kernels.Relations, ids: Ids, steps: Floats, holds: Floats, rivals: Ids
    ) -> None:
        """Visit each id once, repelling it from random ones of `rivals`."""

        def visit(job: tuple[slice, Ids]) -> None:
            part, drawn = job
            relations.visit(ids[part], steps[part], drawn, self.table, self.plain, holds)

        jobs = [
            (part, self.random.choice(rivals, _RIVALS_IN_A_JOB).astype(np.int32))
            for part in job_slices(len(ids))
        ]
        run_all(visit, jobs, self.workers)

    def shake(self, ids: NDArray[np.integer], amounts: NDArray[np.floating] | float) -> None:
        """Add noise of about these lengths to the rows, which stay unit vectors."""
        widths = np.broadcast_to(np.float32(math.sqrt(12 / self.size)) * amounts, len(ids))

        def shake_part(job: tuple[slice, np.random.Generator]) -> None:
            part, random = job
            rows = self.table[ids[part], : self.size]
            rows += (random.random(rows.shape, np.float32) - 0.5) * widths[part, None]
            self.table[ids[part], : self.size] = unit_rows(rows)

        parts = job_slices(len(ids))
        run_all(shake_part, zip(parts, self.random.spawn(len(parts)), strict=True), self.workers)

    def rescaled(self, vectors: Floats, rows: int) -> Floats:
        """The first rows at the lengths of `vectors`, or at a typical one if they had none."""
        count = len(vectors)
        lengths = np.pad(row_lengths(vectors).astype(np.float32), ((0, rows - count), (0, 0)))
        known = lengths > 0
        lengths[~known] = np.median(lengths[known]) if known.any() else 1
        result = self.table[:rows, : self.size] * lengths
        unmoved = (self.table[:count] == self.plain[:count]).all(axis=1, keepdims=True)
        np.copyto(result[:count], vectors, where=unmoved)
        return result


def job_slices(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_IN_A_JOB) for start in range(0, count, _ROWS_IN_A_JOB)]
