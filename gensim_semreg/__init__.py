"""Word vectors that know opposites, and a fast language model, for gensim."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .evaluation.opposites import evaluate_opposites as evaluate_opposites
    from .evaluation.opposites import evaluate_separation as evaluate_separation
    from .io.exports import export_vectors as export_vectors
    from .io.loading import load_vectors as load_vectors
    from .io.search_synonyms import export_solr as export_solr
    from .lblm import SemRegLBLM as SemRegLBLM
    from .patterns import Pattern as Pattern
    from .patterns import PatternVectors as PatternVectors
    from .patterns import discover_patterns as discover_patterns
    from .patterns.joint import JointVectors as JointVectors
    from .semantics import specialize as specialize
    from .thesaurus import Thesaurus as Thesaurus
    from .vectors.sentences import sentence_vectors as sentence_vectors

__version__ = "0.2.0"

# Names load on first use, so that `gensim-semreg --help` does not wait for gensim.
_HOMES = {
    "JointVectors": "patterns",
    "Pattern": "patterns",
    "PatternVectors": "patterns",
    "SemRegLBLM": "lblm",
    "Thesaurus": "thesaurus",
    "evaluate_opposites": "evaluation.opposites",
    "evaluate_separation": "evaluation.opposites",
    "export_solr": "io.search_synonyms",
    "sentence_vectors": "vectors.sentences",
    "export_vectors": "io.exports",
    "load_vectors": "io.loading",
    "specialize": "semantics",
    "discover_patterns": "patterns",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
