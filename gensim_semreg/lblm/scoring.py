"""Log-probabilities of a stream of text, in constant memory."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import kernels
from .._util.arrays import Counts, Floats, Ids
from .._util.parallel import run_all
from .._util.progress import progress
from ..corpus import BOUNDARY, UNKNOWN, Spool, Vocabulary
from .settings import Settings
from .shipping import mapping_with_weights
from .weights import Weights

_PRODUCTS_PER_JOB = 1 << 32  # about 50 ms of exact scoring
_POSITIONS_PER_JOB = (64, 1 << 16)
_JOBS_IN_ONE_SENT_AWAY = 8
_CALIBRATION_STRETCHES = (8, 16)  # in each of the groups below, and the positions in each
_CALIBRATION_GROUPS = 8


class Texts(NamedTuple):
    """Ids with a boundary after each sentence. In prose a text may have several sentences."""

    chunks: Iterable[Ids]
    last_sentences: Iterator[bool] | None = None  # whether each ends its text; None if all do


class Scored(NamedTuple):
    """A stretch of ids, the log-probability of each, and the places where a text ends."""

    ids: Ids
    scores: Floats
    ends: Counts


class DocumentScore(NamedTuple):
    """What `SemRegLBLM.score_documents` says of one document.

    Attributes:
        perplexity: Per token, with sentence ends counted; infinite if there are no words.
        tokens: The number of its words and punctuation marks.
        unknown_share: The share of those that the model does not know.
    """

    perplexity: float
    tokens: int
    unknown_share: float


@dataclass(frozen=True)
class Scorer:
    weights: Weights
    vocabulary: Vocabulary
    settings: Settings
    normalize: bool = True
    executor: Executor | None = None
    bos: bool = True
    eos: bool = True

    def text_scores(self, texts: Texts) -> Iterator[float]:
        for tallies in self._tallies(texts):
            yield from tallies[0].astype(np.float32).tolist()

    def document_scores(self, texts: Texts) -> Iterator[DocumentScore]:
        def of_batch(tallies: NDArray[np.float64]) -> Iterator[DocumentScore]:
            score, positions, sentences, unknown = tallies
            words = (positions - sentences).astype(np.int64)
            with np.errstate(over="ignore"):
                perplexity = np.where(words > 0, np.exp(-score / positions), np.inf)
            columns = perplexity.tolist(), words.tolist(), (unknown / words.clip(1)).tolist()
            return map(tuple.__new__, repeat(DocumentScore), zip(*columns, strict=True))

        return chain.from_iterable(map(of_batch, self._tallies(texts)))

    def token_scores(self, texts: Texts) -> Iterator[Floats]:
        """An array for each text."""
        unfinished: list[Floats] = []
        for _, scores, ends in self._scored(texts):
            *finished, rest = np.split(scores, ends + 1)
            for part in finished:
                yield np.concatenate([*unfinished, part])[: None if self.eos else -1]
                unfinished = []
            unfinished.append(rest)

    def perplexity(self, texts: Texts, unknown: str) -> float:
        """Blank lines do not count, as they do not in training."""
        if unknown not in ("word", "class"):
            raise ValueError(f'unknown must be "word" or "class", not {unknown!r:.60}')
        total, positions = 0.0, 0
        for tallies in self._tallies(texts):
            score, counted, _, unknown_words = tallies[:, tallies[1] > tallies[2]].sum(axis=1)
            total += score + (unknown == "class") * unknown_words * self.vocabulary.unknown_cost
            positions += counted
        if not positions:
            raise ValueError("the text holds no words, so it has no perplexity")
        return float(np.exp(-total / positions))

    def _tallies(self, texts: Texts) -> Iterator[NDArray[np.float64]]:
        """In batches, a column for each text: its score, positions, sentences and unknown words."""
        unfinished = np.zeros((4, 1))  # a text may run on over many stretches
        for ids, scores, ends in self._scored(texts):
            lasts = np.append(ends, len(ids) - 1)
            counts = (
                np.flatnonzero(ids == id).searchsorted(lasts, "right") for id in (BOUNDARY, UNKNOWN)
            )
            running = np.array([scores.cumsum(dtype=np.float64)[lasts], lasts + 1, *counts])
            tallies = np.diff(running, prepend=-unfinished)
            unfinished = tallies[:, -1:]
            yield tallies[:, :-1]

    def _scored(self, texts: Texts) -> Iterator[Scored]:
        """The twin of this for a few sentences is `Decoder.adjusted`, in the kernels."""
        opens_a_text = 1
        for ids, scores in self._class_scores(texts.chunks):
            ends = np.flatnonzero(ids == BOUNDARY)
            if texts.last_sentences is not None:
                ends = ends[np.fromiter(texts.last_sentences, bool, len(ends))]
            if not self.bos:
                firsts = np.append(np.arange(opens_a_text), ends + 1)
                opens_a_text, firsts = int(len(ids) in firsts[-1:]), firsts[firsts < len(ids)]
                scores[firsts] = self.vocabulary.unigrams[ids[firsts]]
            if not self.eos:
                scores[ends] = 0
            scores[ids == UNKNOWN] -= self.vocabulary.unknown_cost
            yield Scored(ids, scores, ends)

    def _class_scores(self, chunks: Iterable[Ids]) -> Iterator[tuple[Ids, Floats]]:
        work = partial(_score, normalize=self.normalize)
        jobs = _with_lookback(chunks, self._job_size(), self.weights.lookback)
        with (
            mapping_with_weights(work, jobs, self.weights, self.settings, self.executor) as results,
            progress("scoring") if self.normalize else nullcontext(int) as advance,
        ):
            for ids, scores in results:
                advance(len(ids))
                yield ids, scores

    def _job_size(self) -> int:
        fewest, most = _POSITIONS_PER_JOB
        size = _PRODUCTS_PER_JOB // self.weights.prediction.size if self.normalize else most
        size = min(max(size, fewest), most)
        return size if self.executor is None else size * _JOBS_IN_ONE_SENT_AWAY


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


def _score(weights: Weights, ids: Ids, normalize: bool) -> tuple[Ids, Floats]:
    network, first = weights.network, weights.lookback
    scores = kernels.raw_scores(network, ids, first)
    if normalize:
        scores -= kernels.log_normalisers(network, *kernels.encode(network, ids, first))
    return ids[first:], scores
