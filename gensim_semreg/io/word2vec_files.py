"""The text and binary vector files of word2vec, which GloVe, fastText and spaCy use too."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from .._util.arrays import Floats
from .._util.files import PathLike, at_line, local_copy, numbered_lines
from .._util.messages import option
from .._util.progress import logger, progress
from ..vectors.keyed import keyed_vectors

_OPENING_BYTES = 1 << 17
_TEXT_OPENING = re.compile(rb"\d+ \d+\s+\S+ [-+.\de ]{7,}\r?\n")


def read_text(path: PathLike, encoding: str = "utf-8") -> KeyedVectors:
    """With or without the header line. Unlike gensim's reader, it names the line of a fault."""
    # Bytes split at ASCII space alone, so a word may hold a no-break space, as in fastText's files.
    lines = ((number, line.encode().split()) for number, line in numbered_lines(path, encoding))
    rows: Iterator[tuple[int, list[bytes]]] = (row for row in lines if row[1])
    number, first = next(rows, (0, []))
    count, size = None, len(first) - 1
    if len(first) == 2 and all(map(bytes.isdigit, first)):
        count, size = map(int, first)
    elif first:
        rows = chain([(number, first)], rows)
    words, values = [], bytearray()
    with progress("reading vectors", count) as advance, np.errstate(over="ignore"):
        for number, cells in rows:
            with at_line(path, number):
                word, vector = _entry(cells, size)
            words.append(word)
            values += vector.tobytes()
            advance(1)
    if not words:
        raise ValueError(f"{path}: the file holds no vectors")
    if count not in (None, len(words)):
        raise ValueError(f"{path}: the header promises {count:,} vectors; there are {len(words):,}")
    return _without_repeats(path, words, np.frombuffer(values, np.float32).reshape(-1, size))


def read_binary(path: PathLike, encoding: str = "utf-8") -> KeyedVectors:
    with local_copy(path) as local, local.open("rb") as stream:
        if _TEXT_OPENING.match(stream.read(_OPENING_BYTES)):  # gensim would read it as noise
            raise ValueError(f"{path} is a text file: pass {option('format', 'text')}")
        try:
            return KeyedVectors.load_word2vec_format(str(local), binary=True, encoding=encoding)
        except (ValueError, EOFError, AssertionError) as error:
            raise ValueError(f"{path} is not a whole word2vec binary file: {error}") from None


def write(draft: Path, words: list[str], vectors: Floats, binary: bool) -> None:
    """In the given order, where gensim's writer would sort the words again."""
    numbers = b" ".join([b"%.9g"] * vectors.shape[1])  # nine digits give a float32 back exactly
    with draft.open("wb") as stream, progress("writing vectors", len(words)) as advance:
        stream.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, vectors.astype("<f4", copy=False), strict=True):
            values = row.tobytes() if binary else numbers % tuple(row.tolist())
            stream.write(b"%b %b\n" % (word.encode(), values))
            advance(1)


def _entry(cells: list[bytes], size: int) -> tuple[str, Floats]:
    """A word may have several parts, as some of GloVe's do, if the later ones are no numbers."""
    word, numbers = cells[:-size], cells[-size:]
    if not word or any(map(_is_number, word[1:])):
        found = b" ".join(cells).decode()
        raise ValueError(f"expected a word and {size or 'its'} numbers, not {found!r:.60}")
    try:
        vector = np.array(numbers, np.float32)
    except ValueError:
        found = next(cell for cell in numbers if not _is_number(cell)).decode()
        raise ValueError(f"{found!r:.40} is not a number: is this a file of vectors?") from None
    if not np.isfinite(vector).all():
        raise ValueError("the vector holds NaN or infinity")
    return b" ".join(word).decode(), vector


def _is_number(cell: bytes) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _without_repeats(path: PathLike, words: list[str], vectors: Floats) -> KeyedVectors:
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(word, row)
    if repeats := len(words) - len(rows):
        logger.warning("%s: %i repeated words keep their first vectors", path, repeats)
        vectors = vectors[list(rows.values())]
    return keyed_vectors(list(rows), vectors)
