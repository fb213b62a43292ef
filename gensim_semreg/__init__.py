"""Word vectors that know opposites, and a fast language model, for gensim."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .lblm import SemRegLBLM as SemRegLBLM

# Names load on first use, so that `gensim-semreg --help` does not wait for gensim.
_HOMES = {
    "SemRegLBLM": "lblm",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
