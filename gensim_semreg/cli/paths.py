"""The files that a command reads and writes, standard input among them."""

import re
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SCRATCH_PREFIX = "gensim-semreg-input-"
_STANDARD_INPUT = "standard input"
_STANDARD_INPUT_COPY = re.compile(rf"\S*{_SCRATCH_PREFIX}\w+[/\\](?={_STANDARD_INPUT})")


class Input(str):
    """A path, a URL or "-". It is no `Path`, which would fold a URL's two slashes into one."""

    def __fspath__(self) -> str:
        return str(self)


class Streamed(Input):
    """One that its command reads once, from start to end, so "-" needs no copy."""


class Output(str):
    """A path or URL that is checked before any work is done."""


def check_outputs(args: Namespace) -> None:
    for output in _all_of(Output, args):
        from .._util import writing

        if output == "-":
            raise ValueError("the output must be a file, not standard output")
        inputs = (writing.STANDARD_INPUT if path == "-" else path for path in _all_of(Input, args))
        writing.check_output(output, inputs)


@contextmanager
def standard_input_as_a_file(args: Namespace) -> Iterator[None]:
    """Put a copy in place of "-", so that piped text is read by the same code as a file."""
    uses = [path for path in _all_of(Input, args) if path == "-"]
    if len(uses) > 1:
        raise ValueError("standard input (-) can stand for only one file")
    if uses and sys.stdin.isatty():
        print("Reading standard input; end it with Ctrl-D.", file=sys.stderr)
    if not uses or isinstance(uses[0], Streamed):
        yield
        return
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX) as folder:
        copy = Path(folder, _STANDARD_INPUT)
        with copy.open("wb") as target:
            shutil.copyfileobj(sys.stdin.buffer, target)

        def replaced(value: object) -> object:
            if isinstance(value, list):
                return list(map(replaced, value))
            return Input(copy) if isinstance(value, Input) and value == "-" else value

        vars(args).update({name: replaced(value) for name, value in vars(args).items()})
        yield


def without_scratch_folder(message: str) -> str:
    return _STANDARD_INPUT_COPY.sub("", message)


def _all_of[Kind](kind: type[Kind], args: Namespace) -> list[Kind]:
    lists = (value if isinstance(value, list) else [value] for value in vars(args).values())
    return [value for values in lists for value in values if isinstance(value, kind)]
