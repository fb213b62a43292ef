"""The same word queries and similarity tests for a model or vectors of any kind."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from ._arrays import Floats, Ids, unit_rows
from ._files import PathLike, numbered_lines
from .corpus.spelling import match
from .lblm import SemRegLBLM
from .loading import Vectors, as_keyed_vectors
from .patterns.queries import WordQueries
from .thesaurus.lines import malformed
from .thesaurus.matching import vocabulary_of


class DenseQueries(WordQueries):
    """`KeyedVectors` with `most_opposite`, and with our strict reader of scored pairs."""

    def __init__(self, keyed: KeyedVectors) -> None:
        self.keyed = keyed
        self.index_to_key, self.key_to_index = keyed.index_to_key, keyed.key_to_index

    def similarities_to(self, index: int) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(self.keyed.most_similar([index], topn=None))

    def similarities_between(self, first: Ids, second: Ids) -> Floats:
        vectors = self.keyed.vectors
        return np.einsum("ij,ij->i", unit_rows(vectors[first]), unit_rows(vectors[second]))

    def _why_missing(self, word: str) -> str:
        place = match([word], vocabulary_of(self))[0]
        hint = "" if place < 0 else f", which has {self.index_to_key[place]!r}"
        return f"{word!r} is not in the vocabulary{hint}"


def word_queries(vectors: Vectors) -> WordQueries:
    return vectors if isinstance(vectors, WordQueries) else DenseQueries(as_keyed_vectors(vectors))


def spelling(vectors: Vectors, word: str) -> str:
    """The word as a model that was trained on prose has it; for other vectors, as it is."""
    return vectors.spelling(word) if isinstance(vectors, SemRegLBLM) else word


class AnalogyScore(NamedTuple):
    accuracy: float
    correct: int
    answered: int
    total: int


def evaluate_analogies(vectors: Vectors, path: PathLike, encoding: str = "utf-8") -> AnalogyScore:
    """gensim's analogy test, on a file that is checked first: gensim skips bad lines silently."""
    questions = []
    for number, line in numbered_lines(path, encoding):
        words = line.split()
        if words and not words[0].startswith((":", "#")):
            if len(words) != 4:
                raise malformed(path, number, f"expected four words or : section, not {line!r:.60}")
            questions.append(" ".join(words))
    if not questions:
        raise ValueError(f"{path}: the file holds no questions")
    with tempfile.TemporaryDirectory() as folder:
        checked = Path(folder, "questions.txt")
        checked.write_text("\n".join([": all", *questions]), encoding="utf-8")
        result = as_keyed_vectors(vectors).evaluate_word_analogies(str(checked))[1][-1]
    correct = len(result["correct"])
    answered = correct + len(result["incorrect"])
    return AnalogyScore(correct / max(answered, 1), correct, answered, len(questions))
