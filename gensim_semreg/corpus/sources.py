"""What a corpus argument may be, and its text as blocks of UTF-8."""

import codecs
import errno
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models.word2vec import LineSentence, PathLineSentences

from .._util.files import PathLike, StandardInput, local_path, numbered_lines, reading, undecodable
from .._util.messages import option
from .tables import (
    Column,
    checked_column,
    column_advice,
    file_cells,
    frame_cells,
    is_table,
    json_object,
)

Corpus = PathLike | Iterable[PathLike] | Iterable[Iterable[str]]

BLOCK_BYTES = 4 << 20
MAX_TOKEN_BYTES = 16 << 20
MARKERS = ("<s>", "</s>")  # of a sentence's start and end, which the model adds itself
_MARKER = re.compile(rb"(?<!\S)</?s>(?!\S)")
_HEAD_BYTES = 1024  # where a file that is not text shows it


@dataclass(frozen=True)
class Source:
    """A corpus as one of: files, token lists, or strings."""

    paths: tuple[PathLike, ...] = ()
    sentences: Iterable[Iterable[str]] | None = None
    encoding: str = "utf-8"
    files: tuple[PathLike, ...] = ()  # that the text comes from, by any way
    lines: Iterable[str] | None = None
    column: Column | None = None
    all_tables: bool = False  # or else only the files that are named as tables are
    keeps_markers: bool = False

    @classmethod
    def of(
        cls,
        corpus: "Corpus | Source | None",
        corpus_file: PathLike | None = None,
        encoding: str = "utf-8",
        column: Column | None = None,
        all_tables: bool = True,
    ) -> "Source":
        if (corpus is None) == (corpus_file is None):
            raise TypeError("give either a corpus or corpus_file=, and not both")
        if corpus_file is not None and not isinstance(corpus_file, str | os.PathLike):
            raise TypeError(f"corpus_file must be a path, not {type(corpus_file).__name__}")
        given: Any = corpus_file if corpus is None else corpus
        if isinstance(given, Source):
            return given
        column = checked_column(column)
        if paths := _named_paths(given):
            files = tuple(file for path in paths for file in _files_at(path))
            # Beside files that are named as tables, the others are plain text.
            all_tables &= column is not None and not any(map(is_table, files))
            return cls(files, None, encoding, files, None, column, all_tables)
        if isinstance(given, io.IOBase):
            raise TypeError(
                "the corpus is an open file: pass its path, or (line.split() for line in file)"
            )
        if hasattr(given, "columns") or hasattr(given, "isna"):
            cells = frame_cells(given, column)
            if any(isinstance(cell, str) for cell in cells):
                return cls(lines=["" if cell is None else str(cell) for cell in cells])
            return cls(sentences=[() if cell is None else cell for cell in cells])
        if not hasattr(given, "__iter__") and not hasattr(given, "__getitem__"):
            raise TypeError(f"the corpus must be a path or an iterable of token lists: {given!r}")
        return cls((), given, encoding)

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[tuple[PathLike, bytes]]:
        """Each file's text, cut only at white space. Every file's last line is ended."""
        if self.lines is not None:
            yield from (("", self._unmarked(block)) for block in _joined(self.lines, size))
        for path in self.paths:
            if self.is_table(path):
                blocks = _joined(file_cells(path, self.column, self.encoding), size)
            else:
                blocks = _whole_words(path, _utf8_pieces(path, self.encoding, size))
            yield from ((path, self._unmarked(block)) for block in blocks)

    def token_lists(self) -> Iterator[Iterable[str]]:
        for tokens in () if self.sentences is None else self.sentences:
            if type(tokens) is list:  # most have no markers, which their ends show quickly
                may_be_marked = bool(tokens) and (tokens[0] in MARKERS or tokens[-1] in MARKERS)
            else:
                may_be_marked = isinstance(tokens, list | tuple | np.ndarray | Iterator)
            if may_be_marked and not self.keeps_markers:
                tokens = [token for token in tokens if token not in MARKERS]
            yield tokens

    def texts(
        self, grouped: Callable[[Iterable[str]], Iterable[str]] = iter
    ) -> Iterator[str | Iterable[str]]:
        """The items of an iterable, the cells of tables, or the `grouped` lines of other files."""
        yield from self.token_lists()
        yield from self.lines or ()
        for path in self.paths:
            if self.is_table(path):
                yield from file_cells(path, self.column, self.encoding)
                continue
            lines = (line for _, line in numbered_lines(path, self.encoding))
            first = list(islice(lines, 1))
            check_is_plain_text(path, "".join(first).encode())
            yield from grouped(chain(first, lines))

    def is_table(self, path: PathLike) -> bool:
        return self.all_tables or is_table(path)

    def _unmarked(self, block: bytes) -> bytes:
        may_be_marked = b">" in block and b"s>" in block  # one byte is found far faster
        return _MARKER.sub(b"", block) if may_be_marked and not self.keeps_markers else block


def locate_bad_text(path: PathLike, encoding: str) -> ValueError:
    """The error for a file that failed to decode. Reads it again, to find the line."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    with reading(path) as stream:
        try:
            while piece := stream.readline(BLOCK_BYTES):
                line += decoder.decode(piece).count("\n")
        except UnicodeError:
            pass
    return undecodable(path, line, encoding)


def _named_paths(corpus: Any) -> list[PathLike]:
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    if isinstance(corpus, list | tuple) and all(isinstance(item, os.PathLike) for item in corpus):
        return list(corpus)
    # gensim's own file readers are far slower than ours, and cut sentences at 10,000 words.
    if type(corpus) is LineSentence and corpus.limit is None:
        return [corpus.source] if isinstance(corpus.source, str | os.PathLike) else []
    if type(corpus) is PathLineSentences and corpus.limit is None:
        return list(corpus.input_files)
    return []


def _files_at(path: PathLike) -> list[PathLike]:
    if isinstance(path, StandardInput) or (local := local_path(path)) is None:
        return [path]
    if not os.fspath(path) or not os.path.exists(local):  # noqa: PTH110 (Path raises on long names)
        problem = "No such corpus file or folder"
        if " " in os.fspath(path).strip() and not os.path.dirname(local):  # noqa: PTH120
            problem += " (a string is a path; put text in a list, such as [text.split()])"
        raise FileNotFoundError(errno.ENOENT, problem, os.fspath(path))
    if not local.is_dir():
        return [local]
    if not (visible := list(_visible_files(local, set()))):
        raise ValueError(f"the corpus folder {path} holds no files")
    return list(visible)


def _visible_files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, but to each folder once."""
    if folder.resolve() in seen:
        return
    seen.add(folder.resolve())
    for entry in sorted(entry for entry in folder.iterdir() if entry.name[0] != "."):
        if entry.is_dir():
            yield from _visible_files(entry, seen)
        elif entry.is_file():
            yield entry


def check_is_plain_text(path: PathLike, start: bytes) -> None:
    if start.count(0, 0, _HEAD_BYTES) > 2:  # exports leave a stray one
        raise ValueError(
            f"{path}: not text, as it holds zero bytes. Unpack an archive first; "
            f"for UTF-16, pass {option('encoding', 'utf-16-le')}"
        )
    if start.startswith(b"{") and (record := json_object(start.partition(b"\n")[0])):
        raise ValueError(f"{path}: {column_advice(record, None)}")


def _joined(texts: Iterable[str], size: int) -> Iterator[bytes]:
    """Blocks with a line for each text."""
    remaining = iter(texts)
    while True:
        lines, length = [], 0
        for text in remaining:
            lines.append(text.replace("\n", " ").replace("\r", " "))
            if (length := length + len(text) + 1) >= size:
                break
        if not lines:
            return
        yield "\n".join([*lines, ""]).encode(errors="replace")  # JSON may hold half an emoji


def _utf8_pieces(path: PathLike, encoding: str, size: int) -> Iterator[bytes]:
    with reading(path) as stream:
        pieces = iter(lambda: stream.read(size), b"")
        if codecs.lookup(encoding).name != "utf-8":  # UTF-8 is checked later, a word at a time
            pieces = map(str.encode, codecs.iterdecode(pieces, encoding))
        try:
            first = next(pieces, b"").removeprefix(codecs.BOM_UTF8)
            check_is_plain_text(path, first)
            yield first
            yield from pieces
        except UnicodeError:
            raise locate_bad_text(path, encoding) from None


def _whole_words(path: PathLike, pieces: Iterator[bytes]) -> Iterator[bytes]:
    rest, line_is_open = b"", False
    for piece in pieces:
        cut = piece.rfind(b"\n") + 1 or max(map(piece[:-1].rfind, b" \t\r")) + 1
        if cut:
            yield b"".join((rest, memoryview(piece)[:cut]))
            rest = b""
            line_is_open = piece[cut - 1] not in b"\r\n"
        rest += piece[cut:]
        if len(rest) > MAX_TOKEN_BYTES:
            raise ValueError(f"{path}: over {MAX_TOKEN_BYTES:,} bytes with no space or line end")
    if rest or line_is_open:
        yield rest + b"\n"
