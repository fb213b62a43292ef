"""The model file."""

import json
from contextlib import suppress
from dataclasses import asdict, fields
from typing import IO, Any

import numpy as np

from .._util.archive import Archive, checking_facts, pack_words, read_archive, write_archive
from .._util.checks import whole_number
from .._util.files import PathLike, is_plain_file, local_path
from .._util.progress import logger
from ..corpus import FIRST_WORD, Vocabulary, WordCounts
from ..patterns import PatternFeatures, checked_patterns
from ..semantics import SemanticSettings
from ..thesaurus import Thesaurus
from .migration import migrated
from .published import Published
from .run import Epoch, Run
from .settings import Settings
from .state import LanguageModel, State, Tallies
from .weights import Weights

KIND = "SemRegLBLM model"
FORMAT_VERSION = 2


def save(
    state: State,
    path: PathLike | IO[bytes],
    slim: bool = False,
    added: dict[str, Any] | None = None,
) -> None:
    """`added` holds the attributes that the user has set on the model."""
    state.check_before_copying()
    vocabulary, run, features = state.vocabulary, state.run, state.features
    slim = slim or (state.language_model is not None and state.weights.is_slim)
    # Patterns that were chosen after training have not been counted, and are not in the vectors.
    patterns = state.patterns
    if patterns is not None and state.is_trained:
        patterns = None if features is None else features.choice
    facts = {
        "config": asdict(state.settings),
        "semantics": asdict(state.semantics),
        "tallies": asdict(_plain_numbers(asdict(state.tallies))),
        "patterns": patterns,
        "attributes": _kept_by_json(added or {}),
        "history": state.history,
        "lifecycle_events": state.events,
        "unknown_types": vocabulary.unknown_types,
        "counted_corpora": [] if features is None else features.counted,
        "is_trained": state.is_trained,
        "started_from_vectors": state.started_from_vectors,
        "wv_is_stale": state.published.is_stale,
        "has_thesaurus": state.thesaurus is not None,
        "run": None if run is None or slim else run.facts(),
    }
    arrays = state.published.to_arrays()
    arrays["words"], arrays["counts"] = pack_words(vocabulary.words), vocabulary.counts
    if state.language_model is not None:
        arrays |= state.weights.to_arrays("", slim)
    thesaurus = state.thesaurus
    if slim and thesaurus is not None:  # no other word can be added to a slim model
        thesaurus = thesaurus.within(state.published.wv)
    for part in (thesaurus,) if slim else (thesaurus, run, features):
        arrays |= {} if part is None else part.to_arrays()
    if state.raw_vocab is not None and not slim:
        arrays["raw.words"] = pack_words(list(state.raw_vocab))
        arrays["raw.counts"] = state.raw_vocab.by_id
    write_archive(path, KIND, Archive(FORMAT_VERSION, facts, arrays))


def load(path: PathLike, mapping: str | None) -> tuple[State, dict[str, Any]]:
    with read_archive(path, KIND, FORMAT_VERSION, mapping) as archive:
        newest = migrated(archive)
        return _state_of(newest), newest.fact("attributes", dict)


def check_holds_no_other_run(checkpoint: PathLike, own: Run | None) -> None:
    """Running a crashed script again must not replace the work that it had done."""
    if local_path(checkpoint) is None:
        return
    mapping = "r" if is_plain_file(checkpoint) else None
    with (
        suppress(FileNotFoundError, ValueError),  # not a model: replaced, as by save
        read_archive(checkpoint, KIND, FORMAT_VERSION, mapping) as archive,
    ):
        run = migrated(archive).fact("run", dict, None)
        if run is not None and (own is None or run.get("identity") != own.identity):
            raise FileExistsError(
                f"{checkpoint} holds an unfinished run: resume it, or delete it to start again"
            )


def _state_of(archive: Archive) -> State:
    facts, words = archive.facts, archive.words("words")
    if unknown := archive.fact("config", dict).keys() - {f.name for f in fields(Settings)}:
        raise ValueError(f"{archive.path} has the setting {min(unknown)}: upgrade gensim-semreg")
    with checking_facts():
        settings, semantics = Settings(**facts["config"]), SemanticSettings(**facts["semantics"])
        patterns = None if facts["patterns"] is None else checked_patterns(facts["patterns"])
        tallies = _plain_numbers(facts["tallies"])
        history = [Epoch(*row) for row in facts["history"]]
        unknown_types = whole_number("unknown_types", facts["unknown_types"], 0)
    ids = FIRST_WORD + len(words)
    vocabulary = Vocabulary(words, archive.array("counts", np.int64, ids), unknown_types)
    weights = Weights.from_archive(archive, "", ids, settings) if words else None
    return State(
        settings,
        semantics,
        Published.from_archive(archive, settings),
        Thesaurus.from_archive(archive) if archive.fact("has_thesaurus", bool) else None,
        patterns,
        None if weights is None else LanguageModel(vocabulary, weights),
        None if patterns is None else PatternFeatures.from_archive(patterns, archive),
        _raw_vocab(archive) if "raw.words" in archive.arrays else None,
        Run.from_archive(archive, ids, settings) if archive.fact("run", dict, None) else None,
        history,
        tallies,
        archive.fact("lifecycle_events", list, None),
        archive.fact("is_trained", bool),
        archive.fact("started_from_vectors", bool),
        file=archive if archive.unverified else None,
    )


def _kept_by_json(attributes: dict[str, Any]) -> dict[str, Any]:
    kept = {}
    for name, value in attributes.items():
        with suppress(TypeError, ValueError):
            kept[name] = json.loads(json.dumps(value))
        if name not in kept:
            logger.warning("model.%s is not saved: only a pickle could hold it", name)
    return kept


def _plain_numbers(tallies: dict[str, Any]) -> Tallies:
    return Tallies(*(type(zero)(tallies[name]) for name, zero in asdict(Tallies()).items()))


def _raw_vocab(archive: Archive) -> WordCounts:
    words = archive.words("raw.words")
    sentences, *counts = archive.array("raw.counts", np.int64, len(words) + 1).tolist()
    with checking_facts():
        return WordCounts.from_mapping(dict(zip(words, counts, strict=True)), sentences)
