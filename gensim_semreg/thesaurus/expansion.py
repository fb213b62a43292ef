"""The one expansion of a wordnet's senses and links into weighted pairs of words."""

import numpy as np
from scipy import sparse

from .._util.arrays import Floats, Ids
from ..corpus.spelling import first_alike
from .graph import LARGEST_LISTED_GROUP, Graph, distinct_pairs, link_matrix
from .wordnet import Wordnet

MAX_PAIRS = 30_000_000

# scripts/tune_regulariser.py tunes these together with the regulariser's constants.
SIMILAR = 0.9  # similar-to, also-see, verb groups and derivations, where a shared synset weighs 1
HYPERNYM = 0.45
INDIRECT_ANTONYM = 0.55  # the synsets of two antonyms, and those one link beyond
# A pair weighs the product of its senses' prominences to these powers.
SYNONYM_FADING = 0.18
ANTONYM_FADING = 0.05

_PROMINENT = 0.25
_LARGEST_OPPOSED_CLASS = 64  # synsets; "seven" is a cardinal, yet no opposite of "ordinal"


def expand(net: Wordnet) -> Graph:
    sizes, prominence = np.bincount(net.sense_synsets).astype(np.int32), _prominence(net)

    def weigh(kind: str, senses: Ids, of_synsets: bool) -> Floats:
        weight = {"synset": 1, "hypernym": HYPERNYM, "antonym": -1, "indirect": -INDIRECT_ANTONYM}
        fading = ANTONYM_FADING if kind in ("antonym", "indirect") else SYNONYM_FADING
        if kind == "antonym" and of_synsets:
            fading = 1  # the link names no words, so it is direct only for their main senses
        both = prominence[senses[:, 0]] * prominence[senses[:, 1]]
        return np.where(both > 0, weight.get(kind, SIMILAR) * both**fading, 0).astype(np.float32)

    linked = [(k, _sense_pairs(ids, sizes), True) for k, ids in _synset_links(net, sizes).items()]
    linked += [(kind, senses, False) for kind, senses in net.sense_links.items()]
    pairs = np.concatenate([net.sense_words[senses] for _, senses, _ in linked])
    weights = np.concatenate([weigh(*link) for link in linked])
    crowded = (sizes[net.sense_synsets] > LARGEST_LISTED_GROUP) & (prominence > 0)
    members = np.column_stack([net.sense_synsets[crowded], net.sense_words[crowded]])
    links = {"form": net.forms, "definition": _definitions(net, prominence)}
    return Graph.of(
        net.words, *distinct_pairs(pairs, weights), np.unique(members, axis=0), links
    ).pruned()


def _prominence(net: Wordnet) -> Floats:
    """How common each sense is beside its word's commonest, in any case; 0 if it is offensive."""
    frequency = (net.sense_counts + 1 / (1 + net.sense_ranks)).astype(np.float32)
    alike = first_alike(net.words)
    words, highest = alike[net.sense_words], np.zeros(len(net.words), np.float32)
    np.maximum.at(highest, words, frequency)
    # "Felt" is far more often a form of "feel" than a fabric.
    np.maximum.at(highest, alike[net.forms[:, 0]], highest[alike[net.forms[:, 1]]])
    prominence, offensive = frequency / highest[words], np.isin(net.sense_synsets, net.offensive)
    # A word that is often a slur stays one in its other senses.
    offensive |= np.isin(words, words[offensive & (prominence >= _PROMINENT)])
    return prominence * ~offensive


def _definitions(net: Wordnet, prominence: Floats) -> Ids:
    """Rows of (word, a word that defines one of its prominent senses)."""
    senses = prominence >= _PROMINENT
    size = max(len(net.words), len(net.sense_synsets))
    meanings = np.column_stack([net.sense_words[senses], net.sense_synsets[senses]])
    defined = (link_matrix(meanings, size) @ link_matrix(net.definitions, size)).tocoo()
    inoffensive = np.bincount(net.sense_words, prominence, size) > 0
    kept = (defined.row != defined.col) & inoffensive[defined.col]
    return np.column_stack([defined.row[kept], defined.col[kept]]).astype(np.int32)


def _synset_links(net: Wordnet, sizes: Ids) -> dict[str, Ids]:
    """For each kind of relation, the pairs of synsets whose senses all have it."""

    def both_ways(*links: Ids) -> sparse.csr_array:
        forward = link_matrix(np.concatenate(links), len(sizes))
        return forward + forward.T

    given, of_senses = net.synset_links, net.sense_links
    opposed = both_ways(given["antonym"], net.sense_synsets[of_senses["antonym"]])
    derived = net.sense_synsets[of_senses["derivation"]]
    steps = both_ways(given["similar"], given["derivation"], derived)
    steps += link_matrix(given["hypernym"], len(sizes))
    steps = sparse.csr_array(steps.multiply(steps.sum(axis=0)[None] <= _LARGEST_OPPOSED_CLASS))
    _check_size(np.diff(opposed.indptr)[steps.indices].sum())
    indirect = np.column_stack((sparse.triu(opposed) + steps @ opposed).nonzero())
    shared = np.flatnonzero(sizes > 1).astype(np.int32).repeat(2).reshape(-1, 2)
    return given | {"synset": shared, "indirect": indirect}


def _sense_pairs(links: Ids, sizes: Ids) -> Ids:
    """Each sense of one synset with each of the other. A few senses stand for a huge synset."""
    starts = np.cumsum(sizes, dtype=np.int32) - sizes
    source_sizes, target_sizes = np.minimum(sizes, LARGEST_LISTED_GROUP)[links.T]
    counts = source_sizes * target_sizes
    _check_size(counts.sum())
    link = np.arange(len(links), dtype=np.int32).repeat(counts)
    place = np.arange(len(link), dtype=np.int32) - (counts.cumsum(dtype=np.int32) - counts)[link]
    return starts[links][link] + np.column_stack(np.divmod(place, target_sizes[link]))


def _check_size(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise ValueError(f"one kind of link in this wordnet expands to over {MAX_PAIRS:,} pairs")
