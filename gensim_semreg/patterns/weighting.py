"""From counts to signed PPMI rows, and to how strongly two words oppose each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, identity

from ..corpus.forms import affix_links, productive_suffixes
from ..corpus.spelling import first_alike
from . import sparse
from .counts import PatternCounts

_PARTNERS_TO_CHECK_A_FORM = 60
_MIN_COSINE_OF_FORMS = 0.02
_SHIFT_IN_MEAN_PMIS = 0.4
_OPPOSITION_RATE = 3.0
_DISCOUNT = 0.5  # off each count: one sighting is weak evidence
_MIN_SIBLING_SIGHTINGS = 3
_PRIOR_SIGHTINGS = 3.0  # so that a rare word's only partner is not certainly its opposite


@dataclass(frozen=True, eq=False)
class Evidence:
    """What the counts say, before the antonym weight beta is chosen."""

    similar: csr_array
    opposite: csr_array
    counts: PatternCounts
    pool: csr_array  # each word's row marks the word and its other forms

    @classmethod
    def of(cls, counts: PatternCounts, words: Sequence[str], pool_forms: bool) -> "Evidence":
        forms = csr_array(counts.similar.shape)
        if pool_forms:
            forms = _without_false_forms(related_forms(words), counts.similar)
        # A word never seen in a pattern borrows nothing: it has no evidence, and must say so.
        seen = sparse.row_sizes(counts.similar) + sparse.row_sizes(counts.opposite) > 0
        pool = sparse.compact(identity(counts.size) + sparse.scaled_rows(forms, seen))
        return cls(ppmi(pool @ counts.similar), ppmi(pool @ counts.opposite), counts, pool)

    def rows(self, beta: float) -> csr_array:
        """Unit rows of PPMI(similarity patterns) - beta * PPMI(antonym patterns)."""
        return sparse.unit_rows(sparse.compact(self.similar - beta * self.opposite))

    def opposition(self, beta: float) -> csr_array:
        """From 0 to 1, for the pairs that antonym patterns join."""
        return saturated(beta * self.opposite_share)

    @cached_property
    def opposite_share(self) -> csr_array:
        return self._shares(self.counts.opposite, 1)

    @cached_property
    def sibling_share(self) -> csr_array:
        return self._shares(self.counts.similar, _MIN_SIBLING_SIGHTINGS)

    def _shares(self, counts: csr_array, min_count: int) -> csr_array:
        """Each pair's count over all forms, as a share of all the sightings of its two words."""
        pooled = self.pool @ counts @ self.pool.T
        totals = pooled.sum(axis=1) + _PRIOR_SIGHTINGS
        pooled = sparse.with_values(pooled, (pooled.data - _DISCOUNT) * (pooled.data >= min_count))
        # "From day to days" does not oppose a word to itself.
        pooled = sparse.compact(pooled - pooled.multiply(self.pool))
        scale = np.sqrt(sparse.by_entry(pooled, totals) * totals[pooled.indices])
        return sparse.with_values(pooled, pooled.data / scale)


def saturated(shares: csr_array) -> csr_array:
    """Weighted shares as strengths of opposition, from 0 to 1."""
    return sparse.with_values(shares, -np.expm1(-_OPPOSITION_RATE * shares.data))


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


def related_forms(words: Sequence[str]) -> csr_array:
    """A symmetric matrix with a 1 for each two forms of one word. Common words come first.

    Each form of a word meets only partners of the same form, so pooling multiplies the evidence.
    """
    links, places = affix_links(words), np.arange(len(words))
    inflected = productive_suffixes(links, places + 1)[links.rule]
    first = np.r_[links.first[inflected], places]
    second = np.r_[links.second[inflected], first_alike(words)]
    linked = csr_array((first != second, (first, second)), (len(words), len(words)))
    return sparse.compact(linked + linked.T)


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
