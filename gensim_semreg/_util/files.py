"""Reading files: local, compressed, or behind a smart_open URL."""

import io
import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO
from urllib.parse import urlsplit
from urllib.request import url2pathname

import smart_open
from smart_open.compression import get_supported_extensions

from .messages import option

PathLike = str | os.PathLike[str]

MAX_LINE_CHARACTERS = 16_000_000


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
    with reading(path) as stream:
        # Escaping bad bytes, rather than raising on a whole buffer, lets us name their line.
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        number = 1
        try:
            while line := text.readline(MAX_LINE_CHARACTERS):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise malformed(path, number, f"over {len(line):,} characters long")
                line.encode()
                line = line.rstrip("\n")
                yield number, line.removeprefix("\ufeff") if number == 1 or not exact else line
                number += 1
        except UnicodeError:
            raise undecodable(path, number, encoding) from None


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
