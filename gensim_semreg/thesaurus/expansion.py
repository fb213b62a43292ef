"""The one expansion of a wordnet's senses and links into weighted pairs of words."""

import numpy as np
from scipy import sparse

from .._arrays import Floats, Ids
from .graph import LARGEST_LISTED_GROUP, Graph, distinct_pairs
from .wordnet import Wordnet

MAX_PAIRS = 30_000_000

WEIGHTS = {
    "synset": 1.0,
    "similar": 0.7,
    "also": 0.38,
    "hypernym": 0.5,
    "derivation": 1.0,
    "antonym": -1.0,
    # Antonymy is listed for two senses. It spreads to their synsets, and one link beyond.
    "opposed synset": -0.27,
    "opposed similar": -0.27,
    "opposed hypernym": -0.27,
    "opposed derivation": -0.21,
}
# A word's n-th commonest sense counts n to the power of minus this.
SYNONYM_FADING, ANTONYM_FADING = 0.25, 0.1


def expand(net: Wordnet) -> Graph:
    sizes = np.bincount(net.sense_synsets).astype(np.int32)
    linked = {kind: _sense_pairs(links, sizes) for kind, links in _synset_links(net, sizes).items()}
    parts = [
        _word_pairs(net, senses, WEIGHTS[kind])
        for kind, senses in [*linked.items(), *net.sense_links.items()]
    ]
    pairs, weights = map(np.concatenate, zip(*parts, strict=True))
    crowded = sizes[net.sense_synsets] > LARGEST_LISTED_GROUP
    members = np.column_stack([net.sense_synsets[crowded], net.sense_words[crowded]])
    return Graph(net.words, *distinct_pairs(pairs, weights), np.unique(members, axis=0)).pruned()


def _synset_links(net: Wordnet, sizes: Ids) -> dict[str, Ids]:
    """For each kind of relation, the pairs of synsets whose senses all have it."""

    def matrix(links: Ids, both_ways: bool = True) -> sparse.csr_array:
        forward = sparse.csr_array((np.ones(len(links), bool), links.T), (len(sizes), len(sizes)))
        return forward + forward.T if both_ways else forward

    given = dict(net.synset_links)
    antonyms = [given.pop("antonym"), net.sense_synsets[net.sense_links["antonym"]]]
    opposed = matrix(np.concatenate(antonyms))
    steps = {
        "similar": matrix(given["similar"]),
        "hypernym": matrix(given["hypernym"], both_ways=False),
        "derivation": matrix(net.sense_synsets[net.sense_links["derivation"]]),
    }
    spread = {"opposed synset": sparse.triu(opposed)}
    for kind, step in steps.items():
        _check_size(np.diff(opposed.indptr)[step.indices].sum())
        spread[f"opposed {kind}"] = step @ opposed
    given["synset"] = np.flatnonzero(sizes > 1).astype(np.int32).repeat(2).reshape(-1, 2)
    return given | {kind: np.column_stack(links.nonzero()) for kind, links in spread.items()}


def _sense_pairs(links: Ids, sizes: Ids) -> Ids:
    """Each sense of one synset with each of the other. A few senses stand for a huge synset."""
    starts = np.cumsum(sizes, dtype=np.int32) - sizes
    source_sizes, target_sizes = np.minimum(sizes, LARGEST_LISTED_GROUP)[links.T]
    counts = source_sizes * target_sizes
    _check_size(counts.sum())
    link = np.arange(len(links), dtype=np.int32).repeat(counts)
    place = np.arange(len(link), dtype=np.int32) - (counts.cumsum(dtype=np.int32) - counts)[link]
    return starts[links][link] + np.column_stack(np.divmod(place, target_sizes[link]))


def _word_pairs(net: Wordnet, senses: Ids, weight: float) -> tuple[Ids, Floats]:
    fading = SYNONYM_FADING if weight > 0 else ANTONYM_FADING
    first, second = 1 + net.sense_ranks[senses.T].astype(np.float32)
    return net.sense_words[senses], weight * (first * second) ** -fading


def _check_size(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise ValueError(f"one kind of link in this wordnet expands to over {MAX_PAIRS:,} pairs")
