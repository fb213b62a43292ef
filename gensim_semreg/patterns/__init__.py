"""Symmetric patterns such as "X and Y": finding them, counting them, and vectors from them."""

from .discovery import discover_patterns
from .pattern import ENGLISH_PATTERNS, Pattern
from .scored_pairs import ScoredPair, read_scored_pairs
from .vectors import PatternVectors

__all__ = [
    "ENGLISH_PATTERNS",
    "Pattern",
    "PatternVectors",
    "ScoredPair",
    "discover_patterns",
    "read_scored_pairs",
]
