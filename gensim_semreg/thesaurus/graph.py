"""Words and their signed relations as arrays: what every reader makes and `Thesaurus` wraps."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._archive import Archive, pack_words
from .._arrays import Counts, Floats, Ids

MAX_WEIGHT = 1000
LARGEST_LISTED_GROUP = 32  # a larger group of synonyms is kept whole, not as its pairs
_PARTNERS_IN_A_GROUP = 8


def no_pairs() -> Ids:
    return np.empty((0, 2), np.int32)


@dataclass(frozen=True, eq=False)
class Graph:
    words: list[str]
    pairs: Ids  # rows of (lower word id, higher word id), each once
    weights: Floats  # of the pairs: positive for synonyms, negative for antonyms
    members: Ids = field(default_factory=no_pairs)  # rows of (group, word id), sorted by group

    def related(self, word: int) -> dict[str, float]:
        """The signed weight of each word related to this one. A pair overrules a group."""
        groups, members = self.members.T
        fellows = members[np.isin(groups, groups[members == word])]
        weights = {self.words[fellow]: 1.0 for fellow in fellows if fellow != word}
        rows, sides = np.nonzero(self.pairs == word)
        partners = (self.words[partner] for partner in self.pairs[rows, 1 - sides])
        return weights | dict(zip(partners, self.weights[rows].tolist(), strict=True))

    def overruled_by(self, other: "Graph") -> "Graph":
        index = {word: i for i, word in enumerate(dict.fromkeys(self.words + other.words))}
        new_ids = np.array([index[word] for word in other.words], np.int32)
        pairs = np.sort(new_ids[other.pairs], axis=1)
        members = np.column_stack([other.members[:, 0], new_ids[other.members[:, 1]]])
        kept = ~np.isin(pair_keys(self.pairs), pair_keys(pairs))
        kept &= ~_share_a_group(self.pairs, members, len(index))
        members[:, 0] += self.members[:, 0].max(initial=-1) + 1
        return Graph(
            list(index),
            np.concatenate([self.pairs[kept], pairs]),
            np.concatenate([self.weights[kept], other.weights]),
            np.concatenate([self.members, members]),
        )

    def restricted(self, allowed: NDArray[np.bool_]) -> "Graph":
        """The relations among the allowed words, without the words that are left with none."""
        kept = allowed[self.pairs[:, 0]] & allowed[self.pairs[:, 1]]
        pairs, members = self.pairs[kept], self.members[allowed[self.members[:, 1]]]
        members = members[np.bincount(members[:, 0])[members[:, 0]] > 1]
        used = np.zeros(len(self.words), bool)
        used[pairs] = used[members[:, 1]] = True
        new_ids = np.cumsum(used, dtype=np.int32) - 1
        members[:, 1] = new_ids[members[:, 1]]
        words = list(compress(self.words, used.tolist()))
        return Graph(words, new_ids[pairs], self.weights[kept], members)

    def pruned(self) -> "Graph":
        """Without the words that have no relation."""
        return self.restricted(np.ones(len(self.words), bool))

    def training_pairs(self) -> tuple[Ids, Floats]:
        """The pairs, and for each member of a large group a few partners spread over it."""
        if not len(self.members):
            return self.pairs, self.weights
        groups, members = self.members.T
        starts = np.searchsorted(groups, groups)[:, None]
        sizes = np.bincount(groups)[groups, None]
        # Strides of every scale keep any two members a few steps apart.
        strides = (sizes ** np.linspace(0, 1, _PARTNERS_IN_A_GROUP, endpoint=False)).astype(int)
        partners = members[starts + (np.arange(len(members))[:, None] - starts + strides) % sizes]
        pairs = np.column_stack([members.repeat(_PARTNERS_IN_A_GROUP), partners.ravel()])
        sampled = Graph(self.words, *distinct_pairs(pairs, np.ones(len(pairs), np.float32)))
        merged = sampled.overruled_by(Graph(self.words, self.pairs, self.weights))
        return merged.pairs, merged.weights

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {
            f"{prefix}words": pack_words(self.words),
            f"{prefix}pairs": self.pairs,
            f"{prefix}weights": self.weights,
            f"{prefix}members": self.members,
        }

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str) -> "Graph":
        words = archive.words(f"{prefix}words")
        pairs = np.array(archive.array(f"{prefix}pairs", np.int32, None, 2))
        weights = np.array(archive.array(f"{prefix}weights", np.float32, len(pairs)))
        members = np.array(archive.array(f"{prefix}members", np.int32, None, 2))
        ids = np.concatenate([pairs.ravel(), members[:, 1]])
        if ((ids < 0) | (ids >= len(words))).any() or len(set(words)) < len(words):
            raise ValueError("the thesaurus's relations do not fit its words")
        if (np.diff(members[:, 0].astype(np.int64), prepend=0) < 0).any():
            raise ValueError("the thesaurus's groups are out of order")
        if not ((weights != 0) & (np.abs(weights) <= MAX_WEIGHT)).all():
            raise ValueError("a weight of the thesaurus is out of range")
        members[:, 0] = np.unique(members[:, 0], return_inverse=True)[1]
        return cls(words, pairs, weights, members)


class GraphBuilder:
    """Collects relations between spellings."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}
        self._pairs = array("i")
        self._weights = array("f")
        self._groups: dict[frozenset[int], None] = {}

    def relate(self, word: str, others: Iterable[str], weight: float) -> None:
        head = self._id(word)
        for other in others:
            self._pairs.extend((head, self._id(other)))
            self._weights.append(weight)

    def group(self, words: Sequence[str]) -> None:
        """Make all these words synonyms of one another."""
        if len(words) > LARGEST_LISTED_GROUP:
            self._groups[frozenset(map(self._id, words))] = None
            return
        for word, other in combinations(words, 2):
            self.relate(word, [other], 1.0)

    def build(self) -> Graph:
        pairs = np.array(self._pairs, np.int32).reshape(-1, 2)
        members = [(i, word) for i, group in enumerate(self._groups) for word in sorted(group)]
        graph = Graph(
            list(self._ids),
            *distinct_pairs(pairs, np.array(self._weights, np.float32)),
            np.array(members, np.int32).reshape(-1, 2),
        )
        return graph.pruned()

    def _id(self, word: str) -> int:
        return self._ids.setdefault(word, len(self._ids))


def pair_keys(pairs: Ids) -> Counts:
    """One number for each pair, the same in either order."""
    first, second = pairs.T
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def distinct_pairs(pairs: Ids, weights: Floats) -> tuple[Ids, Floats]:
    """Each pair of two different words once, at its greatest weight; antonymy wins a conflict."""
    useful = (pairs[:, 0] != pairs[:, 1]) & (weights != 0)
    keys, weights = pair_keys(pairs)[useful], weights[useful]
    order = np.argsort(keys)
    keys, weights = keys[order], weights[order]
    first = np.diff(keys, prepend=-1) != 0
    # Read as unsigned, a float's bits put negative above positive, and then order by size.
    strongest = np.zeros(np.count_nonzero(first), np.uint32)
    np.maximum.at(strongest, np.cumsum(first) - 1, weights.view(np.uint32))
    distinct = np.empty((len(strongest), 2), np.int32)
    distinct[:, 0], distinct[:, 1] = keys[first] >> 32, keys[first] & 0xFFFFFFFF
    return distinct, strongest.view(np.float32)


def _share_a_group(pairs: Ids, members: Ids, word_count: int) -> NDArray[np.bool_]:
    groups, words = members.T
    shape = (word_count, groups.max(initial=0) + 1)
    belongs = sparse.csr_array((np.ones(len(words), bool), (words, groups)), shape)
    return belongs[pairs[:, 0]].multiply(belongs[pairs[:, 1]]).sum(axis=1) > 0
