"""Measure, and write docs/results.md: python -m benchmarks --data DIR --work DIR [SECTION ...]"""

import argparse
import os
import platform
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from gensim_semreg import SemRegLBLM, _native

from .harness import ROUNDS, table
from .workspace import Workspace

RESULTS = Path(__file__).parent.parent / "docs" / "results.md"
_ROW_HEADER = ["Measure", "Figure", "Method"]


def _from_module(name: str) -> Callable[[Workspace], Iterable[str]]:
    return lambda space: import_module(f"benchmarks.{name}").measure(space)


def _opposites(space: Workspace) -> Iterator[str]:
    plain = SemRegLBLM.load(space.plain_model(), mmap="r").wv
    rows = import_module("benchmarks.opposites").measure(plain, space.data)
    yield "## Thesauri"
    yield table("Opposites", "From the plain vectors of 76 million words.", _ROW_HEADER, rows)


def _patterns(space: Workspace) -> Iterator[str]:
    plain = SemRegLBLM.load(space.plain_model(), mmap="r").wv
    dense = plain, space.peer_vectors("skipgram")
    rows = import_module("benchmarks.patterns").measure(space.parts(), *dense, space.data)
    method = "Schwartz's figures come from 8 billion words, ours from 76 million in 8 parts."
    yield "## Symmetric patterns"
    yield table("Schwartz's tables, speed and growth", method, _ROW_HEADER, rows)


SECTIONS = {
    "training_speed": _from_module("training_speed"),
    "language_model": _from_module("language_model"),
    "vectors": _from_module("vectors"),
    "opposites": _opposites,
    "patterns": _patterns,
    "query_speed": _from_module("query_speed"),
    "scaling": _from_module("scaling"),
    "commands": _from_module("commands"),
}


def _introduction() -> str:
    processor = (
        Path("/proc/cpuinfo").read_text().split("model name")[-1].split("\n")[0].strip(": \t")
    )
    return (
        "# Results\n\n"
        "`python -m benchmarks --data DIR --work DIR` writes this page; "
        "[benchmarks/README.md](../benchmarks/README.md) describes the data and credits it. "
        f"The machine: {os.cpu_count()} cores of an {processor}, the "
        f"{_native.BUILD} build, Python {platform.python_version()}, gensim {version('gensim')}. "
        f"Contestants take turns for {ROUNDS} rounds or more; a time is a median, and a ratio is "
        "the median of the rounds' ratios."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps models between runs")
    parser.add_argument("sections", nargs="*", help=f"by default all: {', '.join(SECTIONS)}")
    arguments = parser.parse_args()
    space = Workspace(arguments.data, arguments.work)
    for name in arguments.sections or SECTIONS:
        blocks = []
        for block in SECTIONS[name](space):
            print(block, end="\n\n", flush=True)
            blocks.append(block)
        (space.work / f"{name}.md").write_text("\n\n".join(blocks), "utf-8")
    measured = [space.work / f"{name}.md" for name in SECTIONS]
    if missing := [path.stem for path in measured if not path.exists()]:
        print(f"{RESULTS.name} is unchanged until these have run too: {', '.join(missing)}")
        return
    sections = [path.read_text("utf-8") for path in measured]
    RESULTS.write_text("\n\n".join([_introduction(), *sections]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
