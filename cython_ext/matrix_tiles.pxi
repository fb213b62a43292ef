# Small matrix products that stay in registers, and the memory that they work in.

cdef struct Arena:
    void* memory
    float* free


cdef inline int open_arena(Arena* arena, size_t floats) except -1:
    """Zeroed scratch space for `take` to hand out, aligned to a line."""
    arena.memory = calloc(floats + LINE, sizeof(float))
    arena.free = <float*>((<uintptr_t>arena.memory + 63) & ~<uintptr_t>63)
    if arena.memory == NULL:
        raise MemoryError("no memory is left for a kernel's scratch space")
    return 0


cdef inline float* take(Arena* arena, size_t floats) noexcept nogil:
    arena.free += floats
    return arena.free - floats


cdef inline void multiply_tile(
    line* sums, const float* rows, Py_ssize_t width, const float* columns, Py_ssize_t depth
) noexcept nogil:
    """sums[i] += sum over k of rows[i, k] * columns[k], for TILE rows and a line of columns."""
    cdef Py_ssize_t i, k
    cdef line column
    for k in range(depth):
        column = load(columns + k * LINE)
        for i in range(TILE):
            sums[i] = muladd(splat(rows[i * width + k]), column, sums[i])


cdef inline void transpose_run(const float* rows, Py_ssize_t width, float* columns) noexcept nogil:
    """Sixteen rows, as one line for each dimension."""
    cdef Py_ssize_t i, d
    for i in range(0, LINE, 4):
        for d in range(0, width, 4):
            transpose4(rows + i * width + d, width, columns + d * LINE + i, LINE)
