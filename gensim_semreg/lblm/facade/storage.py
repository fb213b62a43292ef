"""The model file."""

from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeVar

import numpy as np

from ..._archive import Archive, pack_words, read_archive, write_archive
from ..._checks import whole_number
from ..._files import PathLike, is_compressed, is_url
from ...corpus import FIRST_WORD, Vocabulary, WordCounts
from ...patterns import PatternFeatures, checked_patterns
from ...semantics import SemanticSettings
from ...thesaurus import Thesaurus, as_thesaurus
from ..config import Config
from ..publishing import Publication
from ..run import Epoch, Run
from ..weights import Weights
from .core import Core

KIND = "SemRegLBLM model"
FORMAT_VERSION = 1

# The plain attributes that are saved, with their values in a new model.
TALLIES = {
    "corpus_count": 0,
    "corpus_total_words": 0,
    "effective_min_count": 0,
    "train_count": 0,
    "total_train_time": 0.0,
    "running_training_loss": 0.0,
    "min_alpha_yet_reached": 1.0,
}
_GENSIM_SAVE_OPTIONS = {"separately", "sep_limit", "ignore", "pickle_protocol"}

Model = TypeVar("Model", bound="Storage")


class Storage(Core):
    def save(self, fname_or_handle: PathLike, *, slim: bool = False, **kwargs: Any) -> None:
        """Write one file, which replaces an old one only when it is whole.

        A `slim` file is about half the size, and cannot be trained on. gensim's options for
        splitting and pickling are accepted and have no effect.
        """
        if unknown := kwargs.keys() - _GENSIM_SAVE_OPTIONS:
            raise TypeError(f"save() got an unexpected keyword argument {unknown.pop()!r}")
        _ = self.wv
        self.add_lifecycle_event("saving", slim=slim)
        self._write(fname_or_handle, slim)

    @classmethod
    def load(cls: type[Model], fname: PathLike, mmap: str | None = None) -> Model:
        """Open a saved model; no code in it is run. `mmap="r"` maps it in place of reading it."""
        if mmap not in (None, "r", "c"):
            raise ValueError(f'mmap must be None or "r", not {mmap!r}')
        with read_archive(fname, KIND, FORMAT_VERSION, mapped=mmap is not None) as archive:
            model = cls.__new__(cls)
            model.__setstate__(_state_of(archive))
        model.add_lifecycle_event("loaded")
        return model

    def _write(self, path: PathLike, slim: bool = False) -> None:
        vocabulary, weights, run = self._vocabulary, self._weights, self._run
        slim = slim or (weights is not None and weights.is_slim)
        facts = {
            "config": asdict(self._config()),
            "semantics": asdict(self._semantic_settings()),
            "tallies": {name: type(new)(getattr(self, name)) for name, new in TALLIES.items()},
            "patterns": None if self.patterns is None else checked_patterns(self.patterns),
            "comment": self.comment,
            "history": self.history,
            "lifecycle_events": getattr(self, "lifecycle_events", []),
            "unknown_types": vocabulary.unknown_types,
            "counted_corpora": self._counted_corpora,
            "is_trained": self._is_trained,
            "wv_is_stale": self._publication.stale,
            "has_thesaurus": self.thesaurus is not None,
            "run": None if run is None or slim else run.facts(),
        }
        arrays = self._publication.to_arrays()
        arrays["words"], arrays["counts"] = pack_words(vocabulary.words), vocabulary.counts
        if weights is not None:
            arrays |= weights.to_arrays("", slim)
        if self.thesaurus is not None:
            arrays |= as_thesaurus(self.thesaurus).to_arrays()
        for part in () if slim else (run, self._features):
            arrays |= {} if part is None else part.to_arrays()
        if self.raw_vocab is not None and not slim:
            arrays["raw.words"] = pack_words(list(self.raw_vocab))
            arrays["raw.counts"] = self.raw_vocab.by_id
        write_archive(path, KIND, Archive(FORMAT_VERSION, facts, arrays))


def check_holds_no_run(checkpoint: PathLike) -> None:
    """Running a crashed script again must not replace the work that it had done."""
    if is_url(checkpoint):
        return
    with (
        suppress(FileNotFoundError, ValueError),  # not a model: replaced, as by save
        read_archive(checkpoint, KIND, FORMAT_VERSION, not is_compressed(checkpoint)) as archive,
    ):
        if archive.facts["run"] is not None:
            raise FileExistsError(
                f"{checkpoint} holds an unfinished run: resume it, or delete it to start again"
            )


def _state_of(archive: Archive) -> dict[str, Any]:
    facts = archive.facts
    config = Config(**facts["config"])
    settings = SemanticSettings(**facts["semantics"])
    words = archive.words("words")
    ids = FIRST_WORD + len(words)
    unknown_types = whole_number("unknown_types", facts["unknown_types"], 0)
    patterns = None if facts["patterns"] is None else checked_patterns(facts["patterns"])
    events = facts["lifecycle_events"]  # None turns the record off, in gensim
    publication = Publication.from_archive(archive, config.vector_size, facts["wv_is_stale"])
    return {
        **vars(config),
        **asdict(settings),
        **{name: type(new)(facts["tallies"][name]) for name, new in TALLIES.items()},
        "thesaurus": Thesaurus.from_archive(archive) if facts["has_thesaurus"] else None,
        "patterns": patterns,
        "comment": facts["comment"],
        "history": [Epoch(*row) for row in facts["history"]],
        "lifecycle_events": None if events is None else list(events),
        "raw_vocab": _raw_vocab(archive) if "raw.words" in archive.arrays else None,
        "_vocabulary": Vocabulary(words, archive.array("counts", np.int64, ids), unknown_types),
        "_weights": Weights.from_archive(archive, "", ids, config) if words else None,
        "_publication": publication,
        "_features": patterns and PatternFeatures.from_archive(patterns, archive),
        "_counted_corpora": list(facts["counted_corpora"]),
        "_run": None if facts["run"] is None else Run.from_archive(archive, ids, config),
        "_is_trained": bool(facts["is_trained"]),
    }


def _raw_vocab(archive: Archive) -> WordCounts:
    sentences, *counts = archive.array("raw.counts", np.int64, None).tolist()
    words = archive.words("raw.words")
    return WordCounts.from_mapping(dict(zip(words, counts, strict=True)), sentences)
