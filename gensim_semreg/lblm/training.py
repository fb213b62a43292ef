"""One pass over the spooled corpus, as shuffled jobs for the training kernel."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._native import kernels
from .._util.arrays import LINE, Counts, Floats, Ids, aligned_zeros
from .._util.parallel import mapping, usable_cores
from .._util.progress import progress
from ..corpus import FIRST_WORD, Spool
from .noise import Noise
from .settings import DEFAULT_ALPHA, DEFAULT_EPOCHS, Settings
from .weights import Weights

# Learning rates at the default alpha.
_VECTOR_RATE = 1.6
_SCALE_RATE = 0.1
_MAXENT_RATE = 0.28
_RARE_COUNT = 200  # a word that is seen so often has twice the plain weight decay
_UNDECAYED_SHARE = 0.003  # of the text: commoner words need none
_DECAY_AT_A_USE = 0.002  # of an n-gram feature, for each unit of its rate
_FEATURE_DECAY = 0.3  # in an epoch, for each unit of effort beyond the usual
_LEAST_ERROR = 0.25  # a smaller error at a noise word moves the vectors only by lot
_LOTS = kernels.POOL_STARTS + kernels.BLOCK_SIZE * LINE
_BLOCKS_IN_A_SEGMENT = 8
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
    before: int  # positions in the epoch's earlier jobs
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
    counts: Counts  # of each id
    passes: float  # over the text, by the end of this run
    after_job: AfterJob
    _spare_copies: list[Floats] = field(default_factory=list)

    def train_epoch(self, run_number: int, epoch: int, report_delay: float) -> Outcome:
        words, loss = 0, 0.0
        with (
            mapping(self._learn, self._jobs(run_number, epoch), self._threads) as outcomes,
            progress(f"EPOCH {epoch}", self.spool.size, report_delay=report_delay) as advance,
        ):
            for positions, outcome in outcomes:
                words, loss = words + outcome.words, loss + outcome.loss
                advance(positions)
        return Outcome(words, loss)

    def alpha_at(self, run_done: float) -> float:
        return self.settings.alpha + (self.settings.min_alpha - self.settings.alpha) * run_done

    @cached_property
    def _decays(self) -> Floats:
        """Of each row at each use. Rare words overfit, and have the most.

        The commonest have next to none, or the n-gram features would take over all that they know.
        """
        counts = np.pad(self.counts, (0, len(self.locks) - len(self.counts))).clip(1)
        rarity = 1 + _RARE_COUNT / counts
        fading = 1 + (counts / counts.sum() / _UNDECAYED_SHARE) ** 2
        return (self.settings.weight_decay * self._effort * rarity / fading).astype(np.float32)

    @property
    def _effort(self) -> float:
        """How much further than usual the weights can stray, so that the priors must hold them."""
        return math.sqrt(max(self.passes / DEFAULT_EPOCHS, 1))

    @property
    def _boldness(self) -> float:
        """The rate for a unit of alpha. It stays below twice the default, or steps diverge."""
        asked = max(self.settings.alpha, self.settings.min_alpha) / DEFAULT_ALPHA
        return min(2 / (1 + asked), 1) / DEFAULT_ALPHA

    @cached_property
    def _threads(self) -> int:
        """A thread that has waited for a core goes on with stale weights, which does harm."""
        return min(self.settings.workers, usable_cores(), self.spool.size // _SHORTEST_STRETCH + 1)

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
            yield _Job((*key, first + 1), chosen, done, positions, run_done)
            done += positions

    def _learn(self, job: _Job) -> tuple[int, Outcome]:
        settings, weights = self.settings, self.weights
        rng = np.random.default_rng(job.key)
        stretches = [self._read(start, rng) for start in job.starts.tolist()]
        starts, counts = _shuffled_blocks(stretches, weights.lookback, rng)
        rate = self.alpha_at(job.run_done) * self._boldness * min(job.run_done / _WARM_UP, 1)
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
            lots=-_LEAST_ERROR * rng.random(_LOTS, np.float32),
            least_error=_LEAST_ERROR,
            maxent_rate=rate * settings.maxent_rate * _MAXENT_RATE,
            feature_decay=_DECAY_AT_A_USE,
            noise_weight=self.noise.weight,
            vector_rate=rate * _VECTOR_RATE,
            scale_rate=rate * _SCALE_RATE,
            decays=self._decays,
            lookback=weights.lookback,
            copies=copies,
            merge_period=max(_BLOCKS_BETWEEN_MERGES // self._threads, 1),
            seed=seed,
            wants_loss=settings.compute_loss,
        )
        self._spare_copies.append(copies)
        self._decay_features(job, rate)
        self.after_job(job.positions / self.spool.size / settings.epochs, 1 - job.run_done, seed)
        words = sum(np.count_nonzero(ids[weights.lookback :] >= FIRST_WORD) for ids in stretches)
        return job.positions, Outcome(int(words), loss)

    def _decay_features(self, job: _Job, rate: float) -> None:
        """Once an epoch: each job sees to its share of them."""
        if self._effort > 1:
            values, ends = self.weights.ngrams.values, (job.before, job.before + job.positions)
            first, last = (len(values) * position // self.spool.size for position in ends)
            step = rate * self.settings.maxent_rate * _MAXENT_RATE
            values[first:last] *= math.exp(-step * _FEATURE_DECAY * (self._effort - 1))

    def _take_copies(self) -> Floats:
        """Room for a thread's own rows. Jobs pass it on, as fresh memory is slow to touch."""
        with suppress(IndexError):
            return self._spare_copies.pop()
        rows, width = self.weights.history.shape
        own_rows = min(rows, self._job_size // _POSITIONS_PER_OWN_ROW) // LINE * LINE
        return aligned_zeros(
            (own_rows if self._threads > 1 else 0, kernels.floats_per_own_row(width))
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
    # Blocks move in segments, in which each takes over the long context from the one before.
    segments = np.arange(len(starts)) // _BLOCKS_IN_A_SEGMENT
    order = np.argsort(
        rng.permutation(len(starts) // _BLOCKS_IN_A_SEGMENT + 1)[segments], kind="stable"
    )
    return starts[order], counts[order]


def _dropout_masks(dropout: float, width: int, rng: np.random.Generator) -> Floats | None:
    if not dropout:
        return None
    kept = rng.random(kernels.POOL_STARTS + width) >= dropout
    return (kept / (1 - dropout)).astype(np.float32)
