"""A wordnet's senses and links, and the shipped table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from .._util.archive import pack_words, unpack_words
from .._util.arrays import Ids
from .._util.files import PathLike
from .._util.writing import replacing

SHIPPED_TABLE = Path(__file__).with_name("wordnet.npz")

SYNSET_LINKS = ("antonym", "similar", "also", "hypernym", "derivation")
SENSE_LINKS = ("antonym", "similar", "also", "derivation")
_COLUMNS = (
    "sense_words", "sense_synsets", "sense_ranks", "sense_counts", "forms", "definitions",
    "offensive",
)  # fmt: skip

_NamedLinks = list[tuple[object, object]]


@dataclass(frozen=True, eq=False)
class Wordnet:
    """A sense is one word in one synset. Senses are sorted by synset."""

    words: list[str]
    sense_words: Ids
    sense_synsets: Ids
    sense_ranks: Ids  # 0 for a word's most common sense in a part of speech
    sense_counts: Ids  # in a corpus that was tagged with senses
    forms: Ids  # rows of (irregular form, base word)
    definitions: Ids  # rows of (synset, a telling word of its definition)
    offensive: Ids  # the synsets of slurs and obscenities
    synset_links: dict[str, Ids]  # rows of (source, target); a hypernym is the target
    sense_links: dict[str, Ids]

    def save(self, path: PathLike, offsets: Ids) -> None:
        """Write the table for `shipped` and `shipped_offsets`."""
        columns = {name: getattr(self, name) for name in _COLUMNS} | {"offsets": offsets}
        columns |= {f"synset.{kind}": links for kind, links in self.synset_links.items()}
        columns |= {f"sense.{kind}": links for kind, links in self.sense_links.items()}
        # Differences are small numbers, which pack far better.
        steps: dict[str, Any] = {
            name: np.diff(ids.T, prepend=np.int32(0)).copy() for name, ids in columns.items()
        }
        with replacing(path) as draft, draft.open("wb") as stream:
            np.savez_compressed(stream, words=pack_words(self.words), **steps)

    @classmethod
    def shipped(cls) -> "Wordnet":
        """Princeton WordNet 3.0. Synset n has the interlingual index number n + 1."""
        with np.load(SHIPPED_TABLE) as table:
            return cls(
                words=unpack_words(table["words"]),
                synset_links={kind: _summed(table[f"synset.{kind}"]) for kind in SYNSET_LINKS},
                sense_links={kind: _summed(table[f"sense.{kind}"]) for kind in SENSE_LINKS},
                **{name: _summed(table[name]) for name in _COLUMNS},
            )

    def with_english_links(self, english_synsets: Ids) -> "Wordnet":
        """Adds the shipped table's links, given its synset, or -1, for each of ours.

        The table's counts stand in for missing ones: a meaning that is common in English is
        likely to be common elsewhere.
        """
        english = Wordnet.shipped()
        totals = np.bincount(english.sense_synsets, english.sense_counts).astype(np.int32)
        known = np.flatnonzero((english_synsets >= 0) & (english_synsets < len(totals)))
        ours, counts = np.full(len(totals), -1, np.int32), np.zeros_like(english_synsets)
        ours[english_synsets[known]], counts[known] = known, totals[english_synsets[known]]
        links = {}
        for kind, own in self.synset_links.items():
            lifted = english.sense_synsets[english.sense_links.get(kind, own[:0])]
            lent = ours[np.concatenate([english.synset_links[kind], lifted])]
            links[kind] = _distinct(kind, np.concatenate([own, lent[lent.min(axis=1) >= 0]]))
        offensive = ours[english.offensive]
        return replace(
            self,
            sense_counts=self.sense_counts
            if self.sense_counts.any()
            else counts[self.sense_synsets],
            offensive=offensive[offensive >= 0],
            synset_links=links,
        )


def offset_code(offset: str, part: str) -> int:
    """One number for a synset's place in Princeton's files. A satellite is an adjective."""
    return "arvn".index(part.replace("s", "a")) * 10**8 + int(offset)


def shipped_offsets() -> Ids:
    """The `offset_code` of each synset of the shipped table, in rising order."""
    with np.load(SHIPPED_TABLE) as table:
        return _summed(table["offsets"])


class WordnetBuilder:
    """Collects senses and links by their names in a file, where a link may point forward."""

    def __init__(self) -> None:
        self.senses: dict[object, tuple[object, str, int]] = {}  # to (synset, word, rank)
        self.counts: dict[object, int] = {}  # of senses
        self.forms: list[tuple[str, str]] = []
        self.definitions: list[tuple[object, str]] = []
        self.offensive: set[object] = set()
        self.synset_links: dict[str, _NamedLinks] = {k: [] for k in SYNSET_LINKS}
        self.sense_links: dict[str, _NamedLinks] = {k: [] for k in SENSE_LINKS}

    def link_synsets(self, kind: str, source: object, target: object) -> None:
        if kind in self.synset_links:
            self.synset_links[kind].append((source, target))

    def link_senses(self, kind: str, source: object, target: object) -> None:
        if kind in self.sense_links:
            self.sense_links[kind].append((source, target))

    def synsets(self) -> dict[object, int]:
        """The number that `build` gives to each synset."""
        return _numbered(synset for synset, _, _ in self.senses.values())

    def build(self) -> Wordnet:
        synsets = self.synsets()
        senses = _numbered(sorted(self.senses, key=lambda name: synsets[self.senses[name][0]]))
        rows = [self.senses[name] for name in senses]
        words = _numbered([word for _, word, _ in rows] + [form for form, _ in self.forms])
        return Wordnet(
            list(words),
            np.array([words[word] for _, word, _ in rows], np.int32),
            np.array([synsets[synset] for synset, _, _ in rows], np.int32),
            np.array([rank for _, _, rank in rows], np.int32),
            np.array([self.counts.get(name, 0) for name in senses], np.int32),
            _resolved("form", [(a, b) for a, b in self.forms if a != b], words),
            np.array([(synsets[a], words[b]) for a, b in self.definitions], np.int32).reshape(
                -1, 2
            ),
            np.array(sorted(synsets[name] for name in self.offensive), np.int32),
            {kind: _resolved(kind, named, synsets) for kind, named in self.synset_links.items()},
            {kind: _resolved(kind, named, senses) for kind, named in self.sense_links.items()},
        )


def _summed(steps: Ids) -> Ids:
    return np.cumsum(steps, axis=-1, dtype=np.int32).T


def _numbered[Name](names: Iterable[Name]) -> dict[Name, int]:
    return {name: i for i, name in enumerate(dict.fromkeys(names))}


def _resolved[Name](kind: str, named: Iterable[tuple[Name, Name]], ids: dict[Name, int]) -> Ids:
    """The links as numbers. A link that leads out of the file is dropped."""
    known = [(ids[a], ids[b]) for a, b in named if a in ids and b in ids]
    return _distinct(kind, np.array(known, np.int32).reshape(-1, 2))


def _distinct(kind: str, links: Ids) -> Ids:
    return np.unique(links if kind in ("hypernym", "form") else np.sort(links, axis=1), axis=0)
