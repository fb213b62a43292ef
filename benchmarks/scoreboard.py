"""Development measures of word vectors: their lists, their scores for given pairs, and their uses.

A word with no vector counts as unrelated to all others, so dropping hard words does not pay.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.parsing.porter import PorterStemmer
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from gensim_semreg import sentence_vectors
from gensim_semreg._util.arrays import Floats, unit_rows
from gensim_semreg.evaluation.opposites import area_under_curve
from gensim_semreg.vectors.scored_pairs import scored_pairs

ANALOGY_WORDS = 30_000
_LIKED = ("good", "excellent", "happy", "love", "wonderful")
_DISLIKED = ("bad", "terrible", "sad", "hate", "awful")
_stem = cache(PorterStemmer().stem)

MEASURES = {
    "nearest": "neighbours that people wrote in the word's place",
    "farthest": "the most opposite word is people's antonym",
    "gre": "closest opposites",
    "antonyms": "AUC of synonyms over antonyms",
    "verbs": "similarity of verbs",
    "men": "relatedness, MEN",
    "related": "relatedness, WordSim",
    "rare": "similarity of rare words",
    "categories": "neighbours of the same kind",
    "lexicon": "sentiment from ten seeds",
    "sentences": "similarity of sentences",
    "meaning": "analogies of meaning",
    "family": "those of kinship",
    "forms": "analogies of word forms",
}


def correlation(vectors: Any, path: Path) -> float:
    """Spearman's, over the scored pairs that the vectors know."""
    known = [pair for pair in scored_pairs(path) if pair[0] in vectors and pair[1] in vectors]
    return spearmanr([(vectors.similarity(a, b), score) for a, b, score in known])[0]


@cache
def _table(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


@cache
def _analogies() -> list[tuple[str, list[str]]]:
    questions = []
    for line in Path(datapath("questions-words.txt")).read_text().lower().splitlines():
        if line.startswith(":"):
            section = line[1:].strip()
        else:
            questions.append((section, line.split()))
    return questions


class Scoreboard:
    """Each name in MEASURES is a method. `folder` holds a tab-separated file for most of them."""

    def __init__(self, vectors: KeyedVectors, folder: Path) -> None:
        self._vectors, self._folder = vectors, folder
        self._units = unit_rows(vectors.vectors)

    def scores(self, names: Iterable[str] = MEASURES) -> dict[str, float]:
        return {name: float(getattr(self, name)()) for name in names}

    def nearest(self) -> float:
        """The share of a word's five nearest stems that people wrote in its place."""
        rows, hits = self._rows("nearest"), 0
        for (word, *written), cosines in zip(rows, self._search(rows), strict=True):
            bar = np.partition(cosines[:5000], -40)[-40]  # common words set a high one
            near = np.flatnonzero(cosines >= bar)
            found = (self._vectors.index_to_key[i] for i in near[np.argsort(-cosines[near])][:40])
            stems = [stem for stem in dict.fromkeys(map(_stem, found)) if stem != _stem(word)]
            hits += len(set(map(_stem, written)).intersection(stems[:5]))
        return hits / (5 * len(rows))

    def farthest(self) -> float:
        """How often the most opposite word is an antonym that people think of."""
        rows = self._rows("farthest")
        found = (self._vectors.index_to_key[i] for i in self._search(rows).argmin(axis=1))
        return np.mean([word in row[1:] for word, row in zip(found, rows, strict=True)])

    def gre(self) -> float:
        right = []
        for target, answer, *choices in self._rows("gre"):
            known = [word for word in choices if word in self._vectors and target in self._vectors]
            right.append(
                known and known[(self._of(known) @ self._of([target])[0]).argmin()] == answer
            )
        return np.mean(list(map(bool, right)))

    def soft_gre(self) -> float:
        """`gre` with partial credit for near misses, which makes a steadier guide for tuning."""
        credit = []
        for target, answer, *choices in self._rows("gre"):
            chances = np.exp(-(self._of(choices) @ self._of([target])[0]) / 0.04)
            known = target in self._vectors and answer in self._vectors
            credit.append(known * chances[choices.index(answer)] / chances.sum())
        return np.mean(credit)

    def antonyms(self) -> float:
        """The chance that a pair of synonyms is closer than a pair of antonyms."""
        cosines, opposed = self._pairs("antonyms")
        return area_under_curve(cosines[opposed == 0], cosines[opposed == 1])

    def verbs(self) -> float:
        return spearmanr(*self._pairs("verbs"))[0]

    def men(self) -> float:
        return spearmanr(*self._pairs("men"))[0]

    def related(self) -> float:
        return spearmanr(*self._pairs("related"))[0]

    def rare(self) -> float:
        return spearmanr(*self._pairs("rare"))[0]

    def categories(self) -> float:
        """The share of a word's five nearest, among the listed words, that are of its kind."""
        words, kinds = map(np.array, zip(*dict(self._rows("categories")).items(), strict=True))
        units = self._of(words)
        nearest = np.argsort(-units @ units.T, axis=1)[:, 1:6]
        return np.mean((kinds[nearest] == kinds[:, None]) * units.any(axis=1)[:, None])

    def lexicon(self) -> float:
        """How well ten seed words order others by sentiment."""
        words, values = zip(*self._rows("lexicon"), strict=True)
        axis = self._of(_LIKED).sum(axis=0) - self._of(_DISLIKED).sum(axis=0)
        return spearmanr(self._of(words) @ axis, np.array(values, float))[0]

    def sentences(self) -> float:
        """Sentence similarity from centred means of word vectors, with common words damped."""
        rows, index = self._rows("sentences"), self._vectors.key_to_index
        sums = []
        for words in (text.split() for row in rows for text in row[:2]):
            ranks = 1 + np.array([index.get(word, len(index)) for word in words])
            sums.append(ranks / (ranks + 100) @ self._of(words))
        means = unit_rows(np.array(sums))
        means = unit_rows(means - means.mean(axis=0))
        return spearmanr((means[::2] * means[1::2]).sum(axis=1), [float(r[2]) for r in rows])[0]

    def sentence_vectors(self) -> float:
        """`sentences`, with the package's own sentence vectors."""
        rows = self._rows("sentences")
        found = sentence_vectors(self._vectors, [text.split() for row in rows for text in row[:2]])
        return spearmanr((found[::2] * found[1::2]).sum(axis=1), [float(r[2]) for r in rows])[0]

    def negation(self) -> float:
        """Each row has a sentence, two that contradict it, and last its paraphrase."""
        right = []
        for row in self._rows("negation"):
            sentence, *others = sentence_vectors(self._vectors, [text.split() for text in row])
            right.append(np.argmax(np.array(others) @ sentence) == len(others) - 1)
        return np.mean(right)

    def rules(self, solr_file: Path) -> tuple[float, float]:
        """The share of expansions that people wrote, and the share of words that have any."""
        lines = (line.partition("=>") for line in solr_file.read_text("utf-8").splitlines())
        terms = {word.strip(): others.split(",") for word, _, others in lines}
        right, made, covered = 0, 0, []
        for word, *written in self._rows("nearest"):
            stems = {_stem(term.strip()) for term in terms.get(word, ())} - {_stem(word)}
            right, made = right + len(stems & set(map(_stem, written))), made + len(stems)
            covered.append(bool(stems))
        return right / made, np.mean(covered)

    def meaning(self) -> float:
        return np.mean([right for kind, right in self._solved if not kind.startswith("gram")])

    def family(self) -> float:
        return np.mean([right for kind, right in self._solved if kind == "family"])

    def forms(self) -> float:
        return np.mean([right for kind, right in self._solved if kind.startswith("gram")])

    @cached_property
    def _solved(self) -> list[tuple[str, bool]]:
        """Google's analogies among the commonest words, each with its section."""
        index = {word: i for i, word in enumerate(self._vectors.index_to_key[:ANALOGY_WORDS])}
        asked = [(kind, words) for kind, words in _analogies() if all(w in index for w in words)]
        ids = np.array([[index[word] for word in words] for _, words in asked])
        units, answers = self._units[:ANALOGY_WORDS], []
        for batch in np.array_split(ids[:, :3], len(ids) // 128 + 1):
            a, b, c = units[batch.T]
            cosines = (b - a + c) @ units.T
            np.put_along_axis(cosines, batch, -np.inf, axis=1)
            answers += cosines.argmax(axis=1).tolist()
        return list(zip([kind for kind, _ in asked], ids[:, 3] == answers, strict=True))

    def _rows(self, name: str) -> list[list[str]]:
        return _table(self._folder / f"{name}.tsv")

    def _of(self, words: Sequence[str]) -> Floats:
        units = np.zeros((len(words), self._vectors.vector_size), np.float32)
        for row, word in enumerate(words):
            if word in self._vectors.key_to_index:
                units[row] = self._units[self._vectors.key_to_index[word]]
            elif word in self._vectors:  # made up from its letters
                units[row] = unit_rows(self._vectors[word][None])
        return units

    def _search(self, rows: list[list[str]]) -> Floats:
        return self._of([row[0] for row in rows]) @ self._units.T

    def _pairs(self, name: str) -> tuple[Floats, Floats]:
        first, second, values = zip(*(row[:3] for row in self._rows(name)), strict=True)
        return (self._of(first) * self._of(second)).sum(axis=1), np.array(values, np.float32)
