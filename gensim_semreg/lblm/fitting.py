"""A run of training: epochs, with callbacks, validation and checkpoints around them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from gensim.models.callbacks import CallbackAny2Vec

from .._util.arrays import Ids
from .._util.checks import whole_number
from .._util.files import PathLike
from .._util.messages import named, option
from .._util.progress import logger
from .._util.writing import check_output
from ..corpus import BOUNDARY, FIRST_WORD, Corpus, Source, Spool
from ..corpus.encoding import id_chunks
from ..patterns import PatternFeatures
from ..semantics import Regulariser
from . import storage
from .building import adopt_starting_vectors
from .ngrams import slots_for
from .noise import Noise
from .publishing import publish, regulariser_of
from .run import Epoch, Run
from .scoring import Scorer, Texts, calibrate
from .settings import Settings
from .state import LanguageModel, State
from .training import Trainer


@dataclass
class Watchers:
    """What follows a run from outside. `model` is what the callbacks are given."""

    model: object
    callbacks: Iterable[CallbackAny2Vec] = ()
    validation: Corpus | None = None
    patience: int | None = None
    checkpoint: PathLike | None = None
    report_delay: float = 1.0

    def __post_init__(self) -> None:
        if isinstance(self.callbacks, CallbackAny2Vec):
            raise TypeError("callbacks must be a list: put the callback in one")
        self.callbacks = list(self.callbacks or ())
        if self.patience is not None:
            self.patience = whole_number("patience", self.patience, 1)
            if self.validation is None:
                needs = f"{option('validation')}, a text to measure each epoch on"
                raise ValueError(f"{named('patience')} needs {needs}")

    def tell(self, event: str) -> None:
        for callback in self.callbacks:
            getattr(callback, event)(self.model)


def spooled(state: State, source: Source, watchers: Watchers) -> Spool:
    """The corpus as ids, read only once it is sure that the checkpoint can do no harm."""
    validation = () if watchers.validation is None else state.source(watchers.validation).files
    state.inputs += [path for path in (*source.files, *validation) if path not in state.inputs]
    if watchers.checkpoint is not None:
        check_output(watchers.checkpoint, state.inputs)
        storage.check_holds_no_other_run(watchers.checkpoint, state.run)
    settings = state.settings
    return Spool(source, settings.workers, None, settings.max_vocab_size, state.vocabulary.words)


def start_run(
    state: State, spool: Spool, settings: Settings, watchers: Watchers
) -> tuple[int, int]:
    """Returns the (effective, raw) numbers of words."""
    spool.counts.check_not_empty()
    run = Run(spool.checksum, watchers.patience, _validation_ids(state, watchers.validation))
    regulariser = regulariser_of(state)  # a thesaurus that matches nothing fails before training
    if settings.alpha > state.tallies.min_alpha_yet_reached:
        logger.warning("Effective 'alpha' higher than previous training cycles")
    with state.lock:
        if state.features is None or state.features.choice != state.patterns:
            state.features = None if state.patterns is None else PatternFeatures(state.patterns)
        if state.features is not None:
            state.features.count(spool, state.vocabulary, settings.workers)
        vocabulary, weights = state.trainable()
        slots = slots_for(settings, int(vocabulary.counts.sum()))
        ngrams = weights.ngrams.with_repeats(
            spool, vocabulary.numbering(spool.counts), slots, settings
        )
        state.language_model = LanguageModel(vocabulary, replace(weights, ngrams=ngrams))
        state.settings, state.run = settings, run
        state.tallies.running_training_loss = 0.0
        state.tallies.train_count += 1
        return _finish_run(state, run, spool, watchers, regulariser)


def resume_run(state: State, run: Run, source: Source, watchers: Watchers) -> tuple[int, int]:
    with spooled(state, source, watchers) as spool, state.lock:
        if spool.checksum != run.corpus_checksum:
            raise ValueError(f"this is not the corpus that {watchers.checkpoint} was trained on")
        return _finish_run(state, run, spool, watchers, regulariser_of(state))


def _finish_run(
    state: State, run: Run, spool: Spool, watchers: Watchers, regulariser: Regulariser | None
) -> tuple[int, int]:
    settings, relations, words, epochs = state.settings, (state.thesaurus, state.semantics), 0, 0
    numbering = state.vocabulary.numbering(spool.counts)
    watchers.tell("on_train_begin")
    while run.epochs_done < settings.epochs and not run.is_out_of_patience:
        watchers.tell("on_epoch_begin")
        if watchers.callbacks or not epochs:  # only then can a user have touched wv
            trainer = _trainer(state, run, settings, spool, numbering, regulariser)
        words, epochs = words + _train_epoch(state, run, trainer, watchers.report_delay), epochs + 1
        if watchers.checkpoint is not None:
            storage.save(state, watchers.checkpoint)
        watchers.tell("on_epoch_end")
    if run.best_weights is not None and run.best_epoch < run.epochs_done:
        logger.info("keeping the weights of epoch %i, the best", run.best_epoch - 1)
        state.language_model = state.built._replace(weights=run.best_weights)
    # A small update says little about the normalisers of all the text that came before it.
    is_first = state.tallies.train_count == 1
    share = 1 if is_first else min(spool.size / state.vocabulary.counts.sum(), 1)
    calibrate(state.trainable().weights, spool, numbering, share, settings.workers)
    state.run, state.tallies.min_alpha_yet_reached = None, settings.min_alpha
    publish(state, regulariser if relations == (state.thesaurus, state.semantics) else None)
    if watchers.checkpoint is not None:
        storage.save(state, watchers.checkpoint)
    watchers.tell("on_train_end")
    return words, spool.counts.total_words * epochs


def _trainer(
    state: State,
    run: Run,
    settings: Settings,
    spool: Spool,
    numbering: Ids,
    regulariser: Regulariser | None,
) -> Trainer:
    adopt_starting_vectors(state)
    vocabulary, weights = state.trainable()
    locks, word_ids = np.ones(len(weights.history), np.float32), slice(FIRST_WORD, vocabulary.size)
    locks[word_ids] = state.published.locks(vocabulary.words)

    def pull(share: float, rate: float, seed: int) -> None:
        if regulariser:
            regulariser.pull(weights.history[word_ids], locks[word_ids], share, rate, seed)

    noise = Noise(vocabulary.counts, settings)
    earlier = sum(epoch.words for epoch in state.history[: len(state.history) - run.epochs_done])
    tokens = max(int(vocabulary.counts.sum()), spool.size)
    passes = (earlier + settings.epochs * spool.size) / tokens
    return Trainer(
        weights, spool, numbering, noise, settings, locks, vocabulary.counts, passes, pull
    )


def _train_epoch(state: State, run: Run, trainer: Trainer, report_delay: float) -> int:
    started, settings = time.perf_counter(), trainer.settings
    state.is_trained = state.published.is_stale = True
    words, loss = trainer.train_epoch(state.tallies.train_count, run.epochs_done, report_delay)
    tallies = state.tallies
    seconds, perplexity = time.perf_counter() - started, None
    if run.validation is not None:
        scorer = Scorer(trainer.weights, state.vocabulary, settings)
        perplexity = scorer.perplexity(Texts([run.validation]), "class")
    logger.info(
        "EPOCH %i: training on %i effective words took %.1fs, %.0f effective words/s%s",
        run.epochs_done, words, seconds, words / seconds,
        "" if perplexity is None else f"; validation perplexity {perplexity:.2f}",
    )  # fmt: skip
    run.record(perplexity, trainer.weights)
    tallies.total_train_time += seconds
    tallies.running_training_loss += loss
    tallies.min_alpha_yet_reached = trainer.alpha_at(run.epochs_done / settings.epochs)
    shown_loss = loss if settings.compute_loss else None
    state.history.append(Epoch(len(state.history) + 1, words, seconds, shown_loss, perplexity))
    return words


def _validation_ids(state: State, validation: Corpus | None) -> Ids | None:
    if validation is None:
        return None
    chunks = list(id_chunks(state.source(validation), state.vocabulary))
    if not any((chunk != BOUNDARY).any() for chunk in chunks):
        raise ValueError("the validation text holds no words")
    return np.concatenate(chunks)
