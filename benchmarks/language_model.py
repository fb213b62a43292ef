"""Perplexity and sentence ranking beside KenLM."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import kenlm
import numpy as np

from gensim_semreg import SemRegLBLM

from .harness import sentences_of, table
from .training_speed import EQUAL_WORK, TRIGRAM
from .workspace import Workspace

Sentences = list[list[str]]
RARE = "<rare>"  # KenLM keeps <unk> for itself

# Chosen on the validation file.
PTB_BEST = {
    "vector_size": 150, "epochs": 8, "negative": 64, "dropout": 0.2, "maxent_order": 4,
    "maxent_size": 10**8, "maxent_rate": 0.4,
}  # fmt: skip
_PTB_ROWS = [
    ("Defaults", {}, ""),
    ("Trigram, as timed at equal work", EQUAL_WORK | {"maxent_order": 0}, ""),
    ("The same with max-ent", EQUAL_WORK, ""),
    ("Trigram, the paper's settings", TRIGRAM | {"negative": 50, "maxent_order": 0}, "164"),
    ("The same with max-ent", TRIGRAM | {"negative": 50, "maxent_size": 10**8}, "143"),
    ("Trigram, otherwise at defaults", TRIGRAM | {"maxent_order": 0}, ""),
    ("The same with max-ent", TRIGRAM, ""),
    ("Best found", PTB_BEST, ""),
]


class KneserNey:
    """KenLM over the vocabulary that we would keep, with all other words as one."""

    def __init__(self, space: Workspace, corpus: Path, min_count: int, order: int) -> None:
        counts: Counter[str] = Counter()
        with corpus.open(encoding="utf-8") as lines:
            for line in lines:
                counts.update(line.split())
        self.words = {word for word, n in counts.items() if n >= min_count} - {"<unk>"}

        def write(to: Path) -> None:
            with corpus.open(encoding="utf-8") as lines, to.open("w", encoding="utf-8") as out:
                out.writelines(self.line(line.split()) + "\n" for line in lines)

        self.model = kenlm.Model(str(space.kenlm(corpus.stem, write, order)))

    def line(self, sentence: list[str]) -> str:
        return " ".join(word if word in self.words else RARE for word in sentence)

    def score(self, sentences: Sentences) -> Any:
        return np.log(10) * np.array([self.model.score(self.line(s)) for s in sentences])

    def perplexity(self, sentences: Sentences) -> float:
        return np.exp(-self.score(sentences).sum() / sum(len(s) + 1 for s in sentences))


def measure(space: Workspace) -> Iterator[str]:
    yield "## The language model"
    yield _treebank(space)
    ours, peer = SemRegLBLM.load(space.plain_model()), KneserNey(space, space.english(), 5, 5)
    test = sentences_of(space.held_out())
    trigram = KneserNey(space, space.english(), 5, 3)
    rows = [
        ["Ours at defaults", f"{ours.perplexity(test, unknown='class'):.1f}"],
        [
            "The same with `normalize=False`",
            f"{ours.perplexity(test, unknown='class', normalize=False):.1f}",
        ],
        ["KenLM 5-gram", f"{peer.perplexity(test):.1f}"],
        ["KenLM 3-gram", f"{trigram.perplexity(test):.1f}"],
    ]
    method = "The whole test file. All models treat words seen under 5 times as one word: "
    method += '`unknown="class"`.'
    yield table("English perplexity", method, ["", "Perplexity"], rows)
    yield _ranking(space, ours, peer, test)


def _treebank(space: Workspace) -> str:
    test, rows = sentences_of(space.ptb("test")), []
    for label, settings, published in _PTB_ROWS:
        model = SemRegLBLM(space.ptb("train"), min_count=1, workers=1, **settings)
        shown = ", ".join(f"{name}={value}" for name, value in settings.items())
        rows.append(
            [
                label,
                shown and f"`{shown}`",
                f"{model.perplexity(test, unknown='class'):.1f}",
                published,
            ]
        )
    for order, published in (3, "161"), (5, ""):
        perplexity = KneserNey(space, space.ptb("train"), 1, order).perplexity(test)
        rows.append([f"KenLM {order}-gram", "", f"{perplexity:.1f}", published])
    method = (
        "Test perplexity with `min_count=1`; settings were chosen on the validation file. This "
        "is the Treebank column of Zweig's table 2."
    )
    return table("Penn Treebank", method, ["", "Settings", "Perplexity", "Zweig"], rows)


def _ranking(space: Workspace, ours: SemRegLBLM, peer: KneserNey, test: Sentences) -> str:
    rng = np.random.default_rng(0)
    originals, swapped, garbled = [s for s in test if len(set(s)) > 3][:2000], [], []
    for s in originals:
        i = rng.choice([i for i in range(len(s) - 1) if s[i] != s[i + 1]])
        swapped.append([*s[:i], s[i + 1], s[i], *s[i + 2 :]])
        i = rng.integers(len(s))
        garbled.append([*s[:i], "zxqvjk", *s[i + 1 :]])
    scorers: dict[str, Callable[[Sentences], Any]] = {
        "Ours": ours.score,
        "Ours with `normalize=False`": lambda text: ours.score(text, normalize=False),
        "KenLM 5-gram": lambda text: np.array(
            [peer.model.score(" ".join(sentence)) for sentence in text]
        ),
    }
    candidates, answers = _completion_questions(space.data / "eval" / "sentence-completion")
    rows = []
    for name, score in scorers.items():
        kept = score(originals)
        right = score(candidates).reshape(-1, 5).argmax(axis=1) == answers
        shares = np.mean(kept > score(swapped)), np.mean(kept > score(garbled)), np.mean(right)
        rows.append([name, *(f"{share:.1%}" for share in shares)])
    method = (
        "How often each of 2,000 test sentences outscores itself with two adjacent words swapped, "
        "and with one word replaced by gibberish (a tie is a loss); and the accuracy on Zweig and "
        "Burges's sentence completion, whose published scores train on other books."
    )
    return table("Ranking sentences", method, ["", "Swapped", "Gibberish", "Completion"], rows)


def _completion_questions(folder: Path) -> tuple[Sentences, list[int]]:
    questions, answers = (
        list(csv.reader((folder / name).read_text("utf-8").splitlines()))[1:]
        for name in ("testing_data.csv", "test_answer.csv")
    )
    candidates = [
        (question.removesuffix(".") + " .").replace("_____", choice).lower().split()
        for _, question, *choices in questions
        for choice in choices
    ]
    return candidates, ["abcde".index(answer) for _, answer in answers]
