# Products of sparse matrices that are too dense to store: each row is summed up, used and dropped.
cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t

import numpy as np

cdef enum:
    LANES = 4


@cython.final
cdef class Rows:
    """A float32 CSR matrix with int32 indices."""

    cdef const int32_t[::1] starts
    cdef const int32_t[::1] columns
    cdef const float[::1] values
    cdef Py_ssize_t width

    def __init__(self, matrix):
        self.starts, self.columns, self.values = matrix.indptr, matrix.indices, matrix.data
        self.width = matrix.shape[1]


cdef inline void add_row(Rows matrix, Py_ssize_t row, float scale, float* sums) noexcept nogil:
    """sums += scale * matrix[row]"""
    cdef Py_ssize_t i
    for i in range(matrix.starts[row], matrix.starts[row + 1]):
        sums[matrix.columns[i]] += scale * matrix.values[i]


cdef void add_product(Rows left, Py_ssize_t row, Rows right, float* sums) noexcept nogil:
    """sums += left[row] @ right"""
    cdef Py_ssize_t i
    for i in range(left.starts[row], left.starts[row + 1]):
        add_row(right, left.columns[i], left.values[i], sums)


cdef inline void insert(
    int32_t* columns, float* values, Py_ssize_t count, int32_t column, float value
) noexcept nogil:
    """Into a descending list, whose last entry drops out."""
    cdef Py_ssize_t at = count - 1
    while at and values[at - 1] < value:
        columns[at], values[at] = columns[at - 1], values[at - 1]
        at -= 1
    columns[at], values[at] = column, value


def largest_products(Rows left, Rows right, const int32_t[::1] skipped, Py_ssize_t count):
    """Columns and values of the largest positive entries in each row of left @ right.

    Row i leaves out column skipped[i]. Unused places have the value 0.
    """
    cdef Py_ssize_t row, i, j
    cdef int32_t column
    cdef float[::1] sums = np.zeros(right.width, np.float32)
    cdef int32_t[:, ::1] columns = np.zeros((skipped.shape[0], count), np.int32)
    cdef float[:, ::1] values = np.zeros((skipped.shape[0], count), np.float32)
    with nogil:
        for row in range(skipped.shape[0]):
            add_product(left, row, right, &sums[0])
            for i in range(left.starts[row], left.starts[row + 1]):
                for j in range(right.starts[left.columns[i]], right.starts[left.columns[i] + 1]):
                    column = right.columns[j]
                    if sums[column] > values[row, count - 1] and column != skipped[row]:
                        insert(&columns[row, 0], &values[row, 0], count, column, sums[column])
                    sums[column] = 0
    return np.asarray(columns), np.asarray(values)


def product_norms(Rows left, Rows right):
    """The length of each row of left @ right."""
    cdef Py_ssize_t row, i, j
    cdef double squares
    cdef float[::1] sums = np.zeros(right.width, np.float32)
    cdef float[::1] norms = np.zeros(left.starts.shape[0] - 1, np.float32)
    with nogil:
        for row in range(norms.shape[0]):
            add_product(left, row, right, &sums[0])
            squares = 0
            for i in range(left.starts[row], left.starts[row + 1]):
                for j in range(right.starts[left.columns[i]], right.starts[left.columns[i] + 1]):
                    squares += sums[right.columns[j]] * sums[right.columns[j]]
                    sums[right.columns[j]] = 0
            norms[row] = <float>sqrt(squares)
    return np.asarray(norms)


def weighted_sum(const float[::1] weights, Rows matrix):
    """weights @ matrix, reading only the rows that have a weight."""
    cdef Py_ssize_t row
    cdef float[::1] sums = np.zeros(matrix.width, np.float32)
    with nogil:
        for row in range(weights.shape[0]):
            if weights[row]:
                add_row(matrix, row, weights[row], &sums[0])
    return np.asarray(sums)


def row_products(Rows matrix, const float[::1] vector):
    """matrix @ vector. Several running sums keep the additions from waiting on each other."""
    cdef Py_ssize_t row, at, stop, lane
    cdef float[LANES] sums
    cdef float total
    cdef float[::1] products = np.empty(matrix.starts.shape[0] - 1, np.float32)
    cdef const int32_t[::1] columns = matrix.columns
    cdef const float[::1] values = matrix.values
    with nogil:
        for row in range(products.shape[0]):
            at, stop, total = matrix.starts[row], matrix.starts[row + 1], 0
            for lane in range(LANES):
                sums[lane] = 0
            while at + LANES <= stop:
                for lane in range(LANES):
                    sums[lane] += values[at + lane] * vector[columns[at + lane]]
                at += LANES
            for at in range(at, stop):
                total += values[at] * vector[columns[at]]
            for lane in range(LANES):
                total += sums[lane]
            products[row] = total
    return np.asarray(products)
