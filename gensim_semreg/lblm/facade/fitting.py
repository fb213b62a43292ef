"""`train` and `resume`: epochs, with callbacks, validation and checkpoints around them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from gensim.models.callbacks import CallbackAny2Vec

from ..._arrays import Ids
from ..._checks import whole_number
from ..._files import PathLike, check_writable
from ..._progress import logger
from ...corpus import BOUNDARY, FIRST_WORD, Corpus, Spool
from ...corpus.encoding import id_chunks
from ...patterns import PatternFeatures
from ..config import Config
from ..noise import Noise
from ..run import Epoch, Run
from ..scoring import Scorer, calibrate
from ..training import Trainer
from .storage import Storage, check_holds_no_run

Model = TypeVar("Model", bound="Fitting")


@dataclass
class Watchers:
    """What follows a run from outside. Checked before any text is read."""

    callbacks: Iterable[CallbackAny2Vec] = ()
    validation: Corpus | None = None
    patience: int | None = None
    checkpoint: PathLike | None = None
    report_delay: float = 1.0
    carries_on: bool = False  # from a run that the checkpoint may hold

    def __post_init__(self) -> None:
        if isinstance(self.callbacks, CallbackAny2Vec):
            raise TypeError("callbacks must be a list: put the callback in one")
        self.callbacks = list(self.callbacks or ())
        if self.patience is not None:
            self.patience = whole_number("patience", self.patience, 1)
            if self.validation is None:
                raise ValueError("patience needs validation=, a text to measure each epoch on")
        if self.checkpoint is not None:
            check_writable(self.checkpoint)
            if not self.carries_on:
                check_holds_no_run(self.checkpoint)

    def tell(self, event: str, model: Any) -> None:
        for callback in self.callbacks:
            getattr(callback, event)(model)


class Fitting(Storage):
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
        if epochs is None or (total_examples is None and total_words is None):
            error = RuntimeError if epochs is not None and self._weights is None else ValueError
            raise error(
                "train needs a vocabulary, epochs, and total_examples or total_words: after "
                "build_vocab, pass epochs=model.epochs, total_examples=model.corpus_count"
            )
        self._trainable_weights()
        config = self._config().overridden(
            epochs=epochs, compute_loss=compute_loss, alpha=start_alpha, min_alpha=end_alpha
        )
        watchers = Watchers(
            callbacks, validation, patience, checkpoint, report_delay, self._run is not None
        )
        with Spool(self._source(corpus_iterable, corpus_file), config.workers) as spool:
            return self._start_run(spool, config, watchers)

    @classmethod
    def resume(
        cls: type[Model],
        checkpoint: PathLike,
        corpus: Corpus,
        callbacks: Iterable[CallbackAny2Vec] = (),
    ) -> Model:
        """Finish the run that wrote `checkpoint`, on the same corpus, and go on writing there."""
        model = cls.load(checkpoint)
        if model._run is None:
            logger.warning("%s holds a finished model: there is nothing to resume", checkpoint)
            return model
        config, watchers = (
            model._config(),
            Watchers(callbacks, checkpoint=checkpoint, carries_on=True),
        )
        with Spool(model._source(corpus), config.workers) as spool:
            if spool.checksum != model._run.corpus_checksum:
                raise ValueError(f"this is not the corpus that {checkpoint} was trained on")
            model._finish_run(model._run, spool, config, watchers)
        return model

    def _start_run(self, spool: Spool, config: Config, watchers: Watchers) -> tuple[int, int]:
        spool.counts.check_not_empty()
        run = Run(spool.checksum, watchers.patience, self._validation_ids(watchers.validation))
        if config.alpha > self.min_alpha_yet_reached:
            logger.warning("Effective 'alpha' higher than previous training cycles")
        self._count_patterns(spool, config.workers)
        self.__dict__.update(vars(config))
        self.running_training_loss = 0.0
        self.train_count += 1
        return self._finish_run(run, spool, config, watchers)

    def _count_patterns(self, spool: Spool, workers: int) -> None:
        """Once for each corpus, however often it is trained on."""
        if self.patterns is None:
            self._features, self._counted_corpora = None, []
        elif (corpus := [spool.checksum, self._vocabulary.size]) not in self._counted_corpora:
            self._features = self._features or PatternFeatures(self.patterns)
            self._features.count(spool, self._vocabulary, workers)
            self._counted_corpora.append(corpus)

    def _finish_run(
        self, run: Run, spool: Spool, config: Config, watchers: Watchers
    ) -> tuple[int, int]:
        self._run = run
        self.add_lifecycle_event("train", msg=f"training {self} with {config.workers} workers")
        watchers.tell("on_train_begin", self)
        epochs: list[Epoch] = []
        while run.epochs_done < config.epochs and not run.is_out_of_patience:
            watchers.tell("on_epoch_begin", self)
            if watchers.callbacks or not epochs:  # only then can a user have touched wv
                trainer = self._trainer(spool, config)
            epochs.append(self._train_epoch(run, trainer, watchers.report_delay))
            if watchers.checkpoint is not None:
                self._write(watchers.checkpoint)
            watchers.tell("on_epoch_end", self)
        if run.best_weights is not None and run.best_epoch < run.epochs_done:
            logger.info("keeping the weights of epoch %i, the best", run.best_epoch - 1)
            self._weights, self._publication.stale = run.best_weights, True
        numbering = self._vocabulary.numbering(spool.counts)
        calibrate(self._trainable_weights(), spool, numbering, config.workers)
        self._run, self.min_alpha_yet_reached = None, config.min_alpha
        _ = self.wv  # now, for those who hold it
        self._laid_thesaurus = None
        words, raw_words = sum(e.words for e in epochs), spool.counts.total_words * len(epochs)
        message = f"training on {raw_words} raw words ({words} effective words)"
        self.add_lifecycle_event("train", msg=message)
        if watchers.checkpoint is not None:
            self._write(watchers.checkpoint)
        watchers.tell("on_train_end", self)
        return words, raw_words

    def _trainer(self, spool: Spool, config: Config) -> Trainer:
        weights, vocabulary = self._trainable_weights(), self._vocabulary
        self._adopt_edits()
        locks = np.ones(len(weights.history), np.float32)
        word_ids = slice(FIRST_WORD, vocabulary.size)
        locks[word_ids] = self._publication.locks(vocabulary)
        regulariser = self._regulariser(vocabulary)

        def pull(share: float, rate: float, seed: int) -> None:
            if regulariser:
                regulariser.pull(weights.history[word_ids], locks[word_ids], share, rate, seed)

        numbering, noise = vocabulary.numbering(spool.counts), Noise(vocabulary.counts, config)
        return Trainer(weights, spool, numbering, noise, config, locks, pull)

    def _train_epoch(self, run: Run, trainer: Trainer, report_delay: float) -> Epoch:
        started, config = time.perf_counter(), trainer.config
        try:
            words, loss = trainer.train_epoch(self.train_count, run.epochs_done, report_delay)
        finally:
            self._is_trained = self._publication.stale = True
        seconds = time.perf_counter() - started
        perplexity = None
        if run.validation is not None:
            scorer = Scorer(trainer.weights, self._vocabulary, True, config.workers)
            perplexity = scorer.perplexity([run.validation])
        logger.info(
            "EPOCH %i: training on %i effective words took %.1fs, %.0f effective words/s%s",
            run.epochs_done, words, seconds, words / seconds,
            "" if perplexity is None else f"; validation perplexity {perplexity:.2f}",
        )  # fmt: skip
        run.record(perplexity, trainer.weights)
        self.total_train_time += seconds
        self.running_training_loss += loss
        shown_loss = loss if config.compute_loss else None
        self.history.append(Epoch(len(self.history) + 1, words, seconds, shown_loss, perplexity))
        return self.history[-1]

    def _validation_ids(self, validation: Corpus | None) -> Ids | None:
        if validation is None:
            return None
        chunks = list(id_chunks(self._source(validation), self._vocabulary))
        if not any((chunk != BOUNDARY).any() for chunk in chunks):
            raise ValueError("the validation text holds no words")
        return np.concatenate(chunks)
