"""The regulariser, applied to vectors that already exist."""

from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from .._util.checks import whole_number
from .._util.files import PathLike
from .._util.parallel import worker_count
from ..thesaurus import Thesaurus, as_thesaurus
from ..vectors import keyed
from .regulariser import Regulariser
from .settings import SemanticSettings


def specialize(
    keyed_vectors: KeyedVectors,
    thesaurus: Thesaurus | PathLike,
    *,
    workers: int | None = None,
    seed: int = 1,
    **settings: Any,
) -> KeyedVectors:
    """New vectors in which synonyms are near +1 and antonyms near -1. The input is left as it is.

    `thesaurus` is "wordnet", a path or a `Thesaurus`. The other keywords are those of
    `SemanticSettings`. With `workers=1` the result is exactly reproducible.
    """
    checked = SemanticSettings(**settings)
    if checked.semantic_coupling:
        raise ValueError(
            "semantic_coupling is for joint training: specialize has no model to train"
        )
    workers, seed = worker_count(workers), whole_number("seed", seed, 0)
    source = keyed.as_keyed_vectors(keyed_vectors)
    keys = source.index_to_key[: len(source.key_to_index)]  # preallocated rows have no key
    vectors = np.asarray(source.vectors[: len(keys)], np.float32)
    keyed.check_finite(vectors, keys)
    counts = source.expandos.get("count", np.zeros(0))[: len(keys)].astype(np.int64)
    if len(counts) < len(keys) or not counts.any():
        counts = np.arange(len(keys), 0, -1)  # the order of the rows stands in
    regulariser = Regulariser(as_thesaurus(thesaurus), list(map(str, keys)), counts, checked)
    extra_words, vectors = regulariser.publish(vectors, frozen=None, workers=workers, seed=seed)
    padding = (0, len(extra_words))
    attributes = {name: np.pad(v[: len(keys)], padding) for name, v in source.expandos.items()}
    return keyed.keyed_vectors(keys + extra_words, vectors, attributes)
