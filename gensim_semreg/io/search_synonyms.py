"""Synonym rules for Solr, Elasticsearch and OpenSearch, fit to deploy."""

import csv
from collections import defaultdict
from typing import Any
from unicodedata import ucd_3_2_0

import numpy as np
import regex
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from .._native import kernels
from .._util.arrays import Floats, Ids, padded, unit_rows
from .._util.checks import real_number, whole_number
from .._util.files import PathLike, extension
from .._util.messages import option
from .._util.writing import check_output, writing_text
from ..semantics.overlay import Overlay
from ..thesaurus import Thesaurus, as_thesaurus
from ..thesaurus.formats.solr import solr_line
from ..thesaurus.graph import pair_keys
from ..vectors.keyed import as_keyed_vectors, counts_of, vocabulary_of

# What Lucene's StandardAnalyzer keeps whole. It would reduce "c++" to "c", and "½" to nothing.
_PIECE = r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*"
_TERM = regex.compile(rf"(?=.{{1,200}}$){_PIECE}([-'., _]{_PIECE})*\.?")
_LEAST_WEIGHT = 0.6  # of a dictionary's pair; hypernyms and rare senses weigh less
_LEAST_CONTENT = 0.7  # keeps function words out
_MOST_BEHIND = 0.15  # a word's best pair, in merit


def export_solr(
    vectors: Any,
    path: PathLike,
    thesaurus: Thesaurus | PathLike | None = None,
    *,
    threshold: float = 0.65,
    topn: int = 5,
    limit: int = 30_000,
) -> int:
    """Write synonym rules for Solr, Elasticsearch and OpenSearch; returns how many there are.

    A synonym is one that the thesaurus lists and the vectors confirm, so no rule expands to an
    opposite or a mere sibling.

    Args:
        vectors: A model, or vectors of any kind.
        path: It gets a line `word => word, synonym, ...` for each word. A `.csv` file gets each
            pair with its cosine instead: review it, and pass it back as `thesaurus`.
        thesaurus: The source of the pairs; by default the model's own.
        threshold: The lowest cosine of a pair. Lower it for more rules.
        topn: The most synonyms of a word.
        limit: Only so many of the commonest words take part.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> export_solr(model, "synonyms.txt") > 100
        True
    """
    threshold = real_number("threshold", threshold, 0.01, 1)
    topn, limit = whole_number("topn", topn, 1), whole_number("limit", limit, 2)
    thesaurus = getattr(vectors, "thesaurus", None) if thesaurus is None else thesaurus
    if thesaurus is None:
        raise ValueError(
            "vectors alone cannot tell synonyms from opposites and siblings: pass "
            f"{option('thesaurus', 'wordnet')}, or your own"
        )
    check_output(path, [] if isinstance(thesaurus, Thesaurus) else [thesaurus])
    keyed = as_keyed_vectors(vectors)
    overlay = Overlay.of(as_thesaurus(thesaurus).graph, vocabulary_of(keyed), counts_of(keyed))
    pairs, cosines = _confirmed_synonyms(keyed, overlay, threshold, limit)
    opposed = set(map(frozenset, overlay.pairs[overlay.weights < 0].tolist()))
    terms = [word.replace("_", " ") for word in overlay.words]
    rules: defaultdict[int, list[int]] = defaultdict(list)
    rows = [("word1", "word2", "relation", "cosine")]
    for (a, b), cosine in zip(pairs.tolist(), cosines.tolist(), strict=True):
        joining = [(rules.get(a, []), b), (rules.get(b, []), a)]
        if all(
            len(rule) < topn and not any(frozenset((term, new)) in opposed for term in rule)
            for rule, new in joining
        ):
            rules[a].append(b)
            rules[b].append(a)
            rows.append((terms[a], terms[b], "synonym", f"{cosine:.3f}"))
    with writing_text(path) as stream:
        if extension(path) == ".csv":
            csv.writer(stream).writerows(rows)
        else:
            for word, others in sorted(rules.items()):
                stream.write(solr_line([terms[word]], [terms[i] for i in (word, *others)]))
    return len(rules)


def _confirmed_synonyms(
    keyed: KeyedVectors, overlay: Overlay, threshold: float, limit: int
) -> tuple[Ids, Floats]:
    """Pairs of rows and their cosines, the surest first."""
    usable = np.zeros(overlay.size, bool)
    common = np.argsort(overlay.ranks[: len(overlay.words)], kind="stable")[:limit]
    usable[common] = [_is_a_term(overlay.words[row]) for row in common.tolist()]
    is_sure = (overlay.weights >= _LEAST_WEIGHT) & _both(overlay.content > _LEAST_CONTENT, overlay)
    chosen = _both(usable, overlay) & (is_sure | (overlay.binding & (overlay.weights > 0)))
    pairs, weights = overlay.pairs[chosen], overlay.weights[chosen]
    rows, places = np.unique(pairs, return_inverse=True)
    places = places.reshape(-1, 2).astype(np.int32)
    cosines = kernels.pair_dots(padded(unit_rows(keyed.vectors[rows])), *places.T)
    # A word's common sense has its best synonym; one that is far behind belongs to another sense.
    merits = cosines * np.minimum(weights, 1) * np.sqrt(overlay.commonness[pairs].min(axis=1))
    best = np.zeros(len(rows))
    np.maximum.at(best, places.ravel(), merits.repeat(2))
    is_near_best = (merits >= best[places].max(axis=1) - _MOST_BEHIND) | overlay.binding[chosen]
    order = np.lexsort((pair_keys(pairs), -merits))
    order = order[(is_near_best & (cosines >= threshold))[order]]
    return pairs[order], cosines[order]


def _both(flags: NDArray[np.bool_], overlay: Overlay) -> NDArray[np.bool_]:
    return flags[overlay.pairs[:, 0]] & flags[overlay.pairs[:, 1]]


def _is_a_term(word: str) -> bool:
    """A letter that is newer than the search engine's Unicode would be dropped too."""
    return bool(_TERM.fullmatch(word)) and all(ucd_3_2_0.category(c) != "Cn" for c in word)
