"""A wordnet's senses and links, and the shipped table."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .._archive import Archive, pack_words
from .._arrays import Ids
from .._files import PathLike, replacing

SHIPPED_TABLE = Path(__file__).with_name("wordnet.npz")

SYNSET_LINKS = ("antonym", "similar", "also", "hypernym")
SENSE_LINKS = ("antonym", "also", "derivation")

Name = TypeVar("Name")
_NamedLinks = list[tuple[object, object]]


@dataclass(frozen=True, eq=False)
class Wordnet:
    """A sense is one word in one synset. Senses are sorted by synset."""

    words: list[str]
    sense_words: Ids
    sense_synsets: Ids
    sense_ranks: Ids  # 0 for a word's most common sense in a part of speech
    synset_links: dict[str, Ids]  # rows of (source, target); a hypernym is the target
    sense_links: dict[str, Ids]

    def save(self, path: PathLike) -> None:
        columns = {"words": self.sense_words, "synsets": self.sense_synsets}
        columns |= {"ranks": self.sense_ranks}
        columns |= {f"synset.{kind}": links.T for kind, links in self.synset_links.items()}
        columns |= {f"sense.{kind}": links.T for kind, links in self.sense_links.items()}
        # Differences are small numbers, which pack far better.
        steps: dict[str, Any] = {
            name: np.diff(ids, prepend=np.int32(0)).copy() for name, ids in columns.items()
        }
        with replacing(path) as draft, draft.open("wb") as stream:
            np.savez_compressed(stream, spellings=pack_words(self.words), **steps)

    @classmethod
    def shipped(cls) -> "Wordnet":
        with np.load(SHIPPED_TABLE) as table:

            def ids(name: str) -> Ids:
                return np.cumsum(table[name], axis=-1, dtype=np.int32).T

            return cls(
                Archive(1, {}, {"words": table["spellings"]}).words("words"),
                ids("words"),
                ids("synsets"),
                ids("ranks"),
                {kind: ids(f"synset.{kind}") for kind in SYNSET_LINKS},
                {kind: ids(f"sense.{kind}") for kind in SENSE_LINKS},
            )


class WordnetBuilder:
    """Collects senses and links by their names in a file, where a link may point forward."""

    def __init__(self) -> None:
        self.senses: dict[object, tuple[object, str, int]] = {}  # to (synset, word, rank)
        self.synset_links: dict[str, _NamedLinks] = {k: [] for k in SYNSET_LINKS}
        self.sense_links: dict[str, _NamedLinks] = {k: [] for k in SENSE_LINKS}

    def link_synsets(self, kind: str, source: object, target: object) -> None:
        if kind in self.synset_links:
            self.synset_links[kind].append((source, target))

    def link_senses(self, kind: str, source: object, target: object) -> None:
        if kind in self.sense_links:
            self.sense_links[kind].append((source, target))

    def build(self) -> Wordnet:
        synsets = _numbered(synset for synset, _, _ in self.senses.values())
        senses = _numbered(sorted(self.senses, key=lambda name: synsets[self.senses[name][0]]))
        rows = [self.senses[name] for name in senses]
        words = _numbered(word for _, word, _ in rows)
        return Wordnet(
            list(words),
            np.array([words[word] for _, word, _ in rows], np.int32),
            np.array([synsets[synset] for synset, _, _ in rows], np.int32),
            np.array([rank for _, _, rank in rows], np.int32),
            _resolved(self.synset_links, synsets),
            _resolved(self.sense_links, senses),
        )


def _numbered(names: Iterable[Name]) -> dict[Name, int]:
    return {name: i for i, name in enumerate(dict.fromkeys(names))}


def _resolved(links: dict[str, _NamedLinks], ids: dict[object, int]) -> dict[str, Ids]:
    """Each link once, as numbers. A link that leads out of the file is dropped."""
    resolved = {}
    for kind, named in links.items():
        known = [(ids[a], ids[b]) for a, b in named if a in ids and b in ids]
        rows = np.array(known, np.int32).reshape(-1, 2)
        resolved[kind] = np.unique(rows if kind == "hypernym" else np.sort(rows, axis=1), axis=0)
    return resolved
