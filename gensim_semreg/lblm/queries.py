"""Text as a model reads it when it is asked to score or to predict. All of it is thread-safe."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from numbers import Integral
from typing import Any

from .._native import kernels
from .._util.checks import truth, whole_number
from ..corpus import FIRST_WORD, UNKNOWN, Corpus, Source, Vocabulary
from ..corpus.encoding import id_chunks
from ..corpus.sources import MARKERS
from .scoring import Scorer, Texts
from .state import State

Context = str | Iterable[str | int]
DecoderState = kernels.DecoderState


def scoring(
    state: State,
    corpus: Corpus,
    normalize: bool,
    executor: Executor | None = None,
    bos: bool = True,
    eos: bool = True,
) -> tuple[Scorer, Texts]:
    scorer = replace(
        _scorer(state, normalize, executor), bos=truth("bos", bos), eos=truth("eos", eos)
    )
    return scorer, _texts(state, scorer.vocabulary, corpus)


def perplexity(
    state: State, corpus: Corpus, unknown: str, normalize: bool, executor: Executor | None
) -> float:
    """The text is split as in training, where a sentence may be wrapped over several lines."""
    scorer = _scorer(state, normalize, executor)
    return scorer.perplexity(Texts(id_chunks(state.source(corpus), scorer.vocabulary)), unknown)


def _scorer(state: State, normalize: bool, executor: Executor | None) -> Scorer:
    if executor is not None:
        state.check_before_copying()
    vocabulary, weights = state.built
    return Scorer(weights, vocabulary, state.settings, normalize, executor)


def _texts(state: State, vocabulary: Vocabulary, corpus: Corpus) -> Texts:
    source, prose = state.unsplit_source(corpus), state.prose
    if prose is None:
        return Texts(id_chunks(source, vocabulary))
    are_last: deque[bool] = deque()

    def sentences() -> Iterator[str]:
        for text in source.texts():
            lines = prose.lines(text) or [""]
            are_last.extend([False] * (len(lines) - 1) + [True])
            yield from lines

    return Texts(id_chunks(Source(lines=sentences()), vocabulary), iter(are_last.popleft, None))


def advance_unlisted(state: State, before: DecoderState, word: str) -> tuple[float, DecoderState]:
    """Over a word that the vocabulary lacks as it is spelled."""
    if word in MARKERS:
        raise ValueError(f"{word} is no word: begin() starts a sentence, and finish(state) ends it")
    decoder, prose, total = state.built.decoder, state.prose, 0.0
    for token in prose.tokens(word) if prose else [word]:
        score, before = decoder.advance(before, token) or decoder.advance_unknown(before)
        total += score
    return total, before


def context_ids(state: State, vocabulary: Vocabulary, context: Context) -> list[int]:
    prose, index, keys = state.prose, vocabulary.index, state.published.wv.index_to_key
    if isinstance(context, bytes | os.PathLike) or (isinstance(context, str) and not prose):
        raise TypeError(f"the context must be a list of tokens, such as {context!r:.60}.split()")

    def word_at(token: Any) -> str:
        if isinstance(token, str):
            return token
        if not isinstance(token, Integral):
            raise TypeError(f"a context holds words or their indices, not {token!r:.60}")
        return keys[whole_number("an index", token, 0, len(keys) - 1)]

    words = context if isinstance(context, str) else list(map(word_at, context))
    if prose:
        words = (prose.sentences(words) or [[]])[-1]
    return [index[word] + FIRST_WORD if word in index else UNKNOWN for word in words]
