"""An unfinished call to `train`: what early stopping and a checkpoint need to know."""

import math
import secrets
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._util.archive import Archive, checking_facts, require
from .._util.arrays import Ids
from .._util.checks import whole_number
from .settings import Settings
from .weights import Weights


class Epoch(NamedTuple):
    """A row of `model.history`. Loss and perplexity are None unless they were asked for."""

    epoch: int
    words: int
    seconds: float
    loss: float | None
    perplexity: float | None


@dataclass
class Run:
    corpus_checksum: int
    patience: int | None
    validation: Ids | None
    epochs_done: int = 0
    best_epoch: int = 0
    best_perplexity: float = math.inf
    identity: int = field(default_factory=lambda: secrets.randbits(62))  # tells its checkpoints
    best_weights: Weights | None = None  # kept only for early stopping

    def record(self, perplexity: float | None, weights: Weights) -> None:
        self.epochs_done += 1
        if perplexity is not None and perplexity < self.best_perplexity:
            self.best_epoch, self.best_perplexity = self.epochs_done, perplexity
            if self.patience is not None:
                self.best_weights = None  # frees the last copy before the next is made
                self.best_weights = weights.copy()

    @property
    def is_out_of_patience(self) -> bool:
        return self.patience is not None and self.epochs_done - self.best_epoch >= self.patience

    def facts(self) -> dict[str, Any]:
        return {n: v for n, v in vars(self).items() if n not in ("validation", "best_weights")}

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {} if self.best_weights is None else self.best_weights.to_arrays("best.", False)
        return arrays | ({} if self.validation is None else {"validation": self.validation})

    @classmethod
    def from_archive(cls, archive: Archive, ids: int, settings: Settings) -> "Run":
        with checking_facts():
            run = cls(validation=None, **archive.facts["run"])
            whole_number("epochs_done", run.epochs_done, 0)
        if "validation" in archive.arrays:
            run.validation = archive.array("validation", np.int32, None)
            fits = ((run.validation >= 0) & (run.validation < ids)).all()
            require(fits, "its validation text has ids beyond the vocabulary")
        if "best.bias" in archive.arrays:
            run.best_weights = Weights.from_archive(archive, "best.", ids, settings)
        return run
