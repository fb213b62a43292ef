"""The words that follow a listed word: its other casings, its forms, and its close neighbours."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from .._native import kernels
from .._util.arrays import Floats, Ids, best_of_each, unit_rows
from ..corpus.forms import RULES, STUDIED_WORDS, Links, productive_suffixes
from ..corpus.spelling import first_alike
from ..thesaurus.graph import pair_keys
from . import constants
from .objective import Pulls
from .overlay import Overlay

_COSINES_AT_ONCE = 1 << 22
_MOST_LEADERS = 8  # of one word, so that crowded vectors do not cost their square


def casings(overlay: Overlay) -> tuple[Pulls, Pulls]:
    """From each spelling to the one that the last short list has, or else a dictionary's."""
    count, alike = len(overlay.words), first_alike(overlay.words)
    standing = overlay.has_pair().astype(np.int32)
    bound = overlay.pairs[overlay.binding]
    np.maximum.at(standing, bound.ravel(), 2 + overlay.priorities[overlay.binding].repeat(2))
    standing = standing[:count]
    order = np.lexsort((-overlay.ranks[:count], standing))
    last = np.zeros(count, int)
    np.maximum.at(last, alike[order], np.arange(count))
    leaders = order[last[alike]]
    follows = standing < standing[leaders]
    in_a_list = standing[leaders] > 1
    firm, others = np.flatnonzero(follows & in_a_list), np.flatnonzero(follows & ~in_a_list)
    return Pulls.of(firm, leaders[firm], 1), Pulls.of(others, leaders[others], 1)


class Forms(NamedTuple):
    pulls: Pulls  # from each form to its base: weight 1, or -1 for a negation such as "un-"
    rules: sparse.csr_array  # for each id, the share of each rule in making it
    offsets: Floats  # for each rule, the mean step from a base's plain vector to its form's

    @classmethod
    def none(cls, plain: Floats) -> "Forms":
        return cls(Pulls.none(), sparse.csr_array((len(plain), 0), dtype=np.float32), plain[:0])

    @classmethod
    def find(cls, overlay: Overlay, links: Links, other_casings: Pulls, plain: Floats) -> "Forms":
        listed, signs = overlay.has_pair(), _signs(overlay, links, plain)[links.rule]
        # A thesaurus lists base words more often than their forms.
        thinning = listed[links.first].astype(int) - listed[links.second]
        is_forward = np.bincount(links.rule, thinning, RULES)[links.rule] >= 0
        base, form = np.where(is_forward, links[:2], links[1::-1])
        # The thesaurus's own word on a negated form is better than a rule's.
        usable = listed[base] & ((signs > 0) | ((signs < 0) & ~listed[form]))
        regular = Pulls.of(form, base, signs).where(usable)
        pulls = Pulls.joined(regular, Pulls.along(overlay.links["form"], 1), other_casings)
        cosines = kernels.pair_dots(plain, pulls.word, pulls.partner)
        believed = _are_no_accidents(pulls, cosines, overlay)
        ruled = believed[: len(regular.word)] & (regular.weight > 0)
        regular, rule = regular.where(ruled), links.rule[usable][ruled]
        shares = 1 / np.bincount(regular.word)[regular.word].astype(np.float32)
        return cls(
            pulls._replace(target=cosines * pulls.weight).where(believed),
            sparse.csr_array((shares, (regular.word, rule)), (len(plain), RULES)),
            _mean_offsets(Links(regular.partner, regular.word, rule), plain),
        )


def inherited_antonyms(antonyms: Pulls, forms: Pulls, plain: Floats) -> Pulls:
    """If "win" opposes "lose", then "wins" opposes the form of "lose" that is most like its own."""
    forms = forms.where(forms.weight > 0)
    places = np.arange(len(forms.word)), forms.partner
    bases = sparse.csr_array((forms.weight, places), (len(forms.word), len(plain)))
    found = sparse.coo_array(bases @ antonyms.matrix(len(plain)) @ bases.T)
    involved, ends = np.unique(np.r_[found.row, found.col], return_inverse=True)
    offsets = unit_rows(plain[forms.word[involved]] - plain[forms.partner[involved]])
    agreement = kernels.pair_dots(offsets, *ends.astype(np.int32).reshape(2, -1))
    base_pairs = found.row.astype(np.int64) << 32 | forms.partner[found.col]
    best = best_of_each(base_pairs, agreement)
    pulls = Pulls.of(forms.word[found.row], forms.word[found.col], found.data)
    return pulls.where(best[(agreement[best] > 0) & (pulls.word != pulls.partner)[best]])


def similar_words(overlay: Overlay, links: Links, forms: Pulls, plain: Floats) -> Pulls:
    """From each common word that nothing else places to the listed words that are close to it."""
    common, listed = overlay.ranks <= STUDIED_WORDS, overlay.has_pair()
    unplaced = ~listed & (forms.totals(forms.weight != 0, overlay.size) == 0)
    words, leaders = (np.flatnonzero(common & ids) for ids in (unplaced, listed))
    found, candidates = [Pulls.none()], plain[leaders].T
    for part in np.array_split(words, len(words) * len(leaders) // _COSINES_AT_ONCE + 1):
        cosines = plain[part] @ candidates
        rows, columns = np.divmod(np.flatnonzero(cosines > constants.SIMILAR_COSINE), len(leaders))
        close = Pulls.of(part[rows], leaders[columns], 1, cosines[rows, columns])
        # A word that is close to very many learns nothing from them.
        found.append(close.where(np.bincount(rows)[rows] <= _MOST_LEADERS))
    close = Pulls.joined(*found)
    # The text puts "unhappy" close to "happy" too, and no rule has vouched for such a pair.
    return close.where(~np.isin(_keys(close.word, close.partner), _keys(links.first, links.second)))


def _are_no_accidents(forms: Pulls, cosines: Floats, overlay: Overlay) -> NDArray[np.bool_]:
    """The text tells a form from an accident of spelling: "pugs" from "pugh"."""
    reliable = cosines[overlay.ranks[forms.word] <= STUDIED_WORDS]
    usual = np.median(reliable) if len(reliable) else 0
    # A false negation, such as "unless", does more harm than a false form: it gets no tolerance.
    least = np.where(forms.weight > 0, usual - constants.FORM_TOLERANCE, usual)
    return (cosines > least) | (usual < constants.FORM_TOLERANCE)  # vectors too poor to tell


def _signs(overlay: Overlay, links: Links, plain: Floats) -> Floats:
    """For each rule: 1 if it keeps the meaning, -1 if it reverses it, and 0 if that is unknown."""
    listed = overlay.has_pair()
    first, second, rule = (column[listed[links.first] & listed[links.second]] for column in links)
    related = Pulls.along(overlay.pairs, np.sign(overlay.weights)).both_ways().matrix(overlay.size)
    # Two listed words vote by their own relation, or else by those that they have in common.
    direct = (
        related[first].multiply(sparse.identity(overlay.size, format="csr")[second]).sum(axis=1)
    )
    votes = np.where(direct != 0, direct, related[first].multiply(related[second]).sum(axis=1))
    # Two abstentions keep a rule with very few listed pairs from deciding.
    majority = np.bincount(rule, np.sign(votes), RULES) / (np.bincount(rule, None, RULES) + 2)
    inflects = productive_suffixes(links, overlay.ranks) & _has_an_offset(links, plain)
    return np.where(abs(majority) > 1 / 2, np.sign(majority), inflects).astype(np.float32)


def _has_an_offset(links: Links, plain: Floats) -> NDArray[np.bool_]:
    """An inflection changes where a word can stand, and so moves all its words one way.

    By chance, the square of the mean of n offsets is an nth of the mean of their squares.
    """
    squares = 2 - 2 * kernels.pair_dots(plain, links.first, links.second)
    chance = np.bincount(links.rule, squares, RULES) / _uses(links) ** 2
    return (_mean_offsets(links, plain) ** 2).sum(axis=1) > 2 * chance


def _mean_offsets(links: Links, plain: Floats) -> Floats:
    shares = 1 / _uses(links)[links.rule]
    ends = np.r_[links.rule, links.rule], np.r_[links.first, links.second]
    return sparse.csr_array((np.r_[-shares, shares], ends), (RULES, len(plain))) @ plain


def _uses(links: Links) -> Floats:
    return np.maximum(np.bincount(links.rule, minlength=RULES), 1).astype(np.float32)


def _keys(first: Ids, second: Ids) -> NDArray[np.int64]:
    return pair_keys(np.column_stack([first, second]))
