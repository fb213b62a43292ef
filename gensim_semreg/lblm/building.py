"""Choosing a vocabulary, and giving its words their first weights."""

from typing import Any

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from .._util.messages import named, option
from .._util.progress import logger
from ..corpus import FIRST_WORD, Vocabulary, WordCounts
from ..corpus.vocabulary import TrimRule, effective_min_count, kept_words
from ..vectors.keyed import check_finite
from ..vectors.subwords import Subwords
from .noise import survival_chances
from .published import Published
from .publishing import blank_subwords, current_vectors, history_vectors
from .settings import Settings
from .state import LanguageModel, State
from .weights import Weights

_LARGEST_STARTING_VALUE = 10_000
_SHARE_THAT_SETS_THE_SPACE = 0.1  # of the rows; a few starting vectors are just a few words


def choose_words(
    state: State, settings: Settings, update: bool, trim_rule: TrimRule | None, dry_run: bool
) -> dict[str, int]:
    """From `raw_vocab`; returns gensim's report."""
    if (seen := state.raw_vocab) is None:
        raise RuntimeError("there are no counts to choose from: call scan_vocab first")
    least = effective_min_count(
        seen, settings.min_count, settings.max_vocab_size, settings.max_final_vocab
    )
    keep = kept_words(seen, least, trim_rule)
    if not dry_run:
        _check_words_remain(seen, update or keep.any(), least)
        start = state.vocabulary if update else Vocabulary.empty()
        (extend if update else restart)(state, start.extended(seen, keep, settings.sorted_vocab))
        state.settings, tallies = settings, state.tallies
        tallies.corpus_count, tallies.corpus_total_words = seen.sentences, seen.total_words
        tallies.effective_min_count = least
    counts = seen.by_id[keep]
    chances = survival_chances(counts, settings.sample) if settings.sample else np.ones(len(counts))
    return {
        "drop_unique": len(seen) - len(counts),
        "retain_total": int(counts.sum()),
        "downsample_unique": int(np.count_nonzero(chances < 1)),
        "downsample_total": int(counts @ chances),
        "num_retained_words": len(counts),
    }


def restart(state: State, vocabulary: Vocabulary) -> None:
    """Forget all training."""
    weights = Weights.without_words(state.settings).grown(0, vocabulary.counts, state.settings)
    with state.lock:
        state.language_model = LanguageModel(vocabulary, weights)
        state.features, state.run, state.file, state.history = None, None, None, []
        state.is_trained = state.started_from_vectors = False
        state.published = Published.empty(weights.size, state.published.wv)
        state.published.write(vocabulary, [], history_vectors(state), blank_subwords(state))


def extend(state: State, vocabulary: Vocabulary) -> None:
    """Add words. The others keep their weights, and their rows of `wv`."""
    with state.lock:
        published, (old, weights) = state.published, state.trainable()
        wv, extra_words = current_vectors(state), published.keys[len(old.words) :]
        weights = weights.grown(old.size, vocabulary.counts, state.settings)
        state.language_model, state.run = LanguageModel(vocabulary, weights), None
        extra_words = [word for word in extra_words if word not in vocabulary.index]
        rows = published.rows(vocabulary.words + extra_words)
        vectors = np.pad(history_vectors(state), ((0, len(extra_words)), (0, 0)))
        vectors[rows >= 0] = wv.vectors[rows[rows >= 0]]
        published.write(vocabulary, extra_words, vectors, Subwords.of(wv))


def vocabulary_from_gensim(model: Word2Vec) -> Vocabulary:
    counts = model.wv.expandos["count"]
    dropped = max(model.corpus_total_words - counts.sum(), 0)
    # gensim keeps no record of its dropped words, but each was rarer than any kept one.
    types = int(dropped // max(counts.min() - 1, 1))
    by_id = np.array([model.corpus_count, dropped, *counts], np.int64)
    return Vocabulary(list(model.wv.index_to_key), by_id, types)


def start_from(state: State, vectors: KeyedVectors) -> list[str]:
    if not isinstance(vectors, KeyedVectors):
        raise TypeError(f"pretrained vectors must be KeyedVectors, not {type(vectors).__name__}")
    if vectors.vector_size != (size := state.weights.size):
        needed = option("vector_size", vectors.vector_size)
        raise ValueError(f"the pretrained vectors need {needed}, not {size}")
    shared = [word for word in state.vocabulary.words if word in vectors.key_to_index]
    if not shared:
        raise ValueError("the pretrained vectors have no word of the vocabulary")
    values, wv = vectors[shared], current_vectors(state)
    check_finite(values, shared, _LARGEST_STARTING_VALUE)
    wv.vectors, wv.norms = np.array(wv.vectors), None
    wv.vectors[state.published.rows(shared)] = values
    state.started_from_vectors |= not state.is_trained
    adopt_starting_vectors(state)
    logger.info("%i of %i words take pretrained vectors", len(shared), len(wv))
    return shared


def adopt_starting_vectors(state: State) -> None:
    """Before the first training, and only then, the rows that a user sets become weights."""
    published, (vocabulary, weights) = state.published, state.trainable()
    if state.is_trained:  # other words are drawn toward the frozen ones
        frozen = [
            vocabulary.words[i] for i in np.flatnonzero(published.locks(vocabulary.words) == 0)
        ]
        check_finite(published.wv.vectors[published.rows(frozen)], frozen)
        return
    rows = published.rows(vocabulary.words)
    given = np.flatnonzero(np.append(np.logical_or(*published.edits()), False)[rows])
    vectors = published.wv.vectors[rows[given]]
    check_finite(vectors, [vocabulary.words[i] for i in given.tolist()], _LARGEST_STARTING_VALUE)
    weights.history[FIRST_WORD + given, : weights.size] = vectors
    state.started_from_vectors |= len(given) > _SHARE_THAT_SETS_THE_SPACE * len(rows)
    published.forget_edits()


def _check_words_remain(seen: WordCounts, any_kept: Any, min_count: int) -> None:
    seen.check_not_empty()
    if not any_kept:
        raise ValueError(
            f"none of the corpus's {len(seen):,} distinct words is kept with "
            f"{option('min_count', min_count)} (the commonest occurs {seen.by_id[1:].max():,} "
            f"times): lower {named('min_count')}, or check the other limits on the vocabulary"
        )
