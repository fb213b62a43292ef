"""Opening a model or vectors of any kind by its path."""

import pickle
from pathlib import Path
from typing import TypeAlias

from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from .._util.archive import read_header
from .._util.files import PathLike, extension, is_plain_file, reading
from .._util.messages import option
from ..lblm import SemRegLBLM
from ..patterns import PatternVectors, joint, vectors
from ..patterns.joint import JointVectors
from ..vectors.keyed import as_keyed_vectors
from . import word2vec_files

Vectors: TypeAlias = SemRegLBLM | PatternVectors | JointVectors | KeyedVectors

FORMATS = ("text", "binary", "keyedvectors")

_PATTERN_KINDS: dict[str, type[PatternVectors | JointVectors]] = {
    vectors.KIND: PatternVectors,
    joint.KIND: JointVectors,
}


def load_vectors(
    path: PathLike, format: str | None = None, encoding: str = "utf-8", *, mmap: bool = True
) -> Vectors:
    """A file that this package saved, or word2vec "text" or "binary" (`.bin`) vectors.

    gensim's own files are pickles, which can run code, so they need `format="keyedvectors"`.
    With `mmap`, a local `SemRegLBLM` is mapped in place of being read.
    """
    if format not in (None, *FORMATS):
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    if format == "keyedvectors":
        return _unpickled(path)
    # A pipe would lose the bytes that `_kind` reads.
    kind = None if format or Path(path).is_fifo() else _kind(path)
    if kind in _PATTERN_KINDS:
        return _PATTERN_KINDS[kind].load(path)
    if kind is not None:
        return load_model(path, mmap)
    if format == "binary" or (format is None and extension(path) == ".bin"):
        return word2vec_files.read_binary(path, encoding)
    return word2vec_files.read_text(path, encoding)


def load_model(path: PathLike, mmap: bool = True) -> SemRegLBLM:
    """Mapped, if `mmap` is set and the file is one that can be."""
    return SemRegLBLM.load(path, "r" if mmap and is_plain_file(path) else None)


def _kind(path: PathLike) -> str | None:
    """What a safetensors file says it holds ("" if it cannot say); None for other files."""
    with reading(path) as stream:
        if (header := read_header(stream)) is not None:
            return str(dict(header.get("__metadata__", {})).get("kind", ""))
    with reading(path) as stream:
        if stream.read(1) == pickle.PROTO:
            raise ValueError(
                f"{path} is a pickle, which can run any code when it is opened. If you trust it, "
                f"pass {option('format', 'keyedvectors')}."
            )
    return None


def _unpickled(path: PathLike) -> KeyedVectors:
    try:
        return as_keyed_vectors(SaveLoad.load(str(path)))
    except (pickle.UnpicklingError, EOFError, AttributeError, TypeError) as error:
        raise ValueError(f"{path} holds no vectors that gensim saved: {error}") from None
