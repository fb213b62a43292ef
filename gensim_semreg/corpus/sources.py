"""What a corpus argument may be, and its text as blocks of UTF-8."""

import codecs
import errno
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from gensim.models.word2vec import LineSentence, PathLineSentences

from .._util.files import PathLike, local_path, reading, undecodable

Corpus = PathLike | Iterable[PathLike] | Iterable[Iterable[str]]

BLOCK_BYTES = 4 << 20
MAX_TOKEN_BYTES = 16 << 20


@dataclass(frozen=True)
class Source:
    """A corpus as either text files or token lists."""

    paths: tuple[PathLike, ...] = ()
    sentences: Iterable[Iterable[str]] | None = None
    encoding: str = "utf-8"
    files: tuple[PathLike, ...] = ()  # that the text comes from, by either way

    @classmethod
    def of(
        cls, corpus: Corpus | None, corpus_file: PathLike | None = None, encoding: str = "utf-8"
    ) -> "Source":
        if (corpus is None) == (corpus_file is None):
            raise TypeError("give either a corpus or corpus_file=, and not both")
        if corpus_file is not None and not isinstance(corpus_file, str | os.PathLike):
            raise TypeError(f"corpus_file must be a path, not {type(corpus_file).__name__}")
        given: Any = corpus_file if corpus is None else corpus
        if paths := _named_paths(given):
            files = tuple(file for path in paths for file in _files_at(path))
            return cls(files, None, encoding, files)
        if isinstance(given, io.IOBase):
            raise TypeError(
                "the corpus is an open file: pass its path, or (line.split() for line in file)"
            )
        if not hasattr(given, "__iter__") and not hasattr(given, "__getitem__"):
            raise TypeError(f"the corpus must be a path or an iterable of token lists: {given!r}")
        return cls((), given, encoding)

    def blocks(self, size: int = BLOCK_BYTES) -> Iterator[tuple[PathLike, bytes]]:
        """Each file's text, cut only at white space. Every file's last line is ended."""
        for path in self.paths:
            for block in _whole_words(path, _utf8_pieces(path, self.encoding, size)):
                yield path, block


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
    if (local := local_path(path)) is None:
        return [path]
    if not os.fspath(path) or not os.path.exists(local):  # noqa: PTH110 (Path raises on long names)
        raise FileNotFoundError(errno.ENOENT, "No such corpus file or folder", os.fspath(path))
    if not local.is_dir():
        return [local]
    visible = [
        file
        for file in sorted(local.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(local).parts)
    ]
    if not visible:
        raise ValueError(f"the corpus folder {path} holds no files")
    return list(visible)


def _utf8_pieces(path: PathLike, encoding: str, size: int) -> Iterator[bytes]:
    with reading(path) as stream:
        pieces = iter(lambda: stream.read(size), b"")
        if codecs.lookup(encoding).name != "utf-8":  # UTF-8 is checked later, a word at a time
            pieces = map(str.encode, codecs.iterdecode(pieces, encoding))
        try:
            yield next(pieces, b"").removeprefix(codecs.BOM_UTF8)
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
