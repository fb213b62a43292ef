"""Refusing an allocation that the system would grant, and then kill the process for."""

import os
from contextlib import suppress
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_fits(size: int, what: str, advice: str) -> None:
    limits = []
    if hasattr(os, "sysconf"):  # Windows refuses the allocation itself
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    if limits and size > min(limits):
        raise MemoryError(
            f"{what} needs {size / 1e9:,.1f} GB of memory, and this machine has "
            f"{min(limits) / 1e9:,.1f} GB: {advice}"
        )
