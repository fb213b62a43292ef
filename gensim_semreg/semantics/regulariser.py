"""The one regulariser of joint training and of `specialize`."""

import threading
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._arrays import Floats, aligned_zeros, padded
from .._native import kernels
from .._parallel import run_all
from ..thesaurus import Thesaurus
from ..thesaurus.graph import distinct_pairs
from ..thesaurus.matching import examples, match
from .settings import SemanticSettings

SWEEPS = 16


class Regulariser:
    """A thesaurus laid over a vocabulary. Its words that the vocabulary lacks are bridges."""

    def __init__(self, thesaurus: Thesaurus, words: Sequence[str], settings: SemanticSettings):
        self.settings, self.words = settings, words
        graph = thesaurus.graph
        places = match(graph.words, words)
        missing = np.flatnonzero(places < 0)
        if len(missing) == len(places):
            raise ValueError(f"no word of the thesaurus is in the vocabulary: {examples(graph.words)}")
        self.bridge_words = [graph.words[i] for i in missing.tolist()]
        places[missing] = len(words) + np.arange(len(missing))
        pairs, weights = graph.training_pairs()
        pairs, weights = distinct_pairs(places[pairs], weights)
        count = len(words) + len(missing)
        half = sparse.csr_array((weights, pairs.T), (count, count))
        self.matrix = half + half.T
        self.covered = np.flatnonzero(np.diff(self.matrix.indptr)).astype(np.int32)
        margin = 2 if settings.semantic_margin is None else settings.semantic_margin
        self.relations = kernels.Relations(self.matrix, margin, settings.semantic_repulsion)
        self._bridges: Floats | None = None
        self._lock = threading.Lock()

    def publish(
        self, vectors: Floats, *, frozen: NDArray[np.bool_] | None, workers: int, seed: int
    ) -> tuple[list[str], Floats]:
        count, size = vectors.shape
        random = np.random.default_rng(seed)
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
        anchors = padded(vectors / np.maximum(lengths, 1e-15))
        table = padded(anchors, self.matrix.shape[0])
        table[count:, :size] = random.random((len(table) - count, size), np.float32) - 0.5
        weight = self.settings.semantic_weight * (1 - self.settings.semantic_coupling)
        moving = np.diff(self.matrix.indptr) > 0
        moving[:count] &= weight > 0 and (True if frozen is None else ~frozen)
        words = np.flatnonzero(moving).astype(np.int32)
        holds = np.full(count, 0.3 / (weight or 1), np.float32)
        for rate in np.linspace(2, 0.3, SWEEPS):
            rivals = random.choice(self.covered, 4096)

            def visit(part):
                rates = np.full(len(part), rate, np.float32)
                self.relations.visit(part, rates, table, table[:0], anchors, holds, rivals)

            run_all(visit, np.array_split(words, 8), workers)
        result = table[:, :size]
        result[:count] = np.where(moving[:count, None], result[:count] * lengths, vectors)
        if self.settings.keep_thesaurus_words:
            return self.bridge_words, result.copy()
        return [], result[:count].copy()

    def pull(self, table: Floats, locks: Floats, share: float, rate: float, seed: int) -> None:
        strength = self.settings.semantic_weight * self.settings.semantic_coupling
        if not strength:
            return
        count = len(self.words)
        with self._lock:
            if self._bridges is None:
                self._bridges = aligned_zeros((len(self.bridge_words), table.shape[1]))
        random = np.random.default_rng(seed)
        visits = int(20 * share * len(self.covered) + random.random())
        words = self.covered.take(random.integers(len(self.covered)) + np.arange(visits), mode="wrap")
        rates = np.where(words < count, locks.take(words, mode="clip") * min(strength * rate, 2), 1)
        words, rates = words[rates > 0], rates[rates > 0].astype(np.float32)
        rivals = random.choice(self.covered, 256)
        self.relations.visit(words, rates, table[:count], self._bridges, table, rates[:0], rivals)
