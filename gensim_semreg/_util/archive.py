"""Named arrays and JSON facts in one safetensors file, with a version and checksums."""

import json
import mmap
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from .arrays import aligned_zeros
from .files import PathLike, is_plain_file, local_copy
from .writing import replacing

_DTYPES = {
    "F16": "<f2", "F32": "<f4", "F64": "<f8", "I32": "<i4", "I64": "<i8", "U32": "<u4", "U8": "u1",
}  # fmt: skip
_ACCESS = {"r": mmap.ACCESS_READ, "c": mmap.ACCESS_COPY}
_WORD_END = b"\xff"  # never part of UTF-8
_LONGEST_HEADER = 100_000_000  # safetensors' own limit
# Checking a mapped table would read all of it, which is what mapping avoids.
_LARGEST_CHECKED_WHEN_MAPPED = 8 << 20


class Damage(ValueError):
    """A file's contents fail a check. Any other error while loading is a bug, and shows as one."""


def require(condition: Any, problem: str) -> None:
    if not condition:
        raise Damage(problem)


@contextmanager
def checking_facts() -> Iterator[None]:
    """For a block that only passes a file's facts to the checks of users' arguments."""
    try:
        yield
    except (ValueError, TypeError, KeyError, OverflowError) as error:
        raise Damage(error) from error


@dataclass(frozen=True)
class Archive:
    version: int
    facts: dict[str, Any]
    arrays: dict[str, NDArray[Any]]
    path: PathLike = ""
    unverified: dict[str, tuple[NDArray[Any], int]] = field(default_factory=dict)  # with checksums

    def fact(self, name: str, *kinds: type | None) -> Any:
        found = self.facts.get(name, ...)
        require(type(found) in kinds or (found is None and None in kinds), f"its {name} is wrong")
        return found

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """The named array, checked against a type and a shape; None stands for any length."""
        require(name in self.arrays, f"{name} is missing")
        array = self.arrays[name]
        fits = (wanted in (None, n) for wanted, n in zip(shape, array.shape, strict=True))
        require(
            array.dtype == dtype and array.ndim == len(shape) and all(fits),
            f"{name} is {array.dtype} {array.shape}, which does not fit the rest",
        )
        return array

    def words(self, name: str) -> list[str]:
        self.verify(name)
        return unpack_words(self.array(name, np.uint8, None))

    def verify(self, prefix: str = "") -> None:
        """Compare the checksums that a mapped load left out, of the arrays named so."""
        for name, (array, checksum) in list(self.unverified.items()):
            if name.startswith(prefix):
                if _checksum(array) != checksum:
                    raise ValueError(f"{self.path} is damaged: the checksum of {name} is wrong")
                self.unverified.pop(name, None)


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(_WORD_END.join([*map(str.encode, words), b""]), np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    text, end = (part.decode(errors="surrogateescape") for part in (packed.tobytes(), _WORD_END))
    return text.split(end)[:-1]


def write_archive(path: PathLike | IO[bytes], kind: str, archive: Archive) -> None:
    # safetensors writes a strided array wrongly, without an error.
    arrays = {name: np.ascontiguousarray(array) for name, array in archive.arrays.items()}
    checksums = {name: _checksum(array) for name, array in arrays.items()}
    contents = json.dumps({"facts": archive.facts, "checksums": checksums})
    metadata = {"kind": kind, "version": str(archive.version), "contents": contents}
    with replacing(path) as draft:
        try:
            save_file(arrays, draft, metadata | {"checksum": str(zlib.crc32(contents.encode()))})
        except SafetensorError as error:
            raise OSError(f"cannot write {path}: {error}") from error


def read_header(stream: IO[bytes]) -> dict[str, Any] | None:
    """The header of a safetensors file, empty if it cannot be read; None for any other file."""
    opening = stream.read(9)
    size = int.from_bytes(opening[:8], "little")
    if opening[8:] != b"{" or not 0 < size <= _LONGEST_HEADER:
        return None
    try:
        return json.loads(b"{" + stream.read(size - 1))
    except (ValueError, RecursionError):
        return {}


@contextmanager
def read_archive(
    path: PathLike, kind: str, newest_version: int, mapping: str | None = None
) -> Iterator[Archive]:
    """The file's contents. `Damage` inside the block is reported with the file's name."""
    if mapping and not is_plain_file(path):
        raise ValueError(f"{path}: only a local, uncompressed file can be memory-mapped")
    try:
        with local_copy(path) as local, local.open("rb") as stream:
            if (header := read_header(stream)) is None:
                advice = "if gensim saved it, open it with gensim's own class"
                raise ValueError(f"{path} is not a {kind} file: {advice}")
            try:
                with safe_open(local, "numpy") as checked:  # offsets against shapes and file size
                    metadata = checked.metadata() or {}
            except SafetensorError as error:
                raise ValueError(f"{path} is not a {kind} file, or is damaged: {error}") from error
            version, contents = _contents(path, metadata, kind, newest_version)
            header.pop("__metadata__")
            arrays = _read_arrays(stream, header, mapping)
        require(arrays.keys() == contents["checksums"].keys(), "an array is missing")
        archive = Archive(version, contents["facts"], arrays, path)
        for name, array in arrays.items():
            if mapping == "r" and array.nbytes > _LARGEST_CHECKED_WHEN_MAPPED:
                archive.unverified[name] = array, contents["checksums"][name]
            else:
                require(_checksum(array) == contents["checksums"][name], f"{name} has changed")
        yield archive
    except Damage as error:
        raise ValueError(f"{path} is damaged: {error}") from error


def _contents(path: PathLike, metadata: dict[str, str], kind: str, newest: int) -> tuple[int, Any]:
    if (found := metadata.get("kind")) != kind:
        raise ValueError(f"{path} is not a {kind} file" + (f", but {found!r}" if found else ""))
    with checking_facts():
        version, contents = int(metadata["version"]), metadata["contents"]
        require(
            str(zlib.crc32(contents.encode())) == metadata["checksum"], "its header has changed"
        )
    if not 1 <= version <= newest:
        raise ValueError(
            f"{path} has format version {version}, and this release reads up to {newest}: "
            "upgrade gensim-semreg"
        )
    return version, json.loads(contents)


def _read_arrays(stream: Any, header: dict[str, Any], mapping: str | None) -> dict[str, Any]:
    """Read here because safetensors' loader can neither map an array nor align it."""
    memory = mapping and mmap.mmap(stream.fileno(), 0, access=_ACCESS[mapping])
    start, arrays = stream.tell(), {}
    for name, entry in header.items():
        require(entry["dtype"] in _DTYPES, f"{name} has the type {entry['dtype']}")
        shape, dtype = tuple(entry["shape"]), _DTYPES[entry["dtype"]]
        offset = start + entry["data_offsets"][0]
        if memory:
            arrays[name] = np.ndarray(shape, dtype, memory, offset)
        else:
            arrays[name] = aligned_zeros(shape, dtype)
            stream.seek(offset)
            stream.readinto(arrays[name].reshape(-1).view(np.uint8))
    return arrays


def _checksum(array: NDArray[Any]) -> int:
    layout = zlib.crc32(f"{array.dtype.str}{array.shape}".encode())
    return zlib.crc32(array.reshape(-1).view(np.uint8).data, layout)
