"""The joint model: a blend of pattern similarity and the cosine of any dense vectors."""

import copy
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from .._util.archive import Archive, checking_facts, pack_words, read_archive, write_archive
from .._util.arrays import Floats, Ids, unit_rows
from .._util.checks import real_number
from .._util.files import PathLike
from ..vectors.keyed import keyed_vectors
from ..vectors.queries import Ranking, WordQueries
from ..vectors.scored_pairs import PairSource, scored_pairs
from .tuning import best_choice
from .vectors import PatternVectors

KIND, _VERSION = "gensim-semreg joint vectors", 1
_WEIGHTS = tuple(step / 20 for step in range(21))


class JointVectors(WordQueries):
    """A blend of pattern similarity with the cosine of any dense vectors.

    A pair with a word that has no pattern evidence gets its dense cosine alone.

    Args:
        patterns: The pattern vectors.
        dense: The dense vectors, which are copied. The blend has their words.
        weight: The share of the pattern similarity, from 0 to 1.

    Examples:
        >>> from gensim.models import Word2Vec
        >>> from itertools import permutations
        >>> kinds = ["cat", "dog", "pig", "cow"], ["tea", "milk", "wine", "beer"]
        >>> corpus = [[x, "and", y] for kind in kinds for x, y in permutations(kind, 2)] * 50
        >>> vectors = JointVectors(PatternVectors(corpus), Word2Vec(corpus).wv)
        >>> vectors
        JointVectors<9 words, weight=0.5>
    """

    def __init__(self, patterns: PatternVectors, dense: KeyedVectors, weight: float = 0.5) -> None:
        if not isinstance(patterns, PatternVectors):
            raise TypeError(f"patterns must be PatternVectors, not {type(patterns).__name__}")
        if not isinstance(dense, KeyedVectors):
            raise TypeError(
                f"dense must be KeyedVectors, such as model.wv, not {type(dense).__name__}"
            )
        if not np.isfinite(dense.vectors).all():
            raise ValueError("the dense vectors hold NaN or infinity")
        self.patterns = patterns
        self.weight = real_number("weight", weight, 0, 1)
        self._set_words(dense.index_to_key)
        self._dense = unit_rows(np.asarray(dense.vectors, np.float32))
        found = [patterns.key_to_index.get(word, -1) for word in self.index_to_key]
        self._pattern_index = np.array(found, np.int32)
        self._has_evidence = self._pattern_index >= 0
        if not self._has_evidence.any():
            raise ValueError("the pattern vectors and the dense vectors have no word in common")

    def __repr__(self) -> str:
        return f"JointVectors<{len(self)} words, weight={self.weight}>"

    def similarities_to(self, index: int) -> Floats:
        dense = self._dense @ self._dense[index]
        if not self._has_evidence[index]:
            return dense
        ours = self.patterns.similarities_to(int(self._pattern_index[index]))[self._pattern_index]
        return _blend(np.where(self._has_evidence, ours, dense), dense, self.weight)

    def similarities_between(self, first: Ids, second: Ids) -> Floats:
        return _blend(*self._both_sides(first, second), self.weight)

    def similarities_by_weight(self, first: Ids, second: Ids) -> dict[float, Floats]:
        """`similarities_between` for each weight that `tuned` tries; the present one is first."""
        sides = self._both_sides(first, second)
        return {weight: _blend(*sides, weight) for weight in (self.weight, *_WEIGHTS)}

    def explain(self, w1: str, w2: str, topn: int | None = 10) -> Ranking:
        """The shared partners, each with its part of the blend; the dense cosine is the rest.

        Args:
            w1: A word.
            w2: Another.
            topn: How many to give; None for all.

        Examples:
            >>> sorted(partner for partner, _ in vectors.explain("cat", "dog", topn=2))
            ['cow', 'pig']
        """
        if not self._has_evidence[[self.get_index(w1), self.get_index(w2)]].all():
            return []
        return [(word, self.weight * part) for word, part in self.patterns.explain(w1, w2, topn)]

    def tuned(self, pairs: PairSource) -> "JointVectors":
        """A new blend, with the weight that best fits scored pairs.

        Args:
            pairs: A file, or a list of (word, word, score).

        Examples:
            >>> pairs = [(x, y, 9) for x, y in permutations(kinds[0], 2)] + [("cat", "tea", 1)]
            >>> 0 <= vectors.tuned(pairs).weight <= 1
            True
        """
        matched = self.match_pairs(scored_pairs(pairs))
        grid = self.similarities_by_weight(matched.first, matched.second)
        tuned = copy.copy(self)
        tuned.weight = best_choice(grid, matched.scores[matched.known])
        return tuned

    def to_keyed_vectors(self, vector_size: int = 300, seed: int = 1) -> KeyedVectors:
        """Plain gensim vectors: some dimensions for the patterns, and then the dense ones.

        Args:
            vector_size: The number of the former.
            seed: Of the random numbers.

        Examples:
            >>> vectors.to_keyed_vectors(4)["cat"].shape
            (104,)
        """
        reduced = self.patterns.to_keyed_vectors(vector_size, seed).vectors[self._pattern_index]
        weights = (self.weight * self._has_evidence).astype(np.float32)[:, None]
        vectors = np.hstack([np.sqrt(weights) * reduced, np.sqrt(1 - weights) * self._dense])
        return keyed_vectors(self.index_to_key, vectors)

    def save(self, path: PathLike) -> None:
        """Write one file, which replaces an old one only when it is whole.

        Args:
            path: A path or URL.

        Examples:
            >>> vectors.save("pets.joint")
        """
        if not all(isinstance(word, str) for word in self.index_to_key):
            raise TypeError("only vectors whose keys are all strings can be saved")
        facts, arrays = self.patterns.packed()
        arrays |= {"dense_words": pack_words(self.index_to_key), "dense": self._dense}
        write_archive(path, KIND, Archive(_VERSION, facts | {"weight": self.weight}, arrays))

    @classmethod
    def load(cls, path: PathLike) -> "JointVectors":
        """Open what `save` wrote. No code in the file is run.

        Args:
            path: A path or URL.

        Examples:
            >>> vectors.save("pets.joint")
            >>> JointVectors.load("pets.joint").weight
            0.5
        """
        with read_archive(path, KIND, _VERSION) as archive:
            words = archive.words("dense_words")
            dense = keyed_vectors(words, archive.array("dense", np.float32, len(words), None))
            patterns = PatternVectors.unpacked(archive)
            with checking_facts():
                return cls(patterns, dense, archive.facts["weight"])

    def _both_sides(self, first: Ids, second: Ids) -> tuple[Floats, Floats]:
        dense = np.einsum("ij,ij->i", self._dense[first], self._dense[second])
        covered = self._has_evidence[first] & self._has_evidence[second]
        ours = dense.copy()
        ours[covered] = self.patterns.similarities_between(
            self._pattern_index[first[covered]], self._pattern_index[second[covered]]
        )
        return ours, dense

    def _rule_out(self, scores: Floats, given: list[int]) -> None:
        # Unblended cosines run higher, so rare words without evidence would top every list.
        super()._rule_out(scores, given)
        if self.weight and self._has_evidence[given].any():
            scores[~self._has_evidence[: len(scores)]] = -np.inf


def _blend(patterns: Any, dense: Any, weight: float) -> Floats:
    return weight * patterns + (1 - weight) * dense
