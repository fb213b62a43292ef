"""Keeping `wv` in step with the weights, in both directions.

`wv` is a copy: patterns and the thesaurus move its rows at no cost to the language model. Rows
that a user changes in it are noticed by their fingerprints, and taken back into the weights.
"""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from .._archive import Archive, pack_words
from .._arrays import Counts, Floats
from ..corpus import FIRST_WORD, Vocabulary
from .weights import Weights

_LARGEST_VALUE = 10_000


@dataclass
class Publication:
    wv: KeyedVectors
    fingerprints: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(0, np.uint32))
    stale: bool = False

    @classmethod
    def empty(cls, size: int, held: KeyedVectors | None = None) -> "Publication":
        """`held` is an object that users may hold; it is reused if it has no words to lose."""
        wv = KeyedVectors(size) if held is None or len(held) or held.vector_size != size else held
        wv.vectors_lockf = np.ones(1, np.float32)
        return cls(wv)

    def locks(self, vocabulary: Vocabulary) -> Floats:
        """`vectors_lockf` for each word of the vocabulary; 0 freezes a word."""
        return np.append(self.row_locks(), np.float32(1))[self._rows(vocabulary.words)]

    def adopt_edits(self, vocabulary: Vocabulary, weights: Weights) -> int:
        """Copy changed rows into the history vectors; returns how many there were."""
        if len(self._given_locks()) > 1:
            self.wv.vectors_lockf = self.row_locks()
        rows = self._rows(vocabulary.words)
        words = np.flatnonzero(rows >= 0)
        if not len(words):
            return 0
        if self.wv.vectors.shape[1] != weights.size:
            raise ValueError(f"wv has {self.wv.vectors.shape[1]} dimensions, not {weights.size}")
        found = _fingerprints(self.wv.vectors)[rows[words]]
        known = words < len(self.fingerprints)
        known[known] = found[known] == self.fingerprints[words[known]]
        edited = words[~known]
        vectors = self.wv.vectors[rows[edited]]
        check_usable(vectors, [vocabulary.words[i] for i in edited.tolist()])
        weights.history[FIRST_WORD + edited, : weights.size] = vectors
        self.fingerprints = np.resize(self.fingerprints, len(vocabulary.words))
        self.fingerprints[words] = found
        return len(edited)

    def restore_rows(
        self, vocabulary: Vocabulary, vectors: Floats, which: NDArray[np.bool_]
    ) -> None:
        """Put into `vectors` what `wv` now holds for these words."""
        if which.any():
            rows = self._rows(vocabulary.words)
            words = np.flatnonzero(which & (rows >= 0))
            vectors[words] = self.wv.vectors[rows[words]]

    def write(self, vocabulary: Vocabulary, extra_words: list[str], vectors: Floats) -> None:
        """Refill the same `wv` object. Keys, locks and attributes that a user added stay."""
        wv, words = self.wv, vocabulary.words + extra_words
        rows = self._rows(words)
        others = np.setdiff1d(np.arange(len(wv)), rows, assume_unique=True)
        if len(others):
            words += [wv.index_to_key[i] for i in others.tolist()]
            vectors = np.concatenate([vectors, wv.vectors[others]])
            rows = np.concatenate([rows, others])
        locks = self._given_locks()
        if len(locks) != 1:
            locks = np.append(self.row_locks(), np.float32(1))[rows]
        attributes = {
            name: np.append(values, np.zeros(len(wv) + 1, values.dtype))[rows]
            for name, values in wv.expandos.items()
        }
        counts = attributes.setdefault("count", np.zeros(len(words), np.int64))
        counts[: len(vocabulary.words)] = vocabulary.counts[FIRST_WORD:]
        index = wv.key_to_index if words == wv.index_to_key else _index_of(words)
        fingerprints = _fingerprints(vectors[: len(vocabulary.words)])
        # One call, so that Ctrl-C cannot leave the keys of one state with the rows of another.
        vars(wv).update(
            index_to_key=words, key_to_index=index, vectors=vectors, norms=None,
            expandos=attributes, vectors_lockf=locks, next_index=len(words),
        )  # fmt: skip
        self.fingerprints, self.stale = fingerprints, False

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        wv = self.wv
        others = {name: values.tolist() for name, values in wv.expandos.items() if name != "count"}
        counts = wv.expandos.get("count", np.zeros(0))
        return {
            "wv.words": pack_words(wv.index_to_key),
            "wv.vectors": np.asarray(wv.vectors, np.float32),
            "wv.counts": np.append(counts, np.zeros(len(wv) - len(counts))).astype(np.int64),
            "wv.locks": self._given_locks(),
            "wv.attributes": pack_words([json.dumps(others)]),
            "wv.fingerprints": self.fingerprints,
        }

    @classmethod
    def from_archive(cls, archive: Archive, size: int, stale: bool) -> "Publication":
        wv = KeyedVectors(size)
        wv.index_to_key = archive.words("wv.words")
        wv.key_to_index = _index_of(wv.index_to_key)
        wv.next_index = len(wv)
        wv.vectors = archive.array("wv.vectors", np.float32, len(wv), size)
        wv.vectors_lockf = archive.array("wv.locks", np.float32, None).copy()
        wv.expandos["count"] = archive.array("wv.counts", np.int64, len(wv)).copy()
        for name, values in json.loads(archive.words("wv.attributes")[0]).items():
            is_number = all(isinstance(value, int | float) for value in values)
            wv.expandos[name] = np.array(values) if is_number else np.fromiter(values, object)
        return cls(wv, archive.array("wv.fingerprints", np.uint32, None), stale)

    def _rows(self, words: list[str]) -> Counts:
        """The row in `wv` of each word, or -1."""
        keys = self.wv.index_to_key
        if keys[: len(words)] == words:
            return np.arange(len(words))
        if not keys:
            return np.full(len(words), -1)
        return np.array([self.wv.key_to_index.get(word, -1) for word in words], np.int64)

    def _given_locks(self) -> Floats:
        return np.asarray(getattr(self.wv, "vectors_lockf", [1]), np.float32).ravel()

    def row_locks(self) -> Floats:
        """One for each row of `wv`. Keys added since the locks were set are free."""
        locks = self._given_locks()
        if not np.all((locks >= 0) & (locks <= 10)):
            raise ValueError("wv.vectors_lockf must hold numbers from 0 to 10")
        if len(locks) == 1:
            return np.repeat(locks, len(self.wv))
        if not min(len(self.fingerprints), len(self.wv)) <= len(locks) <= len(self.wv):
            raise ValueError(
                f"wv.vectors_lockf has {len(locks):,} values; it needs one for all words, or one "
                f"for each of the {len(self.wv):,} in wv"
            )
        return np.pad(locks, (0, len(self.wv) - len(locks)), constant_values=1)


def check_usable(vectors: Floats, words: list[str]) -> None:
    unusable = np.flatnonzero(~(np.abs(vectors) <= _LARGEST_VALUE).all(axis=1))
    if len(unusable):
        word = words[unusable[0]]
        raise ValueError(f"the vector of {word!r} holds NaN or a value beyond {_LARGEST_VALUE:,}")


def _index_of(words: list[str]) -> dict[str, int]:
    return dict(zip(words, range(len(words)), strict=True))


def _fingerprints(vectors: NDArray[Any]) -> NDArray[np.uint32]:
    """Odd multipliers, so that a change to any one value changes the sum. Saved in model files."""
    halves = np.ascontiguousarray(vectors, np.float32).view(np.uint16)
    multipliers = np.cumprod(np.full(halves.shape[1], 0x9E3779B1, np.uint32), dtype=np.uint32)
    return np.einsum("ij,j->i", halves, multipliers, dtype=np.uint32)
