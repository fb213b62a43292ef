"""Compiles the extensions: the SIMD kernels once per instruction set, the others once."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

MSVC = sys.platform == "win32"
X86_64 = sysconfig.get_platform().endswith(("x86_64", "amd64"))
BOUNDS_CHECKS = os.environ.get("GENSIM_SEMREG_BOUNDS_CHECKS") == "1"

GCC_FLAGS = [
    "-O3", "-g0", "-fno-math-errno", "-fno-wrapv", "-fno-strict-aliasing",
    "-fno-inline-functions-called-once",  # one huge function runs out of registers
]  # fmt: skip
COMMON_FLAGS = ["/O2"] if MSVC else GCC_FLAGS
SIMD_FLAGS: dict[str, list[str]] = {"baseline": []}
if X86_64:
    SINCE_AVX2 = ["-mfma", "-mpopcnt", "-mbmi", "-mbmi2", "-mprfchw"]
    SIMD_FLAGS["avx2"] = ["/arch:AVX2"] if MSVC else ["-mavx2", *SINCE_AVX2]
    SIMD_FLAGS["avx512"] = ["/arch:AVX512"] if MSVC else ["-mavx512f", *SINCE_AVX2]


def compiled(name: str, source: Path, flags: list[str]) -> list[Extension]:
    extension = Extension(
        f"gensim_semreg._native.{name}",
        [source.as_posix()],
        include_dirs=["cython_ext"],
        depends=["cython_ext/simd.h"],
        extra_compile_args=COMMON_FLAGS + flags,
    )
    return cythonize(
        extension,
        build_dir=f"build/cython/{name}",
        include_path=["cython_ext"],
        compiler_directives={
            "language_level": 3,
            "boundscheck": BOUNDS_CHECKS,
            "wraparound": False,
            "cdivision": True,
            "initializedcheck": False,
            "auto_pickle": False,
        },
    )


extensions = []
for source in sorted(Path("cython_ext").glob("*.pyx")):
    if source.stem == "kernels":
        for build, flags in SIMD_FLAGS.items():
            extensions += compiled(f"kernels_{build}", source, flags)
    else:
        extensions += compiled(source.stem, source, [])

setup(ext_modules=extensions, options={"build_ext": {"parallel": os.cpu_count()}})
