"""`SemRegLBLM`: gensim's interface, over one `State` and the functions that work on it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import fields, replace
from typing import IO, Any, Literal, NoReturn

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.utils import call_on_class_only

from .._util.arrays import Floats
from .._util.checks import real_number, truth, whole_number
from .._util.display import html_table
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
from .summary import summary
from .weights import memory_needs

_SHAPES_WV = {"blend_vectors", "subwords", "min_n", "max_n", "bucket"}
_SHAPES_WV |= {*(field.name for field in fields(SemanticSettings))}


def _refusing(name: str, reason: str) -> Any:
    def method(*args: Any) -> NoReturn:
        raise NotImplementedError(f"{name} has no meaning for SemRegLBLM: {reason}")

    method.__doc__ = f"Has no meaning here: {reason}."
    return method


class SemRegLBLM(Word2Vec):
    """A log-bilinear language model whose word vectors can obey a thesaurus (Zweig 2014).

    It trains at once if it is given a corpus. Each setting is an attribute too.

    Args:
        sentences: The corpus: an iterable of token lists; a DataFrame; or the path or URL of a file
            or folder, compressed or not, with a sentence on each line.
        corpus_file: A path, in place of `sentences`.
        vector_size: Dimensions of a word vector.
        alpha: The first learning rate, on gensim's scale. Rates above the default are damped.
        window: How many preceding words are seen in their order.
        min_count: Rarer words become one unknown class.
        max_vocab_size: A limit on the vocabulary, which also bounds the memory for counting. Words
            that are tied with the first one past it all go.
        sample: gensim's threshold for skipping frequent words, which harms a language model.
        seed: Of the random numbers.
        workers: Threads; by default one for each core, up to 8. With 1, a run repeats exactly.
        min_alpha: The last learning rate.
        negative: Noise words for each position. They are computed 16 at a time, so fewer saves no
            time.
        ns_exponent: The power of a word's count that gives its chance as noise.
        epochs: Passes over the corpus.
        trim_rule: gensim's function of (word, count, min_count), which keeps or drops a word.
        sorted_vocab: Put frequent words first.
        batch_words: The length of the stretches in which the text is shuffled, within bounds that
            keep threads busy.
        compute_loss: Record the loss of each epoch in `history`.
        callbacks: gensim's `CallbackAny2Vec` objects.
        comment: Text, or anything that fits in JSON, which is saved with the model.
        max_final_vocab: Keep at most this many words.
        thesaurus: The relations for `wv` to obey: "wordnet", a path or a `Thesaurus`.
        semantic_weight: As in `specialize`.
        semantic_coupling: At 0 the thesaurus acts on `wv` after training, and the language model is
            untouched. At 1 it acts on the history vectors during training, which costs perplexity,
            and `wv` is that table, without spreading. Values between do some of each.
        semantic_margin: As in `specialize`.
        semantic_repulsion: As in `specialize`.
        semantic_spreading: As in `specialize`.
        keep_thesaurus_words: As in `specialize`.
        patterns: Symmetric patterns that refine `wv`: "english", "auto" to discover them, or a list
            such as `["X and Y"]`.
        long_context: Add a learned, decaying sum over the sentence so far to the window.
        maxent_order: The longest hashed n-gram feature; 0 for none.
        maxent_size: Slots in their hash table, rounded up to a power of two. By default it follows
            the size of the corpus.
        maxent_rate: Scales their learning rate.
        dropout: The share of dimensions left out at each position, for many epochs on little text.
        weight_decay: Holds the vectors back from overfitting, and those of rare words most.
        blend_vectors: `wv` blends each word's history and prediction vectors, which makes better
            vectors. It has the history vectors alone if this is False, if training starts from
            given vectors, or if `semantic_coupling` is above 0.
        subwords: `wv` is gensim's `FastTextKeyedVectors`, so typos and unseen words have vectors.
        min_n: The shortest run of letters for `subwords`.
        max_n: The longest run of letters.
        bucket: Rows in their table; by default three for each word, from 20,000 to 2 million.
        encoding: Of the text files that the model reads.
        column: Where the text is in CSV, TSV, JSON Lines or a DataFrame: a name, or a position from
            0 if there is no header.
        prose: True for English, or a language code: the text is raw, and is split into lower-case
            sentences and tokens. Later queries are read in the same way.
        wrapped: With `prose`, a line end inside a paragraph is a space, and ends no sentence.
        validation: A corpus whose perplexity after each epoch goes into `history`.
        patience: Stop after this many epochs with no better perplexity, and keep the best weights.
        checkpoint: A path that is written after each epoch, for `resume`.
        pretrained: Vectors to start from.
        frozen: Words whose vectors stay as they start; True for all pretrained ones.
        sg: Has no meaning here. Any value but gensim's default is an error that says why.
        hs: Like `sg`.
        cbow_mean: Like `sg`.
        shrink_windows: Like `sg`.
        null_word: Like `sg`.
        hashfxn: Like `sg`.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> model.most_opposite("good", topn=1)
        [('bad', -0.9...)]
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
        sg: int = 0,
        hs: int = 0,
        cbow_mean: int = 1,
        shrink_windows: bool = True,
        null_word: int = 0,
        hashfxn: Callable[[str], int] = hash,
    ) -> None:
        refuse_meaningless(
            sg=sg, hs=hs, cbow_mean=cbow_mean, shrink_windows=shrink_windows, null_word=null_word,
            hashfxn=hashfxn,
        )  # fmt: skip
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

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return html_table(type(self).__name__, summary(self._state))

    @property
    def wv(self) -> KeyedVectors:
        """The word vectors: a plain gensim `KeyedVectors`, always up to date.

        Examples:
            >>> bool(model.wv.similarity("good", "bad") < -0.5)
            True
        """
        return publishing.current_vectors(self._state)

    @wv.setter
    def wv(self, vectors: KeyedVectors) -> None:
        self._state.published.wv, self._state.published.is_stale = vectors, False

    @property
    def thesaurus(self) -> Any:
        """The `Thesaurus` that `wv` obeys, or None. `wv` follows when another is set.

        Examples:
            >>> model.thesaurus = None
            >>> bool(model.wv.similarity("good", "bad") > -0.5)
            True
        """
        return self._state.thesaurus

    @thesaurus.setter
    def thesaurus(self, source: Thesaurus | PathLike | None) -> None:
        self._state.thesaurus = None if source is None else as_thesaurus(source)
        self._state.inputs += [] if source is None or isinstance(source, Thesaurus) else [source]
        self._state.published.is_stale = True

    @property
    def patterns(self) -> Any:
        """The symmetric patterns. Others that are set here are counted by the next `train`.

        Examples:
            >>> model.patterns = "english"
        """
        return self._state.patterns

    @patterns.setter
    def patterns(self, choice: PatternChoice | None) -> None:
        self._state.patterns = None if choice is None else checked_patterns(choice)
        self._state.published.is_stale |= choice is None

    @property
    def raw_vocab(self) -> Any:
        """The count of every word that `scan_vocab` saw, until a vocabulary is chosen from them.

        Examples:
            >>> _ = model.scan_vocab([["to", "be", "or", "not", "to", "be"]])
            >>> model.raw_vocab["be"]
            2
        """
        return self._state.raw_vocab

    @raw_vocab.setter
    def raw_vocab(self, counts: Mapping[str, int] | None) -> None:
        if counts is not None and not isinstance(counts, WordCounts):
            counts = WordCounts.from_mapping(counts)
        self._state.raw_vocab = counts

    @property
    def history(self) -> list[Epoch]:
        """For each epoch so far: `epoch`, `words`, `seconds`, `loss` and `perplexity`.

        Examples:
            >>> [row.epoch for row in model.history]
            [1, 2, 3, 4, 5]
        """
        return self._state.history

    @property
    def lifecycle_events(self) -> list[dict[str, Any]] | None:
        """gensim's record of what was done to the model; None turns it off.

        Examples:
            >>> model.lifecycle_events[-1]["event"]
            'created'
        """
        return self._state.events

    @lifecycle_events.setter
    def lifecycle_events(self, events: list[dict[str, Any]] | None) -> None:
        self._state.events = events

    @property
    def syn1neg(self) -> Floats:
        """The prediction vectors, a row for each word of the corpus.

        Examples:
            >>> model.syn1neg.shape == model.wv.vectors.shape
            True
        """
        return publishing.prediction_vectors(self._state)

    @property
    def layer1_size(self) -> int:
        """gensim's other name for `vector_size`.

        Examples:
            >>> model.layer1_size
            100
        """
        return self.vector_size

    def build_vocab(
        self,
        corpus_iterable: Corpus | None = None,
        corpus_file: PathLike | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        min_count: int | None = None,
        sample: float | None = None,
        dry_run: bool = False,
    ) -> None:
        """Choose the words of a corpus, and give them weights.

        Args:
            corpus_iterable: A corpus, as for the class.
            corpus_file: A path, in its place.
            update: Add to the model, and keep what it knows. Otherwise all training is forgotten.
            progress_per: Has no effect.
            keep_raw_vocab: Keep the counts of all words in `raw_vocab`.
            trim_rule: As for the class.
            min_count: In place of the model's.
            sample: In place of the model's.
            dry_run: Only count.

        Examples:
            >>> model.build_vocab([["emu"] * 5], update=True)
            >>> "emu" in model
            True
        """
        if update:
            self._state.trainable()
        self.scan_vocab(corpus_iterable, corpus_file)
        self.prepare_vocab(update, keep_raw_vocab, trim_rule, min_count, sample, dry_run)

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[str, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule | None = None,
        update: bool = False,
    ) -> None:
        """`build_vocab` from the count of each word.

        Args:
            word_freq: The counts.
            keep_raw_vocab: As in `build_vocab`.
            corpus_count: The number of sentences, if it is known.
            trim_rule: As for the class.
            update: As in `build_vocab`.

        Examples:
            >>> model.build_vocab_from_freq({"emu": 9, "moa": 1})
            >>> model.wv.index_to_key
            ['emu']
        """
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
        """Count a corpus into `raw_vocab`; returns the numbers of its words and sentences.

        Args:
            corpus_iterable: A corpus, as for the class.
            corpus_file: A path, in its place.
            progress_per: Has no effect.
            workers: In place of the model's.
            trim_rule: Has no effect: give it to `prepare_vocab`.

        Examples:
            >>> model.scan_vocab([["emus", "run"], ["moas", "ran"]])
            (4, 2)
        """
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
        """The second half of `build_vocab`: choose words from `raw_vocab`. Returns gensim's report.

        Args:
            update: As in `build_vocab`.
            keep_raw_vocab: As in `build_vocab`.
            trim_rule: As for the class.
            min_count: In place of the model's.
            sample: In place of the model's.
            dry_run: Only report.

        Examples:
            >>> model.raw_vocab = {"emu": 9, "moa": 1}
            >>> model.prepare_vocab(dry_run=True)["drop_unique"]
            1
        """
        settings = self._state.settings.overridden(min_count=min_count, sample=sample)
        report = building.choose_words(self._state, settings, update, trim_rule, dry_run)
        if not dry_run:
            self.raw_vocab = self.raw_vocab if keep_raw_vocab else None
            self.add_lifecycle_event("build_vocab", msg=f"chose the words of {self}", update=update)
        return report

    def prepare_weights(self, update: bool = False) -> None:
        """`init_weights` or `update_weights`, as in gensim.

        Args:
            update: Keep the weights. Otherwise they start again from random ones.

        Examples:
            >>> model.prepare_weights(update=True)
        """
        (self.update_weights if update else self.init_weights)()

    def init_weights(self) -> None:
        """Forget all training, and keep the vocabulary.

        Examples:
            >>> model.init_weights()
            >>> model.history
            []
        """
        building.restart(self._state, self._state.built.vocabulary)

    def update_weights(self) -> None:
        """Only checks that there are weights: `prepare_vocab` has given new words theirs.

        Examples:
            >>> model.update_weights()
        """
        self._state.trainable()

    def reset_from(self, other_model: Word2Vec) -> None:
        """Start from random weights, with the vocabulary of another model.

        Args:
            other_model: One of ours, or of gensim's.

        Examples:
            >>> smaller = SemRegLBLM(vector_size=20)
            >>> smaller.reset_from(model)
            >>> smaller.wv["good"].shape
            (20,)
        """
        if isinstance(other_model, SemRegLBLM):
            building.restart(self._state, other_model._state.built.vocabulary)
        else:
            building.restart(self._state, building.vocabulary_from_gensim(other_model))
        self.corpus_count = other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that each part of the model needs, and their "total".

        Args:
            vocab_size: In place of the present number of words.
            report: Other needs, to add in.

        Examples:
            >>> round(model.estimate_memory(vocab_size=1_000_000)["total"] / 1e9, 1)
            1.5
        """
        state = self._state
        ids = FIRST_WORD + (vocab_size or len(state.vocabulary.words))
        needs = (report or {}) | memory_needs(
            state.settings, ids, int(state.vocabulary.counts.sum())
        )
        return needs | {"total": sum(needs.values())}

    def start_from(self, vectors: KeyedVectors) -> list[str]:
        """Copy in the vectors of the words that we share; returns those words.

        Args:
            vectors: Of the model's `vector_size`.

        Examples:
            >>> other = SemRegLBLM()
            >>> other.build_vocab([["good", "emu"] * 5])
            >>> other.start_from(model.wv)
            ['good']
        """
        return building.start_from(self._state, vectors)

    def freeze(self, words: Iterable[str]) -> None:
        """Keep some vectors as they now are in `wv`, by setting `wv.vectors_lockf`.

        Args:
            words: Those to keep.

        Examples:
            >>> model.freeze(["good", "bad"])
        """
        wv = self.wv
        rows = [wv.get_index(word) for word in ([words] if isinstance(words, str) else words)]
        wv.vectors_lockf = self._state.published.locks(wv.index_to_key)
        wv.vectors_lockf[rows] = 0

    def discard_edits(self) -> None:
        """Replace the rows of `wv` that you have changed, unless they are frozen.

        Examples:
            >>> model.wv["good"] = model.wv["bad"]
            >>> model.discard_edits()
            >>> bool(model.wv.similarity("good", "bad") < 0)
            True
        """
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

        Args:
            corpus_iterable: A corpus, as for the class.
            corpus_file: A path, in its place.
            total_examples: gensim demands this or `total_words`. We count the corpus ourselves.
            total_words: See `total_examples`.
            epochs: Passes over the corpus. It must be given.
            start_alpha: In place of the model's `alpha`.
            end_alpha: In place of the model's `min_alpha`.
            word_count: Has no effect.
            queue_factor: Has no effect.
            report_delay: Seconds between log lines.
            compute_loss: As for the class.
            callbacks: As for the class.
            validation: As for the class.
            patience: As for the class.
            checkpoint: As for the class.

        Examples:
            >>> model.train([["police", "said", "zxqv"]], total_examples=1, epochs=2)
            (4, 6)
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
        """Finish an interrupted run, and return its model.

        Args:
            checkpoint: The file that the run wrote. It goes on being written.
            corpus: The same as before; another is refused.
            callbacks: As for the class.

        Examples:
            >>> _ = SemRegLBLM(news, epochs=2, checkpoint="run.model")
            >>> len(SemRegLBLM.resume("run.model", news).history)
            2
        """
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
        self,
        fname_or_handle: PathLike | IO[bytes],
        *,
        slim: bool = False,
        separately: list[str] | None = None,
        sep_limit: int = 0,
        ignore: Collection[str] = (),
        pickle_protocol: int = 0,
    ) -> None:
        """Write one file, which replaces an old one only when it is whole.

        Args:
            fname_or_handle: A path, a URL or an open binary file.
            slim: Write a smaller file, which cannot be trained on.
            separately: Has no effect.
            sep_limit: Has no effect.
            ignore: Attributes of your own to leave out. The others are saved as JSON.
            pickle_protocol: Has no effect.

        Examples:
            >>> model.save("serving.model", slim=True)
        """
        if not hasattr(fname_or_handle, "write"):
            check_output(fname_or_handle, self._state.inputs)
        with self._state.lock:
            publishing.current_vectors(self._state)
            self.add_lifecycle_event("saving", slim=slim)
            added = {n: v for n, v in vars(self).items() if _is_added(n) and n not in ignore}
            storage.save(self._state, fname_or_handle, slim, added)

    @classmethod
    def load(cls, fname: PathLike, mmap: str | None = None) -> "SemRegLBLM":
        """Open a saved model. No code in the file is run.

        Args:
            fname: A path or URL.
            mmap: "r" maps a local, uncompressed file in place of reading it; "c" does too, and lets
                you change `wv` in memory.

        Examples:
            >>> model.save("news.model")
            >>> SemRegLBLM.load("news.model", mmap="r")
            SemRegLBLM<vocab=3955, vector_size=100, alpha=0.025>
        """
        if mmap not in (None, "r", "c"):
            raise ValueError(f'mmap must be None, "r" or "c", not {mmap!r}')
        model = cls.__new__(cls)
        model._state, added = storage.load(fname, mmap)
        model.__dict__.update({name: value for name, value in added.items() if _is_added(name)})
        model.load = call_on_class_only  # type: ignore[method-assign]
        model.add_lifecycle_event("loaded")
        return model

    def verify(self) -> None:
        """Compare the checksums that `mmap="r"` has put off. Damage is a `ValueError`.

        Examples:
            >>> model.save("news.model")
            >>> SemRegLBLM.load("news.model", mmap="r").verify()
        """
        self._state.check_before_copying()

    def most_opposite(
        self, word: str, topn: int = 10, restrict_vocab: int | None = None
    ) -> list[tuple[str, float]]:
        """The words with the lowest cosine to one word, as (word, cosine), lowest first.

        Args:
            word: It is read as `spelling` reads it.
            topn: How many to give.
            restrict_vocab: Search only so many of the first words.

        Examples:
            >>> model.most_opposite("early", topn=1)
            [('late', -0...)]
        """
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
        """A word as `wv` has it: in lower case, if the model was trained with `prose`.

        Args:
            word: As a user typed it.

        Examples:
            >>> SemRegLBLM(["Emus run."], prose=True, min_count=1).spelling("EMUS")
            'emus'
        """
        prose = self._state.prose
        return prose.normalized(word) if prose and word not in self.wv.key_to_index else word

    def __contains__(self, word: object) -> bool:
        """Whether the language model knows a word; `wv` may have others too.

        Examples:
            >>> "police" in model, "zxqv" in model
            (True, False)
        """
        return isinstance(word, str) and self.spelling(word) in self._state.vocabulary.index

    def perplexity(
        self,
        corpus: Corpus,
        *,
        unknown: Literal["word", "class"] = "word",
        normalize: bool = True,
        executor: Executor | None = None,
    ) -> float:
        """The perplexity of a whole text, per token, with sentence ends counted.

        Args:
            corpus: As in `score`.
            unknown: With "word", an unknown word scores as in `score`. With "class", all such words
                are one word, as in the literature; that figure favours junk.
            normalize: As in `score`.
            executor: As in `score`.

        Examples:
            >>> model.perplexity([["police", "said"]]) < model.perplexity([["zxqv", "qvzx"]])
            True
        """
        return queries.perplexity(self._state, corpus, unknown, normalize, executor)

    def score_documents(
        self, documents: Corpus, *, normalize: bool = True, executor: Executor | None = None
    ) -> Iterator[DocumentScore]:
        """A `DocumentScore` for each line, row or item, in order and in constant memory.

        Args:
            documents: As in `score`.
            normalize: As in `score`.
            executor: As in `score`.

        Examples:
            >>> next(model.score_documents([["police", "said", "zxqv", "qvzx"]]))
            DocumentScore(perplexity=..., tokens=4, unknown_share=0.5)
        """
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
        """The natural-log probability of each sentence, line or row.

        Args:
            sentences: Token lists, a path or a DataFrame; with `prose`, strings too.
            total_sentences: Has no effect: every sentence is scored.
            chunksize: Has no effect.
            queue_factor: Has no effect.
            report_delay: Has no effect.
            normalize: False gives a close estimate, which is thousands of times as fast on a large
                vocabulary.
            bos: False says that a text may start in the middle of a sentence.
            eos: False leaves out the probability that the sentence ends there.
            executor: A process pool or a cluster to do the work, in place of the model's threads.

        Examples:
            >>> usual, odd = model.score([["he", "said", "the"], ["the", "said", "he"]])
            >>> bool(usual > odd)
            True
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
        """`score` for a stream of any length, in constant memory.

        Args:
            sentences: As in `score`.
            normalize: As in `score`.
            bos: As in `score`.
            eos: As in `score`.
            executor: As in `score`.

        Examples:
            >>> max(model.iter_scores(iter(news), normalize=False)) < 0
            True
        """
        scorer, texts = queries.scoring(self._state, sentences, normalize, executor, bos, eos)
        return scorer.text_scores(texts)

    def score_tokens(
        self, sentences: Corpus, *, normalize: bool = True, bos: bool = True, eos: bool = True
    ) -> Iterator[Floats]:
        """For each sentence, an array with the `score` of each word and then of the end.

        Args:
            sentences: As in `score`.
            normalize: As in `score`.
            bos: As in `score`.
            eos: As in `score`.

        Examples:
            >>> next(model.score_tokens([["police", "said"]])).shape
            (3,)
        """
        scorer, texts = queries.scoring(self._state, sentences, normalize, None, bos, eos)
        return scorer.token_scores(texts)

    def begin(self, *, bos: bool = True) -> DecoderState:
        """The state before the first word of a sentence, for `advance`.

        Args:
            bos: As in `score`.

        Examples:
            >>> model.begin()
            <DecoderState after 0 words>
        """
        return self._state.built.decoder.begin(truth("bos", bos))

    def advance(self, state: DecoderState, word: str) -> tuple[float, DecoderState]:
        """The natural-log probability of the next word, and the state after it.

        With that of `finish`, these add up to `score(normalize=False)`.

        Args:
            state: From this model's `begin` or `advance`. It is left as it is.
            word: The next one.

        Examples:
            >>> _, state = model.advance(model.begin(), "prime")
            >>> model.advance(state, "minister")[0] > model.advance(state, "fire")[0]
            True
        """
        built = self._state.language_model or self._state.built  # saves a call for each word
        step = built.decoder.advance(state, word)
        return step or queries.advance_unlisted(self._state, state, word)

    def finish(self, state: DecoderState) -> float:
        """The natural-log probability that the sentence ends here.

        Args:
            state: From this model's `begin` or `advance`.

        Examples:
            >>> score, state = model.advance(model.begin(), "the")
            >>> model.finish(state) < -3
            True
        """
        return self._state.built.decoder.finish(state)

    def next_word(self, context: Context = ()) -> NextWord:
        """The whole distribution of the next word.

        Args:
            context: The opening of a sentence: tokens or their indices; with `prose`, a string too.

        Examples:
            >>> model.next_word(["prime"]).top(1)
            [('minister', 0...)]
        """
        vocabulary, weights = self._state.built
        ids = queries.context_ids(self._state, vocabulary, context)
        return prediction.next_word(weights, vocabulary, ids)

    def predict_output_word(
        self, context_words_list: Context, topn: int = 10
    ) -> list[tuple[str, float]]:
        """The likeliest next words, as (word, probability).

        Args:
            context_words_list: A context, as in `next_word`.
            topn: How many to give.

        Examples:
            >>> model.predict_output_word(["the", "united"], topn=1)
            [('states', 0...)]
        """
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
        """Draw the rest of a sentence, as a list of words.

        Args:
            context: As in `next_word`.
            seed: Makes the draw repeat.
            max_words: The longest continuation.
            temperature: Below 1 is tamer, and above 1 wilder.
            topn: Draw each word from only so many of the likeliest.

        Examples:
            >>> model.generate(["the", "united"], max_words=1, topn=1)
            ['states']
        """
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


def _is_added(name: str) -> bool:
    """Whether an attribute of this name would be the user's own."""
    return name != "_state" and not hasattr(SemRegLBLM, name)


def _attribute(part: str, name: str) -> property:
    """Shows a field of one part of the state. Setting it runs that part's checks again."""

    def change(model: SemRegLBLM, value: Any) -> None:
        state = model._state
        setattr(state, part, replace(getattr(state, part), **{name: value}))
        state.published.is_stale |= name in _SHAPES_WV

    text = f"The {name} of `SemRegLBLM`, or of gensim's `Word2Vec`. A new value is checked."
    return property(lambda model: getattr(getattr(model._state, part), name), change, doc=text)


for _part, _kind in ("settings", Settings), ("semantics", SemanticSettings), ("tallies", Tallies):
    for _field in fields(_kind):
        setattr(SemRegLBLM, _field.name, _attribute(_part, _field.name))
