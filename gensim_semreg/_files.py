"""Reading and safely replacing files: local, compressed, or behind a smart_open URL."""

import errno
import io
import lzma
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import smart_open
from smart_open.compression import get_supported_extensions

PathLike = str | os.PathLike[str]

MAX_LINE_CHARACTERS = 16_000_000


def is_url(path: PathLike) -> bool:
    return "://" in os.fspath(path)


def is_compressed(path: PathLike) -> bool:
    return Path(path).suffix.lower() in get_supported_extensions()


def extension(path: PathLike) -> str:
    """The one before `.gz` and the like."""
    return Path(Path(path).stem if is_compressed(path) else path).suffix.lower()


@contextmanager
def reading(path: PathLike) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked. A damaged archive is an error that names the file."""
    try:
        with smart_open.open(os.fspath(path), "rb") as stream:
            yield stream
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        if not is_compressed(path) or getattr(error, "errno", None):
            raise
        raise ValueError(f"{path}: cannot unpack the file: {error}") from error


def undecodable(path: PathLike, line: int, encoding: str) -> ValueError:
    return ValueError(
        f"{path}, line {line}: the text is not valid {encoding}. "
        "Name its encoding with encoding= (--encoding), for example latin-1 or utf-16."
    )


def numbered_lines(path: PathLike, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line with its number, without its line end or a byte-order mark."""
    with reading(path) as stream:
        # Escaping bad bytes, rather than raising on a whole buffer, lets us name their line.
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        number = 1
        try:
            while line := text.readline(MAX_LINE_CHARACTERS):
                if len(line) == MAX_LINE_CHARACTERS:
                    raise ValueError(f"{path}, line {number}: over {len(line):,} characters long")
                line.encode()
                yield number, line.rstrip("\n").removeprefix("\ufeff")
                number += 1
        except UnicodeError:
            raise undecodable(path, number, encoding) from None


def check_writable(path: PathLike) -> None:
    """Fail now, not after hours of work, if a local path cannot be written."""
    if not is_url(path):
        _reserve_beside(path).unlink()


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """A plain local file to fill. It becomes `path` only if the block ends without an error."""
    if is_url(path):
        with _scratch_file() as draft:
            yield draft
            _pack(draft, path)
    elif is_compressed(path):
        with _replacing_local(path) as packed, _scratch_file() as draft:
            yield draft
            _pack(draft, packed)
    else:
        with _replacing_local(path) as draft:
            yield draft


@contextmanager
def writing_text(path: PathLike) -> Iterator[IO[str]]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


@contextmanager
def local_copy(path: PathLike) -> Iterator[Path]:
    """`path` itself if it is a plain local file, or else a temporary unpacked copy."""
    if not is_url(path) and not is_compressed(path):
        yield Path(path).expanduser()
        return
    with _scratch_file() as copy:
        with reading(path) as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target, 1 << 22)
        yield copy


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="gensim-semreg-") as folder:
        yield Path(folder, "file")


def _pack(draft: Path, path: PathLike) -> None:
    target: Any
    with draft.open("rb") as source, smart_open.open(os.fspath(path), "wb") as target:
        shutil.copyfileobj(source, target, 1 << 22)


def _reserve_beside(path: PathLike) -> Path:
    target = Path(path).expanduser().resolve()
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a directory", os.fspath(path))
    if target.exists() and not target.is_file():
        raise OSError(errno.EINVAL, "Not a regular file", os.fspath(path))
    draft = target.with_name(f".unfinished-{secrets.token_hex(4)}{target.suffix}")
    try:
        draft.touch(exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    return draft


@contextmanager
def _replacing_local(path: PathLike) -> Iterator[Path]:
    target = Path(path).expanduser().resolve()
    draft = _reserve_beside(path)
    try:
        mode = (target if target.exists() else draft).stat().st_mode
        draft.chmod(0o600)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.chmod(mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
