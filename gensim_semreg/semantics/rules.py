"""What each affix rule does to meaning, learned from the pairs of words that it links."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._arrays import Floats, Ids
from .._native import kernels
from .affixes import RULES, Links
from .layout import Layout

NEGATING = -0.1  # a rule whose pairs the thesaurus puts below this cosine reverses the meaning
INFLECTING = 0.8  # the strength of a rule whose pairs the text puts as close as any rule's
LEAST_CLOSENESS = 0.1  # that counts as such, in vectors too poor to show more
CLOSE = 0.3  # the cosine of a word and its inflection in good plain vectors
PRODUCTIVE = 0.3  # a rule that gives forms to this share of the listed words inflects too
LEAST_STRENGTH = 0.4

Doubles = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Derivations:
    """The believable links, each in both directions: `target` is a form of `source`."""

    source: Ids
    target: Ids
    rule: Ids  # a rule read backwards has its number plus RULES
    confidence: Floats  # up to 1; negative if the meaning is reversed
    outward: NDArray[np.bool_]  # from base to form: the way in which the thesaurus thins out
    offsets: Floats  # of each rule, from the source's plain vector to the target's

    @classmethod
    def learn(cls, links: Links, layout: Layout, centred: Floats, trust: Floats) -> "Derivations":
        """`centred` has the words' plain vectors around their mean; `trust` is in the table's."""
        in_text = np.maximum(links.first, links.second) < len(centred)
        strength = _strengths(links, in_text, layout, centred, trust)
        kept = np.abs(strength) >= LEAST_STRENGTH
        first, second, rule = (column[kept] for column in links)
        confidence = (strength[kept] ** 3).astype(np.float32)
        shares = np.abs(confidence) * in_text[kept]
        shares /= np.bincount(rule, shares)[rule] + 1e-3
        ends = np.r_[rule, rule], np.r_[second, first]
        offsets = (
            sparse.csr_array((np.r_[shares, -shares], ends), (RULES, len(trust))) @ layout.plain
        )
        thinning = np.bincount(rule, np.sign(trust[first] - trust[second]))[rule]
        return cls(
            np.r_[first, second],
            np.r_[second, first],
            np.r_[rule, rule + RULES],
            np.r_[confidence, confidence],
            np.r_[thinning >= 0, thinning <= 0],
            np.r_[offsets, -offsets],
        )


def _strengths(
    links: Links, in_text: NDArray[np.bool_], layout: Layout, centred: Floats, trust: Floats
) -> Doubles:
    """The cosine that each link is expected to have.

    A thesaurus lists derived words, and so shows what their rules do. It lists no regular
    inflections, but the text puts those near their base words, and has them for most.
    """
    seen = Links(*(column[in_text] for column in links))
    cosines = kernels.pair_dots(centred, seen.first, seen.second)
    closeness = _closeness(seen.rule, cosines, layout.size)
    best = np.quantile(np.r_[closeness[seen.rule], 0], 0.85)
    inflecting = np.maximum(
        closeness / max(best, LEAST_CLOSENESS),
        _productivity(seen, trust[: len(centred)] > 0) / PRODUCTIVE,
    )
    polarity = _polarity(links, layout.table, trust)
    negating = polarity < NEGATING
    keeping = np.maximum(polarity, INFLECTING * np.minimum(inflecting, 1))
    strengths = np.where(negating, -polarity, keeping)[links.rule]
    # As far as the vectors can tell, a distant pair is an accident of spelling: "pug", "pugh".
    strengths[in_text] += np.clip(best / CLOSE, 0, 1) * (cosines - min(best, CLOSE))
    return np.clip(strengths, 0, 1) * np.where(negating, -1, 1)[links.rule]


def _polarity(links: Links, table: Floats, trust: Floats) -> Doubles:
    """Each rule's mean cosine over its listed pairs, shrunk toward 0 if they are few."""
    weights = trust[links.first] * trust[links.second]
    first, second, rule = (column[weights > 0] for column in links)
    sums = np.bincount(rule, kernels.pair_dots(table, first, second) * weights[weights > 0], RULES)
    return sums / (np.bincount(links.rule, weights, RULES) + 0.5)


def _closeness(rule: Ids, cosines: Floats, size: int) -> Doubles:
    """Each rule's mean cosine in the text, less what chance could give."""
    counts = np.maximum(np.bincount(rule, minlength=RULES), 1)
    return np.bincount(rule, cosines, RULES) / counts - 1.5 / np.sqrt(counts * size)


def _productivity(links: Links, listed: NDArray[np.bool_]) -> Doubles:
    """The share of listed words that each rule, read one way, takes to unlisted ones."""
    outward = listed[links.first].astype(int) - listed[links.second]
    return (np.abs(np.bincount(links.rule, outward, RULES)) - 1) / (listed.sum() + 1)
