"""The regulariser's arguments."""

from dataclasses import dataclass

from .._util.checks import real_number, truth

_RANGES = {
    "semantic_weight": (0, 1e6),
    "semantic_coupling": (0, 1),
    "semantic_margin": (0, 1),
    "semantic_repulsion": (0, 10),
}


@dataclass(frozen=True)
class SemanticSettings:
    """`specialize` and `SemRegLBLM` describe them."""

    semantic_weight: float = 1.0
    semantic_coupling: float = 0.0
    semantic_margin: float | None = 1.0
    semantic_repulsion: float = 1.0
    semantic_spreading: bool = True
    keep_thesaurus_words: bool = False

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            if name != "semantic_margin" or self.semantic_margin is not None:
                object.__setattr__(self, name, real_number(name, getattr(self, name), low, high))
        for name in "semantic_spreading", "keep_thesaurus_words":
            object.__setattr__(self, name, truth(name, getattr(self, name)))
