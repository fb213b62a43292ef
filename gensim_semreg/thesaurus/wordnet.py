"""A wordnet's senses and links, their one expansion into word pairs, and the shipped table."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from .._archive import Archive, pack_words
from .._arrays import Floats, Ids
from .._files import PathLike, replacing
from .graph import LARGEST_LISTED_GROUP, Graph, distinct_pairs

SHIPPED_TABLE = Path(__file__).with_name("wordnet.npz")

SYNSET_LINKS = ("antonym", "similar", "also", "hypernym", "attribute", "entails")
SENSE_LINKS = ("antonym", "also", "derivation")

W = dict(syn=1.0, similar=0.6, also=0.4, hypernym=0.3, attribute=0.1, entails=0.2, derivation=0.6, ant=1.0, antset=0.6, antsat=0.3, antsatsat=0.0, anthypo=0.15, antder=0.3, rank=0.3, crowd=0.0, sib=0.0, derset=0.0, antalso=0.0, verb=1.0, antrank=0.1)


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
        steps = {name: np.diff(ids, prepend=np.int32(0)).copy() for name, ids in columns.items()}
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
        self.synset_links: dict[str, list[tuple[object, object]]] = {k: [] for k in SYNSET_LINKS}
        self.sense_links: dict[str, list[tuple[object, object]]] = {k: [] for k in SENSE_LINKS}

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
            {k: _resolved(links, synsets, k == "hypernym") for k, links in self.synset_links.items()},
            {k: _resolved(links, senses, False) for k, links in self.sense_links.items()},
        )


def _numbered(names):
    return {name: i for i, name in enumerate(dict.fromkeys(names))}


def _resolved(links, ids, directed):
    """Each link once, as numbers. A link that leads out of the file is dropped."""
    rows = np.array([(ids[a], ids[b]) for a, b in links if a in ids and b in ids], np.int32).reshape(-1, 2)
    return np.unique(rows if directed else np.sort(rows, axis=1), axis=0)


def expand(net: Wordnet) -> Graph:
    sizes = np.bincount(net.sense_synsets).astype(np.int32)
    starts = np.cumsum(sizes, dtype=np.int32) - sizes
    n = len(sizes)
    common = ((1 + net.sense_ranks) ** -W["rank"]).astype(np.float32)
    acommon = ((1 + net.sense_ranks) ** -W["antrank"]).astype(np.float32)
    P, Wt = [], []
    def senses(a, b, w):
        c = common if np.max(w, initial=0) > 0 else acommon
        P.append(np.column_stack([net.sense_words[a], net.sense_words[b]])); Wt.append((w * c[a] * c[b]).astype(np.float32))
    def syn(links, w):
        if np.all(w == 0): return
        a, b = links.T
        counts = sizes[a] * sizes[b]
        link = np.repeat(np.arange(len(a), dtype=np.int32), counts)
        place = np.arange(len(link), dtype=np.int32) - (np.cumsum(counts, dtype=np.int32) - counts)[link]
        q, r = np.divmod(place, sizes[b][link])
        senses(starts[a][link] + q, starts[b][link] + r, np.broadcast_to(w, len(a))[link])
    def M(links, sym=True):
        m = sparse.csr_array((np.ones(len(links), np.float32), links.T), (n, n))
        return m + m.T if sym else m
    def L(m): return np.column_stack(m.nonzero())
    own = np.flatnonzero(sizes > 1)
    syn(np.column_stack([own, own]), W["syn"])
    S = net.synset_links
    for k in ("similar", "also", "attribute", "entails"): syn(S[k], W[k])
    h = S["hypernym"]; kids = np.bincount(h[:, 1], minlength=n)
    syn(h, W["hypernym"] * kids[h[:, 1]] ** -W["crowd"])
    senses(*net.sense_links["derivation"].T, W["derivation"])
    senses(*net.sense_links["also"].T, W["also"])
    senses(*net.sense_links["antonym"].T, -W["ant"])
    A = M(np.concatenate([S["antonym"], net.sense_synsets[net.sense_links["antonym"]]]))
    Sim, H, D = M(S["similar"]), M(h, False), M(net.sense_synsets[net.sense_links["derivation"]])
    syn(L(sparse.triu(A)), -W["antset"])
    syn(L(Sim @ A), -W["antsat"])
    syn(L(sparse.triu(Sim @ A @ Sim)), -W["antsatsat"])
    syn(L(H @ A), -W["anthypo"])
    syn(L(D @ A), -W["antder"])
    syn(L(M(S["also"]) @ A), -W["antalso"])
    syn(L(sparse.triu(D)), W["derset"])
    return Graph(net.words, *distinct_pairs(np.concatenate(P), np.concatenate(Wt))).restricted(np.ones(len(net.words), bool))
