"""Reading files: local, compressed, or behind a smart_open URL."""

import codecs
import io
import lzma
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import takewhile
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

import smart_open
from smart_open.compression import get_supported_extensions

from .messages import option

PathLike = str | os.PathLike[str]

MAX_LINE_CHARACTERS = 16_000_000
_PIECE_BYTES = 1 << 16  # what a full pipe holds


class StandardInput(os.PathLike[str]):
    """Stands in for a path in `line_batches`."""

    def __fspath__(self) -> str:
        return "standard input"

    __str__ = __fspath__


class Lines(NamedTuple):
    number: int  # of the first
    lines: list[str]  # as they were written, with their ends
    is_pause: bool  # a pipe had no more to give for now


def local_path(path: PathLike) -> Path | None:
    """The file on this machine that a name stands for, or None for a remote one."""
    name = os.fspath(path)
    if name.startswith("file://"):
        return Path(url2pathname(name.removeprefix("file://").removeprefix("localhost")))
    return None if "://" in name else Path(name).expanduser()


def _file_name(path: PathLike) -> PurePath:
    name = os.fspath(path)
    return PurePath((urlsplit(name).path if name.startswith(("http:", "https:")) else name).lower())


def compression(path: PathLike) -> str:
    """Such as ".gz", or "" for a plain file."""
    suffix = _file_name(path).suffix
    return suffix if suffix in get_supported_extensions() else ""


def extension(path: PathLike) -> str:
    """The one before `.gz` and the like."""
    return PurePath(_file_name(path).name.removesuffix(compression(path))).suffix


def is_plain_file(path: PathLike) -> bool:
    """Whether the bytes that a name stands for lie on this machine as they are."""
    return local_path(path) is not None and not compression(path)


def opened(path: PathLike, mode: str) -> IO[bytes]:
    name = os.fspath(local_path(path) or path)
    return smart_open.open(name, mode, compression=compression(path) or "disable")


@contextmanager
def reading(path: PathLike) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked. A damaged archive is an error that names the file."""
    try:
        with opened(path, "rb") as stream:
            yield stream
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if not compression(path) or getattr(error, "errno", None):
            raise
        raise ValueError(f"{path}: cannot unpack the file: {error}") from error


def malformed(path: PathLike, number: int, problem: object) -> ValueError:
    return ValueError(f"{path}, line {number}: {problem}")


@contextmanager
def at_line(path: PathLike, number: int, problem: str = "") -> Iterator[None]:
    """Report a failure to parse with its file and line; `problem` replaces its own message."""
    try:
        yield
    except (ValueError, IndexError) as error:
        raise malformed(path, number, problem or error) from None


def undecodable(path: PathLike, line: int, encoding: str) -> ValueError:
    advice = f"Name its encoding with {option('encoding')}, for example latin-1 or utf-16."
    return malformed(path, line, f"the text is not valid {encoding}. {advice}")


def numbered_lines(
    path: PathLike, encoding: str = "utf-8", exact: bool = False
) -> Iterator[tuple[int, str]]:
    """Each line with its number, and without its line end or a byte-order mark.

    Joined files have such marks on later lines too; with `exact`, those are part of the text.
    """
    for number, lines, _ in line_batches(path, encoding):
        if exact and number == 1:
            lines[0] = lines[0].removeprefix("\ufeff")
        yield from enumerate(trimmed(lines, "" if exact else "\ufeff"), number)


def trimmed(lines: list[str], mark: str = "\ufeff") -> list[str]:
    return [line.rstrip("\r\n").removeprefix(mark) for line in lines]


def line_batches(
    path: PathLike, encoding: str, longest: int = MAX_LINE_CHARACTERS
) -> Iterator[Lines]:
    """Lines as they arrive. All those before a bad one are given out before the error."""
    # Escaping bad bytes, rather than raising on a whole piece, lets us name their line.
    decode = codecs.getincrementaldecoder(encoding)("surrogateescape").decode
    number, open_line, open_size, piece = 1, list[str](), 0, b"."
    stream: Any
    with (
        nullcontext(sys.stdin.buffer)
        if isinstance(path, StandardInput)
        else reading(path) as stream
    ):
        read, is_pipe = getattr(stream, "read1", stream.read), not stream.seekable()
        while piece:
            piece = read(_PIECE_BYTES)
            try:
                text = decode(piece, not piece)
            except UnicodeError:
                raise undecodable(path, number, encoding) from None
            # A last "\r" may be the first half of a line end.
            cut = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            if cut or not piece:
                whole = "".join([*open_line, text[:cut] if piece else text])
                lines = io.StringIO(whole, newline="").readlines()
                good = lines if _is_text(whole) else list(takewhile(_is_text, lines))
                if good:
                    yield Lines(number, good, is_pipe and len(piece) < _PIECE_BYTES)
                number, open_line, open_size = number + len(good), [], 0
                if len(good) < len(lines):
                    raise undecodable(path, number, encoding)
            open_line.append(text[cut:])
            if (open_size := open_size + len(text) - cut) >= longest:
                raise malformed(path, number, f"over {longest:,} characters long")


def _is_text(decoded: str) -> bool:
    try:
        decoded.encode()
    except UnicodeEncodeError:
        return False
    return True


@contextmanager
def local_copy(path: PathLike) -> Iterator[Path]:
    """The file itself if it is a plain local one, or else a temporary unpacked copy."""
    if (local := local_path(path)) and not compression(path):
        yield local
        return
    with scratch_file() as copy:
        with reading(path) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
        yield copy


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gensim-semreg-") as folder:
        yield Path(folder, "file")
