"""How often each two words share a pattern. Counts add up; weighting comes later."""

import json
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from .._util.archive import Archive, checking_facts, pack_words
from ..corpus import FIRST_WORD, Spool, Vocabulary
from . import sparse
from .discovery import discover_in
from .matching import NO_SLOT, content_words, count_instances
from .pattern import Chosen, Pattern, chosen_patterns

_LARGEST_COUNT = 1e15
_DESCRIPTIONS = "patterns.descriptions"


@dataclass(frozen=True, eq=False)
class PatternCounts:
    """Symmetric matrices by word index, for the similarity and the antonym patterns."""

    patterns: tuple[Pattern, ...]
    similar: csr_array
    opposite: csr_array

    @classmethod
    def of(
        cls,
        spool: Spool,
        vocabulary: Vocabulary,
        chosen: Chosen,
        workers: int,
        executor: Executor | None = None,
        first_new_word: int = 0,
    ) -> "PatternCounts":
        """Pairs of two words before `first_new_word` are left out."""
        patterns = tuple(discover_in(spool, workers, executor)) if chosen == "auto" else chosen
        size = len(vocabulary.words)
        indices = np.where(content_words(vocabulary, patterns), np.arange(size), NO_SLOT)
        slots = np.pad(indices, (FIRST_WORD, 0), constant_values=NO_SLOT).astype(np.int32)
        numbering = vocabulary.numbering(spool.counts)
        found = count_instances(spool, patterns, numbering, slots, workers, executor)

        def matrix(kept: NDArray[np.bool_]) -> csr_array:
            kept = kept & (np.maximum(found.x, found.y) >= first_new_word)
            ordered = csr_array((found.counts[kept], (found.x[kept], found.y[kept])), (size, size))
            return sparse.compact(ordered + ordered.T)

        antonymous = np.array([pattern.antonym for pattern in patterns])[found.pattern]
        return cls(patterns, matrix(~antonymous), matrix(antonymous))

    @property
    def size(self) -> int:
        return self.similar.shape[0]

    @property
    def is_empty(self) -> bool:
        return self.similar.nnz + self.opposite.nnz == 0

    def grown(self, size: int) -> "PatternCounts":
        """For a vocabulary that has gained words at its end."""
        if size < self.size:
            raise ValueError(f"the pattern counts cover {self.size:,} words, not just {size:,}")

        def padded(matrix: csr_array) -> csr_array:
            starts = np.pad(matrix.indptr, (0, size - self.size), "edge")
            return csr_array((matrix.data, matrix.indices, starts), (size, size))

        return PatternCounts(self.patterns, padded(self.similar), padded(self.opposite))

    def __add__(self, later: "PatternCounts") -> "PatternCounts":
        earlier = self.grown(later.size)
        return PatternCounts(
            self.patterns,
            sparse.compact(earlier.similar + later.similar),
            sparse.compact(earlier.opposite + later.opposite),
        )

    def packed(self) -> dict[str, NDArray[Any]]:
        described = [json.dumps(vars(p) | {"text": p.marked}) for p in self.patterns]
        return {
            _DESCRIPTIONS: pack_words(described),
            **sparse.packed("patterns.similar", self.similar),
            **sparse.packed("patterns.opposite", self.opposite),
        }

    @classmethod
    def unpacked(cls, archive: Archive, size: int | None = None) -> "PatternCounts":
        with checking_facts():
            patterns = tuple(map(_unpacked_pattern, archive.words(_DESCRIPTIONS)))
            chosen_patterns(patterns)
        similar = sparse.unpacked(archive, "patterns.similar", size, 1, _LARGEST_COUNT)
        size = similar.shape[0]
        opposite = sparse.unpacked(archive, "patterns.opposite", size, 1, _LARGEST_COUNT)
        return cls(patterns, similar, opposite)


def _unpacked_pattern(description: str) -> Pattern:
    fields = json.loads(description)
    return Pattern(**fields | {"examples": tuple(map(tuple, fields["examples"]))})
