"""The regulariser, applied to vectors that already exist."""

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
    semantic_weight: float = SemanticSettings.semantic_weight,
    semantic_margin: float | None = SemanticSettings.semantic_margin,
    semantic_repulsion: float = SemanticSettings.semantic_repulsion,
    semantic_spreading: bool = SemanticSettings.semantic_spreading,
    keep_thesaurus_words: bool = SemanticSettings.keep_thesaurus_words,
) -> KeyedVectors:
    """New vectors in which synonyms are near a cosine of +1, and antonyms near -1.

    Words keep their order, their attributes and the lengths of their vectors.

    Args:
        keyed_vectors: They are left as they are. fastText vectors come back as fastText vectors.
        thesaurus: "wordnet", a path or a `Thesaurus`.
        workers: As for `SemRegLBLM`.
        seed: Of the random numbers.
        semantic_weight: Of the thesaurus against the text. Lower it to keep more relatedness
            ("coffee", "cup"); 0 turns it off. Raise it to 5 to score given pairs of rare words, as
            in the GRE, at a cost to the neighbour lists.
        semantic_margin: The pull on a pair fades over the last 0.25 below this cosine; a step may
            carry it further. With None it never fades.
        semantic_repulsion: Pushes random pairs toward 0, so that chains of synonyms do not collapse
            onto one line.
        semantic_spreading: Reach the inflected, derived and similar words that the thesaurus lacks.
        keep_thesaurus_words: Add the thesaurus words that the vocabulary lacks, after the others.

    Examples:
        >>> from gensim.models import Word2Vec
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> plain = Word2Vec(news, min_count=2).wv
        >>> vectors = specialize(plain, "wordnet")
        >>> bool(vectors.similarity("good", "bad") < 0 < plain.similarity("good", "bad"))
        True
    """
    checked = SemanticSettings(
        semantic_weight, 0, semantic_margin, semantic_repulsion, semantic_spreading,
        keep_thesaurus_words,
    )  # fmt: skip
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
