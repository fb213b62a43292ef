"""A vector for a whole text, in which a negation reverses what follows it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, count, repeat
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from scipy import sparse

from .._util.arrays import Floats, unit_rows
from ..corpus.prose import Prose
from .keyed import as_keyed_vectors, counts_of

ENGLISH_NEGATIONS = frozenset([
    "not", "n't", "no", "never", "neither", "nor", "without", "cannot", "hardly", "scarcely",
    "barely", "ain't", "aren't", "can't", "couldn't", "didn't", "doesn't", "don't", "hadn't",
    "hasn't", "haven't", "isn't", "mustn't", "needn't", "shouldn't", "wasn't", "weren't", "won't",
    "wouldn't",
])  # fmt: skip
_CLAUSE_ENDS = frozenset([*".,;:!?()", "but"])
_REACH = 2  # tokens after a negation
_REVERSED_SHARE = 0.6  # of a word's weight: "not good" is less than "bad"
_RANK_POWER, _HEAVIEST_RANK = 0.25, 30_000  # a word weighs this power of its rank
_FUNCTION_WORDS = 60  # the commonest, which have no opposite to reverse into


def sentence_vectors(
    vectors: Any,
    texts: Iterable[str | Iterable[str]],
    negations: Collection[str] = ENGLISH_NEGATIONS,
) -> Floats:
    """A row for each text: the weighted mean of its words' unit vectors, at length 1.

    Common words weigh less. A text with no known word is a row of zeros.

    Args:
        vectors: A model or `KeyedVectors`. With a thesaurus, "not good" lands near "bad".
        texts: Token lists, or strings. A model reads a string as it read its corpus. For bare
            vectors, a token that they lack is lower-cased and parted from its punctuation.
        negations: Words that reverse the next two tokens, up to the end of the clause.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> not_good, bad = sentence_vectors(model, ["not good", "bad"])
        >>> bool(not_good @ bad > 0.5)
        True
    """
    if isinstance(texts, str) or isinstance(negations, str):
        raise TypeError("texts and negations must be lists: put a single string in one")
    keyed = as_keyed_vectors(vectors)
    split = [_tokens(vectors, keyed, t) if isinstance(t, str) else list(t) for t in texts]
    places: defaultdict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(places.__getitem__, chain.from_iterable(split)), np.int32)
    starts = np.cumsum([0, *map(len, split)])
    units, ranks = _units_and_ranks(keyed, list(places))

    folded = [str(word).lower().replace("’", "'") for word in places]
    negations = {word.lower() for word in negations}
    negates = np.array([word in negations for word in folded], bool)
    stops = np.array([word in _CLAUSE_ENDS for word in folded], bool)[ids]
    stops[starts[starts < len(ids)]] = True
    at = np.arange(len(ids))
    last_negation = np.maximum.accumulate(np.where(negates[ids], at, -1))
    is_reversed = (last_negation >= np.maximum.accumulate(at * stops)) & (
        at - last_negation <= _REACH
    )
    weights = (np.minimum(ranks, _HEAVIEST_RANK) ** _RANK_POWER * ~negates).astype(np.float32)[ids]
    weights[is_reversed & (ranks > min(_FUNCTION_WORDS, len(keyed) / 100))[ids]] *= -_REVERSED_SHARE
    return unit_rows(sparse.csr_array((weights, ids, starts), (len(split), len(places))) @ units)


def _tokens(source: Any, keyed: KeyedVectors, text: str) -> list[str]:
    if hasattr(source, "prose"):
        prose = Prose.of(source.prose)
        return prose.tokens(text) if prose else text.split()
    known, prose = keyed.key_to_index, Prose("en")
    return [t for word in text.split() for t in ([word] if word in known else prose.tokens(word))]


def _units_and_ranks(keyed: KeyedVectors, words: list[str]) -> tuple[Floats, Floats]:
    rows = np.fromiter(map(keyed.key_to_index.get, words, repeat(-1)), np.int64, len(words))
    vectors = np.zeros((len(words), keyed.vector_size), np.float32)
    vectors[rows >= 0] = keyed.vectors[rows[rows >= 0]]
    for place in np.flatnonzero(rows < 0).tolist() if getattr(keyed, "bucket", 0) else ():
        vectors[place] = keyed[words[place]]  # made up from its letters
    counts = counts_of(keyed)
    descending = counts if (counts[1:] <= counts[:-1]).all() else -np.sort(-counts)
    rarer = np.searchsorted(descending[::-1], np.append(counts, -1)[rows])
    return unit_rows(vectors), (len(counts) - rarer).astype(np.float32)
