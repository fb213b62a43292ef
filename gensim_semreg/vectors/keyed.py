"""The one builder of `KeyedVectors`, and the one way to accept them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from .._util.arrays import Counts, Floats


def keyed_vectors(
    keys: Sequence[Any], vectors: Floats, attributes: Mapping[str, NDArray[Any]] | None = None
) -> KeyedVectors:
    """With no copy of the vectors, and none of the per-word work that `add_vectors` does."""
    keyed = KeyedVectors(vectors.shape[1])
    keyed.index_to_key, keyed.vectors, keyed.next_index = list(keys), vectors, len(keys)
    keyed.key_to_index = dict(zip(keys, range(len(keys)), strict=True))
    keyed.expandos = dict(attributes or {})
    return keyed


def vectors_of(source: Any) -> Any:
    """A model's `wv`; anything else stands for itself."""
    return getattr(source, "wv", source)


def as_keyed_vectors(source: Any) -> KeyedVectors:
    """A model's `wv`, or the dense form of pattern or joint vectors."""
    found = source.to_keyed_vectors() if hasattr(source, "to_keyed_vectors") else vectors_of(source)
    if not isinstance(found, KeyedVectors):
        raise TypeError(f"vectors must be a model or KeyedVectors, not {source!r:.60}")
    return found


def vocabulary_of(source: Any) -> list[str]:
    """The words of a model, of vectors of any kind, or of a collection of words."""
    words = getattr(vectors_of(source), "index_to_key", source)
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        raise TypeError(f"expected a model, KeyedVectors or a list of words, not {source!r:.60}")
    return [str(word) for word in words if word is not None]  # preallocated rows have no key


def counts_of(keyed: KeyedVectors) -> Counts:
    """Of the words that have a vector. Where there are none, the order of the rows stands in."""
    size = len(keyed.index_to_key) - keyed.index_to_key.count(None)
    counts = np.asarray(keyed.expandos.get("count", ())[:size], np.int64)
    return counts if len(counts) == size and counts.any() else np.arange(size, 0, -1)


def check_finite(vectors: Floats, keys: Sequence[Any], limit: float = np.inf) -> None:
    usable = np.isfinite(vectors).all(axis=1) & (abs(vectors).max(axis=1, initial=0) <= limit)
    if not usable.all():
        beyond = "infinity" if limit == np.inf else f"a value beyond {limit:,}"
        raise ValueError(f"the vector of {keys[int(usable.argmin())]!r} holds NaN or {beyond}")
