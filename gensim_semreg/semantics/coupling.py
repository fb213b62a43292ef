"""The relations' pull on a table that is being trained. It keeps no state, so a run can resume."""

import numpy as np
from scipy import sparse

from .._native import kernels
from .._util.arrays import Floats
from ..thesaurus.graph import PARTNERS_IN_A_GROUP
from . import constants
from .evidence import binding_pulls, dictionary_pulls
from .objective import Pulls, relations
from .overlay import Overlay
from .settings import SemanticSettings


class Coupling:
    def __init__(self, overlay: Overlay, settings: SemanticSettings) -> None:
        self._overlay, self._settings = overlay, settings
        strength = settings.semantic_weight * settings.semantic_coupling
        self._step = constants.FIRST_STEP * strength / (1 + strength)
        self._pulls = _across_bridges(overlay)
        self._masses = self._pulls.totals(abs(self._pulls.weight), len(overlay.words))
        self._ids = np.flatnonzero(self._masses).astype(np.int32)
        self._kernel: kernels.Relations | None = None

    def pull(self, table: Floats, locks: Floats, share: float, rate: float, seed: int) -> None:
        if not len(self._ids):
            return
        if self._kernel is None:
            repulsion = self._overlay.repulsion(table.shape[1])
            self._kernel = relations(self._pulls, len(self._masses), self._settings, repulsion)
        random = np.random.default_rng(seed)
        visits = int(constants.SWEEPS * share * len(self._ids) + random.random())
        ids = self._ids[(random.integers(len(self._ids)) + np.arange(visits)) % len(self._ids)]
        steps = (self._step * rate * locks[ids] / self._masses[ids]).astype(np.float32)
        ids, steps = ids[steps > 0], steps[steps > 0]
        rivals = random.choice(self._pulls.partner, visits + kernels.RIVAL_COUNT)
        self._kernel.visit(ids, steps, rivals, table[: len(self._masses)], table, holds=steps[:0])


def _across_bridges(overlay: Overlay) -> Pulls:
    """The pairs among the words, with a direct one for each two words that share a bridge."""
    count = len(overlay.words)
    matrix = Pulls.joined(dictionary_pulls(overlay).both_ways(), binding_pulls(overlay)).matrix(
        overlay.size
    )
    bridges = matrix[count:, :count].tocoo()
    # A few partners stand for all, so that a bridge between many words does not cost their square.
    kept = np.arange(bridges.nnz) - np.searchsorted(bridges.row, bridges.row) < PARTNERS_IN_A_GROUP
    rows, columns = bridges.row[kept], bridges.col[kept]
    shares = bridges.data[kept] / abs(matrix).sum(axis=1)[count + rows]
    across = bridges.T @ sparse.csr_array((shares, (rows, columns)), bridges.shape)
    across = sparse.triu(across + across.T, 1) / 2
    direct = matrix[:count, :count]
    across = across - across.multiply(direct != 0)  # a listed pair has the last word
    found = sparse.coo_array(direct + across + across.T)
    return Pulls.of(found.row, found.col, found.data)
