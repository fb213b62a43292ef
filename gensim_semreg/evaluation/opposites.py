"""How well vectors know opposites: closest-opposite questions, and synonyms against antonyms."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import kernels
from .._util.arrays import Floats, Ids, padded, unit_rows
from .._util.files import PathLike, at_line, numbered_lines
from ..corpus.spelling import match
from ..thesaurus import Thesaurus, as_thesaurus
from ..thesaurus.graph import distinct_pairs
from ..vectors.keyed import as_keyed_vectors, vectors_of, vocabulary_of

_QUESTION = re.compile(r"([^:]+):([^:]+)::([^:]+)")
_BETWEEN_CHOICES = re.compile(r"[,;]\s|\t|(?<!\d)[,;]|[,;](?!\d)")  # not the comma in 1,000
_RANDOM_PAIRS = 10_000


class Question(NamedTuple):
    target: str
    choices: list[str]
    answer: str


@dataclass(frozen=True, repr=False)
class OppositesScore:
    """What `evaluate_opposites` gives.

    Attributes:
        correct: The number of right answers.
        answered: The number of questions that were not skipped.
        total: The number of all questions.
    """

    correct: int
    answered: int
    total: int

    @property
    def precision(self) -> float:
        """Correct answers, as a share of those given."""
        return self.correct / max(self.answered, 1)

    @property
    def recall(self) -> float:
        """Correct answers, as a share of all questions."""
        return self.correct / max(self.total, 1)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.correct / max(self.answered + self.total, 1)

    def __repr__(self) -> str:
        return (
            f"F1 {self.f1:.3f} (precision {self.precision:.3f}, recall {self.recall:.3f}): "
            f"{self.correct:,} correct of {self.answered:,} answered, of {self.total:,} questions"
        )


def evaluate_opposites(
    vectors: Any, questions_path: PathLike, encoding: str = "utf-8"
) -> OppositesScore:
    """Answer closest-opposite questions with the least similar choice.

    A question is skipped when its target, or every choice, is unknown.

    Args:
        vectors: A model, or anything with `index_to_key` and `similarity`.
        questions_path: A file with `target: choice choice ... :: answer` on each line. Commas
            between the choices allow phrases.
        encoding: Of that file.

    Examples:
        >>> from pathlib import Path
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> _ = Path("questions.txt").write_text("good: great bad early :: bad")
        >>> evaluate_opposites(model, "questions.txt").f1
        1.0
    """
    return answer_questions(vectors, read_questions(questions_path, encoding))


def answer_questions(vectors: Any, questions: Sequence[Question]) -> OppositesScore:
    vectors = vectors_of(vectors)
    if not (hasattr(vectors, "index_to_key") and hasattr(vectors, "similarity")):
        raise TypeError(f"vectors must be a model or KeyedVectors, not {vectors!r:.60}")
    asked = list({word for q in questions for word in (q.target, *q.choices)})
    places = match(asked, vocabulary_of(vectors)).tolist()
    keys = {w: vectors.index_to_key[i] for w, i in zip(asked, places, strict=True) if i >= 0}
    outcomes = []
    for target, choices, answer in questions:
        known = [choice for choice in choices if choice in keys]
        if target in keys and known:
            similarities = [vectors.similarity(keys[target], keys[choice]) for choice in known]
            outcomes.append(known[int(np.argmin(similarities))] == answer)
    return OppositesScore(sum(outcomes), len(outcomes), len(questions))


def read_questions(path: PathLike, encoding: str = "utf-8") -> list[Question]:
    questions = list(_questions(path, encoding))
    if not questions:
        raise ValueError(f"{path}: the file holds no questions")
    return questions


def _questions(path: PathLike, encoding: str) -> Iterator[Question]:
    for number, line in numbered_lines(path, encoding):
        if line.strip() and not line.lstrip().startswith("#"):
            with at_line(path, number):
                yield _question(line)


def _question(line: str) -> Question:
    parts = _QUESTION.fullmatch(line)
    target, listed, answer = (p.strip() for p in parts.groups()) if parts else ("", "", "")
    cells = _BETWEEN_CHOICES.split(listed)
    choices = [cell.strip() for cell in cells if cell.strip()] if cells[1:] else listed.split()
    if not (target and answer and choices[1:]):
        raise ValueError(f"expected target: choice choice ... :: answer, not {line!r:.60}")
    place = match([answer], choices)[0]
    if place < 0:
        raise ValueError(f"the answer {answer!r:.40} is not among the choices {choices!r:.80}")
    return Question(target, choices, choices[place])


@dataclass(frozen=True, repr=False, eq=False)
class Separation:
    """What `evaluate_separation` gives. Print it for a summary.

    Attributes:
        synonyms: The cosine of each pair of synonyms.
        antonyms: The cosine of each pair of antonyms.
        random: The cosines of random pairs of the same words.
    """

    synonyms: Floats
    antonyms: Floats
    random: Floats

    @property
    def auc(self) -> float:
        """The chance that a synonym pair is closer than an antonym pair; NaN without both."""
        return area_under_curve(self.synonyms, self.antonyms)

    def __repr__(self) -> str:
        kinds = {"synonym": self.synonyms, "antonym": self.antonyms, "random": self.random}
        lines = [
            f"{len(cosines):,} {kind} pairs: mean cosine {cosines.mean():+.2f}"
            for kind, cosines in kinds.items()
            if len(cosines)
        ]
        if len(self.synonyms) and len(self.antonyms):
            lines.append(f"AUC of synonyms over antonyms: {self.auc:.3f}")
        return "\n".join(lines)


def evaluate_separation(vectors: Any, thesaurus: Thesaurus | PathLike) -> Separation:
    """How far apart some vectors put the synonyms and antonyms that they know.

    Args:
        vectors: A model or `KeyedVectors`.
        thesaurus: "wordnet", a path or a `Thesaurus`. Hold its pairs out of training to learn how
            well the vectors generalise.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> evaluate_separation(model, "wordnet").auc > 0.9
        True
    """
    vectors = as_keyed_vectors(vectors)
    graph = as_thesaurus(thesaurus).graph
    pairs, weights, _ = graph.training_pairs()
    pairs = match(graph.words, vocabulary_of(vectors))[pairs]
    known = (pairs >= 0).all(axis=1)
    pairs, weights = distinct_pairs(pairs[known], weights[known])
    if not len(pairs):
        raise ValueError("no pair of the thesaurus has both its words in the vectors")
    units = padded(unit_rows(vectors.vectors))

    def cosines(rows: Ids) -> Floats:
        return kernels.pair_dots(units, *rows.T)

    drawn = np.random.default_rng(0).choice(np.unique(pairs), (_RANDOM_PAIRS, 2))
    random = drawn[drawn[:, 0] != drawn[:, 1]]
    return Separation(cosines(pairs[weights > 0]), cosines(pairs[weights < 0]), cosines(random))


def area_under_curve(higher: NDArray[Any], lower: NDArray[Any]) -> float:
    """The share of pairs of one score from each side that are in order; a tie counts half."""
    if not (len(higher) and len(lower)):
        return np.nan
    lower = np.sort(lower)
    beaten = np.searchsorted(lower, higher, "left") + np.searchsorted(lower, higher, "right")
    return float(beaten.mean() / (2 * len(lower)))
