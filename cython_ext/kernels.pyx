# Every SIMD kernel. setup.py compiles this file once for each instruction set.
cimport simd


def cpu_level():
    """The index of the widest build that this processor runs: baseline, AVX2 or AVX-512."""
    return simd.cpu_level()
