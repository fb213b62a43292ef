"""Carries the fitted polarity on to inflected, derived and distributionally close words."""

import numpy as np
from scipy import sparse

from .._arrays import Floats, Ids, unit_rows
from .._parallel import run_all
from .affixes import RULES, affix_links
from .inheritance import inherit_antonyms
from .layout import Layout, job_slices
from .neighbours import follow_neighbours
from .overlay import Overlay
from .rules import Derivations

HALF_TRUST = 0.2, 2.0  # the weight of relations that half convinces: in a list, in a dictionary
FUNCTION_WORD_RESISTANCE, MAX_RESISTANCE = 40, 300
# Evidence of where a word belongs is counted in the weight of relations.
OWN_EVIDENCE = 0.17  # of its plain vector
BASE_EVIDENCE, FORM_EVIDENCE = 6.6, 1.45  # of a word that it is surely a form of, or the base of
SECOND_HAND = 0.5  # the trust in a vector that came from such words alone
OWN_OFFSET = 0.22  # how much a form keeps of its own offset from its source
RULE_OFFSET = 1.15  # and how much it takes of its rule's usual offset


def spread(layout: Layout, overlay: Overlay, strength: float) -> None:
    """`strength` is above 0 and up to 1."""
    count = len(overlay.words)
    half_trust = np.float32(np.interp(overlay.breadth, (0, 1), HALF_TRUST))
    trust = overlay.masses / (overlay.masses + half_trust)
    resistance = np.minimum(1 + FUNCTION_WORD_RESISTANCE * overlay.commonness, MAX_RESISTANCE)
    plain = layout.plain[:count]
    centred = unit_rows(plain - np.einsum("ij->j", plain) / count)
    links = affix_links([*overlay.words, *overlay.bridge_words], layout.workers)
    derivations = Derivations.learn(links, layout, centred, trust)

    leaders = np.flatnonzero(trust[:count]).astype(np.int32)
    followers = np.flatnonzero((layout.free & (trust == 0))[:count] & plain.any(axis=1))
    if len(leaders) and len(followers):
        follow_neighbours(layout, centred, leaders, followers.astype(np.int32), resistance)

    evidence = ((overlay.masses + OWN_EVIDENCE * resistance) / strength).astype(np.float32)
    found = _follow_sources(layout, derivations, trust, trust, evidence)
    second_hand = np.where(trust == 0, SECOND_HAND * found / (found + evidence), 0)
    _follow_sources(layout, derivations, second_hand, trust + second_hand, evidence + found)
    inherit_antonyms(layout, derivations, overlay, strength)


def _follow_sources(
    layout: Layout, derivations: Derivations, lead: Floats, trust: Floats, evidence: Floats
) -> Floats:
    """Average each word with what its more trusted sources predict; returns their weight.

    A source predicts its own vector, reversed if the rule negates, plus the form's offset.
    """
    source, target = derivations.source, derivations.target
    used = (lead[source] > trust[target]) & layout.free[target]
    source, target, rule = source[used], target[used], derivations.rule[used]
    weights = derivations.confidence[used] * lead[source]
    weights *= np.where(derivations.outward[used], BASE_EVIDENCE, FORM_EVIDENCE)
    count = len(trust)
    by_source = sparse.csr_array((weights, (target, source)), (count, count))
    by_rule = sparse.csr_array((np.abs(weights), (target, rule)), (count, 2 * RULES))
    found: Floats = by_rule.sum(axis=1)

    def averaged(ids: Ids) -> Floats:
        sources = by_source[ids]
        rows = found[ids, None] * layout.plain[ids]
        rows -= abs(sources) @ layout.plain
        rows *= OWN_OFFSET
        rows += (RULE_OFFSET * by_rule[ids]) @ derivations.offsets
        rows += sources @ layout.table
        rows += evidence[ids, None] * layout.table[ids]
        return unit_rows(rows)

    moved = np.flatnonzero(found).astype(np.int32)
    parts = [moved[part] for part in job_slices(len(moved))]
    for ids, rows in zip(parts, run_all(averaged, parts, layout.workers), strict=True):
        layout.table[ids] = rows
    return found
