"""Each command beside the library call that it wraps, on a small and a large input."""

import contextlib
import io
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import gensim_semreg as semreg
from gensim_semreg import SemRegLBLM, Thesaurus
from gensim_semreg.cli import main

from .harness import Race, duration, table
from .workspace import Workspace


def measure(space: Workspace) -> Iterator[str]:
    small = space.first_lines(space.parts()[6], 45_000)
    model = space.made("small.model", lambda to: SemRegLBLM(small, thesaurus="wordnet").save(to))
    inputs = [(small, model), (space.parts()[6], space.model_path())]
    rows = []
    for pairs in zip(*(_pairs(space, *given) for given in inputs), strict=True):
        rows.append([f"`{pairs[0][0].split()[0]}`"])
        for command, call in pairs:
            race = Race({"command": partial(_in_this_process, command), "library": call})
            rows[-1] += [duration(race.seconds(name)) for name in race.times]
    start = Race({name: partial(_run, "-m", "gensim_semreg", name) for name in ("--help", "info")})
    method = (
        "After imports, on the same small and large inputs, with 2 workers. With "
        "start-up, "
        + " and ".join(f"`{name}` takes {duration(start.seconds(name))}" for name in start.times)
        + f". {_a_million_records(space)}"
    )
    yield table(
        "Commands", method, ["", "Small", "Its library call", "Large", "Its library call"], rows
    )


def _a_million_records(space: Workspace) -> str:
    def write(to: Path) -> None:
        lines = space.first_lines(space.english(), 10**6).read_text("utf-8").splitlines()
        to.write_text("".join(json.dumps({"text": line}) + "\n" for line in lines), "utf-8")

    model, records = str(space.model_path()), str(space.made("records.jsonl", write))
    program = f"""from gensim_semreg import SemRegLBLM
model = SemRegLBLM.load({model!r}, mmap="r")
model.column = "text"
for document in model.score_documents({records!r}, normalize=False): pass"""
    command = partial(
        _run, "-m", "gensim_semreg", "score", model, records, "--column=text", "--fast"
    )
    race = Race(
        {
            "library": partial(_run, "-c", program),
            "table": partial(command, "--documents"),
            "filter": partial(command, "--max-perplexity=300"),
        }
    )
    return (
        f"A program that calls `score_documents` on a million JSON records takes "
        f"{duration(race.seconds('library'))}; `score --documents` takes "
        f"{race.speedup('library', 'table'):.2f} times that, and a filter "
        f"{race.speedup('library', 'filter'):.2f} times."
    )


def _pairs(space: Workspace, corpus: Path, model: Path) -> list[tuple[str, Callable[[], Any]]]:
    out, questions = space.work / "output", space.data / "gre" / "devset.txt"
    load = partial(SemRegLBLM.load, model, mmap="r")
    plots = import_module("gensim_semreg.plots")
    return [
        (f"train {corpus} -o {out}", lambda: SemRegLBLM(corpus).save(out)),
        (
            f"specialize {model} --thesaurus wordnet -o {out}.bin",
            lambda: semreg.export_vectors(semreg.specialize(load().wv, "wordnet"), f"{out}.bin"),
        ),
        (f"similar {model} good", lambda: load().wv.most_similar("good")),
        (f"opposite {model} good", lambda: load().most_opposite("good")),
        (f"compare {model} good bad", lambda: semreg.sentence_vectors(load(), ["good", "bad"])),
        (f"score {model} {corpus} --fast", lambda: load().score(corpus, normalize=False)),
        (f"predict {model} the united", lambda: load().predict_output_word(["the", "united"])),
        (f"patterns {corpus} -o {out}", lambda: semreg.PatternVectors(corpus).save(out)),
        (
            f"thesaurus wordnet --coverage {model}",
            lambda: Thesaurus.wordnet().coverage(load().wv),
        ),
        (
            f"evaluate {model} --opposites {questions}",
            lambda: semreg.evaluate_opposites(load().wv, questions),
        ),
        (f"export {model} -o {out}.txt", lambda: semreg.export_vectors(load(), f"{out}.txt")),
        (
            f"plot cosines {model} --thesaurus wordnet -o {out}.png",
            lambda: plots.save_figure(plots.plot_cosines(load(), "wordnet"), f"{out}.png"),
        ),
        (f"info {model}", load),
    ]


def _in_this_process(command: str) -> None:
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        if main(command.split()):
            raise RuntimeError(f"gensim-semreg {command} failed")


def _run(*arguments: str) -> None:
    quiet = subprocess.DEVNULL
    subprocess.run([sys.executable, *arguments], check=True, stdout=quiet, stderr=quiet)
