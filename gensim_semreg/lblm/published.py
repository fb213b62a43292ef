"""`wv`, and what users have done to it.

`wv` is a copy, and nothing in it flows back into trained weights. Each published row leaves a
fingerprint, so that a row that a user has changed can be told, and kept, the next time.
"""

import copy
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors
from numpy.typing import NDArray

from .._util.archive import Archive, checking_facts, pack_words, require
from .._util.arrays import Counts, Floats, row_lengths, unit_rows
from ..corpus import FIRST_WORD, Vocabulary
from ..vectors.keyed import keyed_vectors
from ..vectors.subwords import Subwords
from .settings import Settings

_SAME_DIRECTION = 1e-5  # allows for rounding when a row is rescaled


@dataclass(eq=False)
class Published:
    wv: KeyedVectors
    # Of the first rows, as they were published: a checksum, and two coordinates of the direction.
    fingerprints: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(0, np.uint32))
    bearings: Floats = field(default_factory=lambda: np.zeros((0, 2), np.float32))
    keys: list[Any] = field(default_factory=list)  # of those rows
    is_stale: bool = False
    is_read_elsewhere: bool = False  # by another thread, while this one has been changing the model

    @classmethod
    def empty(cls, size: int, held: KeyedVectors | None = None) -> "Published":
        """`held` is an object that users may hold; it is reused if it has no words to lose."""
        wv = KeyedVectors(size) if held is None or len(held) or held.vector_size != size else held
        wv.vectors_lockf = np.ones(1, np.float32)
        return cls(wv)

    def snapshot(self) -> KeyedVectors:
        """The present arrays, in an object that the next publication will not touch."""
        self.is_read_elsewhere = True
        return copy.copy(self.wv)

    def rows(self, keys: list[Any]) -> Counts:
        """The row in `wv` of each key, or -1."""
        if self.wv.index_to_key[: len(keys)] == keys:
            return np.arange(len(keys))
        return np.array([self.wv.key_to_index.get(key, -1) for key in keys], np.int64)

    def edits(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each row of `wv`: whether a user has set it, and whether only its length differs."""
        is_set, is_rescaled = np.ones(len(self.wv), bool), np.zeros(len(self.wv), bool)
        rows = self.rows(self.keys)
        rows, known = rows[rows >= 0], np.flatnonzero(rows >= 0)
        changed = fingerprints_of(self.wv.vectors)[rows] != self.fingerprints[known]
        turns = abs(_bearings(self.wv.vectors[rows[changed]]) - self.bearings[known[changed]])
        is_rescaled[rows[changed]] = (turns < _SAME_DIRECTION).all(axis=1)
        is_set[rows] = changed & ~is_rescaled[rows]
        return is_set, is_rescaled

    def forget_edits(self) -> None:
        """Take the rows as they now are for published ones, which the next publication replaces."""
        vectors = self.wv.vectors[self.rows(self.keys)]
        self.fingerprints, self.bearings = fingerprints_of(vectors), _bearings(vectors)

    def locks(self, keys: list[Any]) -> Floats:
        """`vectors_lockf` for each key; 0 freezes it. Keys added since it was set are free."""
        locks, count = self._given_locks(), len(self.wv)
        if not np.all((locks >= 0) & (locks <= 10)):
            raise ValueError("wv.vectors_lockf must hold numbers from 0 to 10")
        if len(locks) != 1 and not min(len(self.keys), count) <= len(locks) <= count:
            raise ValueError(
                f"wv.vectors_lockf has {len(locks):,} values; it needs one for all words, or one "
                f"for each of the {count:,} in wv"
            )
        locks = locks.repeat(count) if len(locks) == 1 else locks
        return np.pad(locks, (0, count + 1 - len(locks)), constant_values=1)[self.rows(keys)]

    def write(
        self,
        vocabulary: Vocabulary,
        extra_words: list[str],
        vectors: Floats,
        subwords: Subwords | None,
    ) -> None:
        """Refill the same `wv` object, around what users have put in it."""
        wv, keys = self.wv, vocabulary.words + extra_words
        if wv.vectors.shape[1] != vectors.shape[1]:
            raise ValueError(f"wv has {wv.vectors.shape[1]} dimensions, not {vectors.shape[1]}")
        fingerprints, bearings, published_keys = fingerprints_of(vectors), _bearings(vectors), keys
        rows, (is_set, is_rescaled) = self.rows(keys), self.edits()
        # An edit must show as one next time too, even if the new row happens to equal it.
        fingerprints[np.append(is_set | is_rescaled, False)[rows]] ^= 1
        bearings[np.append(is_set, False)[rows]] = np.nan
        stays = is_set | (self.locks(wv.index_to_key) == 0)
        added = np.setdiff1d(np.flatnonzero(stays), rows, assume_unique=True)
        if len(added):
            keys, rows = keys + [wv.index_to_key[i] for i in added.tolist()], np.r_[rows, added]
            vectors = np.r_[vectors, wv.vectors[added]]
        rescaled, kept = (np.flatnonzero(np.append(m, False)[rows]) for m in (is_rescaled, stays))
        vectors[rescaled] = unit_rows(vectors[rescaled]) * row_lengths(wv.vectors[rows[rescaled]])
        vectors[kept] = wv.vectors[rows[kept]]
        attributes = {
            name: np.append(values, np.zeros(len(wv) + 1, values.dtype))[rows]
            for name, values in wv.expandos.items()
        }
        counts = attributes.setdefault("count", np.zeros(len(keys), np.int64))
        counts[: len(vocabulary.words)] = vocabulary.counts[FIRST_WORD:]
        new = keyed_vectors(keys, vectors, attributes)
        new.vectors_lockf = self.locks(keys)
        new = new if subwords is None else subwords.attached_to(new)
        if self.is_read_elsewhere:
            new.fill_norms()  # a query that is under way would fail if they vanished
        # One call, so that neither Ctrl-C nor a thread finds one state's keys with another's rows.
        vars(wv).update(vars(new))
        if isinstance(wv, FastTextKeyedVectors) != (subwords is not None):
            self.wv = new  # of the other class
        self.fingerprints, self.bearings, self.keys = fingerprints, bearings, published_keys
        self.is_stale = False

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        wv = self.wv
        others = {name: values.tolist() for name, values in wv.expandos.items() if name != "count"}
        counts = wv.expandos.get("count", np.zeros(0))
        numbers = [
            row for row, key in enumerate(wv.index_to_key) if isinstance(key, int | np.integer)
        ]
        subwords = Subwords.of(wv)
        tables = {} if subwords is None else {"wv.ngrams": subwords.table}
        return tables | {
            "wv.words": pack_words(list(map(str, wv.index_to_key))),
            "wv.integer_keys": np.array(numbers, np.int64),
            "wv.vectors": np.asarray(wv.vectors, np.float32),
            "wv.counts": np.append(counts, np.zeros(len(wv) - len(counts))).astype(np.int64),
            "wv.locks": self._given_locks(),
            "wv.attributes": pack_words([json.dumps(others, default=str)]),
            "wv.published_rows": self.rows(self.keys),
            "wv.fingerprints": self.fingerprints,
            "wv.bearings": self.bearings,
        }

    @classmethod
    def from_archive(cls, archive: Archive, settings: Settings) -> "Published":
        size = settings.vector_size
        keys: list[Any] = archive.words("wv.words")
        attributes = {"count": archive.array("wv.counts", np.int64, len(keys)).copy()}
        numbers = archive.array("wv.integer_keys", np.int64, None)
        rows = archive.array("wv.published_rows", np.int64, None)
        require(all(((r >= -1) & (r < len(keys))).all() for r in (numbers, rows)), "wv lacks a row")
        with checking_facts():
            for row in numbers.tolist():
                keys[row] = int(keys[row])
            for name, values in dict(json.loads("".join(archive.words("wv.attributes")))).items():
                is_number = all(isinstance(value, int | float) for value in values)
                attributes[name] = np.array(values) if is_number else np.fromiter(values, object)
        wv = keyed_vectors(
            keys, archive.array("wv.vectors", np.float32, len(keys), size), attributes
        )
        wv.vectors_lockf = archive.array("wv.locks", np.float32, None).copy()
        if "wv.ngrams" in archive.arrays:
            table = archive.array("wv.ngrams", np.float32, None, size)
            require(len(table), "its table of subwords is empty")
            wv = Subwords(settings.min_n, settings.max_n, table).attached_to(wv)
        return cls(
            wv,
            archive.array("wv.fingerprints", np.uint32, len(rows))[rows >= 0],
            archive.array("wv.bearings", np.float32, len(rows), 2)[rows >= 0],
            [keys[row] for row in rows[rows >= 0].tolist()],
            archive.fact("wv_is_stale", bool),
        )

    def _given_locks(self) -> Floats:
        return np.asarray(getattr(self.wv, "vectors_lockf", [1]), np.float32).ravel()


def fingerprints_of(vectors: NDArray[Any]) -> NDArray[np.uint32]:
    """Odd multipliers, so that a change to any one value changes the sum. Saved in model files."""
    halves = np.ascontiguousarray(vectors, np.float32).view(np.uint16)
    multipliers = np.cumprod(np.full(halves.shape[1], 0x9E3779B1, np.uint32), dtype=np.uint32)
    return np.einsum("ij,j->i", halves, multipliers, dtype=np.uint32)


def _bearings(vectors: NDArray[Any]) -> Floats:
    """Each row's direction, projected on two fixed, irregular axes. Saved in model files."""
    axes = np.sin(np.arange(1, 2 * vectors.shape[1] + 1, dtype=np.float64) ** 2).reshape(2, -1)
    projections = np.einsum("ij,kj->ik", vectors, axes.astype(np.float32))
    return (projections / np.maximum(row_lengths(vectors), 1e-30)).astype(np.float32)
