"""Noise words, drawn in runs of sixteen adjacent ids, and gensim's subsampling."""

import math

import numpy as np

from .._util.arrays import LINE, Counts, Floats, Ids, whole_lines
from ..corpus import FIRST_WORD
from .settings import Settings

_NOISE_EMPHASIS = 2  # each noise word counts this often, which brings NCE nearer to the likelihood
_RAREST_RUN = 1e-30


class Noise:
    """NCE needs only each word's marginal chance, which is a sixteenth of its run's."""

    def __init__(self, counts: Counts, settings: Settings) -> None:
        padding = (0, whole_lines(len(counts)) - len(counts))
        masses = np.maximum(counts, 1).astype(np.float64) ** settings.ns_exponent
        chances = np.pad(masses, padding).reshape(-1, LINE).sum(axis=1) / masses.sum()
        self._cumulative = np.cumsum(chances)[:-1]
        self.runs_per_block = math.ceil(settings.negative / LINE)
        self.weight = _NOISE_EMPHASIS * settings.negative / (LINE * self.runs_per_block)
        self.survival = None  # by id, the chance that subsampling keeps a token
        expected = np.repeat(
            _NOISE_EMPHASIS * settings.negative * np.maximum(chances, _RAREST_RUN) / LINE, LINE
        )
        if settings.sample:
            of_words = survival_chances(counts[FIRST_WORD:], settings.sample)
            self.survival = np.concatenate([np.ones(FIRST_WORD, np.float32), of_words])
            expected[: len(counts)] /= self.survival  # so that scores are those of whole text
        self.offsets: Floats = np.log(expected).astype(np.float32)

    def draw(self, blocks: int, rng: np.random.Generator) -> Ids:
        """The runs of each block. Evenly spaced draws, shuffled, vary less than free ones."""
        draws = blocks * self.runs_per_block
        runs = np.searchsorted(self._cumulative, (np.arange(draws) + rng.random()) / draws)
        return rng.permutation(runs).astype(np.int32).reshape(blocks, self.runs_per_block)


def survival_chances(counts: Counts, sample: float) -> Floats:
    """The chance that a token of each word is kept. From 1 up, `sample` is a count."""
    counts = np.maximum(counts, 1)
    threshold = sample * counts.sum() if sample < 1 else sample * (3 + math.sqrt(5)) / 2
    return np.minimum(np.sqrt(threshold / counts) + threshold / counts, 1).astype(np.float32)
