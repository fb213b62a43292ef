"""A thesaurus laid over a vocabulary: who is related to whom, and how firmly each word is held."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._arrays import Floats, Ids
from ..thesaurus.graph import Graph, distinct_pairs
from ..thesaurus.matching import examples, match

ANTONYM_EMPHASIS = 1.7  # the text pulls antonyms together, so they need more than synonyms
STRONG_ANTONYM = -0.5 * ANTONYM_EMPHASIS
HOLD, HOLD_GROWTH = 0.85, 0.7  # a factor, and a power of the weight of a word's relations
POLAR_RELEASE = 22  # how much less a common word is held if all its relations are antonyms
RELEASE_RANKS = 5000  # that grows by as much again for each so many ranks
PARTNERS_POLARITY = 0.7  # how much of it a word takes on
FUNCTION_WORDS = 150
_MEANINGS_OF_HALF_BREADTH = 300
_LEAST_WEIGHT = 1e-6  # a lighter pair would make steps overflow


@dataclass(frozen=True, eq=False)
class Overlay:
    """Ids count the vocabulary's words, then the bridges: thesaurus words that it lacks."""

    words: Sequence[str]
    bridge_words: list[str]
    matrix: sparse.csr_array  # symmetric; negative for antonyms
    masses: Floats  # the total weight of each id's relations
    polarity: Floats  # the share of antonyms in them, and in its partners'
    commonness: Floats  # of each id: above 1 for function words, near 0 for most
    holds: Floats  # of each word to its vector from the text
    breadth: float  # near 0 for a short list or one big group, near 1 for a dictionary

    @classmethod
    def of(cls, graph: Graph, words: Sequence[str]) -> "Overlay":
        places = match(graph.words, words)
        missing = np.flatnonzero(places < 0)
        if len(missing) == len(places):
            raise ValueError(_no_match(graph, words))
        count = len(words) + len(missing)
        places[missing] = np.arange(len(words), count)
        pairs, weights = graph.training_pairs()
        pairs, weights = distinct_pairs(places[pairs], weights * (abs(weights) >= _LEAST_WEIGHT))
        matrix = symmetric(pairs, np.where(weights < 0, ANTONYM_EMPHASIS * weights, weights), count)
        polarity = _polarity(matrix)
        holds = _holds(abs(matrix).sum(axis=1)[: len(words)], polarity[: len(words)])
        commonness = np.pad(_commonness(len(words), len(places) - len(missing)), (0, len(missing)))
        doubt = commonness[matrix.indices] + commonness.repeat(np.diff(matrix.indptr))
        matrix.data /= 1 + doubt * (matrix.data > STRONG_ANTONYM)
        bridge_words = [graph.words[i] for i in missing.tolist()]
        masses = abs(matrix).sum(axis=1)
        return cls(
            words, bridge_words, matrix, masses, polarity, commonness, holds, _breadth(graph)
        )


def symmetric(pairs: Ids, weights: Floats, count: int) -> sparse.csr_array:
    half = sparse.csr_array((weights, pairs.T), (count, count))
    return half + half.T


def _polarity(matrix: sparse.csr_array) -> Floats:
    sizes = abs(matrix)
    masses = sizes.sum(axis=1)
    per_mass = 1 / np.maximum(masses, _LEAST_WEIGHT)
    own = (masses - matrix.sum(axis=1)) / 2 * per_mass
    return own + PARTNERS_POLARITY * (sizes @ own) * per_mass


def _holds(masses: Floats, polarity: Floats) -> Floats:
    """The text misleads about words that have opposites, and most about the rare ones."""
    rarity = 1 + np.arange(len(masses), dtype=np.float32) / RELEASE_RANKS
    holds = HOLD * masses**HOLD_GROWTH / (1 + POLAR_RELEASE * polarity * rarity)
    return holds.astype(np.float32)


def _commonness(words: int, matched: int) -> Floats:
    """A dictionary lists odd senses of function words ("He", helium); a short list means them."""
    return (min(FUNCTION_WORDS, matched / 100) / np.arange(1, words + 1, dtype=np.float32)) ** 2


def _breadth(graph: Graph) -> float:
    related = 2 * len(graph.pairs) + int((np.bincount(graph.members[:, 0]) ** 2).sum())
    meanings = len(graph.words) ** 2 / related  # the words, over the partners of an average one
    return meanings / (meanings + _MEANINGS_OF_HALF_BREADTH)


def _no_match(graph: Graph, words: Sequence[str]) -> str:
    return (
        "no word of the thesaurus is in the vocabulary. The thesaurus has "
        f"{examples(graph.words) or 'no words'}; the vocabulary has {examples(words) or 'none'}."
    )
