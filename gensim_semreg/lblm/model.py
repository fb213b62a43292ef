"""`SemRegLBLM`: gensim's interface, over one `State` and the functions that work on it."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import fields, replace
from typing import IO, Any, Literal, NoReturn

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.utils import call_on_class_only

from .._util.arrays import Floats
from .._util.checks import real_number, whole_number
from .._util.files import PathLike
from .._util.messages import option
from .._util.parallel import worker_count
from .._util.progress import logger
from .._util.writing import check_output
from ..corpus import FIRST_WORD, Corpus, WordCounts
from ..corpus.spool import counts_of
from ..corpus.vocabulary import TrimRule
from ..patterns import PatternChoice, checked_patterns
from ..semantics import SemanticSettings
from ..thesaurus import Thesaurus, as_thesaurus
from . import building, fitting, prediction, publishing, queries, storage
from .fitting import Watchers
from .prediction import NextWord
from .published import Published
from .queries import Context, DecoderState
from .run import Epoch
from .scoring import DocumentScore
from .settings import DEFAULT_ALPHA, WITHOUT_MEANING, Settings, refuse_meaningless
from .state import State, Tallies
from .weights import memory_needs

_GENSIM_SAVE_OPTIONS = {"separately", "sep_limit", "ignore", "pickle_protocol"}
_SHAPES_WV = {"blend_vectors", "subwords", "min_n", "max_n", "bucket"}
_SHAPES_WV |= {*(field.name for field in fields(SemanticSettings))}


def _refusing(name: str, reason: str) -> Any:
    def method(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(f"{name} has no meaning for SemRegLBLM: {reason}")

    method.__doc__ = f"Has no meaning here: {reason}."
    return method


class SemRegLBLM(Word2Vec):
    """A log-bilinear language model whose word vectors can obey a thesaurus (Zweig 2014).

    >>> from gensim.test.utils import lee_corpus_list
    >>> model = SemRegLBLM(lee_corpus_list, thesaurus="wordnet")
    >>> opposites = model.most_opposite("good")
    >>> scores = model.score([["the", "prime", "minister"], ["minister", "prime", "the"]])

    The corpus is an iterable of token lists, or the path or URL of a file or folder with a
    sentence on each line. Arguments that `Word2Vec` has too keep their meaning, but `window`
    counts preceding words, and rare words become one unknown class. The others:

    thesaurus: "wordnet", a path or a `Thesaurus`.
    semantic_weight, keep_thesaurus_words and the like: see `SemanticSettings`.
    patterns: "english", "auto" or a list such as ["X and Y"], for symmetric-pattern features.
    long_context: adds a learned, decaying sum over the sentence so far to the window.
    maxent_order: the longest hashed n-gram feature; 0 turns the features off.
    maxent_size: slots in their hash table, rounded up to a power of two; by default it
        follows the corpus size.
    maxent_rate: scales their learning rate.
    dropout, weight_decay: guard against overfitting in many epochs on a small corpus.
    blend_vectors: `wv` blends each word's history and prediction vectors, which makes better
        vectors. It has the history vectors alone if this is False, if training starts from
        given vectors, or if `semantic_coupling` is above 0.
    subwords: `wv` is gensim's `FastTextKeyedVectors`, so typos and unseen words have vectors.
    min_n, max_n, bucket: as in gensim's FastText; by default `bucket` follows the vocabulary.
    encoding: of the text files that the model reads.
    column: where the text is in a CSV, TSV or JSON Lines file, or in a DataFrame.
    prose: True, or a language code, splits raw text into lower-case sentences and tokens.
    wrapped: with `prose`, a line end inside a paragraph is a space, and ends no sentence.
    validation: a corpus whose perplexity after each epoch goes into `history`.
    patience: stop after this many epochs with no better perplexity, and keep the best weights.
    checkpoint: a path that is written after each epoch, for `resume`.
    pretrained: `KeyedVectors` to start from.
    frozen: words whose vectors stay as they start; True for all pretrained ones.
    """

    sg = hs = 0  # gensim's tools read these
    add_null_word = _refusing("add_null_word", WITHOUT_MEANING["null_word"][1])
    create_binary_tree = _refusing("create_binary_tree", WITHOUT_MEANING["hs"][1])
    make_cum_table = _refusing("make_cum_table", "train builds its own table of noise words")
    seeded_vector = _refusing("seeded_vector", WITHOUT_MEANING["hashfxn"][1])

    def __init__(
        self,
        sentences: Corpus | None = None,
        corpus_file: PathLike | None = None,
        vector_size: int = 100,
        alpha: float = DEFAULT_ALPHA,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        sample: float = 0,
        seed: int = 1,
        workers: int | None = None,
        min_alpha: float = 0.0001,
        *,
        negative: float = 16,
        ns_exponent: float = 0.75,
        epochs: int = 5,
        trim_rule: TrimRule | None = None,
        sorted_vocab: bool = True,
        batch_words: int = 10000,
        compute_loss: bool = False,
        callbacks: Iterable[CallbackAny2Vec] = (),
        comment: str | None = None,
        max_final_vocab: int | None = None,
        thesaurus: Thesaurus | PathLike | None = None,
        semantic_weight: float = SemanticSettings.semantic_weight,
        semantic_coupling: float = SemanticSettings.semantic_coupling,
        semantic_margin: float | None = SemanticSettings.semantic_margin,
        semantic_repulsion: float = SemanticSettings.semantic_repulsion,
        semantic_spreading: bool = SemanticSettings.semantic_spreading,
        keep_thesaurus_words: bool = SemanticSettings.keep_thesaurus_words,
        patterns: PatternChoice | None = None,
        long_context: bool = True,
        maxent_order: int = 3,
        maxent_size: int | None = None,
        maxent_rate: float = 1.0,
        dropout: float = 0.0,
        weight_decay: float = 0.03,
        blend_vectors: bool = True,
        subwords: bool = False,
        min_n: int = 3,
        max_n: int = 6,
        bucket: int | None = None,
        encoding: str = "utf-8",
        column: str | int | None = None,
        prose: bool | str = False,
        wrapped: bool = False,
        validation: Corpus | None = None,
        patience: int | None = None,
        checkpoint: PathLike | None = None,
        pretrained: KeyedVectors | None = None,
        frozen: Iterable[str] | Literal[True] | None = None,
        **refused: Any,
    ) -> None:
        refuse_meaningless(refused)
        if wrapped and not prose:
            raise ValueError(f"{option('wrapped', True)} needs {option('prose', True)}")
        settings = Settings(
            vector_size=vector_size, alpha=alpha, window=window, min_count=min_count,
            max_vocab_size=max_vocab_size, sample=sample, seed=seed, workers=worker_count(workers),
            min_alpha=min_alpha, negative=negative, ns_exponent=ns_exponent, epochs=epochs,
            sorted_vocab=sorted_vocab, batch_words=batch_words, compute_loss=compute_loss,
            max_final_vocab=max_final_vocab, maxent_order=maxent_order, maxent_size=maxent_size,
            maxent_rate=maxent_rate, dropout=dropout, weight_decay=weight_decay,
            blend_vectors=blend_vectors, encoding=encoding, prose=prose, comment=comment,
            long_context=long_context, subwords=subwords, min_n=min_n, max_n=max_n, bucket=bucket,
            column=column, wrapped=wrapped,
        )  # fmt: skip
        semantics = SemanticSettings(
            semantic_weight, semantic_coupling, semantic_margin, semantic_repulsion,
            semantic_spreading, keep_thesaurus_words,
        )  # fmt: skip
        watchers = Watchers(self, callbacks, validation, patience, checkpoint)
        if frozen is True and pretrained is None:
            raise ValueError("frozen=True freezes the pretrained words, so it needs pretrained=")
        self._state = state = State(settings, semantics, Published.empty(settings.vector_size))
        self.load = call_on_class_only  # type: ignore[method-assign]
        self.patterns, self.thesaurus = patterns, thesaurus
        if sentences is None and corpus_file is None:
            if any(value is not None for value in (validation, checkpoint, pretrained, frozen)):
                raise ValueError(
                    "validation, checkpoint, pretrained and frozen need a corpus. After "
                    "build_vocab, call start_from and freeze, and pass the others to train."
                )
            if trim_rule or callbacks:
                logger.warning("trim_rule and callbacks are not kept without a corpus")
        else:
            with fitting.spooled(state, state.source(sentences, corpus_file), watchers) as spool:
                state.raw_vocab = spool.counts
                self.prepare_vocab(trim_rule=trim_rule)
                started = [] if pretrained is None else self.start_from(pretrained)
                if frozen:
                    self.freeze(started if frozen is True else frozen)
                self._log_run(*fitting.start_run(state, spool, settings, watchers))
        self.add_lifecycle_event("created", params=str(self))

    def __str__(self) -> str:
        shape = f"vocab={len(self._state.vocabulary.words)}, vector_size={self.vector_size}"
        return f"{type(self).__name__}<{shape}, alpha={self.alpha}>"

    @property
    def wv(self) -> KeyedVectors:
        """The word vectors: a plain gensim `KeyedVectors`, always up to date."""
        return publishing.current_vectors(self._state)

    @wv.setter
    def wv(self, vectors: KeyedVectors) -> None:
        self._state.published.wv, self._state.published.is_stale = vectors, False

    @property
    def thesaurus(self) -> Any:
        """The `Thesaurus` that `wv` obeys, or None. `wv` follows when another is set."""
        return self._state.thesaurus

    @thesaurus.setter
    def thesaurus(self, source: Thesaurus | PathLike | None) -> None:
        self._state.thesaurus = None if source is None else as_thesaurus(source)
        self._state.inputs += [] if source is None or isinstance(source, Thesaurus) else [source]
        self._state.published.is_stale = True

    @property
    def patterns(self) -> Any:
        """The symmetric patterns. Others that are set here are counted by the next `train`."""
        return self._state.patterns

    @patterns.setter
    def patterns(self, choice: PatternChoice | None) -> None:
        self._state.patterns = None if choice is None else checked_patterns(choice)
        self._state.published.is_stale |= choice is None

    @property
    def raw_vocab(self) -> Any:
        """The count of every word that `scan_vocab` saw, until a vocabulary is chosen from them."""
        return self._state.raw_vocab

    @raw_vocab.setter
    def raw_vocab(self, counts: Mapping[str, int] | None) -> None:
        if counts is not None and not isinstance(counts, WordCounts):
            counts = WordCounts.from_mapping(counts)
        self._state.raw_vocab = counts

    @property
    def history(self) -> list[Epoch]:
        return self._state.history

    @property
    def lifecycle_events(self) -> list[dict[str, Any]] | None:
        return self._state.events

    @lifecycle_events.setter
    def lifecycle_events(self, events: list[dict[str, Any]] | None) -> None:
        self._state.events = events

    @property
    def syn1neg(self) -> Floats:
        """The prediction vectors, a row for each word of the corpus."""
        return publishing.prediction_vectors(self._state)

    @property
    def layer1_size(self) -> int:
        return self.vector_size

    def build_vocab(
        self,
        corpus_iterable: Corpus | None = None,
        corpus_file: PathLike | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        **kwargs: Any,
    ) -> None:
        """Choose the words of a corpus. `update=True` adds to a model and keeps what it knows."""
        if update:
            self._state.trainable()
        self.scan_vocab(corpus_iterable, corpus_file)
        self.prepare_vocab(update, keep_raw_vocab, trim_rule, **kwargs)

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[str, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule | None = None,
        update: bool = False,
    ) -> None:
        """`build_vocab` from the count of each word."""
        sentences = corpus_count or getattr(word_freq, "sentences", 0)
        self.raw_vocab = WordCounts.from_mapping(word_freq, sentences)
        self.prepare_vocab(update, keep_raw_vocab, trim_rule)

    def scan_vocab(
        self,
        corpus_iterable: Corpus | None = None,
        corpus_file: PathLike | None = None,
        progress_per: int = 10000,
        workers: int | None = None,
        trim_rule: TrimRule | None = None,
    ) -> tuple[int, int]:
        """Count a corpus into `raw_vocab`; returns the numbers of its words and sentences."""
        source = self._state.source(corpus_iterable, corpus_file)
        self.raw_vocab = counts_of(source, workers or self.workers, None, self.max_vocab_size)
        return self.raw_vocab.total_words, self.raw_vocab.sentences

    def prepare_vocab(
        self,
        update: bool = False,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        min_count: int | None = None,
        sample: float | None = None,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """Choose words from `raw_vocab` and give them weights; returns gensim's report."""
        settings = self._state.settings.overridden(min_count=min_count, sample=sample)
        report = building.choose_words(self._state, settings, update, trim_rule, dry_run)
        if not dry_run:
            self.raw_vocab = self.raw_vocab if keep_raw_vocab else None
            self.add_lifecycle_event("build_vocab", msg=f"chose the words of {self}", update=update)
        return report

    def prepare_weights(self, update: bool = False) -> None:
        """Without `update`, start again from random weights."""
        (self.update_weights if update else self.init_weights)()

    def init_weights(self) -> None:
        """Forget all training, and keep the vocabulary."""
        building.restart(self._state, self._state.built.vocabulary)

    def update_weights(self) -> None:
        """Only checks that there are weights: `prepare_vocab` has given new words theirs."""
        self._state.trainable()

    def reset_from(self, other_model: Word2Vec) -> None:
        """Start from random weights, with the vocabulary of this or a gensim model."""
        if isinstance(other_model, SemRegLBLM):
            building.restart(self._state, other_model._state.built.vocabulary)
        else:
            building.restart(self._state, building.vocabulary_from_gensim(other_model))
        self.corpus_count = other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that each part of the model needs, and their "total"."""
        state = self._state
        ids = FIRST_WORD + (vocab_size or len(state.vocabulary.words))
        needs = (report or {}) | memory_needs(
            state.settings, ids, int(state.vocabulary.counts.sum())
        )
        return needs | {"total": sum(needs.values())}

    def start_from(self, vectors: KeyedVectors) -> list[str]:
        """Copy in the vectors of the words that we share; returns those words."""
        return building.start_from(self._state, vectors)

    def freeze(self, words: Iterable[str]) -> None:
        """Keep these words' vectors as they now are in `wv`, by setting `wv.vectors_lockf`."""
        wv = self.wv
        rows = [wv.get_index(word) for word in ([words] if isinstance(words, str) else words)]
        wv.vectors_lockf = self._state.published.locks(wv.index_to_key)
        wv.vectors_lockf[rows] = 0

    def discard_edits(self) -> None:
        """Replace the rows of `wv` that you have changed, unless they are frozen."""
        self._state.published.forget_edits()
        publishing.publish(self._state)

    def train(
        self,
        corpus_iterable: Corpus | None = None,
        corpus_file: PathLike | None = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        compute_loss: bool = False,
        callbacks: Iterable[CallbackAny2Vec] = (),
        *,
        validation: Corpus | None = None,
        patience: int | None = None,
        checkpoint: PathLike | None = None,
    ) -> tuple[int, int]:
        """Train on a corpus, as gensim does; returns the (effective, raw) numbers of words.

        The last three arguments are those of the constructor.
        """
        state = self._state
        if epochs is None or (total_examples is None and total_words is None):
            error = ValueError if epochs is None or state.language_model else RuntimeError
            raise error(
                "train needs a vocabulary, epochs, and total_examples or total_words: after "
                "build_vocab, pass epochs=model.epochs, total_examples=model.corpus_count"
            )
        state.trainable()
        settings = state.settings.overridden(
            epochs=epochs, compute_loss=compute_loss, alpha=start_alpha, min_alpha=end_alpha
        )
        watchers = Watchers(self, callbacks, validation, patience, checkpoint, report_delay)
        with fitting.spooled(state, state.source(corpus_iterable, corpus_file), watchers) as spool:
            return self._log_run(*fitting.start_run(state, spool, settings, watchers))

    @classmethod
    def resume(
        cls, checkpoint: PathLike, corpus: Corpus, callbacks: Iterable[CallbackAny2Vec] = ()
    ) -> "SemRegLBLM":
        """Finish the run that wrote `checkpoint`, on the same corpus, and go on writing there."""
        model = cls.load(checkpoint)
        state, watchers = model._state, Watchers(model, callbacks, checkpoint=checkpoint)
        if state.run is None:
            logger.warning("%s holds a finished model: there is nothing to resume", checkpoint)
        else:
            model._log_run(*fitting.resume_run(state, state.run, state.source(corpus), watchers))
        return model

    def _log_run(self, words: int, raw_words: int) -> tuple[int, int]:
        message = f"training {self} on {raw_words} raw words ({words} effective words)"
        self.add_lifecycle_event("train", msg=message)
        return words, raw_words

    def save(
        self, fname_or_handle: PathLike | IO[bytes], *, slim: bool = False, **kwargs: Any
    ) -> None:
        """Write one file, which replaces an old one only when it is whole.

        A `slim` file is smaller, and cannot be trained on. gensim's options for
        splitting and pickling are accepted and have no effect.
        """
        if unknown := kwargs.keys() - _GENSIM_SAVE_OPTIONS:
            raise TypeError(f"save() got an unexpected keyword argument {unknown.pop()!r}")
        if not hasattr(fname_or_handle, "write"):
            check_output(fname_or_handle, self._state.inputs)
        with self._state.lock:
            publishing.current_vectors(self._state)
            self.add_lifecycle_event("saving", slim=slim)
            storage.save(self._state, fname_or_handle, slim)

    @classmethod
    def load(cls, fname: PathLike, mmap: str | None = None) -> "SemRegLBLM":
        """Open a saved model; no code in it is run. `mmap="r"` maps it in place of reading it."""
        if mmap not in (None, "r", "c"):
            raise ValueError(f'mmap must be None, "r" or "c", not {mmap!r}')
        model = cls.__new__(cls)
        model._state = storage.load(fname, mmap)
        model.load = call_on_class_only  # type: ignore[method-assign]
        model.add_lifecycle_event("loaded")
        return model

    def most_opposite(
        self, word: str, topn: int = 10, restrict_vocab: int | None = None
    ) -> list[tuple[str, float]]:
        """The words with the lowest cosine to this one, among the first `restrict_vocab`."""
        if not isinstance(word, str):
            raise TypeError(
                "most_opposite takes one word; for several, use wv.most_similar(negative=)"
            )
        topn = whole_number("topn", topn, 0)
        among = (
            None if restrict_vocab is None else whole_number("restrict_vocab", restrict_vocab, 1)
        )
        found = self.wv.most_similar(
            negative=[self.spelling(word)], topn=topn, restrict_vocab=among
        )
        return [(other, -cosine) for other, cosine in found]

    def spelling(self, word: str) -> str:
        """The word as `wv` has it: lower-cased if the model was trained with `prose`."""
        prose = self._state.prose
        return prose.normalized(word) if prose and word not in self.wv.key_to_index else word

    def __contains__(self, word: object) -> bool:
        """Whether the language model knows the word; `wv` may have others too."""
        return isinstance(word, str) and self.spelling(word) in self._state.vocabulary.index

    def perplexity(
        self,
        corpus: Corpus,
        *,
        unknown: Literal["word", "class"] = "word",
        normalize: bool = True,
        executor: Executor | None = None,
    ) -> float:
        """Per token, with sentence ends counted.

        An unknown word scores as in `score`. With `unknown="class"` all such words are one word,
        as in the literature; that figure favours junk.
        """
        scorer, texts = queries.scoring(self._state, corpus, normalize, executor)
        return scorer.perplexity(texts, unknown)

    def score_documents(
        self, documents: Corpus, *, normalize: bool = True, executor: Executor | None = None
    ) -> Iterator[DocumentScore]:
        """The perplexity, tokens and share of unknown words of each line, row or item, in order."""
        scorer, texts = queries.scoring(self._state, documents, normalize, executor)
        return scorer.document_scores(texts)

    def score(
        self,
        sentences: Corpus,
        total_sentences: int | None = None,
        chunksize: int = 100,
        queue_factor: int = 2,
        report_delay: float = 1,
        *,
        normalize: bool = True,
        bos: bool = True,
        eos: bool = True,
        executor: Executor | None = None,
    ) -> Floats:
        """The natural-log probability of each sentence or line, with its end.

        `normalize=False` is a close estimate, and thousands of times as fast on a large
        vocabulary. gensim's four other arguments have no effect: every sentence is scored.
        """
        state = self._state
        if not normalize and executor is None:
            few = state.built.decoder.sentence_scores(sentences, bos, eos, not state.settings.prose)
            if few is not None:
                return few
        scorer, texts = queries.scoring(state, sentences, normalize, executor, bos, eos)
        return np.fromiter(scorer.text_scores(texts), np.float32)

    def iter_scores(
        self,
        sentences: Corpus,
        *,
        normalize: bool = True,
        bos: bool = True,
        eos: bool = True,
        executor: Executor | None = None,
    ) -> Iterator[float]:
        """`score` for a stream of any length, in constant memory."""
        scorer, texts = queries.scoring(self._state, sentences, normalize, executor, bos, eos)
        return scorer.text_scores(texts)

    def score_tokens(
        self, sentences: Corpus, *, normalize: bool = True, bos: bool = True, eos: bool = True
    ) -> Iterator[Floats]:
        """For each sentence, the natural-log probability of each word and then of the end."""
        scorer, texts = queries.scoring(self._state, sentences, normalize, None, bos, eos)
        return scorer.token_scores(texts)

    def begin(self, *, bos: bool = True) -> DecoderState:
        """The state before the first word of a sentence."""
        return self._state.built.decoder.begin(bos)

    def advance(self, state: DecoderState, word: str) -> tuple[float, DecoderState]:
        """The fast natural-log probability of the next word, and the state after it."""
        step = self._state.built.decoder.advance(state, word)
        return step or queries.advance_unlisted(self._state, state, word)

    def finish(self, state: DecoderState) -> float:
        """The fast natural-log probability that the sentence ends here."""
        return self._state.built.decoder.finish(state)

    def next_word(self, context: Context = ()) -> NextWord:
        """The whole distribution of what follows the opening words of a sentence."""
        vocabulary, weights = self._state.built
        ids = queries.context_ids(self._state, vocabulary, context)
        return prediction.next_word(weights, vocabulary, ids)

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
        vocabulary, weights = self._state.built
        return prediction.continuation(
            weights,
            vocabulary,
            queries.context_ids(self._state, vocabulary, context),
            np.random.default_rng(seed if seed is None else whole_number("seed", seed, 0)),
            whole_number("max_words", max_words, 0),
            real_number("temperature", temperature, 0.001, 1000),
            topn if topn is None else whole_number("topn", topn, 1),
        )


def _attribute(part: str, name: str) -> property:
    """Shows a field of one part of the state. Setting it runs that part's checks again."""

    def change(model: SemRegLBLM, value: Any) -> None:
        state = model._state
        setattr(state, part, replace(getattr(state, part), **{name: value}))
        state.published.is_stale |= name in _SHAPES_WV

    return property(lambda model: getattr(getattr(model._state, part), name), change)


for _part, _kind in ("settings", Settings), ("semantics", SemanticSettings), ("tallies", Tallies):
    for _field in fields(_kind):
        setattr(SemRegLBLM, _field.name, _attribute(_part, _field.name))
