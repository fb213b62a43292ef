"""Vectors for unseen words: fastText's table of character n-grams, fitted to finished vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors, ft_ngram_hashes
from scipy import sparse

from .._native import kernels
from .._util.arrays import Counts, Floats, Ids, padded, row_lengths, unit_rows
from .._util.parallel import run_all

_BUCKETS_PER_WORD, _BUCKETS = 3, (20_000, 2_000_000)
_PASSES = 6  # over the words as they are spelled
_TYPOS_PER_WORD = 12  # on average; the common words get nearly all
_HALF_TYPO_RANK = 4000
_FIRST_RATE = 0.5
_HALF_TRUSTED_COUNT = 13  # a word that is seen so often is drawn half way to its guess
_SAMPLES_IN_A_JOB = 1 << 15


@dataclass(frozen=True, eq=False)
class Subwords:
    min_n: int
    max_n: int
    table: Floats

    @classmethod
    def blank(cls, min_n: int, max_n: int, bucket: int | None, words: int, size: int) -> "Subwords":
        rows = bucket or int(np.clip(_BUCKETS_PER_WORD * words, *_BUCKETS))
        return cls(min_n, max_n, np.zeros((rows, size), np.float32))

    @classmethod
    def of(cls, vectors: KeyedVectors) -> "Subwords | None":
        if not isinstance(vectors, FastTextKeyedVectors) or not vectors.bucket:
            return None
        return cls(vectors.min_n, vectors.max_n, vectors.vectors_ngrams)

    def plus_fit(
        self, words: Sequence[str], targets: Floats, ranks: Counts | None, workers: int, seed: int
    ) -> "Subwords":
        """With rows added that spell out `targets`. Given ranks, misspelt words are fitted too."""
        spellings = np.frombuffer("".join([*words, " "]).encode("utf-32-le", "replace"), np.uint32)
        ends = np.cumsum([0, *map(len, words)], dtype=np.int64)
        samples = _samples(spellings, ends, ranks, np.random.default_rng(seed))
        table, goals = padded(self.table[:0], len(self.table)), padded(targets)

        def fit(start: int) -> None:
            part, rate = (
                samples[start:][:_SAMPLES_IN_A_JOB],
                _FIRST_RATE * (1 - start / len(samples)),
            )
            kernels.fit_subwords(table, goals, spellings, ends, part, self.min_n, self.max_n, rate)

        run_all(fit, range(0, len(samples), _SAMPLES_IN_A_JOB), workers)
        return Subwords(self.min_n, self.max_n, self.table + table[:, : targets.shape[1]])

    def holdings(self, words: Sequence[Any]) -> sparse.csr_array:
        """How often each word has each row of the table."""
        rows = [ft_ngram_hashes(str(w), self.min_n, self.max_n, len(self.table)) for w in words]
        starts = np.cumsum([0, *map(len, rows)])
        columns = np.fromiter(chain.from_iterable(rows), np.int32, starts[-1])
        ones = np.ones(len(columns), np.float32)
        return sparse.csr_array((ones, columns, starts), (len(words), len(self.table)))

    def attached_to(self, plain: KeyedVectors) -> KeyedVectors:
        """The same vectors as gensim's fastText class, sharing their arrays.

        When gensim loads one, it takes a word's vector for the mean of its own row and its
        n-grams', so the own rows are what makes that come out right.
        """
        holdings = self.holdings(plain.index_to_key)
        own_rows = plain.vectors * (1 + holdings.sum(axis=1))[:, None] - holdings @ self.table
        vectors = FastTextKeyedVectors(plain.vector_size, self.min_n, self.max_n, 0)
        vars(vectors).update(vars(plain))
        vectors.bucket, vectors.vectors_ngrams = len(self.table), self.table
        vectors.vectors_vocab = own_rows
        return vectors


def with_subwords(
    blank: Subwords, words: Sequence[str], vectors: Floats, counts: Counts, workers: int, seed: int
) -> Subwords:
    """Fit the table, and draw each rare word's vector, in place, toward what its spelling says."""
    lengths, ranks = row_lengths(vectors), np.argsort(np.argsort(-counts, kind="stable"))
    vectors[:] = unit_rows(vectors)
    fitted = blank.plus_fit(words, vectors, ranks, workers, seed)
    guesses = unit_rows(fitted.holdings(words) @ fitted.table)
    guesses *= (_HALF_TRUSTED_COUNT / np.maximum(counts, _HALF_TRUSTED_COUNT / 2))[:, None]
    vectors[:] = unit_rows(vectors + guesses)
    vectors *= lengths
    return fitted


def _samples(spellings: Any, ends: Counts, ranks: Counts | None, rng: np.random.Generator) -> Ids:
    """Rows of (word, kind of typo, its place, its letter), in random order."""
    count = len(ends) - 1
    samples = np.zeros((count * (_PASSES + _TYPOS_PER_WORD * (ranks is not None)), 4), np.int32)
    samples[: count * _PASSES, 0] = np.arange(count * _PASSES) % count
    if ranks is not None:
        typos, shares = samples[count * _PASSES :], 1 / (1 + ranks / _HALF_TYPO_RANK) ** 2
        typos[:, 0] = np.arange(count).repeat(rng.multinomial(len(typos), shares / shares.sum()))
        typos[:, 1] = rng.choice(kernels.TYPO_KINDS, len(typos))
        typos[:, 2] = rng.random(len(typos)) * np.diff(ends)[typos[:, 0]]
        typos[:, 3] = rng.choice(spellings, len(typos))
    return samples[rng.permutation(len(samples))]
