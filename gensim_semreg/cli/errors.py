"""The library's errors as one line, with its keywords spelled as options."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from .paths import without_scratch_folder
from .reports import printable

_SELF_EXPLAINING = (
    ValueError,
    TypeError,
    OSError,
    ImportError,
    LookupError,
    RuntimeError,
    MemoryError,
)
_ADVISED = ("validation", "compute_loss")  # options of train that other commands point to
# `min_count=5`, `format="csv"` and `validation=` between words, or `window must ...`
_KEYWORD = re.compile(r"(?<= )(\w+)=(True)?|^(\w+)(?= (?:must|needs) )")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def one_line(error: Exception, options: Collection[str]) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        message = f"{error.filename}: {error.strerror}"
    elif isinstance(error, KeyError) and error.args:
        message = str(error.args[0])
    elif isinstance(error, _SELF_EXPLAINING) and str(error):
        message = _with_flags(str(error), {name: flag(name) for name in {*options, *_ADVISED}})
    else:
        message = f"{type(error).__name__}: {error}"
    return printable(" ".join(without_scratch_folder(message).splitlines()))


@contextmanager
def naming(**options: str) -> Iterator[None]:
    """Within the block, each library keyword stands for another option than its own name."""
    try:
        yield
    except ValueError as error:
        flags = {keyword: flag(option) for keyword, option in options.items()}
        raise ValueError(_with_flags(str(error), flags)) from error


def _with_flags(message: str, flags: dict[str, str]) -> str:
    def respelled(found: re.Match[str]) -> str:
        name = found[1] or found[3]
        has_value = found[1] and re.match(r"[\w\"']", message[found.end() :])
        return flags[name] + (" " if has_value else "") if name in flags else found[0]

    message = message.replace("encoding= (--encoding)", "encoding=")
    message = message.replace("Thesaurus.from_lists", "--synonyms or --antonyms")
    message = message.replace("Thesaurus.load", "--thesaurus")
    return _KEYWORD.sub(respelled, message)
