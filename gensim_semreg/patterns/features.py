"""The pattern evidence that a language model gathers as it trains, and publishes in its vectors."""

from typing import Any

from numpy.typing import NDArray

from .._archive import Archive
from .._arrays import Floats
from .._progress import logger
from ..corpus import Spool, Vocabulary
from .counts import PatternCounts
from .discovery import TooLittleText
from .pattern import PatternChoice, chosen_patterns
from .refinement import refined
from .weighting import Evidence


class PatternFeatures:
    """Empty at first. With "auto", the first corpus that shows any patterns chooses them."""

    def __init__(self, patterns: PatternChoice) -> None:
        self._chosen = chosen_patterns(patterns)
        self.counts: PatternCounts | None = None

    def count(self, spool: Spool, vocabulary: Vocabulary, workers: int) -> None:
        """Add a corpus. `vocabulary` may have gained words at its end since the last one."""
        chosen = self._chosen if self.counts is None else self.counts.patterns
        try:
            found = PatternCounts.of(spool, vocabulary, chosen, workers)
        except TooLittleText as error:
            logger.warning("training without pattern features: %s", error)
            return
        self.counts = found if self.counts is None else self.counts + found
        if self.counts.is_empty:
            logger.warning("training without pattern features: no pattern occurs in the corpus")

    def publish(self, vectors: Floats, vocabulary: Vocabulary, *, workers: int) -> Floats:
        """New vectors, one for each word of `vocabulary`, moved by the evidence so far."""
        if self.counts is None or self.counts.is_empty:
            return vectors.copy()
        counts = self.counts.grown(len(vocabulary.words))
        return refined(vectors, Evidence.of(counts, vocabulary.words, pool_forms=True), workers)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {} if self.counts is None else self.counts.packed()

    @classmethod
    def from_archive(cls, patterns: PatternChoice, archive: Archive) -> "PatternFeatures":
        features = cls(patterns)
        if any(name.startswith("patterns.") for name in archive.arrays):
            features.counts = PatternCounts.unpacked(archive)
        return features
