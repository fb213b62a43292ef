"""Counting the word pairs that fill each pattern, on threads or on a cluster."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._native.pattern_matching import find_instances
from .._util.arrays import Counts, Ids
from .._util.parallel import mapping
from .._util.progress import progress
from ..corpus import FIRST_WORD, Spool, Vocabulary, WordCounts
from .pattern import MAX_TOKENS, SLOTS, Pattern

NO_SLOT = -1
MAX_WORDS = 60_000_000  # so that a pattern and two words fit one int64 key

_TOKENS_PER_JOB = 1 << 21
_FUNCTION_WORD_SHARE = 0.002
_FUNCTION_WORD_COUNT = 50

Tally = tuple[Counts, Counts]  # sorted distinct keys, and the count of each


@dataclass(frozen=True)
class Instances:
    """Each distinct (pattern, X, Y), in that order, with its count."""

    pattern: Counts
    x: Counts
    y: Counts
    counts: Counts


def has_letter(words: Sequence[str]) -> NDArray[np.bool_]:
    return np.array([word.isalpha() or any(map(str.isalpha, word)) for word in words], bool)


def content_words(vocabulary: Vocabulary, patterns: Iterable[Pattern] = ()) -> NDArray[np.bool_]:
    """The words that may fill a slot: no punctuation, numbers or function words."""
    counts = vocabulary.counts[FIRST_WORD:]
    frequent = np.flatnonzero(counts > _FUNCTION_WORD_SHARE * vocabulary.counts.sum())
    frequent = frequent[np.argsort(-counts[frequent], kind="stable")]
    # In a small corpus or vocabulary every word is frequent, so that alone rules out only a few.
    commonest = [i for i in frequent[: len(counts) // 100] if counts[i] >= _FUNCTION_WORD_COUNT]
    function_words = {vocabulary.words[i].lower() for i in commonest}
    own_words = {word for pattern in patterns for word in pattern.words}
    function_words |= own_words & {vocabulary.words[i].lower() for i in frequent}
    is_content = [word.lower() not in function_words for word in vocabulary.words]
    return has_letter(vocabulary.words) & np.array(is_content, bool)


def count_instances(
    spool: Spool,
    patterns: Sequence[Pattern],
    numbering: Ids,
    slots: Ids,
    workers: int,
    executor: Executor | None = None,
) -> Instances:
    """`numbering` gives ids to the spool's words; `slots` gives each id its number as X or Y."""
    if len(slots) > MAX_WORDS:
        raise ValueError(f"patterns take up to {MAX_WORDS:,} distinct words: raise min_count")
    matcher, numbering = _Matcher.of(patterns, spool.counts, numbering, slots)
    with progress("counting patterns", spool.size) as advance:

        def stretches() -> Iterator[Ids]:
            for start in range(0, spool.size, _TOKENS_PER_JOB):
                stop = min(start + _TOKENS_PER_JOB, spool.size)
                yield spool.read(start - MAX_TOKENS, stop + MAX_TOKENS, numbering)
                advance(stop - start)

        with mapping(matcher.tally, stretches(), workers, executor) as tallies:
            keys, counts = _total(tallies)
    pattern, pair = np.divmod(keys, matcher.base**2)
    return Instances(pattern, *np.divmod(pair, matcher.base), counts)


@dataclass(frozen=True)
class _Matcher:
    """The tables of `find_instances`."""

    codes: Ids
    slots: Ids
    frames: Ids
    first_frame: Ids

    @classmethod
    def of(
        cls, patterns: Sequence[Pattern], seen: WordCounts, numbering: Ids, slots: Ids
    ) -> tuple["_Matcher", Ids]:
        """The patterns' own words get new ids, so they match even if the vocabulary lacks them."""
        words = dict.fromkeys(word for pattern in patterns for word in pattern.words)
        code_of = {word: code for code, word in enumerate(words, 1)}
        spellings = {s: code_of[w] for w in words for s in (w.capitalize(), w.upper(), w)}
        found = seen.lexicon.find(list(spellings))
        own, own_codes = found[found > 0], np.array(list(spellings.values()), np.int32)[found > 0]
        renumbered = numbering.copy()
        renumbered[own] = len(slots) + np.arange(len(own))

        frames = np.array([_frame(*entry, code_of) for entry in enumerate(patterns)], np.int32)
        after_x = np.array([code_of[p.tokens[p.tokens.index("X") + 1]] for p in patterns])
        order = np.argsort(after_x, kind="stable")
        matcher = cls(
            np.concatenate([np.zeros_like(slots), own_codes]),
            np.concatenate([slots, slots[numbering[own]]]),
            frames[order],
            np.searchsorted(after_x[order], np.arange(len(words) + 2)).astype(np.int32),
        )
        return matcher, renumbered

    @property
    def base(self) -> int:
        return len(self.slots)

    def tally(self, ids: Ids) -> Tally:
        rows = find_instances(
            ids, MAX_TOKENS, self.codes, self.slots, self.frames, self.first_frame
        )
        keys = (rows[:, 0].astype(np.int64) * self.base + rows[:, 1]) * self.base + rows[:, 2]
        return np.unique(keys, return_counts=True)


def _frame(number: int, pattern: Pattern, code_of: dict[str, int]) -> list[int]:
    x, y = map(pattern.tokens.index, SLOTS)
    frame = [number, y - x, len(pattern.words)]
    for place, token in enumerate(pattern.tokens):
        if token not in SLOTS:
            frame += [place - x, code_of[token]]
    return frame + [0] * 2 * (MAX_TOKENS - len(pattern.tokens))


def _total(tallies: Iterable[Tally]) -> Tally:
    """Merges whenever the waiting tallies outgrow the total, so memory follows distinct keys."""
    total: Tally = (np.zeros(0, np.int64), np.zeros(0, np.int64))
    waiting: list[Tally] = []
    for tally in tallies:
        waiting.append(tally)
        if sum(len(keys) for keys, _ in waiting) > len(total[0]):
            total, waiting = _merged([total, *waiting]), []
    return _merged([total, *waiting])


def _merged(tallies: list[Tally]) -> Tally:
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    order = np.argsort(keys, kind="stable")  # quick on sorted runs
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.add.reduceat(counts[order], firsts)
