"""gensim's vocabulary methods, and setting vectors before training."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from ..._files import PathLike
from ..._progress import logger
from ...corpus import FIRST_WORD, Corpus, Vocabulary, WordCounts
from ...corpus.spool import counts_of
from ...corpus.vocabulary import TrimRule, effective_min_count, kept_words
from ..noise import survival_chances
from ..publishing import Publication, check_usable
from ..weights import Weights, memory_needs, table_slots
from .core import Core


class Building(Core):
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
            self._trainable_weights()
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
        source = self._source(corpus_iterable, corpus_file)
        self.raw_vocab = counts_of(source, workers or self._config().workers)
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
        seen, config = self.raw_vocab, self._config()
        if seen is None:
            raise RuntimeError("there are no counts to choose from: call scan_vocab first")
        if not isinstance(seen, WordCounts):
            seen = WordCounts.from_mapping(seen)
        config = config.overridden(min_count=min_count, sample=sample)
        least = effective_min_count(
            seen, config.min_count, config.max_vocab_size, config.max_final_vocab
        )
        keep = kept_words(seen, least, trim_rule)
        if not dry_run:
            _check_words_remain(seen, update or keep.any(), least)
            start = self._vocabulary if update else Vocabulary.empty()
            vocabulary = start.extended(seen, keep, config.sorted_vocab)
            (self._extend if update else self._restart)(vocabulary)
            self.min_count, self.sample = config.min_count, config.sample
            self.effective_min_count = least
            self.corpus_count, self.corpus_total_words = seen.sentences, seen.total_words
            self.raw_vocab = seen if keep_raw_vocab else None
            message = f"effective_min_count={least} leaves {len(vocabulary.words)} words"
            self.add_lifecycle_event("build_vocab", msg=message, update=update)
        return _report(seen, keep, config.sample)

    def prepare_weights(self, update: bool = False) -> None:
        """Without `update`, start again from random weights."""
        if update:
            self.update_weights()
        else:
            self.init_weights()

    def init_weights(self) -> None:
        """Forget all training, and keep the vocabulary."""
        self._built_weights()
        self._restart(self._vocabulary)

    def update_weights(self) -> None:
        """Only checks that there are weights: `prepare_vocab` has given new words theirs."""
        self._built_weights()

    def reset_from(self, other_model: Word2Vec) -> None:
        """Start from random weights, with the vocabulary of this or a gensim model."""
        if isinstance(other_model, Core):
            other_model._built_weights()
            self._restart(other_model._vocabulary)
        else:
            counts = other_model.wv.expandos["count"]
            dropped = max(other_model.corpus_total_words - counts.sum(), 0)
            by_id = np.array([other_model.corpus_count, dropped, *counts], np.int64)
            # gensim keeps no record of its dropped words, but each was rarer than any kept one.
            types = int(dropped // max(counts.min() - 1, 1))
            self._restart(Vocabulary(list(other_model.wv.index_to_key), by_id, types))
        self.corpus_count = other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that each part of the model needs, and their "total"."""
        config, weights = self._config(), self._weights
        ids = FIRST_WORD + (vocab_size or len(self._vocabulary.words))
        slots = table_slots(config, 0) if weights is None else len(weights.maxent)
        needs = (report or {}) | memory_needs(config, ids, slots)
        return needs | {"total": sum(needs.values())}

    def start_from(self, vectors: KeyedVectors) -> list[str]:
        """Copy in the vectors of the words that we share; returns those words."""
        if not isinstance(vectors, KeyedVectors):
            raise TypeError(
                f"pretrained vectors must be KeyedVectors, not {type(vectors).__name__}"
            )
        weights = self._trainable_weights()
        if vectors.vector_size != weights.size:
            raise ValueError(
                f"the pretrained vectors need vector_size={vectors.vector_size}, not {weights.size}"
            )
        shared = [word for word in self._vocabulary.words if word in vectors.key_to_index]
        if not shared:
            raise ValueError("the pretrained vectors have no word of the vocabulary")
        values, wv = vectors[shared], self.wv
        check_usable(values, shared)
        wv.vectors, wv.norms = np.array(wv.vectors), None
        wv.vectors[[wv.key_to_index[word] for word in shared]] = values
        self._adopt_edits()
        logger.info("%i of %i words start from pretrained vectors", len(shared), len(wv))
        return shared

    def freeze(self, words: Iterable[str]) -> None:
        """Keep these words' vectors as they now are in `wv`, by setting `wv.vectors_lockf`."""
        wv = self.wv
        rows = [wv.get_index(word) for word in ([words] if isinstance(words, str) else words)]
        wv.vectors_lockf = self._publication.row_locks()
        wv.vectors_lockf[rows] = 0

    def _restart(self, vocabulary: Vocabulary) -> None:
        config = self._config()
        self._regulariser(vocabulary)  # a thesaurus that matches nothing fails before training
        self._weights = Weights.without_words(config).grown(0, vocabulary.counts, config)
        self._vocabulary, self._run, self._is_trained = vocabulary, None, False
        self._features, self._counted_corpora, self.history = None, [], []
        self._publication = Publication.empty(config.vector_size, self._publication.wv)
        self._publication.stale = True

    def _extend(self, vocabulary: Vocabulary) -> None:
        _ = self.wv
        old = self._trainable_weights()
        weights = old.grown(self._vocabulary.size, vocabulary.counts, self._config())
        self._publication.adopt_edits(vocabulary, weights)
        self._weights, self._vocabulary, self._run = weights, vocabulary, None
        vectors = self._history_vectors()
        self._publication.restore_rows(vocabulary, vectors, np.ones(len(vectors), bool))
        self._publication.write(vocabulary, [], vectors)


def _check_words_remain(seen: WordCounts, any_kept: Any, min_count: int) -> None:
    seen.check_not_empty()
    if not any_kept:
        raise ValueError(
            f"none of the corpus's {len(seen):,} distinct words is kept with min_count={min_count} "
            f"(the commonest occurs {seen.by_id[1:].max():,} times): lower min_count, or check "
            "trim_rule and max_final_vocab"
        )


def _report(seen: WordCounts, keep: Any, sample: float) -> dict[str, int]:
    counts = seen.by_id[keep]
    chances = survival_chances(counts, sample) if sample else np.ones(len(counts))
    return {
        "drop_unique": len(seen) - len(counts),
        "retain_total": int(counts.sum()),
        "downsample_unique": int(np.count_nonzero(chances < 1)),
        "downsample_total": int(counts @ chances),
        "num_retained_words": len(counts),
    }
