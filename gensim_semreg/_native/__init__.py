"""Picks the widest kernel build that this processor runs; GENSIM_SEMREG_SIMD overrides it."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any


def load_build(name: str) -> Any:
    return import_module(f"{__name__}.kernels_{name}")


def _usable_builds() -> list[str]:
    names = ["baseline", "avx2", "avx512"]
    compiled = [name for name in names if find_spec(f"{__name__}.kernels_{name}")]
    if not compiled:
        raise ImportError(
            f"The compiled kernels are missing from {__path__[0]}. Python has found the source "
            "folder, not an installed copy: run from another folder, or `pip install -e .` here."
        )
    return compiled[: load_build("baseline").cpu_level() + 1]


BUILDS = _usable_builds()
BUILD = os.environ.get("GENSIM_SEMREG_SIMD") or BUILDS[-1]
if BUILD not in BUILDS:
    raise ImportError(f"GENSIM_SEMREG_SIMD is {BUILD!r}; this machine runs {', '.join(BUILDS)}")

if TYPE_CHECKING:
    from . import kernels as kernels

else:
    kernels = load_build(BUILD)
