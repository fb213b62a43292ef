"""Named arrays and JSON facts in one safetensors file, with a version and checksums."""

import json
import mmap
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ._arrays import aligned_zeros
from ._files import PathLike, is_compressed, is_url, local_copy, replacing

_DTYPES = {
    "F16": "<f2", "F32": "<f4", "F64": "<f8", "I32": "<i4", "I64": "<i8", "U32": "<u4", "U8": "u1",
}  # fmt: skip
_WORD_END = b"\xff"  # never part of UTF-8
# Checking a mapped table would read all of it, which is what mapping avoids.
_LARGEST_CHECKED_WHEN_MAPPED = 8 << 20


@dataclass(frozen=True)
class Archive:
    version: int
    facts: dict[str, Any]
    arrays: dict[str, NDArray[Any]]

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """The named array, checked against a type and a shape; None stands for any length."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
        )
        if array.dtype != dtype or not fits:
            raise ValueError(f"{name} is {array.dtype} {array.shape}, which does not fit the rest")
        return array

    def words(self, name: str) -> list[str]:
        return unpack_words(self.array(name, np.uint8, None))


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    text, end = (part.decode(errors="surrogateescape") for part in (packed.tobytes(), _WORD_END))
    return text.split(end)[:-1]


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(_WORD_END.join([*map(str.encode, words), b""]), np.uint8)


def write_archive(path: PathLike, kind: str, archive: Archive) -> None:
    # safetensors writes a strided array wrongly, without an error.
    arrays = {name: np.ascontiguousarray(array) for name, array in archive.arrays.items()}
    checksums = {name: _checksum(array) for name, array in arrays.items()}
    contents = json.dumps({"facts": archive.facts, "checksums": checksums})
    metadata = {
        "kind": kind,
        "version": str(archive.version),
        "contents": contents,
        "checksum": str(zlib.crc32(contents.encode())),
    }
    with replacing(path) as draft:
        try:
            save_file(arrays, draft, metadata)
        except SafetensorError as error:
            raise OSError(f"cannot write {path}: {error}") from error


@contextmanager
def read_archive(
    path: PathLike, kind: str, newest_version: int, mapped: bool = False
) -> Iterator[Archive]:
    """The file's contents. A failed check inside the block is reported as damage to the file."""
    if mapped and (is_url(path) or is_compressed(path)):
        raise ValueError(f"{path}: only a local, uncompressed file can be memory-mapped")
    with local_copy(path) as local, local.open("rb") as stream:
        header, start = _read_header(path, local, stream, kind)
        metadata = header.pop("__metadata__")
        with _reporting_damage(path):
            version = int(metadata["version"])
        if not 1 <= version <= newest_version:
            raise ValueError(
                f"{path} has format version {version}, and this release reads up to "
                f"{newest_version}: upgrade gensim-semreg"
            )
        with _reporting_damage(path):
            if str(zlib.crc32(metadata["contents"].encode())) != metadata["checksum"]:
                raise ValueError("the checksum of its header is wrong")
            contents = json.loads(metadata["contents"])
            arrays = _read_arrays(stream, header, start, mapped)
            for name in arrays.keys() | contents["checksums"].keys():
                skipped = mapped and arrays[name].nbytes > _LARGEST_CHECKED_WHEN_MAPPED
                if not skipped and _checksum(arrays[name]) != contents["checksums"][name]:
                    raise ValueError(f"the checksum of {name} is wrong")
    with _reporting_damage(path):
        yield Archive(version, contents["facts"], arrays)


@contextmanager
def _reporting_damage(path: PathLike) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{path} is damaged: {error} is missing") from error
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as e:
        raise ValueError(f"{path} is damaged: {e}") from e


def _read_header(
    path: PathLike, local: Path, stream: IO[bytes], kind: str
) -> tuple[dict[str, Any], int]:
    try:
        with safe_open(local, "numpy") as checked:  # checks offsets against shapes and file size
            found = (checked.metadata() or {}).get("kind")
    except SafetensorError as error:
        raise ValueError(f"{path} is not a {kind} file, or is damaged: {error}") from error
    if found != kind:
        raise ValueError(f"{path} is not a {kind} file" + (f", but {found!r}" if found else ""))
    size = int.from_bytes(stream.read(8), "little")
    return json.loads(stream.read(size)), 8 + size


def _read_arrays(
    stream: Any, header: Mapping[str, Any], start: int, mapped: bool
) -> dict[str, NDArray[Any]]:
    """Read here because safetensors' loader can neither map an array nor align it."""
    memory = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) if mapped else None
    arrays: dict[str, NDArray[Any]] = {}
    for name, entry in header.items():
        shape, dtype = tuple(entry["shape"]), _DTYPES[entry["dtype"]]
        offset = start + entry["data_offsets"][0]
        if memory is not None:
            arrays[name] = np.ndarray(shape, dtype, memory, offset)
        else:
            arrays[name] = aligned_zeros(shape, dtype)
            stream.seek(offset)
            stream.readinto(arrays[name].reshape(-1).view(np.uint8))
    return arrays


def _checksum(array: NDArray[Any]) -> int:
    layout = zlib.crc32(f"{array.dtype.str}{array.shape}".encode())
    return zlib.crc32(array.reshape(-1).view(np.uint8).data, layout)
