"""The pattern evidence that a language model gathers as it trains, and publishes in its vectors."""

from typing import Any

from numpy.typing import NDArray

from .._util.archive import Archive, checking_facts
from .._util.arrays import Floats
from .._util.progress import logger
from ..corpus import FIRST_WORD, Spool, Vocabulary
from .counts import PatternCounts
from .discovery import TooLittleText
from .pattern import PatternChoice, chosen_patterns
from .refinement import refined
from .weighting import Evidence


class PatternFeatures:
    """Empty at first. With "auto", the first corpus that shows any patterns chooses them."""

    def __init__(self, patterns: PatternChoice) -> None:
        self.choice = patterns
        self.counted: list[Any] = []  # the checksum of each corpus, and the size of the vocabulary
        self.counts: PatternCounts | None = None

    def count(self, spool: Spool, vocabulary: Vocabulary, workers: int) -> None:
        """Add a corpus, or for one that was counted before, just the pairs of the new words."""
        known = max((size for text, size in self.counted if text == spool.checksum), default=0)
        if known == vocabulary.size:
            return
        chosen = chosen_patterns(self.choice) if self.counts is None else self.counts.patterns
        try:
            found = PatternCounts.of(spool, vocabulary, chosen, workers, None, known - FIRST_WORD)
        except TooLittleText as error:
            logger.warning("training without pattern features: %s", error)
            return
        self.counted.append([spool.checksum, vocabulary.size])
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
        with checking_facts():
            features.counted = [
                [int(a), int(b)] for a, b in archive.facts.get("counted_corpora", ())
            ]
        if any(name.startswith("patterns.") for name in archive.arrays):
            features.counts = PatternCounts.unpacked(archive)
        return features
