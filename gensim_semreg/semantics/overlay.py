"""A thesaurus laid over a vocabulary: who is related to whom, and how firmly each word is held."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .._arrays import Floats, Ids
from ..thesaurus.graph import Graph, distinct_pairs
from ..thesaurus.matching import examples, match

ANTONYM_EMPHASIS = 1.45  # the text pulls antonyms together, so they need more than synonyms
STRONG_ANTONYM = -0.5 * ANTONYM_EMPHASIS
LEAST_ANTONYM_SHARE = 0.3  # of a word's synonyms, in weight
HOLD = 0.44  # for each unit of weight of a word's relations
POLAR_RELEASE = 41  # how much less a common word is held if all its relations are antonyms
RELEASE_RANKS, RELEASE_GROWTH = 8400, 1.4  # that grows as a power of the rank, on this scale
FAINT_POLARITY = 0.02  # so little comes from a stray link, and releases nothing
PARTNERS_POLARITY = 0.85  # how much of it a word takes on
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
        matrix = symmetric(pairs, _emphasised(pairs, weights), count)
        polarity = _polarity(matrix)
        breadth = _breadth(graph)  # in a dictionary, one weak link should not carry a word off
        holds = _holds(abs(matrix).sum(axis=1)[: len(words)] + breadth, polarity[: len(words)])
        reach = breadth * (len(places) - len(missing))
        commonness = np.pad(_commonness(len(words), reach), (0, len(missing)))
        doubt = commonness[matrix.indices] + commonness.repeat(np.diff(matrix.indptr))
        matrix.data /= 1 + doubt * (matrix.data > STRONG_ANTONYM)
        bridge_words = [graph.words[i] for i in missing.tolist()]
        masses = abs(matrix).sum(axis=1)
        return cls(words, bridge_words, matrix, masses, polarity, commonness, holds, breadth)


def symmetric(pairs: Ids, weights: Floats, count: int) -> sparse.csr_array:
    half = sparse.csr_array((weights, pairs.T), (count, count))
    return half + half.T


def _emphasised(pairs: Ids, weights: Floats) -> Floats:
    """Raises antonyms, and more so a lone one between two words that have many synonyms."""
    weights = np.where(weights < 0, ANTONYM_EMPHASIS * weights, weights)
    ends, both = pairs.ravel(), weights.repeat(2)
    synonyms, antonyms = (np.bincount(ends, np.maximum(sign * both, 0)) for sign in (1, -1))
    strong = weights < STRONG_ANTONYM
    outweighed = (synonyms[pairs[strong]] / antonyms[pairs[strong]]).min(axis=1)
    weights[strong] *= np.maximum(LEAST_ANTONYM_SHARE * outweighed, 1)
    return weights


def _polarity(matrix: sparse.csr_array) -> Floats:
    sizes = abs(matrix)
    masses = sizes.sum(axis=1)
    per_mass = 1 / np.maximum(masses, _LEAST_WEIGHT)
    own = (masses - matrix.sum(axis=1)) / 2 * per_mass
    return own + PARTNERS_POLARITY * (sizes @ own) * per_mass


def _holds(masses: Floats, polarity: Floats) -> Floats:
    """The text misleads about words that have opposites, and most about the rare ones."""
    rarity = 1 + np.arange(len(masses), dtype=np.float32) / RELEASE_RANKS
    holds = (
        HOLD
        * masses
        / (1 + POLAR_RELEASE * np.maximum(polarity - FAINT_POLARITY, 0) * rarity**RELEASE_GROWTH)
    )
    return holds.astype(np.float32)


def _commonness(words: int, reach: float) -> Floats:
    """A dictionary lists odd senses of function words ("He", helium); a short list means them."""
    return (min(FUNCTION_WORDS, reach / 100) / np.arange(1, words + 1, dtype=np.float32)) ** 2


def _breadth(graph: Graph) -> float:
    related = 2 * len(graph.pairs) + int((np.bincount(graph.members[:, 0]) ** 2).sum())
    meanings = len(graph.words) ** 2 / related  # the words, over the partners of an average one
    return meanings / (meanings + _MEANINGS_OF_HALF_BREADTH)


def _no_match(graph: Graph, words: Sequence[str]) -> str:
    return (
        "no word of the thesaurus is in the vocabulary. The thesaurus has "
        f"{examples(graph.words) or 'no words'}; the vocabulary has {examples(words) or 'none'}."
    )
