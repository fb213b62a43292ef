"""The model's hyperparameters, checked."""

import codecs
import json
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .._util.checks import real_number, truth, whole_number
from .._util.parallel import worker_count
from ..corpus.prose import Prose
from ..corpus.tables import checked_column

DEFAULT_ALPHA = 0.025
DEFAULT_EPOCHS = 5
MAX_ALPHA = 0.25

_WHOLE_NUMBERS = {
    "vector_size": (1, 4096),
    "window": (1, 64),
    "min_count": (0, 2**62),
    "max_vocab_size": (1, 2**62),
    "max_final_vocab": (1, 2**62),
    "seed": (0, 2**64),
    "epochs": (1, 1_000_000),
    "batch_words": (1, 2**62),
    "maxent_order": (0, 16),
    "maxent_size": (1, 2**36),
    "min_n": (1, 16),
    "max_n": (1, 16),
    "bucket": (1, 2**31 - 1),
}
_OPTIONAL = ("max_vocab_size", "max_final_vocab", "maxent_size", "bucket")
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
_SWITCHES = ("wrapped", "sorted_vocab", "compute_loss", "blend_vectors", "long_context", "subwords")

# gensim's arguments that have no meaning here: the default, which is let pass, and the reason.
WITHOUT_MEANING = {
    "sg": (0, "it predicts each word from those before it, and is neither skip-gram nor CBOW"),
    "hs": (0, "it trains by noise-contrastive estimation, and has no hierarchical softmax"),
    "cbow_mean": (1, "it learns a scale for each place in the history, and takes no sum or mean"),
    "shrink_windows": (True, "a language model always sees its whole history"),
    "null_word": (0, "sentence boundaries pad the history"),
    "hashfxn": (hash, "seed= alone decides the starting vectors"),
}


@dataclass(frozen=True)
class Settings:
    """`SemRegLBLM` describes them, and shows each as an attribute."""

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
    long_context: bool
    subwords: bool
    min_n: int
    max_n: int
    bucket: int | None
    encoding: str
    column: str | int | None
    prose: bool | str
    wrapped: bool
    comment: Any

    def overridden(self, **values: Any) -> "Settings":
        """With each value that is not None."""
        return replace(self, **{name: v for name, v in values.items() if v is not None})

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        for name, span in _WHOLE_NUMBERS.items():
            if name not in _OPTIONAL or getattr(self, name) is not None:
                keep(name, whole_number(name, getattr(self, name), *span))
        for name, (low, high) in _REAL_NUMBERS.items():
            keep(name, real_number(name, getattr(self, name), low, high))
        for name in _SWITCHES:
            keep(name, truth(name, getattr(self, name)))
        if self.min_n > self.max_n:
            raise ValueError(f"min_n must not be above max_n, which is {self.max_n}")
        if not self.negative:
            raise ValueError("negative must be above 0: the model learns against noise words")
        keep("negative", self.negative if self.negative % 1 else int(self.negative))
        keep("workers", worker_count(self.workers))
        Prose.of(self.prose)
        checked_column(self.column)
        try:
            codecs.lookup(self.encoding)
        except (LookupError, TypeError):
            raise ValueError(f"encoding {self.encoding!r} is not known") from None
        try:
            json.dumps(self.comment)
        except (TypeError, ValueError):
            raise TypeError(f"comment must be text, or fit in JSON: {self.comment!r:.60}") from None


def refuse_meaningless(**keywords: Any) -> None:
    for name, value in keywords.items():
        default, reason = WITHOUT_MEANING[name]
        if value != default:
            raise ValueError(f"{name} has no meaning for SemRegLBLM, so leave it out: {reason}")
