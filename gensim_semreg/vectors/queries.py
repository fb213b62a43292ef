"""gensim's word queries, for any model that can score a word against the others."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, overload

import numpy as np
from gensim.matutils import argsort
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy.stats import pearsonr, spearmanr

from .._util.arrays import Floats, Ids, unit_rows
from .._util.checks import whole_number
from ..corpus.spelling import match
from .keyed import as_keyed_vectors, vocabulary_of
from .scored_pairs import PairSource, ScoredPair, scored_pairs

Ranking = list[tuple[str, float]]
Words = str | Iterable[str | tuple[str, float]] | None


class MatchedPairs(NamedTuple):
    """Scored pairs as word indices. `known` marks the pairs that `first` and `second` hold."""

    first: Ids
    second: Ids
    known: NDArray[np.bool_]
    scores: NDArray[np.float64]


class WordQueries(ABC):
    """The queries of `PatternVectors` and `JointVectors`. `len`, `in` and iteration work too."""

    index_to_key: list[str]
    key_to_index: dict[str, int]

    def _set_words(self, words: Iterable[str]) -> None:
        self.index_to_key = list(words)
        self.key_to_index = {word: index for index, word in enumerate(self.index_to_key)}

    @abstractmethod
    def similarities_to(self, index: int) -> Floats:
        """The similarity of one word to each word of `index_to_key`."""

    @abstractmethod
    def similarities_between(self, first: Ids, second: Ids) -> Floats:
        """The similarity of each pair of word indices."""

    def __contains__(self, word: object) -> bool:
        return word in self.key_to_index

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.index_to_key)

    def get_index(self, word: str) -> int:
        """A word's place in `index_to_key`.

        Args:
            word: An unknown one is a `KeyError` that says why it is missing.

        Examples:
            >>> vectors.index_to_key[vectors.get_index("cat")]
            'cat'
        """
        if word not in self.key_to_index:
            raise KeyError(self._why_missing(word))
        return self.key_to_index[word]

    def similarity(self, w1: str, w2: str) -> float:
        """How alike two words are, from -1 to 1.

        Args:
            w1: A word.
            w2: Another.

        Examples:
            >>> vectors.similarity("cat", "dog") > vectors.similarity("cat", "tea")
            True
        """
        first, second = (np.array([self.get_index(word)], np.int32) for word in (w1, w2))
        return float(self.similarities_between(first, second)[0])

    @overload
    def most_similar(
        self,
        positive: Words = ...,
        negative: Words = ...,
        topn: int = ...,
        restrict_vocab: int | None = ...,
    ) -> Ranking: ...

    @overload
    def most_similar(
        self,
        positive: Words = ...,
        negative: Words = ...,
        *,
        topn: None,
        restrict_vocab: int | None = ...,
    ) -> Floats: ...

    def most_similar(
        self,
        positive: Words = None,
        negative: Words = None,
        topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Ranking | Floats:
        """Words by their mean similarity to the given ones, as (word, similarity).

        Args:
            positive: A word, or a list of words or of (word, weight).
            negative: The same, for words that count against.
            topn: How many to give. With None, the result is an array with every word's score.
            restrict_vocab: Search only so many of the first words.

        Examples:
            >>> sorted(word for word, _ in vectors.most_similar("tea", topn=3))
            ['beer', 'milk', 'wine']
        """
        weighted = [*self._weighted(positive, 1), *self._weighted(negative, -1)]
        total = sum(abs(weight) for _, weight in weighted)
        if not total:
            raise ValueError("cannot compute similarity with no input")
        scores = np.zeros(len(self), np.float32)
        for index, weight in weighted:
            scores += weight / total * self.similarities_to(index)
        if restrict_vocab is not None:
            scores = scores[: whole_number("restrict_vocab", restrict_vocab, 1)]
        if topn is None:
            return scores
        count = whole_number("topn", topn, 0)
        self._rule_out(scores, [index for index, _ in weighted])
        best = argsort(scores, count, reverse=True)
        return [(self.index_to_key[i], float(scores[i])) for i in best if scores[i] > -np.inf]

    def most_opposite(
        self, word: str, topn: int = 10, restrict_vocab: int | None = None
    ) -> Ranking:
        """The words with the lowest similarity to one word, lowest first. Near 0 is no evidence.

        Args:
            word: That word.
            topn: How many to give.
            restrict_vocab: Search only so many of the first words.

        Examples:
            >>> vectors.most_opposite("tea", topn=1)[0][0] in kinds[0]
            True
        """
        count = whole_number("topn", topn, 0)
        ranking = self.most_similar(negative=[word], topn=count, restrict_vocab=restrict_vocab)
        return [(other, 0.0 - score) for other, score in ranking]

    def evaluate_word_pairs(
        self,
        pairs: PairSource,
        delimiter: str | None = None,
        encoding: str = "utf-8",
        restrict_vocab: int | None = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Any, Any, float]:
        """Pearson's r, Spearman's rho and the percentage of unknown pairs, as gensim gives them.

        Args:
            pairs: A file, or a list of (word, word, score).
            delimiter: Between a file's columns, where it is not plain from the file.
            encoding: Of the file.
            restrict_vocab: Only so many of the first words count as known.
            case_insensitive: Match words in any case.
            dummy4unknown: Score unknown pairs as 0, in place of skipping them.

        Examples:
            >>> pairs = [("cat", word, n) for n, word in enumerate(["emu", "tea", "pig", "dog"])]
            >>> pearson, spearman, percent_unknown = vectors.evaluate_word_pairs(pairs)
            >>> percent_unknown
            25.0
        """
        read = scored_pairs(pairs, delimiter, encoding)
        matched = self.match_pairs(read, restrict_vocab, case_insensitive)
        ours = np.zeros(len(read))
        ours[matched.known] = self.similarities_between(matched.first, matched.second)
        used = matched.known | dummy4unknown
        theirs, ours = matched.scores[used], ours[used]
        return pearsonr(theirs, ours), spearmanr(theirs, ours), 100 * float(np.mean(~matched.known))

    def match_pairs(
        self,
        pairs: list[ScoredPair],
        restrict_vocab: int | None = None,
        case_insensitive: bool = True,
    ) -> MatchedPairs:
        """Among words that differ only in case, the first, which is the most frequent, stands."""
        fold = str.upper if case_insensitive else str
        words = list(enumerate(self.index_to_key[:restrict_vocab]))
        index = {fold(word): i for i, word in reversed(words)}
        found = [[index.get(fold(word), -1) for word in pair[:2]] for pair in pairs]
        indices = np.array(found, np.int32).reshape(-1, 2)
        known = indices.min(axis=1) >= 0
        if known.sum() < 2:
            raise ValueError(f"only {known.sum()} of the {len(pairs)} pairs have both words known")
        scores = np.array([pair.score for pair in pairs])
        return MatchedPairs(indices[known, 0], indices[known, 1], known, scores)

    def _why_missing(self, word: str) -> str:
        return f"Key {word!r} not present"

    def _rule_out(self, scores: Floats, given: list[int]) -> None:
        """Set the scores of words that must not be ranked to minus infinity."""
        scores[[index for index in given if index < len(scores)]] = -np.inf

    def _weighted(self, words: Words, sign: int) -> list[tuple[int, float]]:
        """As in gensim, a weight given with a word replaces the sign."""
        entries = [words] if isinstance(words, str) else [] if words is None else words
        pairs = [entry if isinstance(entry, tuple) else (entry, sign) for entry in entries]
        return [(self.get_index(word), float(weight)) for word, weight in pairs]


class DenseQueries(WordQueries):
    """`KeyedVectors` with `most_opposite`, and with our strict reader of scored pairs."""

    def __init__(self, keyed: KeyedVectors) -> None:
        self.keyed = keyed
        self.index_to_key, self.key_to_index = keyed.index_to_key, keyed.key_to_index
        self._unseen: dict[str, int] = {}  # words that subwords give a vector, numbered after all

    def get_index(self, word: str) -> int:
        if word not in self and bool(getattr(self.keyed, "bucket", 0)):
            return self._unseen.setdefault(word, len(self) + len(self._unseen))
        return super().get_index(word)

    def _rows(self, indices: Iterable[int]) -> Floats:
        unseen, rows = list(self._unseen), self.keyed.vectors
        return np.array(
            [rows[i] if i < len(self) else self.keyed[unseen[i - len(self)]] for i in indices]
        )

    def similarities_to(self, index: int) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(self.keyed.most_similar([self._rows([index])[0]], topn=None))

    def similarities_between(self, first: Ids, second: Ids) -> Floats:
        return np.einsum("ij,ij->i", unit_rows(self._rows(first)), unit_rows(self._rows(second)))

    def _why_missing(self, word: str) -> str:
        place = match([word], vocabulary_of(self))[0]
        hint = "" if place < 0 else f", which has {self.index_to_key[place]!r}"
        return f"{word!r} is not in the vocabulary{hint}"


def word_queries(vectors: Any) -> WordQueries:
    return vectors if isinstance(vectors, WordQueries) else DenseQueries(as_keyed_vectors(vectors))


def spelling(vectors: Any, word: str) -> str:
    """The word as a model that was trained on prose has it; for other vectors, as it is."""
    return vectors.spelling(word) if hasattr(vectors, "spelling") else word
