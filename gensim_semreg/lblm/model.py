"""`SemRegLBLM`: the constructor, over the groups of methods in `facade`."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any, Literal

from gensim.models import KeyedVectors
from gensim.models.callbacks import CallbackAny2Vec

from .._files import PathLike
from .._progress import logger
from ..corpus import Corpus, Spool, Vocabulary
from ..corpus.vocabulary import TrimRule
from ..patterns import checked_patterns
from ..patterns.pattern import PatternChoice
from ..semantics import SemanticSettings
from ..thesaurus import Thesaurus, as_thesaurus
from .config import DEFAULT_ALPHA, WITHOUT_MEANING, Config
from .facade.building import Building
from .facade.fitting import Fitting, Watchers
from .facade.queries import Queries
from .facade.storage import TALLIES
from .publishing import Publication


class SemRegLBLM(Building, Fitting, Queries):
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
    maxent_order: the longest hashed n-gram feature; 0 turns the features off.
    maxent_size: entries in their hash table, rounded up to a power of two; by default it
        follows the corpus size.
    maxent_rate: scales their learning rate.
    dropout, weight_decay: guard against overfitting in many epochs on a small corpus.
    blend_vectors: `wv` blends each word's history and prediction vectors, which makes better
        vectors. It has the history vectors alone if this is False, if training starts from
        given vectors, or if `semantic_coupling` is above 0.
    encoding: of the text files that the model reads.
    prose: True, or a language code, splits raw text into lower-case sentences and tokens.
    validation: a corpus whose perplexity after each epoch goes into `history`.
    patience: stop after this many epochs with no better perplexity, and keep the best weights.
    checkpoint: a path that is written after each epoch, for `resume`.
    pretrained: `KeyedVectors` to start from.
    frozen: words whose vectors stay as they start; True for all pretrained ones.
    """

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
        maxent_order: int = 3,
        maxent_size: int | None = None,
        maxent_rate: float = 1.0,
        dropout: float = 0.0,
        weight_decay: float = 0.03,
        blend_vectors: bool = True,
        encoding: str = "utf-8",
        prose: bool | str = False,
        validation: Corpus | None = None,
        patience: int | None = None,
        checkpoint: PathLike | None = None,
        pretrained: KeyedVectors | None = None,
        frozen: Iterable[str] | Literal[True] | None = None,
        **refused: Any,
    ) -> None:
        arguments = locals()
        _refuse(refused)
        config = Config(**{field.name: arguments[field.name] for field in fields(Config)})
        semantics = SemanticSettings(
            **{f.name: arguments[f.name] for f in fields(SemanticSettings)}
        )
        watchers = Watchers(callbacks, validation, patience, checkpoint)
        if frozen is True and pretrained is None:
            raise ValueError("frozen=True freezes the pretrained words, so it needs pretrained=")
        self.__setstate__(vars(config) | asdict(semantics) | TALLIES)
        self.comment, self.history, self.raw_vocab = comment, [], None
        self.patterns = None if patterns is None else checked_patterns(patterns)
        self.thesaurus = None if thesaurus is None else as_thesaurus(thesaurus)
        self._vocabulary, self._publication = (
            Vocabulary.empty(),
            Publication.empty(config.vector_size),
        )
        self._weights = self._features = self._run = None
        self._counted_corpora, self._is_trained = [], False
        if sentences is None and corpus_file is None:
            _check_unused(arguments)
        else:
            with Spool(self._source(sentences, corpus_file), config.workers) as spool:
                self.raw_vocab = spool.counts
                self.prepare_vocab(trim_rule=trim_rule)
                started = [] if pretrained is None else self.start_from(pretrained)
                if frozen:
                    self.freeze(started if frozen is True else frozen)
                self._start_run(spool, self._config(), watchers)
        self.add_lifecycle_event("created", params=str(self))

    def __str__(self) -> str:
        shape = f"vocab={len(self._vocabulary.words)}, vector_size={self.vector_size}"
        return f"{type(self).__name__}<{shape}, alpha={self.alpha}>"


def _refuse(keywords: Iterable[str]) -> None:
    for name in keywords:
        if name not in WITHOUT_MEANING:
            raise TypeError(f"SemRegLBLM() got an unexpected keyword argument {name!r}")
        reason = WITHOUT_MEANING[name]
        raise ValueError(f"{name} has no meaning for SemRegLBLM, so leave it out: {reason}")


def _check_unused(arguments: dict[str, Any]) -> None:
    homes = {"validation": "train", "checkpoint": "train"}
    for name, home in (homes | {"pretrained": "start_from", "frozen": "freeze"}).items():
        if arguments[name] is not None:
            raise ValueError(f"{name}= needs a corpus; after build_vocab, pass it to {home}")
    for name, home in ("trim_rule", "build_vocab"), ("callbacks", "train"):
        if arguments[name]:
            logger.warning("%s= is not kept without a corpus: pass it to %s", name, home)
