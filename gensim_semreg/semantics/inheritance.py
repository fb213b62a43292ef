"""If "win" opposes "lose", then "wins" opposes "loses" above any other form."""

import numpy as np
from scipy import sparse

from .._arrays import unit_rows
from .._native import kernels
from ..thesaurus.graph import distinct_pairs
from .layout import Layout
from .overlay import STRONG_ANTONYM, Overlay, symmetric
from .rules import Derivations

SURE = 0.05  # the confidence of a form that inherits
WEIGHT = 0.5  # of an inherited pair, against its bases' pair
SAME_FORM = 0.45  # the cosine of the offsets of two rules that make it, as "-d" and "-ed" do
MARGIN = 0.9  # any further, and the forms lose the offsets that analogies rest on
INERTIA, INERTIA_OF_A_RELATION = 0.85, 0.1
RATES = (1.5, 1.2, 1.0, 0.7)


def inherit_antonyms(
    layout: Layout, derivations: Derivations, overlay: Overlay, strength: float
) -> None:
    matrix = _inherited(derivations, overlay)
    masses = -matrix.sum(axis=1)
    ids = np.flatnonzero((masses > 0) & layout.free).astype(np.int32)
    inertia = masses[ids] + INERTIA + INERTIA_OF_A_RELATION * overlay.masses[ids]
    relations = kernels.Relations(matrix, MARGIN, repulsion=0, slack=0)
    for rate in RATES:
        layout.sweep(relations, ids, strength * rate / inertia, holds=inertia[:0], rivals=ids)


def _inherited(derivations: Derivations, overlay: Overlay) -> sparse.csr_array:
    sure = (derivations.confidence > SURE) & derivations.outward
    form, rule, count = derivations.target[sure], derivations.rule[sure], len(overlay.masses)
    places = np.arange(len(form)), derivations.source[sure]
    bases = sparse.csr_array((np.sqrt(derivations.confidence[sure]), places), (len(form), count))
    opposed = overlay.matrix.multiply(overlay.matrix < STRONG_ANTONYM)
    inherited = sparse.coo_array(bases @ opposed @ bases.T)
    first, second = inherited.row, inherited.col
    alike = kernels.pair_dots(unit_rows(derivations.offsets), rule[first], rule[second]) > SAME_FORM
    pairs = np.column_stack([form[first], form[second]])
    return symmetric(*distinct_pairs(pairs[alike], WEIGHT * inherited.data[alike]), count)
