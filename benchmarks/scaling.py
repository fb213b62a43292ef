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

from gensim_semreg import SemRegLBLM, _native

from .harness import Race, apart, duration, sentences_of, table, timed
from .workspace import Workspace


def measure(space: Workspace) -> Iterator[str]:
    part = space.parts()[7]

    def reshaped(name: str, words_per_line: int, count: int | None = None) -> Path:
        def write(to: Path) -> None:
            words = part.read_text("utf-8").split()[:count]
            starts = range(0, len(words), words_per_line)
            to.write_text(
                "\n".join(" ".join(words[i : i + words_per_line]) for i in starts), "utf-8"
            )

        return space.made(name, write)

    def tabulate(to: Path) -> None:
        with to.open("w", encoding="utf-8", newline="") as stream:
            rows = enumerate(part.read_text("utf-8").splitlines())
            csv.writer(stream).writerows([("id", "text"), *rows])

    packed = space.made(
        "part.txt.gz", lambda to: to.write_bytes(gzip.compress(part.read_bytes(), 6))
    )
    wide = space.made("wide.txt", _write_wide)
    cases: list[tuple[str, Path, str, dict[str, Any]]] = [
        ("50 thousand words", reshaped("tiny.txt", 25, 50_000), "path", {}),
        ("1 million words", reshaped("small.txt", 25, 1_000_000), "path", {}),
        ("9 million words", part, "path", {}),
        ("76 million words", space.english(), "path", {}),
        ("76 million, with patterns", space.english(), "path", {"patterns": "english"}),
        ("9 million, gzip", packed, "path", {}),
        ("9 million, lists", part, "lists", {}),
        ("9 million, a generator", part, "generator", {}),
        ("9 million, as raw prose", part, "path", {"prose": True}),
        ("9 million, a CSV column", space.made("part.csv", tabulate), "path", {"column": "text"}),
        ("9 million, with subwords", part, "path", {"subwords": True}),
        ("9 million, 50 dimensions", part, "path", {"vector_size": 50}),
        ("9 million, 300 dimensions", part, "path", {"vector_size": 300}),
        ("9 million, three-word lines", reshaped("short.txt", 3), "path", {}),
        ("9 million, one line", reshaped("giant.txt", 10**9), "path", {}),
        ("9 million, a million distinct", wide, "path", {"min_count": 1}),
    ]  # fmt: skip
    rows = []
    for label, *arguments in cases:
        (words, *times), megabytes = apart(_life_of_a_model, space.work, *arguments)
        rows.append([label, f"{words:,}", *map(duration, times), f"{megabytes:,.0f}"])
    method = (
        'One run each in a new process, at defaults with `thesaurus="wordnet"` and 2 workers. Peak '
        "memory covers training and saving, and the caller's own lists. Perplexity is exact, of "
        "2,500 tokens; the fast score is of 250,000."
    )
    header = ["Input", "Vocabulary", "Train", "Save", "Perplexity", "Fast score", "Peak MB"]
    yield "## Scaling"
    yield table("Sizes and shapes", method, header, rows)
    yield _builds(part)


def _life_of_a_model(work: Path, path: Path, form: str, options: dict[str, Any]) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        corpus = sentences_of(path) if form == "lists" else path
        given = map(str.split, lines) if form == "generator" else corpus
        model, training = timed(
            partial(SemRegLBLM, given, thesaurus="wordnet", workers=2, **options)
        )
    rng = np.random.default_rng(0)
    text = rng.choice(np.array(model.wv.index_to_key[:20_000], object), (10_000, 24)).tolist()
    steps = [
        partial(model.save, work / "scaling.model"),
        partial(model.perplexity, text[:100]),
        partial(model.score, text, normalize=False),
    ]
    times = [timed(step)[1] for step in steps]
    (work / "scaling.model").unlink()
    return [len(model.wv), training, *times]


def _write_wide(to: Path) -> None:
    """Zipf's law over a million made-up words, after enough real ones for the thesaurus."""
    rng = np.random.default_rng(0)
    words = np.array(["good", "bad", *(f"w{n}" for n in range(999_998))], object)
    ranks = np.concatenate([np.arange(10**6), (1e6 ** rng.random(8 * 10**6)).astype(int) - 1])
    to.write_text("\n".join(map(" ".join, words[rng.permutation(ranks)].reshape(-1, 25))))


def _builds(part: Path) -> str:
    def train(build: str) -> None:
        with mock.patch.dict(os.environ, GENSIM_SEMREG_SIMD=build):
            seconds[build].append(apart(_training_seconds, part)[0])

    seconds: dict[str, list[float]] = {build: [] for build in _native.BUILDS}
    race = Race({build: partial(train, build) for build in _native.BUILDS})
    race.times = seconds  # without the start of each process
    rows = [
        [build, duration(race.seconds(build)), f"{race.speedup(build, _native.BUILDS[-1]):.0%}"]
        for build in _native.BUILDS
    ]
    method = "The whole call at defaults on 9 million words, with 2 workers."
    return table("SIMD builds", method, ["Build", "Time", "Speed"], rows)


def _training_seconds(part: Path) -> float:
    return timed(partial(SemRegLBLM, part, workers=2))[1]
