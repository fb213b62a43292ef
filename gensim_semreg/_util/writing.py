"""Writing a file so that neither a failure nor a mistaken name can destroy another."""

import errno
import os
import secrets
import shutil
import signal
import sys
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from .files import PathLike, compression, local_path, opened, scratch_file

if sys.platform != "win32":
    import fcntl

STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR = 0, 1, 2


def check_output(path: PathLike, inputs: Iterable[PathLike | int] = ()) -> None:
    """Fail now, not after hours of work, if `path` cannot be written or is one of the inputs.

    An input is a file, a folder with all that is in it, or a file descriptor.
    """
    if any(_would_replace(path, source) for source in inputs):
        raise ValueError(f"{path} is an input of this job: write to another file")
    if given := local_path(path):
        with _draft_beside(given) as draft:
            try:
                opened(draft, "wb").close()
            except ImportError as error:
                raise ImportError(f"{path} needs a codec that is not installed: {error}") from None


@contextmanager
def replacing(path: PathLike | IO[bytes]) -> Iterator[Path]:
    """A plain local file to fill. It becomes `path` only if the block ends without an error."""
    if not isinstance(path, str | os.PathLike) or (given := local_path(path)) is None:
        with scratch_file() as plain:
            yield plain
            _pack(plain, path)
        return
    with _draft_beside(given) as draft:
        target = given.resolve()
        mode = (target if target.exists() else draft).stat().st_mode
        plain = draft.with_suffix("") if compression(path) else draft
        yield plain
        if plain != draft:
            _pack(plain, draft)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.chmod(mode)
        draft.replace(target)
        with suppress(OSError), _opened_folder(target.parent) as folder:  # not on every system
            os.fsync(folder)


@contextmanager
def writing_text(path: PathLike) -> Iterator[IO[str]]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def _would_replace(output: PathLike, source: PathLike | int) -> bool:
    written = local_path(output)
    read = source if isinstance(source, int) else local_path(source)
    if written is None or read is None:
        return isinstance(source, str | os.PathLike) and os.fspath(source) == os.fspath(output)
    with suppress(OSError):  # what does not exist yet cannot be lost
        places = [written.resolve(strict=True), *written.resolve().parents]
        return any(os.path.samestat(os.stat(read), place.stat()) for place in places)  # noqa: PTH116
    return False


def _pack(plain: Path, target: Any) -> None:
    named = isinstance(target, str | os.PathLike)
    with plain.open("rb") as source, opened(target, "wb") if named else nullcontext(target) as sink:
        shutil.copyfileobj(source, sink, 1 << 22)


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """An empty file of the same name in a hidden folder, which is locked while it is in use."""
    target = path.resolve()
    is_a_stream = any(_would_replace(path, fd) for fd in (STANDARD_OUTPUT, STANDARD_ERROR))
    if is_a_stream or (path.exists() and not path.is_file()):
        raise OSError(errno.EINVAL, "Not a regular file, or is standard output", str(path))
    prefix = f".unfinished-{zlib.crc32(os.fsencode(target.name)):08x}-"
    for abandoned in target.parent.glob(prefix + "*"):
        with suppress(OSError), _opened_folder(abandoned, locked=True):
            shutil.rmtree(abandoned)
    folder = target.with_name(prefix + secrets.token_hex(4))
    with _removing(folder), ExitStack() as stack:
        try:
            folder.mkdir(0o700)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        with suppress(OSError):  # Windows has no such locks, and protects open files itself
            stack.enter_context(_opened_folder(folder, locked=True))
        (folder / path.name).touch()
        yield folder / path.name


@contextmanager
def _opened_folder(folder: Path, locked: bool = False) -> Iterator[int]:
    """The system lifts a lock when its process dies."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if locked:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _removing(folder: Path) -> Iterator[None]:
    """Remove the folder after the block, or before SIGTERM ends the process."""

    def terminate(number: int, _: object) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    with ExitStack() as stack:
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, terminate))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        yield
