"""Measure, and write docs/results.md: python -m benchmarks --data DIR --work DIR [SECTION ...]"""

import argparse
import os
import platform
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from gensim_semreg import _native

from .harness import ROUNDS
from .workspace import Workspace

RESULTS = Path(__file__).parent.parent / "docs" / "results.md"
SECTIONS = (
    "vectors", "opposites", "language_model", "training_speed", "scaling", "features", "commands",
    "papers",
)  # fmt: skip


def _introduction() -> str:
    processor = (
        Path("/proc/cpuinfo").read_text().split("model name")[-1].split("\n")[0].strip(": \t")
    )
    return (
        "# Results\n\n"
        "`python -m benchmarks --data DIR --work DIR` writes this page; "
        "`benchmarks/README.md` describes the data and credits it. "
        f"The machine: {os.cpu_count()} cores of an {processor}, the "
        f"{_native.BUILD} build, Python {platform.python_version()}, gensim {version('gensim')}. "
        f"Contestants take turns for {ROUNDS} rounds unless stated; a time is a median, and a "
        "ratio is the median of the rounds' ratios. The machine is virtual: with the host's load, "
        "times vary twofold from day to day, and ratios by a third."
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
        for block in import_module(f"benchmarks.{name}").measure(space):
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
