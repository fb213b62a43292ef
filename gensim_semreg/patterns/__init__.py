"""Symmetric patterns such as "X and Y": finding them, counting them, and vectors from them."""

from .discovery import discover_patterns
from .features import PatternFeatures
from .joint import JointVectors
from .pattern import Pattern, PatternChoice, checked_patterns
from .vectors import PatternVectors

__all__ = [
    "JointVectors",
    "Pattern",
    "PatternChoice",
    "PatternFeatures",
    "PatternVectors",
    "checked_patterns",
    "discover_patterns",
]
