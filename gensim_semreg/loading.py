"""Opening a model or vectors of any kind by its path."""

import json
import pickle
from pathlib import Path
from typing import TypeAlias

from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from . import word2vec_files
from ._files import PathLike, extension, is_compressed, is_url, reading
from .joint import JointVectors
from .lblm import SemRegLBLM
from .patterns import PatternVectors

Vectors: TypeAlias = SemRegLBLM | PatternVectors | JointVectors | KeyedVectors

FORMATS = ("text", "binary", "keyedvectors")

_PATTERN_KINDS: dict[str, type[PatternVectors | JointVectors]] = {
    "gensim-semreg pattern vectors": PatternVectors,
    "gensim-semreg joint vectors": JointVectors,
}
_LONGEST_HEADER = 100_000_000  # safetensors' own limit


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
    mappable = mmap and not is_url(path) and not is_compressed(path)
    return SemRegLBLM.load(path, "r" if mappable else None)


def as_keyed_vectors(vectors: Vectors) -> KeyedVectors:
    """A model's `wv`, or the dense form of pattern or joint vectors."""
    if isinstance(vectors, PatternVectors | JointVectors):
        return vectors.to_keyed_vectors()
    found = getattr(vectors, "wv", vectors)
    if not isinstance(found, KeyedVectors):
        raise TypeError(f"vectors must be a model or KeyedVectors, not {vectors!r:.60}")
    return found


def _kind(path: PathLike) -> str | None:
    """What a safetensors file says it holds ("" if it cannot say); None for other files."""
    with reading(path) as stream:
        opening = stream.read(9)
        size = int.from_bytes(opening[:8], "little")
        if opening[8:] == b"{" and 0 < size <= _LONGEST_HEADER:
            try:
                return str(json.loads(b"{" + stream.read(size - 1))["__metadata__"]["kind"])
            except (ValueError, KeyError, TypeError):
                return ""
    if opening.startswith(pickle.PROTO):
        raise ValueError(
            f"{path} is a pickle, which can run any code when it is opened. If you trust it, "
            'pass format="keyedvectors".'
        )
    return None


def _unpickled(path: PathLike) -> KeyedVectors:
    try:
        return as_keyed_vectors(SaveLoad.load(str(path)))
    except (pickle.UnpicklingError, EOFError, AttributeError, TypeError) as error:
        raise ValueError(f"{path} holds no vectors that gensim saved: {error}") from None
