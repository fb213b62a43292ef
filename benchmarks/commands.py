"""Each command beside the library call that it wraps, on a small and a large input."""

import contextlib
import io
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

from .harness import Race, apart, duration, table, timed
from .workspace import Workspace


def measure(space: Workspace) -> Iterator[str]:
    lines = space.parts()[6].read_text("utf-8").splitlines(keepends=True)
    small = space.made("commands.txt", lambda to: to.write_text("".join(lines[:45_000]), "utf-8"))

    def trained(name: str, text: Path) -> Path:
        return space.made(name, lambda to: SemRegLBLM(text, thesaurus="wordnet").save(to))

    inputs = [
        (small, trained("commands.model", small)),
        (space.parts()[6], trained("wordnet.model", space.english())),
    ]
    rows = []
    for number, (command, _) in enumerate(_pairs(space, *inputs[0])):
        rows.append([f"`{command.split()[0]}`"])
        for corpus, model in inputs:
            ours, megabytes = apart(_seconds, space, corpus, model, number, True)
            library, _ = apart(_seconds, space, corpus, model, number, False)
            rows[-1] += [duration(ours), duration(library), f"{megabytes:,.0f}"]
    start = Race({name: partial(_run, name) for name in ("--help", "info", "demo")})
    method = (
        "One run each in a new process, timed after imports. Small is a million words and their "
        "model; large is 9 million words and the model of 76 million. With start-up, "
        + ", ".join(f"`{name}` takes {duration(start.seconds(name))}" for name in start.times)
        + "."
    )
    header = ["", "Small", "Its library call", "Peak MB", "Large", "Its library call", "Peak MB"]
    yield "## The command line"
    yield table("Commands", method, header, rows)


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


def _seconds(space: Workspace, corpus: Path, model: Path, number: int, as_command: bool) -> float:
    command, call = _pairs(space, corpus, model)[number]
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        status, seconds = timed(partial(main, command.split()) if as_command else call)
    if as_command and status:
        raise RuntimeError(f"gensim-semreg {command} failed")
    return seconds


def _run(argument: str) -> None:
    command = [sys.executable, "-m", "gensim_semreg", argument]
    subprocess.run(command, check=True, capture_output=True)
