"""The constructor's arguments, checked."""

import codecs
from dataclasses import dataclass, fields, replace
from typing import Any

from .._checks import real_number, whole_number
from .._parallel import worker_count
from ..corpus.prose import Prose

DEFAULT_ALPHA = 0.025
MAX_ALPHA = 0.25
MAX_EPOCHS = 1_000_000

_WHOLE_NUMBERS = {
    "vector_size": (1, 4096),
    "window": (1, 64),
    "min_count": (0, 2**62),
    "seed": (0, 2**64),
    "epochs": (1, MAX_EPOCHS),
    "batch_words": (1, 2**62),
    "maxent_order": (0, 16),
}
_OPTIONAL_WHOLE_NUMBERS = {
    "max_vocab_size": (1, 2**62),
    "max_final_vocab": (1, 2**62),
    "maxent_size": (1, 2**36),
}
_REAL_NUMBERS = {
    "alpha": (0, MAX_ALPHA),
    "min_alpha": (0, MAX_ALPHA),
    "sample": (0, 2**62),
    "negative": (0, 4096),
    "ns_exponent": (-10, 10),
    "dropout": (0, 0.9),
    "weight_decay": (0, 1),
    "maxent_rate": (0, 4),
}

WITHOUT_MEANING = {
    "sg": "it predicts each word from those before it, and is neither skip-gram nor CBOW",
    "hs": "it trains by noise-contrastive estimation, and has no hierarchical softmax",
    "cbow_mean": "it learns a scale for each place in the history, and takes no sum or mean",
    "shrink_windows": "a language model always sees its whole history",
    "null_word": "sentence boundaries pad the history",
    "hashfxn": "seed= alone decides the starting vectors",
}


@dataclass
class Config:
    """A snapshot of a model's attributes, which gensim's users change between calls."""

    vector_size: int
    alpha: float
    window: int
    min_count: int
    max_vocab_size: int | None
    sample: float
    seed: int
    workers: int
    min_alpha: float
    negative: float
    ns_exponent: float
    epochs: int
    sorted_vocab: bool
    batch_words: int
    compute_loss: bool
    max_final_vocab: int | None
    maxent_order: int
    maxent_size: int | None
    maxent_rate: float
    dropout: float
    weight_decay: float
    blend_vectors: bool
    encoding: str
    prose: bool | str

    @classmethod
    def of(cls, model: Any) -> "Config":
        return cls(**{field.name: getattr(model, field.name) for field in fields(cls)})

    def overridden(self, **values: Any) -> "Config":
        """With each value that is not None."""
        return replace(self, **{name: v for name, v in values.items() if v is not None})

    def __post_init__(self) -> None:
        for name, span in (_WHOLE_NUMBERS | _OPTIONAL_WHOLE_NUMBERS).items():
            if name in _WHOLE_NUMBERS or getattr(self, name) is not None:
                setattr(self, name, whole_number(name, getattr(self, name), *span))
        for name, (low, high) in _REAL_NUMBERS.items():
            setattr(self, name, real_number(name, getattr(self, name), low, high))
        if not self.negative:
            raise ValueError("negative must be above 0: the model learns against noise words")
        if self.negative.is_integer():
            self.negative = int(self.negative)
        self.workers = worker_count(self.workers)
        for name in "sorted_vocab", "compute_loss", "blend_vectors":
            setattr(self, name, bool(getattr(self, name)))
        Prose.of(self.prose)
        try:
            codecs.lookup(self.encoding)
        except (LookupError, TypeError):
            raise ValueError(f"encoding {self.encoding!r} is not known") from None
