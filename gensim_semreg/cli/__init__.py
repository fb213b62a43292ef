"""The `gensim-semreg` command.

`parser` imports nothing heavy, so that `--help` answers at once. It names each command's function
in `commands`, which is imported only when it runs.
"""

import io
import logging
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from .errors import naming, one_line
from .parser import PROGRAM, parse
from .paths import check_outputs, standard_input_as_a_file
from .reports import print_json, print_text

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports these signals


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command; returns its exit status."""
    args = parse(arguments)
    _set_up_output(args.verbose)
    try:
        _run(args)
    except KeyboardInterrupt:
        print(f"{PROGRAM}: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return _PIPE_CLOSED
    except Exception as error:
        logging.getLogger(__name__).info("the error arose here:", exc_info=True)
        print(f"{PROGRAM}: error: {one_line(error)}", file=sys.stderr)
        return 1
    return 0


def _run(args: Namespace) -> None:
    check_outputs(args)
    module, function = args.run.split(".")
    command = getattr(import_module(f".commands.{module}", __name__), function)
    with naming(vars(args)), standard_input_as_a_file(args):
        (print_json if args.json else print_text)(command(args))
    sys.stdout.flush()


def _set_up_output(verbose: bool) -> None:
    logging.basicConfig(
        format="%(asctime)s %(message)s" if verbose else f"{PROGRAM}: %(message)s",
        level=logging.INFO if verbose else logging.WARNING,
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
