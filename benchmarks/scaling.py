"""Time and peak memory over sizes, forms and shapes of input, and over the SIMD builds."""

import csv
import gzip
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.word2vec import LineSentence
from gensim.utils import simple_preprocess

from gensim_semreg import SemRegLBLM, _native

from .harness import ROUNDS, apart, duration, table, timed
from .workspace import Workspace


def measure(space: Workspace) -> Iterator[str]:
    text, wordnet = space.few_million_words(), {"thesaurus": "wordnet"}
    tiny, small = (space.first_lines(space.parts()[7], lines) for lines in (2_200, 45_000))

    def reshaped(name: str, length: int) -> Path:
        words = text.read_text("utf-8").split()
        lines = (" ".join(words[i : i + length]) for i in range(0, len(words), length))
        return space.made(name, lambda to: to.write_text("\n".join(lines), "utf-8"))

    def tabulate(to: Path) -> None:
        with to.open("w", encoding="utf-8", newline="") as stream:
            rows = enumerate(text.read_text("utf-8").splitlines())
            csv.writer(stream).writerows([("id", "text"), *rows])

    packed = space.made("few.txt.gz", lambda to: to.write_bytes(gzip.compress(text.read_bytes())))
    cases: list[tuple[str, Path, dict[str, Any]]] = [
        ("50 thousand words", tiny, {}),
        ("The same, with WordNet", tiny, wordnet),
        ("1 million words, with WordNet", small, wordnet),
        ("gzip", packed, {}),
        ("A generator", text, {"generator": True}),
        ("Raw prose", text, {"prose": "it"}),
        ("A CSV column", space.made("few.csv", tabulate), {"column": "text"}),
        ("Three-word lines", reshaped("three-word-lines.txt", 3), {}),
        ("One line", reshaped("one-line.txt", 10**9), {}),
        ("Subwords, beside FastText", text, {"subwords": True}),
        ("9 million, a million distinct", space.made("wide.txt", _write_wide), {"min_count": 1}),
    ]  # fmt: skip
    rows = [_row(*case) for case in cases]
    for build in _native.BUILDS:
        with mock.patch.dict(os.environ, GENSIM_SEMREG_SIMD=build):
            rows.append(_row(f"The {build} build", text, {}))
    rows.append(_row("76 million words, with WordNet", space.english(), wordnet, rounds=1))
    seconds, peak = apart(_seconds, [space.english()] * 10, wordnet)
    rows.append(["Ten copies: 756 million", duration(seconds), f"{peak:,.0f}", "", "", ""])
    space.model().save(slim := space.work / "slim.model", slim=True)
    sizes = [path.stat().st_size / 1e6 for path in (space.model_path(), slim)]
    method = (
        "Each run has a new process and 2 workers; the last two rows are single runs. The text is "
        "the Italian, unless a size is given. gensim reads with `corpus_file=` where it can, and "
        "otherwise through Python. The model of 76 million words is a file of "
        f"{sizes[0]:.0f} MB, or {sizes[1]:.0f} MB if slim."
    )
    header = ["", "Ours", "Peak MB", "gensim", "Peak MB", "Times as fast"]
    yield table("Sizes and shapes", method, header, rows)


def _row(label: str, path: Path, options: dict[str, Any], rounds: int = ROUNDS) -> list[str]:
    sides = _seconds, _gensim_seconds
    runs = np.array([[apart(side, path, options) for side in sides] for _ in range(rounds)])
    cells = [label]
    for seconds, peak in np.median(runs, axis=0):
        cells += [duration(seconds), f"{peak:,.0f}"]
    return [*cells, f"{np.median(runs[:, 1, 0] / runs[:, 0, 0]):.2f}"]


def _seconds(corpus: Any, options: dict[str, Any]) -> float:
    if options.pop("generator", False):
        corpus = map(str.split, corpus.open(encoding="utf-8"))
    return timed(partial(SemRegLBLM, corpus, workers=2, **options))[1]


class _Stream:
    """A corpus as gensim's users write one, to be read once for each epoch."""

    def __init__(self, path: Path, is_table: bool) -> None:
        self.path, self.is_table = path, is_table

    def __iter__(self) -> Iterator[list[str]]:
        with self.path.open(encoding="utf-8", newline="") as lines:
            if self.is_table:
                yield from (row[1].split() for row in csv.reader(lines))
            else:
                yield from map(simple_preprocess, lines)


def _gensim_seconds(path: Path, options: dict[str, Any]) -> float:
    corpus: dict[str, Any] = {"corpus_file": str(path)}
    if "column" in options or "prose" in options:
        corpus = {"sentences": _Stream(path, "column" in options)}
    elif "generator" in options or path.suffix == ".gz" or path.stem == "one-line":
        corpus = {"sentences": LineSentence(str(path))}  # corpus_file= would cut the line short
    kind = FastText if "subwords" in options else Word2Vec
    return timed(partial(kind, workers=2, min_count=options.get("min_count", 5), **corpus))[1]


def _write_wide(to: Path) -> None:
    """Zipf's law over a million made-up words."""
    rng = np.random.default_rng(0)
    words = np.array([f"w{n}" for n in range(10**6)], object)
    ranks = np.concatenate([np.arange(10**6), (1e6 ** rng.random(8 * 10**6)).astype(int) - 1])
    to.write_text("\n".join(map(" ".join, words[rng.permutation(ranks)].reshape(-1, 25))))
