"""The regulariser, applied to vectors that already exist."""

from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from .._util.checks import whole_number
from .._util.files import PathLike
from .._util.parallel import worker_count
from ..thesaurus import Thesaurus, as_thesaurus
from ..vectors import keyed
from ..vectors.subwords import Subwords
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

    fastText vectors come back as fastText vectors.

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
    keys = source.index_to_key[: len(keyed.counts_of(source))]
    vectors = np.asarray(source.vectors[: len(keys)], np.float32)
    keyed.check_finite(vectors, keys)
    regulariser = Regulariser(
        as_thesaurus(thesaurus), list(map(str, keys)), keyed.counts_of(source), checked
    )
    extra_words, moved = regulariser.publish(vectors, frozen=None, workers=workers, seed=seed)
    padding = (0, len(extra_words))
    attributes = {name: np.pad(v[: len(keys)], padding) for name, v in source.expandos.items()}
    result = keyed.keyed_vectors(keys + extra_words, moved, attributes)
    if (subwords := Subwords.of(source)) is None:
        return result
    # The n-grams learn how the words moved, so that unseen forms of them move too.
    rows = np.flatnonzero((moved[: len(keys)] != vectors).any(axis=1))
    words = [str(keys[row]) for row in rows.tolist()]
    return subwords.plus_fit(words, moved[rows] - vectors[rows], None, workers, seed).attached_to(
        result
    )
