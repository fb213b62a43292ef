"""What every group of methods shares: the state, the checked settings, and `wv`."""

import threading
from dataclasses import fields
from typing import Any, NoReturn

from gensim.models import KeyedVectors, Word2Vec
from gensim.utils import call_on_class_only

from ..._arrays import Floats
from ..._files import PathLike
from ...corpus import FIRST_WORD, Corpus, Source, Vocabulary, WordCounts
from ...corpus.prose import Prose
from ...patterns import PatternFeatures
from ...semantics import Regulariser, SemanticSettings
from ...thesaurus import Thesaurus, as_thesaurus
from ..blending import blended
from ..config import WITHOUT_MEANING, Config
from ..publishing import Publication
from ..run import Epoch, Run
from ..weights import Weights

_UNPICKLED = ("_lock", "_laid_thesaurus", "load")


def _refusing(name: str, reason: str) -> Any:
    def method(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotImplementedError(f"{name} has no meaning for SemRegLBLM: {reason}")

    method.__doc__ = f"Has no meaning here: {reason}."
    return method


class Core(Word2Vec):
    sg = hs = 0  # gensim's tools read these
    add_null_word = _refusing("add_null_word", WITHOUT_MEANING["null_word"])
    create_binary_tree = _refusing("create_binary_tree", WITHOUT_MEANING["hs"])
    make_cum_table = _refusing("make_cum_table", "train builds its own table of noise words")
    seeded_vector = _refusing("seeded_vector", WITHOUT_MEANING["hashfxn"])

    thesaurus: Thesaurus | None
    patterns: Any
    history: list[Epoch]
    raw_vocab: WordCounts | None
    _vocabulary: Vocabulary
    _weights: Weights | None
    _publication: Publication
    _features: PatternFeatures | None
    _counted_corpora: list[list[int]]  # whose patterns are in the features
    _run: Run | None
    _is_trained: bool
    _laid_thesaurus: tuple[tuple[Any, ...], Regulariser] | None

    @property
    def wv(self) -> KeyedVectors:
        """The word vectors: a plain gensim `KeyedVectors`, always up to date."""
        if self._publication.stale:
            with self._lock:
                if self._publication.stale:
                    self._publish()
        return self._publication.wv

    @wv.setter
    def wv(self, vectors: KeyedVectors) -> None:
        self._publication.wv, self._publication.stale = vectors, False

    @property
    def syn1neg(self) -> Floats:
        """The prediction vectors, a row for each word of the corpus."""
        weights = self._built_weights()
        return weights.prediction[FIRST_WORD : self._vocabulary.size, : weights.size]

    @property
    def layer1_size(self) -> int:
        return self.vector_size

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _UNPICKLED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _lock=threading.Lock(), _laid_thesaurus=None)
        self.load = call_on_class_only

    def _config(self) -> Config:
        config, weights = Config.of(self), self._weights
        if weights is not None:
            shape = {"vector_size": weights.size, "window": len(weights.scales)}
            for name, built in (shape | {"maxent_order": weights.maxent_order}).items():
                if getattr(config, name) != built:
                    raise ValueError(f"{name} must stay {built} once the vocabulary is built")
        return config

    def _semantic_settings(self) -> SemanticSettings:
        return SemanticSettings(**{f.name: getattr(self, f.name) for f in fields(SemanticSettings)})

    def _built_weights(self) -> Weights:
        if self._weights is None:
            raise RuntimeError("the model has no vocabulary: give it a corpus, or call build_vocab")
        return self._weights

    def _trainable_weights(self) -> Weights:
        weights = self._built_weights()
        if weights.is_slim:
            raise RuntimeError("this model was saved with slim=True, so it cannot be trained on")
        self._weights = weights.writable()
        return self._weights

    def _source(self, corpus: Corpus | None, corpus_file: PathLike | None = None) -> Source:
        source, prose = Source.of(corpus, corpus_file, self.encoding), Prose.of(self.prose)
        return prose.split(source) if prose else source

    def _regulariser(self, vocabulary: Vocabulary) -> Regulariser | None:
        if self.thesaurus is None:
            return None
        self.thesaurus = as_thesaurus(self.thesaurus)
        key = (self.thesaurus, vocabulary, self._semantic_settings())
        if self._laid_thesaurus is None or self._laid_thesaurus[0] != key:
            counts = vocabulary.counts[FIRST_WORD:]
            self._laid_thesaurus = key, Regulariser(key[0], vocabulary.words, counts, key[2])
        return self._laid_thesaurus[1]

    def _adopt_edits(self) -> None:
        edited = self._publication.adopt_edits(self._vocabulary, self._trainable_weights())
        if edited and not self._is_trained:
            self.blend_vectors = False  # it would move words out of the given vectors' space

    def _history_vectors(self) -> Floats:
        weights = self._built_weights()
        return weights.history[FIRST_WORD : self._vocabulary.size, : weights.size].copy()

    def _publish(self) -> None:
        """History vectors, then patterns, then the thesaurus, which so has the last word."""
        publication, vocabulary, config = self._publication, self._vocabulary, self._config()
        vectors, extra_words = self._history_vectors(), list[str]()
        if self._is_trained:
            frozen = publication.locks(vocabulary) == 0
            is_coupled = self.thesaurus is not None and self._semantic_settings().semantic_coupling
            if config.blend_vectors and not is_coupled:
                vectors = blended(vectors, self.syn1neg)
            if self._features is not None:
                vectors = self._features.publish(vectors, vocabulary, workers=config.workers)
            publication.restore_rows(vocabulary, vectors, frozen)
            if regulariser := self._regulariser(vocabulary):
                extra_words, vectors = regulariser.publish(
                    vectors, frozen=frozen, workers=config.workers, seed=config.seed
                )
        publication.write(vocabulary, extra_words, vectors)
