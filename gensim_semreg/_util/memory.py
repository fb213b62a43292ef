"""Refusing an allocation that the system would grant, and then kill the process for."""

import os
from contextlib import suppress
from pathlib import Path, PurePath

_CONTROL_GROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def control_group_limits(name: str) -> list[list[int]]:
    """The numbers in this file of our control group and of those around it, as Slurm nests them."""
    limits, groups = [], {PurePath()}
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            group = PurePath(line.split(":", 2)[-1].lstrip("/"))
            groups |= {group, *group.parents}
    controller, file = PurePath(name).parent, PurePath(name).name
    for group in groups:
        with suppress(OSError, ValueError):  # no such file, or "max" for no limit
            text = (_CONTROL_GROUPS / controller / group / file).read_text()
            limits.append([int(number) for number in text.split()])
    return limits


def check_fits(size: int, what: str, advice: str) -> None:
    names = "memory.max", "memory/memory.limit_in_bytes"
    limits = [limit[0] for name in names for limit in control_group_limits(name)]
    if hasattr(os, "sysconf"):  # Windows refuses the allocation itself
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    if limits and size > min(limits):
        raise MemoryError(
            f"{what} needs {size / 1e9:,.1f} GB of memory, and this machine has "
            f"{min(limits) / 1e9:,.1f} GB: {advice}"
        )
