"""What pulls on each word, and how hard: the thesaurus's links, weighed by the user's text."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import kernels
from .._util.arrays import Floats, best_of_each
from ..corpus.forms import affix_links
from ..thesaurus import expansion
from . import constants, spreading
from .objective import Pulls
from .overlay import Overlay


class Evidence(NamedTuple):
    every: Pulls  # for the first fit
    firm: Pulls  # for the second: what must hold in the end
    forms: spreading.Forms


def gather(overlay: Overlay, plain: Floats, spreads: bool, workers: int) -> Evidence:
    """`plain` has a padded unit row for each id; those of bridges are zeros."""
    bound_casings, other_casings = spreading.casings(overlay)
    binding = Pulls.joined(binding_pulls(overlay), _scaled(bound_casings, _full_agreement()))
    forms, similar = spreading.Forms.none(plain), Pulls.none()
    if spreads:
        links = affix_links(overlay.words, workers)
        forms = spreading.Forms.find(overlay, links, other_casings, plain)
        similar = spreading.similar_words(overlay, links, forms.pulls, plain)
    following = Pulls.joined(forms.pulls._replace(target=abs(forms.pulls.weight)), similar)
    following = _scaled(following, constants.FORM_WEIGHT * overlay.content[following.word])
    defined = Pulls.along(overlay.links["definition"], constants.DEFINITION_WEIGHT)
    mutual = Pulls.joined(dictionary_pulls(overlay), _damped(defined, overlay))
    mutual = _weighed_by_text(mutual, plain)
    usual = _usual_antonyms(overlay, forms.pulls, plain)
    return Evidence(
        Pulls.joined(mutual, mutual.reversed(), following, binding),
        Pulls.joined(usual, forms.pulls, binding),
        forms,
    )


def dictionary_pulls(overlay: Overlay) -> Pulls:
    """One for each pair of a dictionary."""
    return _damped(Pulls.along(overlay.pairs, overlay.weights).where(~overlay.binding), overlay)


def binding_pulls(overlay: Overlay) -> Pulls:
    """Two for each pair of a short list. They outweigh those of the lists on its left."""
    pairs, weights = overlay.pairs[overlay.binding], overlay.weights[overlay.binding]
    pulls = Pulls.along(pairs, weights, np.minimum(abs(weights), 1)).both_ways()
    priorities = np.tile(overlay.priorities[overlay.binding], 2)
    earlier = np.zeros_like(pulls.weight)
    for priority in np.unique(priorities)[1:]:
        masses = pulls.totals(abs(pulls.weight) * (priorities < priority), overlay.size)
        earlier[priorities == priority] = masses[pulls.word[priorities == priority]]
    return _scaled(pulls, _full_agreement() * (1 + earlier) ** 2)


def _full_agreement() -> float:
    """What `_weighed_by_text` would give to two words with the same vector."""
    return math.exp(1 / constants.SENSE_TEMPERATURE)


def _is_direct_antonym(weights: Floats) -> NDArray[np.bool_]:
    return weights < -np.float32(expansion.INDIRECT_ANTONYM)


def _damped(pulls: Pulls, overlay: Overlay) -> Pulls:
    """A dictionary lists odd senses of function words, but it is right about their antonyms."""
    content = overlay.content
    factors = content[pulls.word] * content[pulls.partner]
    return _scaled(pulls, np.where(_is_direct_antonym(pulls.weight), 1, factors))


def _scaled(pulls: Pulls, factors: Floats | float) -> Pulls:
    return pulls._replace(weight=pulls.weight * factors)


def _weighed_by_text(pulls: Pulls, plain: Floats) -> Pulls:
    """A sense that the text uses puts its words in the same places, synonyms and antonyms alike."""
    cosines = kernels.pair_dots(plain, pulls.word, pulls.partner)
    return _scaled(pulls, np.exp(cosines / np.float32(constants.SENSE_TEMPERATURE)))


def _usual_antonyms(overlay: Overlay, forms: Pulls, plain: Floats) -> Pulls:
    """For each word, the antonym that is strongest, commonest and most used in its places."""
    direct = Pulls.along(overlay.pairs, overlay.weights).where(_is_direct_antonym(overlay.weights))
    direct = direct.both_ways()
    inherited = spreading.inherited_antonyms(direct, forms, plain)
    # Like forms of two antonyms stand midway between direct and indirect ones.
    antonyms = Pulls.joined(direct, _scaled(inherited, math.sqrt(expansion.INDIRECT_ANTONYM)))
    antonyms = antonyms._replace(target=np.sqrt(np.minimum(-antonyms.weight, 1)))
    commonness = overlay.commonness[antonyms.word] * overlay.commonness[antonyms.partner]
    pulls = _scaled(_weighed_by_text(antonyms, plain), commonness)
    pulls = pulls.where(best_of_each(pulls.word, -pulls.weight))
    return pulls.where(~overlay.has_pair(overlay.binding & (overlay.weights < 0))[pulls.word])
