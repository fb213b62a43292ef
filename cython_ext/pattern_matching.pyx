# Finding the instances of patterns in a stretch of ids.
from libc.stdint cimport int32_t

import numpy as np

cdef enum:
    # The columns of a frame, which describes one pattern from its first slot.
    PATTERN = 0
    GAP = 1  # the offset of the second slot
    WORD_COUNT = 2
    WORDS = 3  # then (offset, code) for each of the pattern's own words


cdef inline bint fits(
    const int32_t* frame, const int32_t* at, const int32_t* codes, const int32_t* slots
) noexcept nogil:
    cdef const int32_t* word = frame + WORDS
    cdef int32_t _
    for _ in range(frame[WORD_COUNT]):
        if codes[at[word[0]]] != word[1]:
            return False
        word += 2
    return slots[at[frame[GAP]]] >= 0 and slots[at[frame[GAP]]] != slots[at[0]]


def find_instances(
    const int32_t[::1] ids,
    Py_ssize_t margin,
    const int32_t[::1] codes,
    const int32_t[::1] slots,
    const int32_t[:, ::1] frames,
    const int32_t[::1] first_frame,
):
    """Rows of (pattern, X, Y), for each X outside the margins at both ends of `ids`.

    By id, `codes` numbers the patterns' own words from 1, and `slots` is -1 or the word to report.
    Frames are sorted by the code of the word after X; those for code c start at first_frame[c].
    """
    cdef Py_ssize_t at = margin, stop = ids.shape[0] - margin, found = 0, f
    cdef int32_t code
    cdef int32_t[:, ::1] rows
    batches = [np.empty((0, 3), np.int32)]
    while at < stop:
        batches.append(np.empty((ids.shape[0] // 8 + frames.shape[0], 3), np.int32))
        rows, found = batches[len(batches) - 1], 0
        with nogil:
            while at < stop and found + frames.shape[0] <= rows.shape[0]:
                code = codes[ids[at + 1]]
                if code and slots[ids[at]] >= 0:
                    for f in range(first_frame[code], first_frame[code + 1]):
                        if fits(&frames[f, 0], &ids[at], &codes[0], &slots[0]):
                            rows[found, 0] = frames[f, PATTERN]
                            rows[found, 1] = slots[ids[at]]
                            rows[found, 2] = slots[ids[at + frames[f, GAP]]]
                            found += 1
                at += 1
        batches.append(batches.pop()[:found])
    return np.concatenate(batches)
