"""gensim's analogy test."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from .._util.files import PathLike, malformed, numbered_lines
from ..vectors.keyed import as_keyed_vectors


class AnalogyScore(NamedTuple):
    accuracy: float
    correct: int
    answered: int
    total: int


def evaluate_analogies(vectors: Any, path: PathLike, encoding: str = "utf-8") -> AnalogyScore:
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
