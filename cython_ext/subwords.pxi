# Fitting a table of hashed character n-grams, as fastText has one, to finished word vectors.
# A spelling's guess is the mean of its n-grams' rows. A step moves those rows down the gradient
# of |target - guess|^2, by a share `rate` of what would make the guess exact.

cdef enum:
    MAX_LETTERS = 64  # with the two brackets; the rest of a longer word is left out of the fit
    MAX_NGRAM_LENGTHS = 16
    KEEP = 0  # the kinds of typo
    DELETE = 1
    INSERT = 2
    REPLACE = 3
    SWAP = 4

TYPO_KINDS = (DELETE, INSERT, REPLACE, SWAP)


cdef inline uint32_t hash_byte(uint32_t digest, uint32_t byte) noexcept nogil:
    """FNV-1a, in which fastText takes each byte for a signed one."""
    return (digest ^ <uint32_t><int32_t><signed char>byte) * 16777619


cdef inline uint32_t hash_letter(uint32_t digest, uint32_t letter) noexcept nogil:
    """Takes in the letter's bytes in UTF-8."""
    cdef int more = (letter >= 0x80) + (letter >= 0x800) + (letter >= 0x10000)
    digest = hash_byte(digest, (letter >> 6 * more | 0xFF80 >> more) if more else letter)
    while more:
        more -= 1
        digest = hash_byte(digest, 0x80 | letter >> 6 * more & 0x3F)
    return digest


cdef inline Py_ssize_t misspell(
    const uint32_t* word, Py_ssize_t length, int kind, Py_ssize_t place, uint32_t letter,
    uint32_t* out,
) noexcept nogil:
    """The word in angle brackets, with one typo at `place`; returns the length."""
    cdef Py_ssize_t i, size = 1
    out[0] = 60
    for i in range(min(length, MAX_LETTERS - 3)):
        if i == place and kind in (INSERT, REPLACE):
            out[size], size = letter, size + 1
        if not (i == place and kind in (DELETE, REPLACE)):
            out[size], size = word[i], size + 1
    if kind == SWAP and place + 2 < size:
        out[place + 1], out[place + 2] = out[place + 2], out[place + 1]
    out[size] = 62
    return size + 1


cdef inline Py_ssize_t ngram_buckets(
    const uint32_t* letters, Py_ssize_t length, int min_n, int max_n, uint32_t buckets, int32_t* out
) noexcept nogil:
    cdef Py_ssize_t first, n, count = 0
    cdef uint32_t digest
    for first in range(length):
        digest = 2166136261U
        for n in range(1, min(<Py_ssize_t>max_n, length - first) + 1):
            digest = hash_letter(digest, letters[first + n - 1])
            if n >= min_n and not (n == 1 and first in (0, length - 1)):
                out[count], count = digest % buckets, count + 1
    return count


def fit_subwords(
    float[:, ::1] table,
    const float[:, ::1] targets,
    const uint32_t[::1] letters,
    const int64_t[::1] ends,
    const int32_t[:, ::1] samples,
    int min_n,
    int max_n,
    float rate,
):
    """A step for each sample, a row of (word, kind of typo, its place, its letter).

    Word i is letters[ends[i]:ends[i + 1]]. Both tables are padded.
    """
    cdef Py_ssize_t width = table.shape[1], s, i, word, length
    if width != targets.shape[1] or width % LINE or not 0 < max_n <= MAX_NGRAM_LENGTHS:
        raise ValueError("the tables or the lengths of the n-grams do not fit")
    cdef uint32_t[MAX_LETTERS] spelling
    cdef int32_t[2][MAX_LETTERS * MAX_NGRAM_LENGTHS] rows
    cdef Py_ssize_t[2] counts = [0, 0]
    cdef float[::1] error = np.empty(width, np.float32)
    with nogil:
        # Each turn asks memory for one sample's rows, and steps with the sample before.
        for s in range(samples.shape[0] + 1):
            if s < samples.shape[0]:
                word = samples[s, 0]
                length = misspell(
                    &letters[0] + ends[word], ends[word + 1] - ends[word], samples[s, 1],
                    samples[s, 2], samples[s, 3], spelling,
                )
                counts[s & 1] = ngram_buckets(
                    spelling, length, min_n, max_n, table.shape[0], rows[s & 1]
                )
                for i in range(counts[s & 1]):
                    prefetch_row(&table[rows[s & 1][i], 0], width)
            if s:
                memcpy(&error[0], &targets[samples[s - 1, 0], 0], width * sizeof(float))
                step_toward(
                    &table[0, 0], rows[1 - s & 1], counts[1 - s & 1], &error[0], rate, width
                )


cdef inline void step_toward(
    float* table, const int32_t* rows, Py_ssize_t count, float* target, float rate, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        add_scaled(target, -1.0 / count, table + rows[i] * width, width)
    for i in range(count):
        add_scaled(table + rows[i] * width, rate, target, width)
