"""Asking a model about words and text. All of it is safe from several threads."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from itertools import chain, islice
from numbers import Integral
from typing import Any

import numpy as np

from ..._arrays import Floats, Ids
from ..._checks import real_number, whole_number
from ..._parallel import worker_count
from ...corpus import FIRST_WORD, UNKNOWN, Corpus, Source
from ...corpus.encoding import id_chunks
from ...corpus.prose import Prose, texts
from ..prediction import NextWord, continuation, next_word
from ..scoring import Scorer
from .core import Core

Context = str | Iterable[str | int]


class Queries(Core):
    def most_opposite(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """The words with the lowest cosine to this one, most opposite first."""
        topn = whole_number("topn", topn, 0)
        found = self.wv.most_similar(negative=[self.spelling(word)], topn=topn)
        return [(other, -cosine) for other, cosine in found]

    def spelling(self, word: str) -> str:
        """The word as `wv` has it: lower-cased if the model was trained with `prose`."""
        prose = Prose.of(self.prose)
        return prose.normalized(word) if prose and word not in self.wv else word

    def perplexity(
        self, corpus: Corpus, *, normalize: bool = True, executor: Executor | None = None
    ) -> float:
        """Per token, with sentence ends counted, and all unknown words as one word."""
        return self._scorer(normalize, executor).perplexity(self._ids(self._source(corpus)))

    def score(
        self,
        sentences: Corpus,
        total_sentences: int | None = None,
        chunksize: int = 100,
        queue_factor: int = 2,
        report_delay: float = 1,
        *,
        normalize: bool = True,
        executor: Executor | None = None,
    ) -> Floats:
        """The natural-log probability of each sentence or line, with its end.

        `normalize=False` is a close estimate, and thousands of times as fast on a large
        vocabulary. gensim's four other arguments have no effect: every sentence is scored.
        """
        if self.prose:
            scores = self.iter_scores(sentences, normalize=normalize, executor=executor)
            return np.fromiter(scores, np.float32)
        ids = self._ids(self._source(sentences))
        batches = self._scorer(normalize, executor).sentence_scores(ids)
        return np.concatenate([np.zeros(0, np.float32), *batches])

    def iter_scores(
        self, sentences: Corpus, *, normalize: bool = True, executor: Executor | None = None
    ) -> Iterator[float]:
        """`score` for a stream of any length, in constant memory."""
        batches = self._scorer(normalize, executor).sentence_scores
        return self._by_text(
            sentences, lambda ids: chain.from_iterable(b.tolist() for b in batches(ids)), sum
        )

    def score_tokens(self, sentences: Corpus, *, normalize: bool = True) -> Iterator[Floats]:
        """For each sentence, the natural-log probability of each word and then of the end."""
        scorer = self._scorer(normalize, None)
        return self._by_text(sentences, scorer.token_scores, np.concatenate)

    def next_word(self, context: Context = ()) -> NextWord:
        """The whole distribution of what follows the opening words of a sentence."""
        return next_word(self._built_weights(), self._vocabulary, self._context_ids(context))

    def predict_output_word(
        self, context_words_list: Context, topn: int = 10
    ) -> list[tuple[str, float]]:
        """The likeliest words to follow the opening words of a sentence, with probabilities."""
        return self.next_word(context_words_list).top(whole_number("topn", topn, 0))

    def generate(
        self,
        context: Context = (),
        seed: int | None = None,
        *,
        max_words: int = 100,
        temperature: float = 1.0,
        topn: int | None = None,
    ) -> list[str]:
        """Draw the rest of a sentence, each word from the `topn` likeliest if that is given."""
        return continuation(
            self._built_weights(),
            self._vocabulary,
            self._context_ids(context),
            np.random.default_rng(seed if seed is None else whole_number("seed", seed, 0)),
            whole_number("max_words", max_words, 0),
            real_number("temperature", temperature, 0.001, 1000),
            topn if topn is None else whole_number("topn", topn, 1),
        )

    def _scorer(self, normalize: bool, executor: Executor | None) -> Scorer:
        workers = worker_count(self.workers)
        return Scorer(self._built_weights(), self._vocabulary, normalize, workers, executor)

    def _ids(self, source: Source) -> Iterator[Ids]:
        return id_chunks(source, self._vocabulary)

    def _by_text(self, corpus: Corpus, by_sentence: Any, join: Any) -> Iterator[Any]:
        """One result for each line or item, though in prose that may hold several sentences."""
        source, prose = Source.of(corpus, encoding=self.encoding), Prose.of(self.prose)
        if prose is None:
            return by_sentence(self._ids(source))
        sizes: deque[int] = deque()

        def sentences() -> Iterator[list[str]]:
            for text in texts(source, join_lines=False):
                found = prose.sentences(text) or [[]]
                sizes.append(len(found))
                yield from found

        results = by_sentence(self._ids(Source(sentences=sentences())))
        return (join([first, *islice(results, sizes.popleft() - 1)]) for first in results)

    def _context_ids(self, context: Context) -> list[int]:
        prose, index = Prose.of(self.prose), self._vocabulary.index
        if isinstance(context, bytes | os.PathLike) or (isinstance(context, str) and not prose):
            raise TypeError(
                f"the context must be a list of tokens, such as {context!r:.60}.split()"
            )
        words = context if isinstance(context, str) else list(map(self._word_at, context))
        if prose:
            words = (prose.sentences(words) or [[]])[-1]
        return [index[word] + FIRST_WORD if word in index else UNKNOWN for word in words]

    def _word_at(self, token: Any) -> str:
        if isinstance(token, str):
            return token
        if not isinstance(token, Integral):
            raise TypeError(f"a context holds words or their indices, not {token!r:.60}")
        return self.wv.index_to_key[whole_number("an index", token, 0, len(self.wv) - 1)]
