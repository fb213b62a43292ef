"""One pass over the spooled corpus, as shuffled jobs for the training kernel."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .._native import kernels
from .._util.arrays import LINE, Counts, Floats, Ids, aligned_zeros
from .._util.parallel import mapping
from .._util.progress import progress
from ..corpus import FIRST_WORD, Spool
from .noise import Noise
from .settings import DEFAULT_ALPHA, Settings
from .weights import Weights

# Learning rates at the default alpha.
_VECTOR_RATE = 1.0
_SCALE_RATE = 0.1
_MAXENT_RATE = 0.2
_WARM_UP = 0.03  # the share of a run in which rates rise: AdaGrad's first steps overshoot

_WORK_PER_JOB = 1 << 24  # positions x floats in a row x noise runs: about 20 ms
_FEWEST_JOBS = 32  # lets the rate fall smoothly, and threads share a small corpus
_SHORTEST_STRETCH = 960
_POSITIONS_PER_OWN_ROW = 36
_BLOCKS_BETWEEN_MERGES = 128  # over all threads

# Called after each job with its share of the run, the share of the run left, and a seed.
AfterJob = Callable[[float, float, int], None]


class Outcome(NamedTuple):
    words: int
    loss: float


class _Job(NamedTuple):
    key: tuple[int, ...]  # seeds everything random in the job
    starts: Counts
    positions: int
    run_done: float


@dataclass(frozen=True)
class Trainer:
    weights: Weights
    spool: Spool
    numbering: Ids
    noise: Noise
    settings: Settings
    locks: Floats
    after_job: AfterJob
    _spare_copies: list[Floats] = field(default_factory=list)

    def train_epoch(self, run_number: int, epoch: int, report_delay: float) -> Outcome:
        words, loss = 0, 0.0
        with (
            mapping(self._learn, self._jobs(run_number, epoch), self.settings.workers) as outcomes,
            progress(f"EPOCH {epoch}", self.spool.size, report_delay=report_delay) as advance,
        ):
            for positions, outcome in outcomes:
                words, loss = words + outcome.words, loss + outcome.loss
                advance(positions)
        return Outcome(words, loss)

    def alpha_at(self, run_done: float) -> float:
        return self.settings.alpha + (self.settings.min_alpha - self.settings.alpha) * run_done

    @property
    def _job_size(self) -> int:
        prompt = _WORK_PER_JOB // (self.weights.history.shape[1] * self.noise.runs_per_block)
        return min(prompt, max(self.spool.size // _FEWEST_JOBS, _SHORTEST_STRETCH))

    @property
    def _stretch(self) -> int:
        """Positions that are read together. A job mixes stretches from all over the corpus."""
        wanted = min(max(self.settings.batch_words, _SHORTEST_STRETCH), self._job_size)
        return max(wanted // kernels.BLOCK_SIZE, 1) * kernels.BLOCK_SIZE

    def _jobs(self, run_number: int, epoch: int) -> Iterator[_Job]:
        key = (self.settings.seed, run_number, epoch)
        rng = np.random.default_rng(key)
        size, stretch = self.spool.size, self._stretch
        # A new phase in each epoch changes which positions share their noise.
        starts = rng.permutation(np.arange(-rng.integers(stretch), size, stretch))
        per_job = max(self._job_size // stretch, 1)
        done = 0
        for first in range(0, len(starts), per_job):
            chosen = starts[first : first + per_job]
            positions = int((np.minimum(chosen + stretch, size) - np.maximum(chosen, 0)).sum())
            run_done = (epoch + (done + positions / 2) / size) / self.settings.epochs
            yield _Job((*key, first + 1), chosen, positions, run_done)
            done += positions

    def _learn(self, job: _Job) -> tuple[int, Outcome]:
        settings, weights = self.settings, self.weights
        rng = np.random.default_rng(job.key)
        stretches = [self._read(start, rng) for start in job.starts.tolist()]
        starts, counts = _shuffled_blocks(stretches, weights.lookback, rng)
        rate = self.alpha_at(job.run_done) / DEFAULT_ALPHA * min(job.run_done / _WARM_UP, 1)
        seed = int(rng.integers(1 << 62))
        copies = self._take_copies()
        loss = kernels.learn(
            weights.network,
            np.concatenate(stretches),
            starts,
            counts,
            self.noise.draw(len(starts), rng),
            history_squares=weights.history_squares,
            prediction_squares=weights.prediction_squares,
            scale_squares=weights.scale_squares,
            locks=self.locks,
            offsets=self.noise.offsets,
            masks=_dropout_masks(settings.dropout, weights.history.shape[1], rng),
            maxent_rate=rate * settings.maxent_rate * _MAXENT_RATE,
            noise_weight=self.noise.weight,
            vector_rate=rate * _VECTOR_RATE,
            scale_rate=rate * _SCALE_RATE,
            decay=settings.weight_decay,
            copies=copies,
            merge_period=max(_BLOCKS_BETWEEN_MERGES // settings.workers, 1),
            seed=seed,
            wants_loss=settings.compute_loss,
        )
        self._spare_copies.append(copies)
        self.after_job(job.positions / self.spool.size / settings.epochs, 1 - job.run_done, seed)
        words = sum(np.count_nonzero(ids[weights.lookback :] >= FIRST_WORD) for ids in stretches)
        return job.positions, Outcome(int(words), loss)

    def _take_copies(self) -> Floats:
        """Room for a thread's own rows. Jobs pass it on, as fresh memory is slow to touch."""
        with suppress(IndexError):
            return self._spare_copies.pop()
        rows, width = self.weights.history.shape
        own_rows = min(rows, self._job_size // _POSITIONS_PER_OWN_ROW) // LINE * LINE
        return aligned_zeros(
            (own_rows if self.settings.workers > 1 else 0, kernels.floats_per_own_row(width))
        )

    def _read(self, start: int, rng: np.random.Generator) -> Ids:
        """A stretch, after the ids that its first position looks back on."""
        lookback = self.weights.lookback
        stop = min(start + self._stretch, self.spool.size)
        ids = self.spool.read(max(start, 0) - lookback, stop, self.numbering)
        if self.noise.survival is None:
            return ids
        kept = rng.random(len(ids), np.float32) < self.noise.survival[ids]
        kept[:lookback] = True
        return ids[kept]


def _shuffled_blocks(
    stretches: list[Ids], lookback: int, rng: np.random.Generator
) -> tuple[Counts, Counts]:
    """(starts, counts) of blocks that cover the joined stretches, but for their lookbacks."""
    ends = np.cumsum([len(ids) for ids in stretches], dtype=np.int64)
    each = [
        np.arange(end - len(ids) + lookback, end, kernels.BLOCK_SIZE, dtype=np.int64)
        for ids, end in zip(stretches, ends.tolist(), strict=True)
    ]
    starts = np.concatenate(each)
    counts = np.minimum(np.repeat(ends, [len(s) for s in each]) - starts, kernels.BLOCK_SIZE)
    order = rng.permutation(len(starts))
    return starts[order], counts[order]


def _dropout_masks(dropout: float, width: int, rng: np.random.Generator) -> Floats | None:
    if not dropout:
        return None
    kept = rng.random(kernels.MASK_CHOICES + width) >= dropout
    return (kept / (1 - dropout)).astype(np.float32)
