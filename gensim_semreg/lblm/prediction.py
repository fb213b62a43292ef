"""The distribution of the next word, and sentences drawn from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._native import kernels
from .._util.arrays import Floats
from ..corpus import BOUNDARY, FIRST_WORD, UNKNOWN, Vocabulary
from .weights import Weights


@dataclass(frozen=True)
class NextWord:
    """What `SemRegLBLM.next_word` gives: probabilities that add up to 1.

    Attributes:
        words: Those of the model, in the order of `wv`.
        probabilities: One for each of them.
        end: The probability that the sentence ends.
        unknown: That of all other words together.
    """

    words: Sequence[str]
    probabilities: Floats
    end: float
    unknown: float

    def top(self, count: int) -> list[tuple[str, float]]:
        """The `count` likeliest words, as (word, probability)."""
        return [
            (self.words[i], float(self.probabilities[i]))
            for i in _highest(self.probabilities, count)
        ]

    def __repr__(self) -> str:
        return f"<NextWord over {len(self.words):,} words: {self.top(3)} ...>"


def next_word(weights: Weights, vocabulary: Vocabulary, context: list[int]) -> NextWord:
    chances = _softmax(_next_scores(weights, vocabulary, context))
    return NextWord(
        vocabulary.words, chances[FIRST_WORD:], float(chances[BOUNDARY]), float(chances[UNKNOWN])
    )


def continuation(
    weights: Weights,
    vocabulary: Vocabulary,
    context: list[int],
    rng: np.random.Generator,
    max_words: int,
    temperature: float,
    topn: int | None,
) -> list[str]:
    """Words drawn one by one until the sentence ends; never the unknown class."""
    ids = list(context)
    for _ in range(max_words):
        scores = _next_scores(weights, vocabulary, ids)
        scores[UNKNOWN] = -np.inf
        if not ids:
            scores[BOUNDARY] = -np.inf
        choices = _highest(scores, topn) if topn else np.arange(len(scores))
        cumulative = np.cumsum(_softmax(scores[choices] / temperature), dtype=np.float64)
        drawn = int(choices[np.searchsorted(cumulative, rng.random() * cumulative[-1], "right")])
        if drawn == BOUNDARY:
            break
        ids.append(drawn)
    return [vocabulary.words[i - FIRST_WORD] for i in ids[len(context) :]]


def _next_scores(weights: Weights, vocabulary: Vocabulary, context: list[int]) -> Floats:
    ids = np.array([BOUNDARY, *context[-weights.lookback :], BOUNDARY], np.int32)
    h, hashes = kernels.encode(weights.network, ids, len(ids) - 1)
    return kernels.word_scores(weights.network, h[0], hashes[0])[: vocabulary.size]


def _softmax(scores: Floats) -> Floats:
    scores -= scores.max()
    np.exp(scores, out=scores)
    scores /= scores.sum()
    return scores


def _highest(values: Floats, count: int) -> np.ndarray:
    """Indices, highest first. Frequent words come first, so the opening ones set a high bar."""
    opening = values[: max(1024, count)]
    bar = np.sort(opening)[-min(max(count, 1), len(opening))]
    rivals = np.flatnonzero(values >= bar)
    return rivals[np.argsort(-values[rivals], kind="stable")[:count]]
