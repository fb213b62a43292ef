"""Older model files as the newest format has them. No other code knows of the older formats."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._util.archive import Archive, require
from .ngrams import Ngrams, full_index
from .published import fingerprints_of

# A setting that is added here needs no new format. Its value gives the behaviour of a file
# that was saved before there was such a setting.
_ADDED_SETTINGS: dict[str, Any] = {
    "long_context": False, "subwords": False, "min_n": 3, "max_n": 6, "bucket": None,
    "column": None, "wrapped": True,
}  # fmt: skip


def migrated(archive: Archive) -> Archive:
    if archive.version == 1:
        archive = _from_format_1(archive)
    settings = _ADDED_SETTINGS | archive.fact("config", dict)
    return replace(archive, facts={"attributes": {}} | archive.facts | {"config": settings})


def _from_format_1(old: Archive) -> Archive:
    run, keys = old.fact("run", dict, None), old.words("wv.words")
    facts = {
        "config": old.fact("config", dict) | {"comment": old.facts.get("comment")},
        "started_from_vectors": False,  # format 1 turned blend_vectors off instead
        "run": run and run | {"identity": run.get("corpus_checksum")},
    }
    # Format 1 has fingerprints for the corpus's words alone, not for those of the thesaurus.
    places = dict(zip(keys, range(len(keys)), strict=True))
    prints = old.array("wv.fingerprints", np.uint32, None)
    rows = [places.pop(word, -1) for word in old.words("words")[: len(prints)]]
    if places and old.fact("semantics", dict).get("keep_thesaurus_words"):
        listed = old.words("thesaurus.words") if old.facts.get("has_thesaurus") else ()
        kept = sorted(places[word] for word in listed if word in places)
        vectors = old.array("wv.vectors", np.float32, len(keys), None)
        rows, prints = rows + kept, np.r_[prints, fingerprints_of(vectors[kept])]
    pairs, members = (old.arrays.get(f"thesaurus.{name}", ()) for name in ("pairs", "members"))
    arrays: dict[str, Any] = {
        "wv.fingerprints": prints,
        "wv.integer_keys": np.zeros(0, np.int64),
        "wv.published_rows": np.array(rows, np.int64),
        "wv.bearings": np.full((len(rows), 2), np.nan, np.float32),
        "thesaurus.priorities": np.zeros(len(pairs), np.int32),
        "thesaurus.member_priorities": np.zeros(len(members), np.int32),
        "thesaurus.form": np.zeros((0, 2), np.int32),
        "thesaurus.definition": np.zeros((0, 2), np.int32),
    }
    # Format 1 has a value for every slot, and a slim model has nothing in full precision.
    for prefix in "", "best.":
        if (values := old.arrays.get(prefix + "maxent")) is not None:
            slots = values.size
            require(slots <= 2**32, "its hash table has over 2^32 entries")
            arrays |= Ngrams(slots, full_index(slots), values).to_arrays(prefix, values.dtype)
    for name in old.arrays.keys() & {"bias", "scales"}:
        arrays[name] = old.arrays[name].astype(np.float32, copy=False)
    old.verify("wv.fingerprints")
    return replace(old, version=2, facts=old.facts | facts, arrays=old.arrays | arrays)
