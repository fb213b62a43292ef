"""Finding symmetric patterns in plain text, after Davidov and Rappoport (2006)."""

from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Counts, Ids
from .._util.checks import whole_number
from .._util.files import PathLike
from .._util.parallel import worker_count
from ..corpus import FIRST_WORD, Corpus, Source, Spool, Vocabulary, WordCounts
from .matching import NO_SLOT, content_words, count_instances, has_letter
from .pattern import SLOTS, Pattern

# Where the slots sit among 3 to 5 tokens; a dot is a frequent word. Adjacent slots give junk.
_SHAPES = ("X.Y", ".X.Y", "X..Y", "X.Y.", "..X.Y", ".X..Y", ".X.Y.", "X...Y", "X..Y.", "X.Y..")
_FREQUENT_WORDS = 1000
_FREQUENT_SHARE = 0.02  # of a vocabulary too small to give up that many
_SLOT_WORDS = 50_000
_CANDIDATES = 500
_SAMPLES, _TOKENS_PER_SAMPLE = 32, 1 << 16
_EXAMPLES = 5

DEFAULT_TOPN = 15
_MIN_SHARE_OF_BEST_SYMMETRY = 0.05  # relative, because symmetry grows with the corpus
_MIN_MIRRORED_PAIRS = 10
_MIN_RATIO_TO_CHANCE = 2
_GAIN_OF_A_LONGER_FORM = 4


class TooLittleText(ValueError):
    """The corpus shows no symmetric pattern."""


def discover_patterns(
    corpus: Corpus | None = None,
    *,
    corpus_file: PathLike | None = None,
    topn: int = DEFAULT_TOPN,
    encoding: str = "utf-8",
    column: str | int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> list[Pattern]:
    """The patterns whose slots swap, the most symmetric first.

    A corpus that is too small to show any is a `ValueError`.

    Args:
        corpus: As for `SemRegLBLM`.
        corpus_file: A path, in its place.
        topn: The most to give.
        encoding: As for `SemRegLBLM`.
        column: As for `SemRegLBLM`.
        workers: As for `SemRegLBLM`.
        executor: A process pool or a cluster to do the counting.

    Examples:
        >>> from itertools import permutations
        >>> kinds = ["cat", "dog", "pig", "cow"], ["tea", "milk", "wine", "beer"]
        >>> corpus = [[x, "and", y] for kind in kinds for x, y in permutations(kind, 2)] * 50
        >>> [str(pattern) for pattern in discover_patterns(corpus)]
        ['X and Y']
    """
    topn = whole_number("topn", topn, 1)
    workers = worker_count(workers)
    with Spool(Source.of(corpus, corpus_file, encoding, column), workers, executor) as spool:
        return discover_in(spool, workers, executor, topn)


def discover_in(
    spool: Spool,
    workers: int,
    executor: Executor | None = None,
    topn: int = DEFAULT_TOPN,
) -> list[Pattern]:
    vocabulary, numbering = _lower_cased(spool.counts)
    fills_slot = _slot_words(vocabulary)
    measured = []
    if candidates := _candidates(_sample(spool, numbering), vocabulary, fills_slot):
        slots = np.where(fills_slot, np.arange(vocabulary.size), NO_SLOT).astype(np.int32)
        found = count_instances(spool, candidates, numbering, slots, workers, executor)
        spans = pairwise(np.searchsorted(found.pattern, np.arange(len(candidates) + 1)))
        for candidate, (start, stop) in zip(candidates, spans, strict=True):
            pairs = _Pairs.of(found.x[start:stop], found.y[start:stop], found.counts[start:stop])
            if pairs.beat_chance(vocabulary.counts):
                measured.append(pairs.describe(candidate, vocabulary))
    if not measured:
        raise TooLittleText(
            f"the corpus is too small to discover patterns in: none in its "
            f"{spool.counts.total_words:,} words has enough word pairs in both orders. Discovery "
            'needs a million words or so of running text; or name the patterns, as in ["X and Y"]'
        )
    ranked = sorted(_without_longer_forms(measured), key=_symmetry, reverse=True)
    floor = _MIN_SHARE_OF_BEST_SYMMETRY * _symmetry(ranked[0])
    return [pattern for pattern in ranked[:topn] if _symmetry(pattern) >= floor]


def _lower_cased(seen: WordCounts) -> tuple[Vocabulary, Ids]:
    """The vocabulary with letter case ignored, and its id for each provisional id."""
    cased = Vocabulary.select(seen, 2)
    counts: Counter[str] = Counter()
    for word, count in zip(cased.words, cased.counts[FIRST_WORD:].tolist(), strict=True):
        counts[word.lower()] += count
    words = sorted(counts, key=counts.__getitem__, reverse=True)
    lower = Vocabulary(words, np.array([*cased.counts[:FIRST_WORD], *map(counts.get, words)]))
    ids = [*range(FIRST_WORD), *(FIRST_WORD + lower.index[word.lower()] for word in cased.words)]
    return lower, np.array(ids, np.int32)[cased.numbering(seen)]


def _slot_words(vocabulary: Vocabulary) -> NDArray[np.bool_]:
    """A mask by id. Frequent words swap around anything: "think you can", "can you think"."""
    fills_slot = content_words(vocabulary)
    fills_slot[: min(_FREQUENT_WORDS, int(_FREQUENT_SHARE * len(fills_slot)))] = False
    fills_slot[_SLOT_WORDS:] = False
    return np.pad(fills_slot, (FIRST_WORD, 0))


def _sample(spool: Spool, numbering: Ids) -> Ids:
    """Evenly spread stretches, which are enough to tell the frequent candidates."""
    step = max(_TOKENS_PER_SAMPLE, spool.size // _SAMPLES)
    starts = range(0, spool.size + 1, step)
    return np.concatenate([spool.read(at, at + _TOKENS_PER_SAMPLE, numbering) for at in starts])


def _candidates(ids: Ids, vocabulary: Vocabulary, fills_slot: NDArray[np.bool_]) -> list[Pattern]:
    """The most frequent frames of frequent words around two slots."""
    frequent = vocabulary.words[:_FREQUENT_WORDS]
    may_frame = np.zeros(vocabulary.size, bool)
    may_frame[FIRST_WORD:][: len(frequent)] = has_letter(frequent)
    is_slot, is_frame = fills_slot[ids], may_frame[ids]
    counts: Counter[str] = Counter()
    for shape in _SHAPES:
        fits = np.ones(len(ids) - len(shape), bool)
        for place, sign in enumerate(shape):
            fits &= (is_slot if sign in SLOTS else is_frame)[place : place + len(fits)]
        starts = np.flatnonzero(fits)
        columns = [ids[starts + at] - FIRST_WORD for at, sign in enumerate(shape) if sign == "."]
        sizes = [_FREQUENT_WORDS] * len(columns)
        keys, times = np.unique(np.ravel_multi_index(columns, sizes), return_counts=True)
        template = " ".join(shape).replace(".", "{}")
        for best in np.argsort(-times, kind="stable")[:_CANDIDATES]:
            words = [frequent[i] for i in np.unravel_index(keys[best], sizes)]
            if all(word.split() == [word] for word in words):
                counts[template.format(*words)] = times[best]
    return [Pattern(text) for text, _ in counts.most_common(_CANDIDATES)]


@dataclass(frozen=True)
class _Pairs:
    """The ordered pairs of one candidate; `mirrored` is the count of each in the other order."""

    x: Counts
    y: Counts
    counts: Counts
    mirrored: Counts

    @classmethod
    def of(cls, x: Counts, y: Counts, counts: Counts) -> "_Pairs":
        keys, swapped = x << 32 | y, y << 32 | x
        places = np.searchsorted(keys, swapped).clip(max=len(keys) - 1)
        return cls(x, y, counts, np.where(keys[places] == swapped, counts[places], 0))

    @property
    def symmetry(self) -> float:
        return int(np.count_nonzero(self.mirrored)) / len(self.counts)

    def beat_chance(self, frequencies: Counts) -> bool:
        """Whether pairs swap more than they would if their words were drawn by frequency alone."""
        if np.count_nonzero(self.mirrored) < 2 * _MIN_MIRRORED_PAIRS:
            return False
        drawn = frequencies[np.union1d(self.x, self.y)]
        by_chance = (self.counts.sum() * np.square(drawn / drawn.sum()).sum()) ** 2
        return bool(self.counts @ self.mirrored >= _MIN_RATIO_TO_CHANCE * by_chance)

    def describe(self, candidate: Pattern, vocabulary: Vocabulary) -> Pattern:
        both_ways = np.flatnonzero((self.mirrored > 0) & (self.x < self.y))
        strength = np.minimum(self.counts, self.mirrored)[both_ways]
        examples = tuple(
            (vocabulary.words[self.x[i] - FIRST_WORD], vocabulary.words[self.y[i] - FIRST_WORD])
            for i in both_ways[np.argsort(-strength, kind="stable")[:_EXAMPLES]]
        )
        return Pattern(candidate.text, None, self.symmetry, int(self.counts.sum()), examples)


def _without_longer_forms(patterns: list[Pattern]) -> list[Pattern]:
    """A longer form stays only if it is far more symmetric, as "from X to Y" is than "X to Y"."""

    def is_redundant(pattern: Pattern) -> bool:
        return not pattern.antonym and any(
            pattern.extends(shorter)
            and _symmetry(pattern) < _GAIN_OF_A_LONGER_FORM * _symmetry(shorter)
            for shorter in patterns
        )

    return [pattern for pattern in patterns if not is_redundant(pattern)]


def _symmetry(pattern: Pattern) -> float:
    return pattern.symmetry or 0.0
