"""Making vectors obey a thesaurus: the regulariser, its reach to other words, and `specialize`."""

from .regulariser import Regulariser
from .settings import SemanticSettings
from .specializing import specialize

__all__ = ["Regulariser", "SemanticSettings", "specialize"]
