"""From the weights to `wv`: the blend, then patterns, then the thesaurus."""

import numpy as np
from gensim.models import KeyedVectors

from .._util.arrays import Floats
from .._util.progress import logger
from ..corpus import FIRST_WORD
from ..semantics import Regulariser
from ..vectors.subwords import Subwords, with_subwords
from .blending import blended
from .state import State


def current_vectors(state: State) -> KeyedVectors:
    """`wv`, brought up to date; or as it last was, if another thread is changing the model."""
    if state.file is not None:
        state.file.verify("wv.")
    if not state.lock.acquire(blocking=False):
        return state.published.snapshot()
    try:
        if state.published.is_stale and state.language_model is not None:
            publish(state)
        return state.published.wv
    finally:
        state.lock.release()


def publish(state: State, regulariser: Regulariser | None = None) -> None:
    """The result depends on the state alone, and not on when or how often this has been called."""
    state.check_before_copying()
    vocabulary, settings, published = state.vocabulary, state.settings, state.published
    is_coupled = state.thesaurus is not None and state.semantics.semantic_coupling
    blends = settings.blend_vectors and not (is_coupled or state.started_from_vectors)
    if state.is_trained and blends:
        vectors = blended(_word_rows(state, "history"), prediction_vectors(state))
    else:
        vectors = history_vectors(state)
    extra_words: list[str] = []
    if state.is_trained:
        if state.features is not None and state.patterns is not None:
            vectors = state.features.publish(vectors, vocabulary, workers=settings.workers)
        frozen = published.locks(vocabulary.words) == 0
        vectors[frozen] = published.wv.vectors[published.rows(vocabulary.words)[frozen]]
        if regulariser := regulariser or regulariser_of(state):
            extra_words, vectors = regulariser.publish(
                vectors, frozen=frozen, workers=settings.workers, seed=settings.seed
            )
    subwords = blank_subwords(state)
    if subwords is not None and state.is_trained:
        counts = np.pad(vocabulary.counts[FIRST_WORD:], (0, len(extra_words)))
        words = vocabulary.words + extra_words
        subwords = with_subwords(subwords, words, vectors, counts, settings.workers, settings.seed)
    published.write(vocabulary, extra_words, vectors, subwords)
    if kept := np.count_nonzero(np.isnan(published.bearings[:, 0])) * state.is_trained:
        logger.warning("%i rows of wv stay as you set them, until you call discard_edits()", kept)


def blank_subwords(state: State) -> Subwords | None:
    s, words = state.settings, len(state.vocabulary.words)
    return Subwords.blank(s.min_n, s.max_n, s.bucket, words, s.vector_size) if s.subwords else None


def regulariser_of(state: State) -> Regulariser | None:
    if state.thesaurus is None:
        return None
    words, counts = state.vocabulary.words, state.vocabulary.counts[FIRST_WORD:]
    return Regulariser(state.thesaurus, words, counts, state.semantics)


def history_vectors(state: State) -> Floats:
    return _word_rows(state, "history").copy()


def prediction_vectors(state: State) -> Floats:
    return _word_rows(state, "prediction")


def _word_rows(state: State, table: str) -> Floats:
    """Without padding; a view, unless the table is in half precision."""
    vocabulary, weights = state.built
    rows = getattr(weights, table)[FIRST_WORD : vocabulary.size, : weights.size]
    return rows.astype(np.float32, copy=False)
