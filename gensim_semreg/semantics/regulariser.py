"""The one regulariser of joint training and of `specialize`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .._progress import logger
from ..thesaurus import Thesaurus
from .coupling import Coupling
from .layout import Layout
from .objective import objective
from .overlay import Overlay
from .settings import SemanticSettings
from .spreading import spread

# Long first steps carry polarity far in few sweeps; short last ones let the words settle.
SWEEP_RATES = np.linspace(6.3, 0.5, 15).tolist()
BLUR, POLAR_SHARPNESS = 1.4, 3.5  # noise for a unit vector, and how much less a polar word gets
_JITTER = 1e-3
_LEAST_WEIGHT = 1e-6


class Regulariser:
    """Turns the vectors of `words`, commonest first, toward synonyms and away from antonyms."""

    def __init__(
        self, thesaurus: Thesaurus, words: Sequence[str], settings: SemanticSettings
    ) -> None:
        self._settings = settings
        self._overlay = overlay = Overlay.of(thesaurus.graph, words)
        self._coupling = Coupling(overlay, settings) if settings.semantic_coupling else None
        logger.info(
            "thesaurus: %i pairs relate %i of %i vocabulary words, and %i other words",
            overlay.matrix.nnz // 2,
            np.count_nonzero(overlay.masses[: len(words)]),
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
        free = np.ones(len(overlay.masses), bool)
        free[:count] = weight >= _LEAST_WEIGHT and (frozen is None or ~frozen)
        if not free[: count + len(extra_words)].any():
            return [], vectors.copy()
        layout = Layout.of(vectors, free, workers, seed)
        self._fit(layout, max(weight, _LEAST_WEIGHT))
        if settings.semantic_spreading and free[:count].any():
            spread(layout, overlay, min(weight, 1))
        # Near copies of their few partners, a dictionary's bridges would top every search.
        kept = np.arange(count, count + len(extra_words))
        layout.shake(kept, BLUR * overlay.breadth / (1 + POLAR_SHARPNESS * overlay.polarity[kept]))
        return extra_words, layout.rescaled(vectors, count + len(extra_words))

    def pull(self, table: Floats, locks: Floats, share: float, rate: float, seed: int) -> None:
        """Do `share` of a run's joint training on a padded table, in place, from any thread.

        `locks` scales each row's steps, and `rate` all of them.
        """
        if self._coupling is not None:
            self._coupling.pull(table, locks, share, rate, seed)

    def _fit(self, layout: Layout, weight: float) -> None:
        overlay, count = self._overlay, len(self._overlay.words)
        ids = np.flatnonzero(layout.free & (overlay.masses > 0)).astype(np.int32)
        words, bridges = ids[ids < count], ids[ids >= count]
        layout.shake(words[overlay.polarity[words] > 0], _JITTER)  # parts identical antonyms
        layout.shake(np.arange(count, len(layout.table)), 1.0)
        ids = np.concatenate([bridges, words])  # bridges need a direction before they pull
        holds = overlay.holds / np.float32(weight)
        held = np.pad(holds, (0, len(overlay.bridge_words)))[ids]
        inertia = overlay.masses[ids] + held
        relations = objective(overlay.matrix, self._settings, overlay.breadth, layout.size)
        for rate in SWEEP_RATES:
            steps = 1 / np.maximum(inertia / rate, held)  # never past the anchor
            layout.sweep(relations, ids, steps, holds, rivals=overlay.matrix.indices)
