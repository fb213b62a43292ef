# Tables with a row for each id. A training thread works on its own copy of the first rows, those
# of the commonest words: cores that take turns writing a cache line can be slower than one alone.

cdef struct Table:
    float* homes[2]  # the shared rows, and this thread's own
    float* merged  # the own rows as they were after the last merge
    Py_ssize_t width, own_rows


cdef inline Table shared_table(const float* rows, Py_ssize_t width) noexcept nogil:
    cdef Table table
    table.homes[0] = table.homes[1] = table.merged = <float*>rows
    table.width, table.own_rows = width, 0
    return table


cdef inline float* row_of(const Table* table, Py_ssize_t word) noexcept nogil:
    return table.homes[word < table.own_rows] + word * table.width


cdef inline float* number_of(const Table* table, Py_ssize_t word) noexcept nogil:
    """For a table of width 1."""
    return table.homes[word < table.own_rows] + word


cdef inline void own_first_rows(Table* table, Py_ssize_t rows, Arena* copies) noexcept nogil:
    """`copies` is zeroed, or as a merge left it. Merge before use."""
    table.own_rows = rows
    table.homes[1] = take(copies, rows * table.width)
    table.merged = take(copies, rows * table.width)


cdef inline void merge(const Table* table, Py_ssize_t rows) noexcept nogil:
    """Add what this thread has learned to the shared rows, and take in what others have."""
    cdef float* shared = table.homes[0]
    cdef float* own = table.homes[1]
    cdef Py_ssize_t i
    cdef line both
    for i in range(0, min(rows, table.own_rows) * table.width, 16):
        both = add(load(shared + i), sub(load(own + i), load(table.merged + i)))
        store(shared + i, both)
        store(own + i, both)
        store(table.merged + i, both)
