# Every SIMD kernel. setup.py compiles this file once for each instruction set.
cimport cython
from cpython.dict cimport PyDict_GetItemWithError
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.object cimport PyObject
from libc.math cimport copysignf, exp, log, log1p, sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

cimport simd
from simd cimport (
    LINE, TILE, add, add_packed, add_scaled, below, count_bits, divide, dot, exponential,
    flush_denormals, line, load, lowest_bit, maximum, mix, mul, muladd, prefetch, prefetch_far,
    prefetch_row, prefetch_to_write, restore_denormals, root, sigmoid, splat, store, sub,
    transpose4, unpack, widen,
)

import numpy as np

cdef enum:
    BOUNDARY = 0
    BLOCK = 48  # positions that are computed together

include "matrix_tiles.pxi"
include "thread_rows.pxi"
include "ngram_slots.pxi"
include "forward.pxi"
include "ngram_features.pxi"
include "nce_gradients.pxi"
include "training_job.pxi"
include "scoring.pxi"
include "decoding.pxi"
include "regulariser.pxi"
include "subwords.pxi"


def cpu_level():
    """The index of the widest build that this processor runs: baseline, AVX2 or AVX-512."""
    return simd.cpu_level()
