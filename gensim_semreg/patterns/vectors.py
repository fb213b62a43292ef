"""Word vectors whose coordinates are words: the partners that each word meets in patterns."""

import copy
from concurrent.futures import Executor
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from .._util.archive import Archive, checking_facts, pack_words, read_archive, write_archive
from .._util.arrays import Counts, Floats, Ids
from .._util.checks import whole_number
from .._util.files import PathLike
from .._util.messages import option
from .._util.parallel import worker_count
from ..corpus import FIRST_WORD, Corpus, Source, Spool, Vocabulary
from ..vectors.keyed import keyed_vectors
from ..vectors.queries import Ranking, WordQueries
from ..vectors.scored_pairs import PairSource, scored_pairs
from .counts import PatternCounts
from .dense import reduced
from .pattern import Pattern, PatternChoice, chosen_patterns
from .space import Settings, Space
from .tuning import best_choice, similarities_by_settings
from .weighting import Evidence

KIND, _VERSION = "gensim-semreg pattern vectors", 1
MAX_VECTOR_SIZE = 4096


class PatternVectors(WordQueries):
    """Sparse, interpretable vectors from symmetric patterns (Schwartz et al. 2015).

    Only words that occur in a pattern have a vector.

    Args:
        corpus: As for `SemRegLBLM`.
        patterns: "english", "auto" to discover them, or a list such as `["X and Y"]`.
        corpus_file: A path, in place of `corpus`.
        min_count: Rarer words are left out.
        beta: The weight of the antonym patterns; 0 ignores them.
        neighbors: How many of the nearest vectors are mixed into each.
        smoothing: The weight of their mean.
        pool_forms: Forms of a word ("walk", "walked", "Walk") share their partners.
        encoding: As for `SemRegLBLM`.
        column: As for `SemRegLBLM`.
        workers: As for `SemRegLBLM`.
        executor: A process pool or a cluster to do the counting.

    Examples:
        >>> from itertools import permutations
        >>> kinds = ["cat", "dog", "pig", "cow"], ["tea", "milk", "wine", "beer"]
        >>> corpus = [[x, "and", y] for kind in kinds for x, y in permutations(kind, 2)] * 50
        >>> vectors = PatternVectors(corpus)
        >>> len(vectors), "cat" in vectors
        (8, True)
    """

    def __init__(
        self,
        corpus: Corpus | None = None,
        patterns: PatternChoice = "english",
        *,
        corpus_file: PathLike | None = None,
        min_count: int = 5,
        beta: float = Settings.beta,
        neighbors: int = Settings.neighbors,
        smoothing: float = Settings.smoothing,
        pool_forms: bool = True,
        encoding: str = "utf-8",
        column: str | int | None = None,
        workers: int | None = None,
        executor: Executor | None = None,
    ) -> None:
        chosen, settings = chosen_patterns(patterns), Settings(beta, neighbors, smoothing)
        min_count, workers = whole_number("min_count", min_count, 0), worker_count(workers)
        with Spool(Source.of(corpus, corpus_file, encoding, column), workers, executor) as spool:
            vocabulary = Vocabulary.select(spool.counts, min_count)
            self.counts = PatternCounts.of(spool, vocabulary, chosen, workers, executor)
        if self.counts.is_empty:
            raise ValueError(
                f"no pattern joins two words seen {option('min_count', min_count)} times, in a "
                f"corpus of {spool.counts.total_words:,} words: it is too small, or its language "
                f"needs other patterns (try {option('patterns', 'auto')})"
            )
        self._vocabulary = vocabulary.words
        self._frequencies = vocabulary.counts[FIRST_WORD:]
        self.pool_forms = bool(pool_forms)
        self._use(Space.of(self._evidence(), settings, workers), settings)

    def __repr__(self) -> str:
        return f"PatternVectors<{len(self)} words, {len(self.patterns)} patterns, {self.settings}>"

    @property
    def patterns(self) -> tuple[Pattern, ...]:
        """The patterns that were counted.

        Examples:
            >>> str(vectors.patterns[0])
            'X and Y'
        """
        return self.counts.patterns

    @property
    def frequencies(self) -> Counts:
        """The corpus count of each word of `index_to_key`.

        Examples:
            >>> int(vectors.frequencies[vectors.get_index("cat")])
            300
        """
        return self._frequencies[self._rows]

    def similarities_to(self, index: int) -> Floats:
        return self._space.to_all(self._rows[index])[self._rows]

    def similarities_between(self, first: Ids, second: Ids) -> Floats:
        return self._space.between(self._rows[first], self._rows[second])

    def explain(self, w1: str, w2: str, topn: int | None = 10) -> Ranking:
        """The shared partners behind a similarity, each with its part of it, largest first.

        Args:
            w1: A word.
            w2: Another. If antonym patterns join the two themselves, it has a negative part.
            topn: How many to give. With None, the parts add up to the similarity.

        Examples:
            >>> sorted(partner for partner, _ in vectors.explain("cat", "dog", topn=2))
            ['cow', 'pig']
        """
        parts = self._space.contributions(*(self._rows[self.get_index(w)] for w in (w1, w2)))
        shared = np.flatnonzero(parts)
        largest = shared[np.argsort(-np.abs(parts[shared]), kind="stable")]
        count = None if topn is None else whole_number("topn", topn, 0)
        return [(self._vocabulary[i], float(parts[i])) for i in largest[:count]]

    def with_settings(
        self,
        *,
        beta: float | None = None,
        neighbors: int | None = None,
        smoothing: float | None = None,
        workers: int | None = None,
    ) -> "PatternVectors":
        """New vectors from the same counts. A setting that is left out stays as it is.

        Args:
            beta: As for the class.
            neighbors: As for the class.
            smoothing: As for the class.
            workers: As for the class.

        Examples:
            >>> vectors.with_settings(beta=0).settings
            Settings(beta=0.0, neighbors=30, smoothing=3.0)
        """
        given: dict[str, Any] = {"beta": beta, "neighbors": neighbors, "smoothing": smoothing}
        settings = replace(self.settings, **{n: v for n, v in given.items() if v is not None})
        changed = copy.copy(self)
        changed._use(Space.of(self._evidence(), settings, worker_count(workers)), settings)
        return changed

    def similarities_by_settings(
        self, first: Ids, second: Ids, workers: int | None = None
    ) -> dict[Settings, Floats]:
        """`similarities_between` for each setting that `tuned` tries; the present one is first."""
        rows = self._rows[first], self._rows[second]
        grid = similarities_by_settings(self._evidence(), *rows, worker_count(workers))
        return {self.settings: self.similarities_between(first, second)} | grid

    def tuned(self, pairs: PairSource, *, workers: int | None = None) -> "PatternVectors":
        """New vectors with the `beta`, `neighbors` and `smoothing` that best fit scored pairs.

        Args:
            pairs: A file, or a list of (word, word, score).
            workers: As for the class.

        Examples:
            >>> pairs = [(x, y, 9) for x, y in permutations(kinds[0], 2)] + [("cat", "tea", 1)]
            >>> vectors.tuned(pairs).settings
            Settings(beta=..., neighbors=..., smoothing=...)
        """
        matched = self.match_pairs(scored_pairs(pairs))
        grid = self.similarities_by_settings(matched.first, matched.second, workers)
        best = best_choice(grid, matched.scores[matched.known])
        return self.with_settings(workers=workers, **asdict(best))

    def to_keyed_vectors(self, vector_size: int = 300, seed: int = 1) -> KeyedVectors:
        """Plain gensim vectors whose cosines approximate our similarities.

        Args:
            vector_size: Their dimensions.
            seed: Of the random numbers.

        Examples:
            >>> vectors.to_keyed_vectors(4)["cat"].shape
            (4,)
        """
        size = whole_number("vector_size", vector_size, 1, MAX_VECTOR_SIZE)
        vectors = reduced(self._space, size, whole_number("seed", seed, 0))
        return keyed_vectors(self.index_to_key, vectors, {"count": self.frequencies})

    def save(self, path: PathLike) -> None:
        """Write one file, which replaces an old one only when it is whole.

        Args:
            path: A path or URL.

        Examples:
            >>> vectors.save("pets.patterns")
        """
        write_archive(path, KIND, Archive(_VERSION, *self.packed()))

    @classmethod
    def load(cls, path: PathLike) -> "PatternVectors":
        """Open what `save` wrote. No code in the file is run.

        Args:
            path: A path or URL.

        Examples:
            >>> vectors.save("pets.patterns")
            >>> len(PatternVectors.load("pets.patterns"))
            8
        """
        with read_archive(path, KIND, _VERSION) as archive:
            return cls.unpacked(archive)

    def packed(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Facts and arrays for an archive."""
        facts = {"settings": asdict(self.settings), "pool_forms": self.pool_forms}
        arrays = {"words": pack_words(self._vocabulary), "frequencies": self._frequencies}
        return facts, arrays | self.counts.packed() | self._space.packed()

    @classmethod
    def unpacked(cls, archive: Archive) -> "PatternVectors":
        """The reverse of `packed`."""
        loaded = cls.__new__(cls)
        loaded._vocabulary = archive.words("words")
        size = len(set(loaded._vocabulary))
        loaded._frequencies = archive.array("frequencies", np.int64, len(loaded._vocabulary))
        loaded.counts = PatternCounts.unpacked(archive, size)
        loaded.pool_forms = archive.fact("pool_forms", bool)
        with checking_facts():
            settings = Settings(**archive.facts["settings"])
        loaded._use(Space.unpacked(archive, size), settings)
        return loaded

    def _evidence(self) -> Evidence:
        return Evidence.of(self.counts, self._vocabulary, self.pool_forms)

    def _use(self, space: Space, settings: Settings) -> None:
        self.settings, self._space, self._rows = settings, space, space.words
        self._set_words(self._vocabulary[row] for row in self._rows.tolist())

    def _why_missing(self, word: str) -> str:
        if word in self._vocabulary:
            return f"{word!r} is in the corpus, but no pattern gives evidence about it"
        return f"Key {word!r} not present: it is not in the corpus, or is rarer than min_count"
