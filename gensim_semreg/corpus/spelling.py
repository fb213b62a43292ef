"""Spellings that differ only in case, Unicode form, or space and underscore."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import compress, count, repeat
from unicodedata import normalize

import numpy as np

from .._util.arrays import Ids


def folded(words: Iterable[str]) -> Iterator[str]:
    """The spellings without those differences."""
    composed = map(partial(normalize, "NFKC"), words)
    return map(str.replace, map(str.casefold, composed), repeat(" "), repeat("_"))


def first_alike(words: Sequence[str]) -> Ids:
    """For each word, the place of the first that is spelled like it."""
    places: dict[str, int] = {}
    return np.fromiter(map(places.setdefault, folded(words), count()), np.int32, len(words))


def match(words: Sequence[str], vocabulary: Sequence[str]) -> Ids:
    """Each word's place in the vocabulary, or -1: its own spelling, else the first like it."""
    places = _places(words, vocabulary)
    missing = places < 0
    if missing.any():
        others = folded(compress(words, missing.tolist()))
        places[missing] = _places(others, list(folded(vocabulary)))
    return places


def _places(words: Iterable[str], vocabulary: Sequence[str]) -> Ids:
    first_place = dict(zip(reversed(vocabulary), range(len(vocabulary) - 1, -1, -1), strict=True))
    return np.fromiter(map(first_place.get, words, repeat(-1)), np.int32)
