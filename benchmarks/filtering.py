"""KenLM's everyday jobs: telling junk from clean text, and choosing among candidates."""

import base64
import csv
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from gensim_semreg import SemRegLBLM
from gensim_semreg.evaluation.opposites import area_under_curve

from .harness import sentences_of, table
from .workspace import Workspace

Sentences = list[list[str]]
Scoring = Callable[[Sentences], Any]

_DOCUMENTS, _SENTENCES_IN_A_DOCUMENT = 1000, 3
_RERANKED, _COPIES, _ERROR_RATE = 1000, 10, 0.15
_FURNITURE = (
    "home | about us | contact | privacy policy | terms of use | log in | sign up | search | "
    "read more | share this | next page | back to top | all rights reserved . | site map | "
    "this site uses cookies . | accept all | add to cart | subscribe to our newsletter | help"
)


def everyday_jobs(space: Workspace, ours: SemRegLBLM, peer: Any, test: Sentences) -> str:
    rng = np.random.default_rng(0)
    clean = _documents(test)
    italian = _documents(sentences_of(space.italian())[::20])
    items = np.array(_FURNITURE.split(" | "))
    junk = {
        "Shuffled words": [rng.permutation(words).tolist() for words in clean],
        "Base64": [[base64.b64encode(w.encode()).decode() for w in words] for words in clean],
        "Italian": italian,
        "Boilerplate": [" ".join(rng.choice(items, 25)).split() for _ in clean],
    }
    copies, errors = _noisy_copies(test, ours.wv.index_to_key[:20_000], rng)
    candidates, answers = _completion_questions(space.data / "eval" / "sentence-completion")
    scorers: dict[str, Scoring] = {
        "Ours": ours.score,
        "Ours, `normalize=False`": lambda text: ours.score(text, normalize=False),
        "KenLM 5-gram": lambda text: np.array([peer.score(" ".join(words)) for words in text]),
    }
    rows = []
    for name, score in scorers.items():
        good, *bad = (score(t) / [len(w) + 1 for w in t] for t in (clean, *junk.values()))
        chosen = score(copies).reshape(errors.shape).argmax(axis=1)
        left = errors[np.arange(len(errors)), chosen].sum() / errors.mean(axis=1).sum()
        right = np.mean(score(candidates).reshape(-1, 5).argmax(axis=1) == answers)
        areas = (f"{area_under_curve(good, kind):.4f}" for kind in bad)
        rows.append([name, *areas, f"{left:.1%}", f"{right:.1%}"])
    method = (
        f"The first four columns are the AUC of perplexity, for {_DOCUMENTS:,} clean documents of "
        f"{_SENTENCES_IN_A_DOCUMENT} test sentences against as many of junk; the boilerplate is "
        f"made of web menu items. Then the model picks one of {_COPIES} copies of a test sentence, "
        f"in which {_ERROR_RATE:.0%} of the words became others with the same first two letters: "
        "errors left are a share of a random pick's. Completion is Zweig and Burges's test. KenLM "
        "has our vocabulary, and gives other words its own `<unk>`."
    )
    header = ["", *junk, "Errors left", "Completion"]
    return table("Filtering and reranking", method, header, rows)


def _documents(sentences: Sentences) -> Sentences:
    size = _SENTENCES_IN_A_DOCUMENT
    groups = (sentences[i * size : (i + 1) * size] for i in range(_DOCUMENTS))
    return [[word for sentence in group for word in sentence] for group in groups]


def _noisy_copies(
    test: Sentences, common_words: list[str], rng: np.random.Generator
) -> tuple[Sentences, Any]:
    """The copies of each sentence in turn, and a row for each sentence with their errors."""
    alike = defaultdict(list)
    for word in common_words:
        alike[word[:2]].append(word)

    def misheard(word: str) -> str:
        others = [other for other in alike[word[:2]][:20] if other != word]
        return others[rng.integers(len(others))] if others else word

    copies, errors = [], []
    for words in [words for words in test if 8 <= len(words) <= 25][:_RERANKED]:
        for _ in range(_COPIES):
            copies.append([misheard(w) if rng.random() < _ERROR_RATE else w for w in words])
            errors.append(sum(a != b for a, b in zip(words, copies[-1], strict=True)))
    return copies, np.reshape(errors, (-1, _COPIES))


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
