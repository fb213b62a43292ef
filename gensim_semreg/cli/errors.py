"""The library's errors as one line, with its keywords spelled as options."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from .._util.messages import spelling_names_as
from .paths import without_scratch_folder
from .reports import printable

_SELF_EXPLAINING = (
    ValueError, TypeError, OSError, ImportError, LookupError, RuntimeError, MemoryError,
)  # fmt: skip
_ADVISED = ("validation", "compute_loss", "thesaurus")  # options of train that others point to
_READERS = {"Thesaurus.from_lists": "--synonyms or --antonyms", "Thesaurus.load": "--thesaurus"}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def naming(same: Iterable[str] = (), **others: str) -> AbstractContextManager[None]:
    """Within the block, messages name keywords by the options of the same or of other names."""
    options = {name: name for name in (*same, *_ADVISED)} | others
    return spelling_names_as(_READERS | {name: flag(option) for name, option in options.items()})


def one_line(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        message = f"{error.filename}: {error.strerror}"
    elif isinstance(error, KeyError) and error.args:
        message = str(error.args[0])
    elif isinstance(error, _SELF_EXPLAINING) and str(error):
        message = str(error)
    else:
        message = f"{type(error).__name__}: {error}"
    return printable(" ".join(without_scratch_folder(message).splitlines()))
