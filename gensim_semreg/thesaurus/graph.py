"""Words and their signed relations as arrays: what every reader makes and `Thesaurus` wraps."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, compress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._util.archive import Archive, pack_words, require
from .._util.arrays import Counts, Floats, Ids, best_of_each
from ..corpus.spelling import first_alike

MAX_WEIGHT = 1000
LARGEST_LISTED_GROUP = 32  # a larger group of synonyms is kept whole, not as its pairs
PARTNERS_IN_A_GROUP = 8
LARGEST_LIST = 10_000  # words; the pairs of a larger thesaurus cannot all hold at once
# Links that are neither synonyms nor antonyms, as rows of (word, other): the word is an irregular
# form of the other, or has the other in its definition.
LINKS = ("form", "definition")


@dataclass(frozen=True, eq=False)
class Graph:
    """A priority counts the thesauri on the left of a relation's own, in a union."""

    words: list[str]
    pairs: Ids  # rows of (lower word id, higher word id), each once
    weights: Floats  # of the pairs: positive for synonyms, negative for antonyms
    priorities: Ids  # of the pairs
    members: Ids  # rows of (group, word id), sorted by group
    member_priorities: Ids
    links: dict[str, Ids]

    @classmethod
    def of(
        cls, words: list[str], pairs: Ids, weights: Floats, members: Ids, links: dict[str, Ids]
    ) -> "Graph":
        """A single thesaurus."""
        priorities = [np.zeros(len(rows), np.int32) for rows in (pairs, members)]
        return cls(words, pairs, weights, priorities[0], members, priorities[1], links)

    def related(self, word: int) -> dict[str, float]:
        """The signed weight of each word related to this one. A pair overrules a group."""
        groups, members = self.members.T
        fellows = members[np.isin(groups, groups[members == word])]
        weights = {self.words[fellow]: 1.0 for fellow in fellows if fellow != word}
        rows, sides = np.nonzero(self.pairs == word)
        partners = (self.words[partner] for partner in self.pairs[rows, 1 - sides])
        return weights | dict(zip(partners, self.weights[rows].tolist(), strict=True))

    def overruled_by(self, other: "Graph") -> "Graph":
        """Both graphs, without our pairs that the other has too, in any case or spacing."""
        index = {word: i for i, word in enumerate(dict.fromkeys(self.words + other.words))}
        theirs = other._renumbered(list(index), np.fromiter(map(index.get, other.words), np.int32))
        alike = first_alike(theirs.words)
        kept = ~np.isin(pair_keys(alike[self.pairs]), pair_keys(alike[theirs.pairs]))
        groups, members = theirs.members.T
        kept &= ~_share_a_group(alike[self.pairs], groups, alike[members], len(index))
        groups = groups + self.members[:, 0].max(initial=-1) + 1
        above = 1 + np.r_[self.priorities, self.member_priorities].max(initial=-1)
        return Graph(
            theirs.words,
            np.r_[self.pairs[kept], np.sort(theirs.pairs, axis=1)],
            np.r_[self.weights[kept], theirs.weights],
            np.r_[self.priorities[kept], theirs.priorities + above],
            np.r_[self.members, np.column_stack([groups, members])],
            np.r_[self.member_priorities, theirs.member_priorities + above],
            {kind: np.r_[self.links[kind], theirs.links[kind]] for kind in LINKS},
        ).pruned()

    def restricted(self, allowed: NDArray[np.bool_]) -> "Graph":
        """The relations among the allowed words, without the words that are left with none."""

        def both_allowed(rows: Ids) -> NDArray[np.bool_]:
            return allowed[rows[:, 0]] & allowed[rows[:, 1]]

        pairs, (groups, members) = both_allowed(self.pairs), self.members.T
        grouped = allowed[members] & (np.bincount(groups, allowed[members])[groups] > 1)
        graph = Graph(
            self.words, self.pairs[pairs], self.weights[pairs], self.priorities[pairs],
            self.members[grouped], self.member_priorities[grouped],
            {kind: rows[both_allowed(rows)] for kind, rows in self.links.items()},
        )  # fmt: skip
        used = np.zeros(len(self.words), bool)
        for ids in graph._word_ids():
            used[ids] = True
        words = list(compress(self.words, used.tolist()))
        return graph._renumbered(words, np.cumsum(used, dtype=np.int32) - 1)

    def pruned(self) -> "Graph":
        """Without the words that have no relation."""
        return self.restricted(np.ones(len(self.words), bool))

    def training_pairs(self) -> tuple[Ids, Floats, Ids]:
        """Pairs, weights and priorities, with a few partners for each member of a large group."""
        if not len(self.members):
            return self.pairs, self.weights, self.priorities
        groups, members = self.members.T
        starts = np.searchsorted(groups, groups)[:, None]
        sizes = np.bincount(groups)[groups, None]
        # Strides of every scale keep any two members a few steps apart.
        strides = (sizes ** np.linspace(0, 1, PARTNERS_IN_A_GROUP, endpoint=False)).astype(int)
        partners = members[starts + (np.arange(len(members))[:, None] - starts + strides) % sizes]
        sampled = np.column_stack([members.repeat(PARTNERS_IN_A_GROUP), partners.ravel()])
        pairs = np.r_[self.pairs, sampled]
        first = np.unique(pair_keys(pairs), return_index=True)[1]  # a pair overrules a group
        weights = np.r_[self.weights, np.ones(len(sampled), np.float32)]
        priorities = np.r_[self.priorities, self.member_priorities.repeat(PARTNERS_IN_A_GROUP)]
        return pairs[first], weights[first], priorities[first]

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        arrays = vars(self) | self.links | {"words": pack_words(self.words)}
        return {prefix + name: array for name, array in arrays.items() if name != "links"}

    @classmethod
    def from_archive(cls, archive: Archive, prefix: str) -> "Graph":
        archive.verify(prefix)

        def ids(name: str, *shape: int | None) -> Ids:
            return np.array(archive.array(prefix + name, np.int32, *shape))

        words = archive.words(f"{prefix}words")
        pairs, members = ids("pairs", None, 2), ids("members", None, 2)
        weights = np.array(archive.array(f"{prefix}weights", np.float32, len(pairs)))
        steps = np.diff(members[:, 0].astype(np.int64), prepend=0)
        require((steps >= 0).all(), "the thesaurus's groups are out of order")
        is_in_range = (weights != 0) & (np.abs(weights) <= MAX_WEIGHT)
        require(is_in_range.all(), "a weight of the thesaurus is out of range")
        members[:, 0] = np.unique(members[:, 0], return_inverse=True)[1]
        graph = cls(
            words, pairs, weights, ids("priorities", len(pairs)), members,
            ids("member_priorities", len(members)), {kind: ids(kind, None, 2) for kind in LINKS},
        )  # fmt: skip
        outside = any(((ids < 0) | (ids >= len(words))).any() for ids in graph._word_ids())
        require(not outside and len(set(words)) == len(words), "the thesaurus lacks a word")
        return graph

    def _word_ids(self) -> list[Ids]:
        return [self.pairs, self.members[:, 1], *self.links.values()]

    def _renumbered(self, words: list[str], new_ids: Ids) -> "Graph":
        return replace(
            self,
            words=words,
            pairs=new_ids[self.pairs],
            members=np.column_stack([self.members[:, 0], new_ids[self.members[:, 1]]]),
            links={kind: new_ids[rows] for kind, rows in self.links.items()},
        )


class GraphBuilder:
    """Collects relations between spellings."""

    def __init__(self) -> None:
        self._ids: dict[str, int] = {}
        self._pairs = array("i")
        self._weights = array("f")
        self._groups: dict[frozenset[int], None] = {}
        self._links = {kind: array("i") for kind in LINKS}

    def relate(self, word: str, others: Iterable[str], weight: float) -> None:
        head = self._id(word)
        for other in others:
            self._pairs.extend((head, self._id(other)))
            self._weights.append(weight)

    def link(self, kind: str, word: str, other: str) -> None:
        self._links[kind].extend((self._id(word), self._id(other)))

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
        graph = Graph.of(
            list(self._ids),
            *distinct_pairs(pairs, np.array(self._weights, np.float32)),
            np.array(members, np.int32).reshape(-1, 2),
            {kind: np.array(ids, np.int32).reshape(-1, 2) for kind, ids in self._links.items()},
        )
        return graph.pruned()

    def _id(self, word: str) -> int:
        return self._ids.setdefault(word, len(self._ids))


def pair_keys(pairs: Ids) -> Counts:
    """One number for each pair, the same in either order."""
    first, second = pairs.T
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def strongest(pairs: Ids, weights: Floats, priorities: Ids | None = None) -> Counts:
    """One row for each pair of different words: by priority, then antonymy, then weight."""
    rows = np.flatnonzero((pairs[:, 0] != pairs[:, 1]) & (weights != 0))
    # Read as unsigned, a float's bits put negative above positive, and then order by size.
    claims = weights.view(np.uint32).astype(np.int64)
    if priorities is not None:
        claims |= priorities.astype(np.int64) << 32
    return rows[best_of_each(pair_keys(pairs)[rows], claims[rows])]


def distinct_pairs(pairs: Ids, weights: Floats) -> tuple[Ids, Floats]:
    rows = strongest(pairs, weights)
    first, second = pairs[rows].T
    return np.column_stack([np.minimum(first, second), np.maximum(first, second)]), weights[rows]


def link_matrix(links: Ids, size: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(links), bool), links.T), (size, size))


def _share_a_group(pairs: Ids, groups: Ids, words: Ids, word_count: int) -> NDArray[np.bool_]:
    shape = (word_count, groups.max(initial=0) + 1)
    belongs = sparse.csr_array((np.ones(len(words), bool), (words, groups)), shape)
    return belongs[pairs[:, 0]].multiply(belongs[pairs[:, 1]]).sum(axis=1) > 0
