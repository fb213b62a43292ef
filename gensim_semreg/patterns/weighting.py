"""From counts to signed PPMI rows, and to how strongly two words oppose each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, identity

from . import sparse
from .counts import PatternCounts
from .forms import related_forms

_PARTNERS_TO_CHECK_A_FORM = 60
_MIN_COSINE_OF_FORMS = 0.02
_SHIFT_IN_MEAN_PMIS = 0.4
_OPPOSITION_RATE = 3.0
_DISCOUNT = 0.5  # off each antonym count: one sighting is weak evidence
_PRIOR_SIGHTINGS = 3.0  # so that a rare word's only partner is not certainly its opposite


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the counts say, before the antonym weight beta is chosen."""

    similar: csr_array
    opposite: csr_array
    opposite_share: csr_array

    @classmethod
    def of(cls, counts: PatternCounts, words: Sequence[str], pool_forms: bool) -> "Evidence":
        forms = csr_array(counts.similar.shape)
        if pool_forms:
            forms = _without_false_forms(related_forms(words), counts.similar)
        # A word never seen in a pattern borrows nothing: it has no evidence, and must say so.
        seen = sparse.row_sizes(counts.similar) + sparse.row_sizes(counts.opposite) > 0
        pool = sparse.compact(identity(counts.size) + sparse.scaled_rows(forms, seen))
        opposite = pool @ counts.opposite
        between_forms = opposite @ pool.T
        # "From day to days" does not oppose a word to itself.
        between_forms -= between_forms.multiply(pool.sign())
        return cls(ppmi(pool @ counts.similar), ppmi(opposite), _shares(between_forms))

    def rows(self, beta: float) -> csr_array:
        """Unit rows of PPMI(similarity patterns) - beta * PPMI(antonym patterns)."""
        return sparse.unit_rows(sparse.compact(self.similar - beta * self.opposite))

    def opposition(self, beta: float) -> csr_array:
        """From 0 to 1, for the pairs that antonym patterns join."""
        share = self.opposite_share
        return sparse.with_values(share, -np.expm1(-_OPPOSITION_RATE * beta * share.data))


def ppmi(counts: csr_array) -> csr_array:
    """Shifted to drop the weakest partners. The shift follows the corpus, as PMI itself does."""
    if not counts.nnz:
        return sparse.compact(counts)
    row_totals, column_totals = counts.sum(axis=1), counts.sum(axis=0)
    expected = (
        sparse.by_entry(counts, row_totals / row_totals.sum()) * column_totals[counts.indices]
    )
    pmi = np.log(counts.data / expected)
    shift = _SHIFT_IN_MEAN_PMIS * max(float(pmi.mean(dtype=np.float64)), 0)
    return sparse.with_values(counts, np.maximum(pmi - shift, 0))


def _without_false_forms(forms: csr_array, counts: csr_array) -> csr_array:
    """Drops links such as "new" to "news": both have many partners, and they share next to none."""
    attested = sparse.row_sizes(counts) >= _PARTNERS_TO_CHECK_A_FORM
    first, second = sparse.row_of_entry(forms), forms.indices
    checked = attested[first] & attested[second]
    pooled = sparse.scaled_rows(counts, attested) @ (identity(len(attested)) + forms)
    rows = sparse.unit_rows(ppmi(sparse.compact(pooled)))
    kept = ~checked
    cosines = rows[first[checked]].multiply(rows[second[checked]]).sum(axis=1)
    kept[checked] = cosines > _MIN_COSINE_OF_FORMS
    return sparse.with_values(forms, kept)


def _shares(counts: csr_array) -> csr_array:
    """Each pair's count, as a share of all the antonym sightings of its two words."""
    totals = counts.sum(axis=1) + _PRIOR_SIGHTINGS
    scale = np.sqrt(sparse.by_entry(counts, totals) * totals[counts.indices])
    return sparse.with_values(counts, np.maximum(counts.data - _DISCOUNT, 0) / scale)
