"""Log-probabilities of a stream of text, in constant memory."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import kernels
from .._util.arrays import Floats, Ids
from .._util.parallel import mapping, run_all
from .._util.progress import progress
from ..corpus import BOUNDARY, UNKNOWN, Spool, Vocabulary
from .weights import Weights

_PRODUCTS_PER_JOB = 1 << 32  # about 50 ms of exact scoring
_POSITIONS_PER_JOB = (64, 1 << 16)
_WEIGHT_BYTES_PER_POSITION_SENT = 1024  # a job sent away carries the weights, so it is longer
_CALIBRATION_STRETCHES = (8, 16)  # in each of the groups below, and the positions in each
_CALIBRATION_GROUPS = 8


class Scored(NamedTuple):
    """A stretch of ids, the id before it, and the log-probability of each."""

    before: int
    ids: Ids
    scores: Floats


class DocumentScore(NamedTuple):
    perplexity: float  # infinite for a text with no words
    tokens: int
    unknown_share: float

    @classmethod
    def of(cls, tally: NDArray[np.float64]) -> "DocumentScore":
        score, positions, words, unknown = tally.tolist()
        if not words:
            return cls(math.inf, 0, 0.0)
        return cls(math.exp(-score / positions), int(words), unknown / words)


@dataclass(frozen=True)
class Scorer:
    weights: Weights
    vocabulary: Vocabulary
    normalize: bool
    workers: int
    executor: Executor | None = None

    def sentence_scores(self, chunks: Iterable[Ids]) -> Iterator[Floats]:
        """In batches."""
        for sums in self._sentence_sums(chunks, lambda ids, scores: scores):
            yield sums.astype(np.float32)

    def sentence_tallies(self, chunks: Iterable[Ids]) -> Iterator[NDArray[np.float64]]:
        """For each sentence: its score, its positions, its words and its unknown words."""

        def measures(ids: Ids, scores: Floats) -> Floats:
            return np.column_stack([scores, np.ones_like(scores), ids != BOUNDARY, ids == UNKNOWN])

        return chain.from_iterable(self._sentence_sums(chunks, measures))

    def _sentence_sums(
        self, chunks: Iterable[Ids], measure: Callable[[Ids, Floats], Floats]
    ) -> Iterator[NDArray[np.float64]]:
        """A sentence may run on over many chunks."""
        unfinished = 0.0
        for _, ids, scores in self._word_scores(chunks):
            totals = np.cumsum(measure(ids, scores), axis=0, dtype=np.float64) + unfinished
            at_ends = totals[ids == BOUNDARY]
            unfinished = totals[-1] - (at_ends[-1] if len(at_ends) else 0)
            at_ends[1:] -= at_ends[:-1].copy()
            yield at_ends

    def token_scores(self, chunks: Iterable[Ids]) -> Iterator[Floats]:
        """An array for each sentence: its words, and then its end."""
        unfinished: list[Floats] = []
        for _, ids, scores in self._word_scores(chunks):
            *finished, rest = np.split(scores, np.flatnonzero(ids == BOUNDARY) + 1)
            for part in finished:
                yield np.concatenate([*unfinished, part])
                unfinished = []
            unfinished.append(rest)

    def perplexity(self, chunks: Iterable[Ids], unknown: str) -> float:
        """Blank lines do not count, as they do not in training."""
        if unknown not in ("word", "class"):
            raise ValueError(f'unknown must be "word" or "class", not {unknown!r:.60}')
        total, positions = 0.0, 0
        scored = self._word_scores if unknown == "word" else self._class_scores
        for before, ids, scores in scored(chunks):
            counted = (ids != BOUNDARY) | (np.append(before, ids[:-1]) != BOUNDARY)
            total += scores[counted].sum(dtype=np.float64)
            positions += int(np.count_nonzero(counted))
        if not positions:
            raise ValueError("the text holds no words, so it has no perplexity")
        return float(np.exp(-total / positions))

    def _word_scores(self, chunks: Iterable[Ids]) -> Iterator[Scored]:
        """An unknown word gets only its share of the unknown class."""
        share = math.log(max(self.vocabulary.unknown_types, 1))
        for before, ids, scores in self._class_scores(chunks):
            yield Scored(before, ids, np.where(ids == UNKNOWN, scores - share, scores))

    def _class_scores(self, chunks: Iterable[Ids]) -> Iterator[Scored]:
        work = partial(_score, self.weights, self.normalize)
        jobs = _with_lookback(chunks, self._job_size(), self.weights.lookback)
        with (
            mapping(work, jobs, self.workers, self.executor, self.weights.nbytes) as results,
            progress("scoring") if self.normalize else nullcontext(int) as advance,
        ):
            for scored in results:
                advance(len(scored.ids))
                yield scored

    def _job_size(self) -> int:
        fewest, most = _POSITIONS_PER_JOB
        size = _PRODUCTS_PER_JOB // self.weights.prediction.size if self.normalize else most
        if self.executor is not None:
            return max(size, self.weights.nbytes // _WEIGHT_BYTES_PER_POSITION_SENT)
        return min(max(size, fewest), most)


def calibrate(weights: Weights, spool: Spool, numbering: Ids, share: float, workers: int) -> None:
    """Shift the bias this share of the way to where unnormalised scores are right on average."""
    stretches, length = _CALIBRATION_STRETCHES
    last = max(spool.size - length, 0)
    starts = np.linspace(0, last, _CALIBRATION_GROUPS * stretches).astype(np.int64)

    def group_normalisers(group: NDArray[np.int64]) -> NDArray[np.float64]:
        spans = ((start - weights.lookback, min(start + length, spool.size)) for start in group)
        encoded = [
            kernels.encode(weights.network, spool.read(*span, numbering), weights.lookback)
            for span in spans
        ]
        h, hashes = (np.concatenate(parts) for parts in zip(*encoded, strict=True))
        return kernels.log_normalisers(weights.network, h, hashes)

    groups = run_all(group_normalisers, starts.reshape(_CALIBRATION_GROUPS, -1), workers)
    weights.bias[:] -= share * np.concatenate(groups).mean()


def _with_lookback(chunks: Iterable[Ids], size: int, lookback: int) -> Iterator[Ids]:
    """Jobs of `size` positions, each after the `lookback` ids that precede it."""
    waiting = np.zeros(lookback, np.int32)
    for chunk in chunks:
        waiting = np.concatenate([waiting, chunk])
        while len(waiting) >= lookback + size:
            yield waiting[: lookback + size]
            waiting = waiting[size:]
    if len(waiting) > lookback:
        yield waiting


def _score(weights: Weights, normalize: bool, ids: Ids) -> Scored:
    network, first = weights.network, weights.lookback
    scores = kernels.raw_scores(network, ids, first)
    if normalize:
        scores -= kernels.log_normalisers(network, *kernels.encode(network, ids, first))
    return Scored(int(ids[first - 1]), ids[first:], scores)
