"""Text as a model reads it when it is asked to score or to predict. All of it is thread-safe."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from itertools import islice
from numbers import Integral
from typing import Any, TypeVar

from .._util.arrays import Ids
from .._util.checks import whole_number
from ..corpus import FIRST_WORD, UNKNOWN, Corpus, Source, Vocabulary
from ..corpus.encoding import id_chunks
from .scoring import Scorer
from .state import State

Context = str | Iterable[str | int]
Result = TypeVar("Result")


def scorer(state: State, normalize: bool, executor: Executor | None = None) -> Scorer:
    if executor is not None:
        state.check_before_copying()
    vocabulary, weights = state.built
    return Scorer(weights, vocabulary, normalize, state.settings.workers, executor)


def by_text(
    state: State,
    vocabulary: Vocabulary,
    corpus: Corpus,
    by_sentence: Callable[[Iterable[Ids]], Iterator[Result]],
    join: Callable[[list[Result]], Result],
) -> Iterator[Result]:
    """One result for each line or item, though in prose that may hold several sentences."""
    source, prose = state.unsplit_source(corpus), state.prose
    if prose is None:
        return by_sentence(id_chunks(source, vocabulary))
    sizes: deque[int] = deque()

    def sentences() -> Iterator[list[str]]:
        for text in source.texts():
            found = prose.sentences(text) or [[]]
            sizes.append(len(found))
            yield from found

    results = by_sentence(id_chunks(Source(sentences=sentences()), vocabulary))
    return (join([first, *islice(results, sizes.popleft() - 1)]) for first in results)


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
