"""The text and binary vector files of word2vec, which GloVe, fastText and spaCy use too."""

import re
import struct
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

from .._util.arrays import Floats
from .._util.files import PathLike, at_line, local_copy, numbered_lines
from .._util.messages import option
from .._util.progress import logger, progress
from ..vectors.keyed import keyed_vectors
from ..vectors.subwords import Subwords

_BLANKS = " \t\r"
_WORDS_STUDIED = 1000
_OPENING_BYTES = 1 << 17
_TEXT_OPENING = re.compile(rb"\d+ \d+\s+\S+ [-+.\de ]{7,}\r?\n")


def read_text(path: PathLike, encoding: str, limit: int | None) -> KeyedVectors:
    """With or without the header line. Unlike gensim's reader, it names the line of a fault."""
    lines = numbered_lines(path, encoding, exact=True)
    rows: Iterator[tuple[int, str]] = (row for row in lines if row[1].strip(_BLANKS))
    number, first = next(rows, (0, ""))
    count, size = None, len(first.encode().split()) - 1
    if re.fullmatch(r"\s*[0-9]+\s+[0-9]+\s*", first):
        count, size = map(int, first.split())
    elif first:
        rows = chain([(number, first)], rows)
    words, values = [], bytearray()
    with progress("reading vectors", count) as advance, np.errstate(over="ignore"):
        for number, line in islice(rows, limit):
            with at_line(path, number):
                word, vector = _entry(line, size)
            words.append(word)
            values += vector.tobytes()
            advance(1)
    if not words:
        raise ValueError(f"{path}: the file holds no vectors")
    if count is not None and min(count, limit or count) != len(words):
        raise ValueError(f"{path}: the header promises {count:,} vectors; there are {len(words):,}")
    return _without_repeats(path, words, np.frombuffer(values, np.float32).reshape(-1, size))


def read_binary(path: PathLike, encoding: str, limit: int | None) -> KeyedVectors:
    with local_copy(path) as local, local.open("rb") as stream:
        if _TEXT_OPENING.match(stream.read(_OPENING_BYTES)):  # gensim would read it as noise
            raise ValueError(f"{path} is a text file: pass {option('format', 'text')}")
        try:
            # The C tool cuts a long word short, even in the middle of a letter.
            read = KeyedVectors.load_word2vec_format(
                str(local), binary=True, encoding=encoding, unicode_errors="replace", limit=limit
            )
        except (ValueError, EOFError, AssertionError) as error:
            raise ValueError(f"{path} is not a whole word2vec binary file: {error}") from None
    words = read.index_to_key[: len(read.key_to_index)]  # a repeated word leaves a row unused
    if any("\ufffd" in word[:-1] for word in words[:_WORDS_STUDIED]):
        raise ValueError(f"{path}: its words are not valid {encoding}; pass {option('encoding')}")
    return keyed_vectors(words, read.vectors[: len(words)])


def read_fasttext(path: PathLike, encoding: str, limit: int | None) -> KeyedVectors:
    with local_copy(path) as local:
        try:
            read = load_facebook_vectors(str(local), encoding)
        except (ValueError, AssertionError, NotImplementedError, struct.error) as error:
            raise ValueError(
                f"{path} is a fastText file that gensim cannot read: {error}"
            ) from None
    if limit is None or (subwords := Subwords.of(read)) is None:
        return read
    counts = {"count": read.expandos["count"][:limit]}
    return subwords.attached_to(
        keyed_vectors(read.index_to_key[:limit], read.vectors[:limit], counts)
    )


def write(draft: Path, words: list[str], vectors: Floats, binary: bool) -> None:
    """In the given order, where gensim's writer would sort the words again."""
    numbers = b" ".join([b"%.9g"] * vectors.shape[1])  # nine digits give a float32 back exactly
    with draft.open("wb") as stream, progress("writing vectors", len(words)) as advance:
        stream.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, vectors.astype("<f4", copy=False), strict=True):
            values = row.tobytes() if binary else numbers % tuple(row.tolist())
            stream.write(b"%b %b\n" % (word.encode(), values))
            advance(1)


def _entry(line: str, size: int) -> tuple[str, Floats]:
    """A word may be a space, or have several parts as some of GloVe's do, but no numbers."""
    # Only ASCII space and tab part the cells, so a word may hold any other kind.
    cells = line.replace("\t", " ").rstrip(_BLANKS).split(" ")
    if "" in cells[1:]:
        cells = [
            cells[0] or (" " if cells[1] == "" and len(cells) == size + 2 else ""),
            *filter(None, cells[1:]),
        ]
    word, numbers = cells[:-size], cells[-size:]
    word = word[1:] if len(word) > 1 and not word[0] else word  # an indented line
    if not word or any(map(_is_number, word[1:])):
        raise ValueError(f"expected a word and {size or 'its'} numbers, not {line!r:.60}")
    try:
        vector = np.array(numbers, np.float32)
    except ValueError:
        found = next(cell for cell in numbers if not _is_number(cell))
        raise ValueError(f"{found!r:.40} is not a number: is this a file of vectors?") from None
    if not np.isfinite(vector).all():
        raise ValueError("the vector holds NaN or infinity")
    return " ".join(word), vector


def _is_number(cell: str) -> bool:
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
