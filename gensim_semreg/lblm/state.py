"""All that a model knows. The functions of the other modules work on it."""

import threading
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from .._native import kernels
from .._util.archive import Archive
from .._util.files import PathLike
from ..corpus import Corpus, Source, Vocabulary, WordCounts
from ..corpus.prose import Prose
from ..corpus.sources import MARKERS
from ..patterns import PatternChoice, PatternFeatures
from ..semantics import SemanticSettings
from ..thesaurus import Thesaurus
from .published import Published
from .run import Epoch, Run
from .settings import Settings
from .weights import Weights


class _Parts(NamedTuple):
    vocabulary: Vocabulary
    weights: Weights


class LanguageModel(_Parts):
    """Replaced as one, so that a query on another thread never has one part without the other."""

    @cached_property
    def decoder(self) -> "kernels.Decoder":
        words = self.vocabulary
        return kernels.Decoder(
            self.weights.network, words.index, words.unigrams, words.unknown_cost, MARKERS
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return LanguageModel, tuple(self)


@dataclass
class Tallies:
    """gensim's attributes of these names."""

    corpus_count: int = 0
    corpus_total_words: int = 0
    effective_min_count: int = 0
    train_count: int = 0
    total_train_time: float = 0.0
    running_training_loss: float = 0.0
    min_alpha_yet_reached: float = 1.0


@dataclass(eq=False)
class State:
    settings: Settings
    semantics: SemanticSettings
    published: Published
    thesaurus: Thesaurus | None = None
    patterns: PatternChoice | None = None
    language_model: LanguageModel | None = None
    features: PatternFeatures | None = None
    raw_vocab: WordCounts | None = None
    run: Run | None = None  # an unfinished one
    history: list[Epoch] = field(default_factory=list)
    tallies: Tallies = field(default_factory=Tallies)
    events: list[dict[str, Any]] | None = field(default_factory=list)  # gensim's lifecycle_events
    is_trained: bool = False
    started_from_vectors: bool = False  # `wv` then stays in their space, unblended
    inputs: list[PathLike] = field(default_factory=list)  # the files that it learned from
    file: Archive | None = None  # a mapped one, whose large tables may still be unverified
    lock: Any = field(default_factory=threading.RLock)  # held by the thread that changes the rest

    @property
    def built(self) -> LanguageModel:
        if self.language_model is None:
            raise RuntimeError("the model has no vocabulary: give it a corpus, or call build_vocab")
        return self.language_model

    @property
    def vocabulary(self) -> Vocabulary:
        return self.language_model.vocabulary if self.language_model else Vocabulary.empty()

    @property
    def weights(self) -> Weights:
        return self.built.weights

    def trainable(self) -> LanguageModel:
        if self.weights.is_slim:
            raise RuntimeError("this model was saved with slim=True, so it cannot be trained on")
        self.check_before_copying()
        self.language_model = self.built._replace(weights=self.weights.writable())
        return self.language_model

    def check_before_copying(self) -> None:
        """The tables must be undamaged, and of the shape that the settings give."""
        if self.file is not None:
            self.file.verify()
        for name, built in self.weights.shape.items() if self.language_model else ():
            if getattr(self.settings, name) != built:
                raise ValueError(f"{name} must stay {built} once the vocabulary is built")

    def source(self, corpus: Corpus | None, corpus_file: PathLike | None = None) -> Source:
        source = self.unsplit_source(corpus, corpus_file)
        return self.prose.split(source) if self.prose else source

    def unsplit_source(self, corpus: Corpus | None, corpus_file: PathLike | None = None) -> Source:
        """Once there is a vocabulary, `column` is for the files that are named as tables."""
        settings, is_new = self.settings, self.language_model is None
        source = Source.of(corpus, corpus_file, settings.encoding, settings.column, is_new)
        return replace(source, keeps_markers=not is_new and MARKERS[0] in self.vocabulary.index)

    @property
    def prose(self) -> Prose | None:
        return Prose.of(self.settings.prose, self.settings.wrapped)

    def __reduce__(self) -> tuple[Any, ...]:
        self.check_before_copying()
        return State, tuple(getattr(self, f.name) for f in fields(self)[:-2])  # no file, no lock
