"""Which words are forms of one another ("walk", "walked", "Walk"), learned from the vocabulary.

Pattern evidence is scarce, and each form of a word meets only partners of the same form.
Pooling the forms multiplies the evidence.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from . import sparse

_WORDS_STUDIED = 30_000
_RULES = 12
_MIN_STEMS_OF_A_RULE = 50
_MIN_SHARE_WITH_A_BASE = 0.2
_MIN_STEM = 3
_MAX_BASE_ENDING, _MAX_ENDING = 1, 3

Rule = tuple[str, str]  # two endings that one stem takes


def ending_rules(words: Sequence[str]) -> list[Rule]:
    """The pairs of endings that most stems share. Frequent words come first in `words`."""
    endings_of = defaultdict(list)
    for word in filter(str.isalpha, words[:_WORDS_STUDIED]):
        for cut in range(max(_MIN_STEM + 1, len(word) - _MAX_ENDING), len(word) + 1):
            endings_of[word[:cut]].append(word[cut:])
    stems = Counter(
        (base, other)
        for endings in endings_of.values()
        for base in endings
        if len(base) <= _MAX_BASE_ENDING
        for other in endings
        if (len(base), base) < (len(other), other) and base[:1] != other[:1]
    )
    return [rule for rule, count in stems.most_common(_RULES) if count >= _MIN_STEMS_OF_A_RULE]


def related_forms(words: Sequence[str]) -> csr_array:
    """A symmetric matrix with a 1 for each two forms of one word."""
    index = {word: i for i, word in enumerate(words)}
    links = [(i, index.get(word.lower(), i)) for i, word in enumerate(words) if not word.islower()]
    for rule in ending_rules(words):
        links += _links(rule, index)
    first, second = np.array(links, np.int32).reshape(-1, 2).T
    linked = csr_array((first != second, (first, second)), (len(words), len(words)))
    return sparse.compact(linked + linked.T)


def _links(rule: Rule, index: dict[str, int]) -> list[tuple[int, int]]:
    """A rule holds only after some letters: "-d" links "loved" to "love", not "good" to "goo"."""
    base, other = rule
    stems = [(i, word[: -len(other)]) for word, i in index.items() if word.endswith(other)]
    stems = [(i, stem) for i, stem in stems if len(stem) >= _MIN_STEM]
    studied = [stem for i, stem in stems if i < _WORDS_STUDIED]
    tried = Counter(stem[-1] for stem in studied)
    held = Counter(s[-1] for s in studied if index.get(s + base, _WORDS_STUDIED) < _WORDS_STUDIED)
    letters = {last for last in held if held[last] >= _MIN_SHARE_WITH_A_BASE * (tried[last] + 2)}
    return [(i, index.get(stem + base, i)) for i, stem in stems if stem[-1] in letters]
