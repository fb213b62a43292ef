"""The relations' pull on a table that is being trained. It keeps no state, so a run can resume."""

import numpy as np
from scipy import sparse

from .._arrays import Floats
from .._native import kernels
from .objective import objective
from .overlay import Overlay
from .settings import SemanticSettings

SWEEPS = 20  # over the related words, in a whole run
RATE, MAX_RATE = 2.0, 4.0
_PARTNERS_OF_A_BRIDGE = 8  # so that a bridge between many words does not cost their square


class Coupling:
    def __init__(self, overlay: Overlay, settings: SemanticSettings) -> None:
        self._settings, self._breadth = settings, overlay.breadth
        self._rate = min(RATE * settings.semantic_weight * settings.semantic_coupling, MAX_RATE)
        self._matrix = _across_bridges(overlay)
        self._masses = abs(self._matrix).sum(axis=1)
        self._ids = np.flatnonzero(self._masses).astype(np.int32)

    def pull(self, table: Floats, locks: Floats, share: float, rate: float, seed: int) -> None:
        if not len(self._ids):
            return
        random = np.random.default_rng(seed)
        visits = int(SWEEPS * share * len(self._ids) + random.random())
        ids = self._ids[(random.integers(len(self._ids)) + np.arange(visits)) % len(self._ids)]
        steps = (self._rate * rate * locks[ids] / self._masses[ids]).astype(np.float32)
        ids, steps = ids[steps > 0], steps[steps > 0]
        rivals = random.choice(self._matrix.indices, visits + kernels.RIVAL_COUNT).astype(np.int32)
        relations = objective(self._matrix, self._settings, self._breadth, table.shape[1])
        relations.visit(ids, steps, rivals, table[: len(self._masses)], table, holds=steps[:0])


def _across_bridges(overlay: Overlay) -> sparse.csr_array:
    """The relations among the words, with a direct one for each two that share a bridge."""
    count = len(overlay.words)
    bridges = overlay.matrix[count:, :count].tocoo()
    kept = (
        np.arange(bridges.nnz) - np.searchsorted(bridges.row, bridges.row) < _PARTNERS_OF_A_BRIDGE
    )
    rows, columns = bridges.row[kept], bridges.col[kept]
    shares = bridges.data[kept] / overlay.masses[count + rows]
    across = bridges.T @ sparse.csr_array((shares, (rows, columns)), bridges.shape)
    across = sparse.triu(across + across.T, 1) / 2
    direct = overlay.matrix[:count, :count]
    across = across - across.multiply(direct != 0)  # a listed pair has the last word
    return sparse.csr_array(direct + across + across.T, dtype=np.float32)
