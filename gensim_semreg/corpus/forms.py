"""The one learner of word forms: pairs that differ by a recurring prefix or suffix."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Counts, Ids
from .._util.parallel import run_all

MIN_STEM, MAX_AFFIX, MAX_WORD = 3, 5, 40  # in letters
MIN_PAIRS = 2  # of a rule
_AFFIXES = 200  # the commonest at each end of a word; a rank must fit in a byte
_RULES_AT_AN_END = 500  # the commonest
RULES = 2 * _RULES_AT_AN_END
STUDIED_WORDS = 30_000  # the commonest: rarer ones are largely names
_PRODUCTIVE_SHARE = 0.005  # English -s has 0.13, -ly 0.02 and -less 0.002
_NOT_IN_A_WORD = np.array([ord(mark) for mark in " _0123456789"], np.uint32)
_BASE = np.uint64(0x9E3779B97F4A7C15)  # of a polynomial hash; odd, so a letter can be taken off
_INVERSE = np.uint64(pow(int(_BASE), -1, 1 << 64))

Hashes = NDArray[np.uint64]
Letters = NDArray[np.uint32]


class Links(NamedTuple):
    """Word `first` becomes word `second` by `rule`, such as "" to "un" or "y" to "ies"."""

    first: Ids
    second: Ids
    rule: Ids  # below RULES


def affix_links(words: Sequence[str], workers: int = 1) -> Links:
    """The pairs that share a stem, and differ at one end in a way that other pairs do."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    letters = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), np.uint32)
    ends = np.cumsum(lengths)
    usable = (lengths >= MIN_STEM) & (lengths <= MAX_WORD)
    usable[np.searchsorted(ends, np.flatnonzero(np.isin(letters, _NOT_IN_A_WORD)), "right")] = False
    ids = np.flatnonzero(usable).astype(np.int32)
    # A prefix is a suffix of the text read backwards.
    readings = (letters, ends - lengths), (letters[::-1], len(letters) - ends)
    suffixed, prefixed = run_all(
        lambda text: _links(*_cuts(ids, text[0], text[1][ids], lengths[ids])), readings, workers
    )
    prefixed = prefixed._replace(rule=prefixed.rule + _RULES_AT_AN_END)
    return Links(*map(np.concatenate, zip(suffixed, prefixed, strict=True)))


def productive_suffixes(links: Links, ranks: NDArray[np.number]) -> NDArray[np.bool_]:
    """For each rule, whether it changes the ends of as many common words as inflections do."""
    studied = ranks <= STUDIED_WORDS
    uses = np.bincount(links.rule[studied[links.first] & studied[links.second]], minlength=RULES)
    return (uses > _PRODUCTIVE_SHARE * studied.sum()) & (np.arange(RULES) < _RULES_AT_AN_END)


def _cuts(
    ids: Ids, letters: Letters, starts: Counts, lengths: Counts
) -> tuple[Ids, Hashes, Hashes, Letters]:
    """For each way to cut a word in two: its id, its stem, its suffix, and that one's start."""
    stem, unread = np.zeros(len(ids), np.uint64), np.arange(len(ids))
    for place in range(lengths.max(initial=0)):
        unread = unread[lengths[unread] > place]
        stem[unread] = stem[unread] * _BASE + letters[starts[unread] + place]
    suffix = np.zeros_like(stem)
    cuts = [(ids, stem, suffix, np.zeros(len(ids), np.uint32))]
    for size in range(1, MAX_AFFIX + 1):
        long = lengths - size >= MIN_STEM
        ids, starts, lengths = ids[long], starts[long], lengths[long]
        letter = letters[starts + lengths - size]
        stem, suffix = (stem[long] - letter) * _INVERSE, suffix[long] * _BASE + letter
        cuts.append((ids, stem, suffix, letter))
    ids, stem, suffix, letter = map(np.concatenate, zip(*cuts, strict=True))
    return ids, stem, suffix, letter


def _links(word: Ids, stem: Hashes, suffix: Hashes, letter: Letters) -> Links:
    stem = stem * _BASE >> np.uint64(8)  # leaves a byte for the suffix's rank
    cut = np.argsort(stem)
    same = stem[cut[1:]] == stem[cut[:-1]]
    cut = cut[np.r_[False, same][: len(cut)] | np.r_[same, False][: len(cut)]]  # of shared stems
    rank = _ranks(np.unique(suffix[cut], return_inverse=True)[1])
    cut, rank = cut[rank < _AFFIXES], rank[rank < _AFFIXES]
    order = np.argsort(stem[cut] << np.uint64(8) | rank.astype(np.uint64))
    cut, rank = cut[order], rank[order]
    left, right = _pairs_within_runs(stem[cut])
    longest = letter[cut][left] != letter[cut][right]  # or else the pair has a longer stem too
    left, right = left[longest], right[longest]
    change = rank[left] * _AFFIXES + rank[right]
    rule = _ranks(change)
    kept = (rule < _RULES_AT_AN_END) & (np.bincount(change)[change] >= MIN_PAIRS)
    return Links(word[cut[left[kept]]], word[cut[right[kept]]], rule[kept])


def _ranks(values: NDArray[np.integer]) -> Ids:
    """Of each small number by how often it occurs, 0 for the commonest."""
    return np.argsort(np.argsort(-np.bincount(values), kind="stable")).astype(np.int32)[values]


def _pairs_within_runs(values: Hashes) -> tuple[Ids, Ids]:
    """Every pair of places in a run of equal values, the earlier first."""
    left = np.arange(len(values), dtype=np.int32)
    lefts, rights = [], []
    for gap in range(1, _AFFIXES):
        left = left[left + gap < len(values)]
        left = left[values[left] == values[left + gap]]
        lefts.append(left)
        rights.append(left + gap)
    return np.concatenate(lefts), np.concatenate(rights)
