"""Which reader or writer a file needs."""

from collections.abc import Callable, Collection
from functools import partial
from typing import IO

from ..._util.files import PathLike, extension, local_path
from ..._util.messages import option
from ..._util.writing import writing_text
from ..expansion import expand
from ..graph import Graph
from .lmf import read_lmf
from .mythes import read_mythes
from .omw import read_omw
from .princeton import read_princeton
from .solr import read_solr, write_solr
from .tables import read_table, write_table

_READERS: dict[str, Callable[[PathLike, str | None], Graph]] = {
    "csv": lambda path, encoding: read_table(path, encoding or "utf-8"),
    "tsv": lambda path, encoding: read_table(path, encoding or "utf-8"),
    "mythes": read_mythes,
    "wn-lmf": lambda path, encoding: expand(read_lmf(path, encoding)),
    "wordnet": lambda path, encoding: expand(read_princeton(path, encoding or "utf-8")),
    "omw": lambda path, encoding: expand(read_omw(path, encoding or "utf-8")),
    "solr": lambda path, encoding: read_solr(path, encoding or "utf-8"),
}
_WRITERS: dict[str, Callable[[Graph, IO[str]], None]] = {
    "csv": partial(write_table, separator=","),
    "tsv": partial(write_table, separator="\t"),
    "solr": write_solr,
}
_EXTENSIONS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".dat": "mythes",
    ".xml": "wn-lmf",
    ".txt": "solr",
    ".tab": "omw",
}


def read(path: PathLike, format: str | None, encoding: str | None) -> Graph:
    if local := local_path(path):
        path = local
        path.stat()  # a missing file is a likelier mistake than its extension
        format = format or ("wordnet" if path.is_dir() else None)
    return _READERS[_chosen(path, format, _READERS)](path, encoding)


def write(graph: Graph, path: PathLike, format: str | None) -> None:
    if format is None and _EXTENSIONS.get(extension(path)) == "solr" and (graph.weights < 0).any():
        raise ValueError(
            f"{path}: a .txt file is in Solr's format, which has no antonyms. "
            f"Save as .csv or .tsv to keep them, or pass {option('format', 'solr')} to drop them."
        )
    writer = _WRITERS[_chosen(path, format, _WRITERS)]
    with writing_text(path) as stream:
        writer(graph, stream)


def _chosen(path: PathLike, format: str | None, known: Collection[str]) -> str:
    name = _EXTENSIONS.get(extension(path)) if format is None else str(format).lower()
    if name is None or name not in known:
        cause = f"format cannot be {format!r}" if format else "the extension names no usable format"
        raise ValueError(f"{path}: {cause}; pass {option('format')} as one of {', '.join(known)}")
    return name
