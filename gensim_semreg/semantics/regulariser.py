"""The one regulariser of `SemRegLBLM` and `specialize`. docs/opposites.md gives the method."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Counts, Floats, padded, row_lengths, unit_rows
from .._util.progress import logger
from ..thesaurus import Thesaurus
from . import constants
from .coupling import Coupling
from .evidence import gather
from .objective import Pulls, Solver
from .overlay import Overlay
from .settings import SemanticSettings

_JITTER = 1e-3
_LEAST_WEIGHT = 1e-6
_ROWS_IN_CACHE = 512


class Regulariser:
    """Turns the vectors of `words` toward their synonyms and away from their antonyms."""

    def __init__(
        self, thesaurus: Thesaurus, words: Sequence[str], counts: Counts, settings: SemanticSettings
    ) -> None:
        self._settings = settings
        overlay = Overlay.of(thesaurus.graph, words, counts, settings.keep_thesaurus_words)
        self._overlay = overlay
        self._coupling = Coupling(overlay, settings) if settings.semantic_coupling else None
        logger.info(
            "thesaurus: %i pairs relate %i of %i vocabulary words, and %i other words",
            len(overlay.pairs),
            np.count_nonzero(overlay.has_pair()[: len(words)]),
            len(words),
            len(overlay.bridge_words),
        )

    def publish(
        self, vectors: Floats, *, frozen: NDArray[np.bool_] | None, workers: int, seed: int
    ) -> tuple[list[str], Floats]:
        """The extra words, and new vectors for the words and then for those.

        A word keeps the length of its vector, and the vector itself if nothing moves it.
        """
        settings, overlay, count = self._settings, self._overlay, len(vectors)
        weight = settings.semantic_weight * (1 - settings.semantic_coupling)
        extra_words = list(overlay.bridge_words) if settings.keep_thesaurus_words else []
        free = np.ones(overlay.size, bool)
        free[:count] = weight >= _LEAST_WEIGHT and (frozen is None or ~frozen)
        if not free[: count + len(extra_words)].any():
            return [], vectors.copy()
        solver = Solver(free, settings, workers, np.random.default_rng(seed))
        table, moved = _fitted(overlay, vectors, max(weight, _LEAST_WEIGHT), solver)
        lengths = np.pad(row_lengths(vectors).astype(np.float32), ((0, len(extra_words)), (0, 0)))
        known = lengths > 0
        lengths[~known] = np.median(lengths[known]) if known.any() else 1
        result = table[: len(lengths), : vectors.shape[1]] * lengths
        np.copyto(result[:count], vectors, where=~moved[:count, None])
        return extra_words, result

    def pull(self, table: Floats, locks: Floats, share: float, rate: float, seed: int) -> None:
        """Do `share` of a run's joint training on a padded table, in place, from any thread.

        `locks` scales each row's steps, and `rate` all of them.
        """
        if self._coupling is not None:
            self._coupling.pull(table, locks, share, rate, seed)


def _fitted(
    overlay: Overlay, vectors: Floats, weight: float, solver: Solver
) -> tuple[Floats, NDArray[np.bool_]]:
    """A padded unit row for each id, and which of them moved."""
    count, size = vectors.shape
    plain = padded(vectors, overlay.size)
    for part in _blocks(count):
        plain[part] = unit_rows(plain[part])
    evidence = gather(overlay, plain, solver.settings.semantic_spreading, solver.workers)
    masses = evidence.every.totals(abs(evidence.every.weight), overlay.size)
    moved = solver.free & (masses > 0)
    holds = _holds(evidence.every, masses, overlay.commonness)[:count] / np.float32(weight)

    # Every link pulls, so that meaning travels along chains of them.
    table = padded(plain)
    _shake(table, moved, size, solver.random)
    solver.fit(table, plain, holds, evidence.every, overlay.repulsion(size))

    # That leaves rare words as copies of their few partners, at the top of every list, and
    # every word short of what the text knew about it, such as what makes it a plural.
    distances = np.sqrt(abs(1 - np.einsum("ij,ij->i", table, plain))) * moved
    angles = constants.RARITY_ANGLE * overlay.dictionary_share * (1 - overlay.commonness)
    forms = evidence.forms
    for part in _blocks(len(table)):
        restored = np.float32(constants.PLAIN_SHARE / weight) * plain[part]
        restored += distances[part, None] * (forms.rules[part] @ forms.offsets)
        table[part] = unit_rows(table[part] + restored)
    _turn_aside(table, angles * distances * min(weight, 1), size)

    # The new anchors. Bridge words have none, and their rows take no memory until written.
    plain[:count] = table[:count]
    solver.fit(table, plain, np.full(count, 1 / weight, np.float32), evidence.firm)
    return table, moved


def _holds(pulls: Pulls, masses: Floats, commonness: Floats) -> Floats:
    """The text misleads about words that have opposites, and most about the rare ones."""
    shares = abs(pulls.weight) / np.maximum(masses, _LEAST_WEIGHT)[pulls.word]
    own = pulls.totals(shares * (pulls.weight < 0), len(masses))
    polarity = (own + pulls.totals(shares * own[pulls.partner], len(masses))) / 2
    release = 1 + constants.POLAR_RELEASE * polarity / np.maximum(commonness, _LEAST_WEIGHT)
    return (constants.HOLD * masses**constants.HOLD_GROWTH / release).astype(np.float32)


def _shake(
    table: Floats, chosen: NDArray[np.bool_], size: int, random: np.random.Generator
) -> None:
    """Gives rows of zeros a direction, and parts two antonyms that have the very same vector."""
    ids = np.flatnonzero(chosen)
    for part in _blocks(len(ids)):
        rows = table[ids[part], :size]
        noise = random.random(rows.shape, np.float32) - 0.5
        table[ids[part], :size] = unit_rows(rows + _JITTER * noise)


def _turn_aside(table: Floats, angles: Floats, size: int) -> None:
    """Turn each row by its angle in every plane of two adjacent dimensions.

    Two rows that were alike then have their old cosine times that of the difference of their
    angles: rare words fade from the lists of common ones, and keep their places among themselves.
    """
    planes = table[:, : size // 2 * 2].view(np.complex64)
    planes *= np.exp(1j * angles).astype(np.complex64)[:, None]


def _blocks(count: int) -> list[slice]:
    return [slice(start, start + _ROWS_IN_CACHE) for start in range(0, count, _ROWS_IN_CACHE)]
