"""A thesaurus laid over a vocabulary: all that is known before there are any vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Counts, Floats, Ids
from .._util.messages import examples
from ..corpus.spelling import match
from ..thesaurus.graph import LARGEST_LIST, Graph, strongest
from . import constants

_LEAST_WEIGHT = 1e-6  # a lighter pair would make steps overflow
_ROOMY_SIZE = 50  # dimensions
_WORDS_PER_FUNCTION_WORD = 25  # in a vocabulary too small to have them all


@dataclass(frozen=True, eq=False)
class Overlay:
    """Ids count the vocabulary's words, and then the bridges: related words that it lacks."""

    words: Sequence[str]
    bridge_words: list[str]
    ranks: Floats  # of each id by frequency, from 1; infinite for a bridge
    pairs: Ids
    weights: Floats  # of the pairs; negative for antonyms
    priorities: Ids
    binding: NDArray[np.bool_]  # the pairs of short lists, as opposed to dictionaries
    links: dict[str, Ids]  # the graph's, among the vocabulary's words
    meanings: float  # the thesaurus's words, over the partners of an average one

    @classmethod
    def of(
        cls, graph: Graph, words: Sequence[str], counts: Counts, every_bridge: bool = False
    ) -> "Overlay":
        by_frequency = np.argsort(-counts, kind="stable").astype(np.int32)
        places = match(graph.words, [words[i] for i in by_frequency.tolist()])
        if (places < 0).all():
            raise ValueError(
                "no word of the thesaurus is in the vocabulary. The thesaurus has "
                f"{examples(graph.words) or 'no words'}; the vocabulary has "
                f"{examples(words) or 'none'}."
            )
        places = np.append(by_frequency, np.int32(-1))[places]
        links = {kind: places[rows] for kind, rows in graph.links.items()}
        pairs, weights, priorities = graph.training_pairs()
        binding = _in_short_lists(pairs, priorities)
        if not every_bridge:  # most of a dictionary is too far from a small vocabulary to matter
            is_near = np.zeros(len(places), bool)
            is_near[pairs[np.maximum(*places[pairs].T) >= 0]] = True
            used = np.flatnonzero(binding | np.minimum(*is_near[pairs].T))
            pairs, weights = pairs[used], weights[used]
            priorities, binding = priorities[used], binding[used]
        bridges = np.flatnonzero((places < 0) & (np.bincount(pairs.ravel(), None, len(places)) > 0))
        places[bridges] = len(words) + np.arange(len(bridges))
        kept = strongest(places[pairs], weights * (abs(weights) >= _LEAST_WEIGHT), priorities)
        # Words of equal count share a rank, so that the order of the rows plays no part.
        ranks = np.searchsorted(-counts[by_frequency], -counts, "right").astype(np.float32)
        related = 2 * len(graph.pairs) + int((np.bincount(graph.members[:, 0]) ** 2).sum())
        return cls(
            words,
            [graph.words[i] for i in bridges.tolist()],
            np.pad(ranks, (0, len(bridges)), constant_values=np.inf),
            places[pairs[kept]],
            weights[kept],
            priorities[kept],
            binding[kept],
            {k: ids[(ids >= 0).all(axis=1) & (ids[:, 0] != ids[:, 1])] for k, ids in links.items()},
            len(graph.words) ** 2 / max(related, 1),
        )

    @property
    def size(self) -> int:
        """The number of ids."""
        return len(self.ranks)

    @property
    def commonness(self) -> Floats:
        """Of each id: near 1 for the commonest words, and 0 for bridges."""
        return np.reciprocal(1 + self.ranks / constants.HALF_COMMON_RANK, dtype=np.float32)

    @property
    def content(self) -> Floats:
        """Of each id: near 0 for function words, and near 1 for all others."""
        function_words = min(constants.FUNCTION_WORDS, len(self.words) / _WORDS_PER_FUNCTION_WORD)
        return 1 / (1 + (np.float32(function_words) / self.ranks) ** 2)

    @property
    def dictionary_share(self) -> float:
        """The share of the pairs that come from dictionaries."""
        return np.count_nonzero(~self.binding) / max(len(self.binding), 1)

    def repulsion(self, size: int) -> float:
        """Less with few meanings, where random pairs are related, or with too few dimensions."""
        room = min(self.meanings / size, 1) ** 2 * min(size / _ROOMY_SIZE, 1)
        return constants.REPULSION * room

    def has_pair(self, among: NDArray[np.bool_] | slice = slice(None)) -> NDArray[np.bool_]:
        """For each id, whether it is in one of these pairs."""
        return np.bincount(self.pairs[among].ravel(), minlength=self.size) > 0


def _in_short_lists(pairs: Ids, priorities: Ids) -> NDArray[np.bool_]:
    short = np.zeros(len(pairs), bool)
    for priority in np.unique(priorities):
        own = priorities == priority
        short[own] = np.count_nonzero(np.bincount(pairs[own].ravel())) <= LARGEST_LIST
    return short
