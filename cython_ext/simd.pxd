# The vector primitives of simd.h, and the few row operations that every kernel needs.
# A row is a whole number of lines, padded with zeros.
from libc.stdint cimport uint16_t, uint64_t


cdef extern from "simd.h" nogil:
    enum:
        LINE
        TILE

    ctypedef struct line:
        pass

    line splat(float x)
    line load(const float* p)
    void store(float* p, line x)
    line add "line_add"(line a, line b)
    line sub "line_sub"(line a, line b)
    line mul "line_mul"(line a, line b)
    line divide "line_div"(line a, line b)
    line maximum "line_max"(line a, line b)
    line muladd "line_fma"(line a, line b, line c)
    line root "line_sqrt"(line x)
    line exponential "line_exp"(line x)
    line sigmoid "line_sigmoid"(line x)
    float total "line_sum"(line x)
    line unpack "line_unpack"(const float* packed, unsigned stored, unsigned live)
    void add_packed "line_add_packed"(float* packed, unsigned stored, unsigned live, line x)
    unsigned below "line_below"(line a, line b)
    int lowest_bit(uint64_t x)
    int count_bits(uint64_t x)
    void widen(const uint16_t* halves, Py_ssize_t count, float* floats)
    void prefetch(const void* p)
    void prefetch_far(const void* p)
    void prefetch_to_write(const void* p)
    void transpose4(const float* source, Py_ssize_t stride, float* to, Py_ssize_t to_stride)
    unsigned flush_denormals()
    void restore_denormals(unsigned mode)
    int cpu_level()


cdef inline float dot(const float* a, const float* b, Py_ssize_t width) noexcept nogil:
    cdef line products = splat(0)
    cdef Py_ssize_t d
    for d in range(0, width, 16):
        products = muladd(load(a + d), load(b + d), products)
    return total(products)


cdef inline void add_scaled(
    float* row, float scale, const float* step, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t d
    for d in range(0, width, 16):
        store(row + d, muladd(splat(scale), load(step + d), load(row + d)))


cdef inline void prefetch_row(const float* row, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t d
    for d in range(0, width, 16):
        prefetch(row + d)


cdef inline uint64_t mix(uint64_t x) noexcept nogil:
    """The SplitMix64 finaliser. Saved models depend on it through the n-gram hash."""
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9ULL
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBULL
    return x ^ (x >> 31)
