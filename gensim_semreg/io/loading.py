"""Opening a model or vectors of any kind by its path."""

import pickle
from pathlib import Path

from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from .._util.archive import read_header
from .._util.checks import whole_number
from .._util.files import PathLike, extension, is_plain_file, reading
from .._util.messages import option
from ..lblm import SemRegLBLM
from ..patterns import PatternVectors, joint, vectors
from ..patterns.joint import JointVectors
from ..vectors.keyed import as_keyed_vectors
from . import word2vec_files

type Vectors = SemRegLBLM | PatternVectors | JointVectors | KeyedVectors

FORMATS = ("text", "binary", "keyedvectors")

_PATTERN_KINDS: dict[str, type[PatternVectors | JointVectors]] = {
    vectors.KIND: PatternVectors,
    joint.KIND: JointVectors,
}
_FASTTEXT, _FASTTEXT_MARK = "fastText model", (793712314).to_bytes(4, "little")


def load_vectors(
    path: PathLike,
    format: str | None = None,
    encoding: str = "utf-8",
    *,
    mmap: bool = True,
    limit: int | None = None,
) -> Vectors:
    """Open a file that this package saved, word2vec or GloVe vectors, or fastText's `.bin`.

    Args:
        path: A path or URL, compressed or not.
        format: "text" or "binary", where the extension misleads. gensim's own files are pickles,
            which can run code, so they are opened only with "keyedvectors".
        encoding: Of the words.
        mmap: Map a local `SemRegLBLM` in place of reading it.
        limit: Keep only so many of the first words of a word2vec or fastText file.

    Examples:
        >>> from gensim.test.utils import datapath
        >>> load_vectors(datapath("test_glove.txt"), limit=10).vectors.shape
        (10, 50)
    """
    if format not in (None, *FORMATS):
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    limit = None if limit is None else whole_number("limit", limit, 1)
    # A pipe would lose the bytes that `_kind` reads.
    kind = None if format in ("text", "keyedvectors") or Path(path).is_fifo() else _kind(path)
    if kind == _FASTTEXT:
        return word2vec_files.read_fasttext(path, encoding, limit)
    if kind is None and format != "keyedvectors":
        is_binary = format == "binary" or (format is None and extension(path) == ".bin")
        read = word2vec_files.read_binary if is_binary else word2vec_files.read_text
        return read(path, encoding, limit)
    if limit is not None:
        raise ValueError(
            f"{option('limit')} is for word2vec and fastText files, and {path} is none"
        )
    if kind in _PATTERN_KINDS:
        return _PATTERN_KINDS[kind].load(path)
    return _unpickled(path) if kind is None else load_model(path, mmap)


def load_model(path: PathLike, mmap: bool = True) -> SemRegLBLM:
    """Mapped, if `mmap` is set and the file is one that can be."""
    return SemRegLBLM.load(path, "r" if mmap and is_plain_file(path) else None)


def _kind(path: PathLike) -> str | None:
    """What a safetensors or fastText file says it holds ("" if it cannot say); else None."""
    with reading(path) as stream:
        if (header := read_header(stream)) is not None:
            return str(dict(header.get("__metadata__", {})).get("kind", ""))
    with reading(path) as stream:
        opening = stream.read(4)
        if opening == _FASTTEXT_MARK:
            return _FASTTEXT
        if opening.startswith(pickle.PROTO):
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
