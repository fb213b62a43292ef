"""Symmetric patterns such as "X and Y": finding them, counting them, and vectors from them."""

from .discovery import discover_patterns
from .features import PatternFeatures
from .pattern import ENGLISH_PATTERNS, Pattern, PatternChoice, checked_patterns
from .scored_pairs import ScoredPair, read_scored_pairs
from .vectors import PatternVectors

__all__ = [
    "ENGLISH_PATTERNS",
    "Pattern",
    "PatternChoice",
    "PatternFeatures",
    "PatternVectors",
    "ScoredPair",
    "checked_patterns",
    "discover_patterns",
    "read_scored_pairs",
]
