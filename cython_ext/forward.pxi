# The forward pass that training and scoring share:
#     h    = sum_i scales[i] * history[w_-i]
#     s(y) = h . prediction[y] + bias[y] + sum_n maxent[slot(w_-1 ... w_-n, y)]
# A history stops at the boundary that starts its sentence.

cdef enum:
    BOUNDARY = 0
    BLOCK = 48  # positions that are computed together
    MAX_WINDOW = 64
    MAX_STEPS = (BLOCK + 1) * MAX_WINDOW
    TAPS = 5  # scales that are held in registers together
    MAX_CONTEXTS = 15  # hashed contexts of a position: maxent_order - 1

BLOCK_SIZE = BLOCK

cdef struct Net:
    Table history, prediction, bias
    float* scales
    float* maxent
    float* zeros
    uint64_t maxent_mask
    Py_ssize_t rows, size, width, window, contexts

# A block's history as one stream for `convolve`, with a gap of zero rows between sentences.
cdef struct Stream:
    Py_ssize_t steps
    Py_ssize_t before  # ids before the block that are in the stream
    int32_t tokens[MAX_STEPS]  # places from the first of those ids; -1 in a gap
    float* rows[MAX_STEPS]  # history rows
    float* sums[MAX_STEPS]  # h of the position that follows, or the spare row h[BLOCK]


@cython.final
cdef class Network:
    """The weights, as kernels see them. Ids given to a kernel must be below `rows`."""

    cdef Net net
    cdef object arrays

    def __cinit__(
        self,
        const float[:, ::1] history,
        const float[:, ::1] prediction,
        const float[::1] bias,
        const float[:, ::1] scales,
        const float[::1] maxent,
        Py_ssize_t size,
        Py_ssize_t maxent_order,
    ):
        cdef Py_ssize_t rows = history.shape[0], width = history.shape[1]
        cdef Py_ssize_t slots = maxent.shape[0]
        if not (
            0 < rows == prediction.shape[0] == bias.shape[0] and rows % LINE == 0
            and 0 < size <= width == prediction.shape[1] == scales.shape[1] and width % LINE == 0
            and 0 < scales.shape[0] <= MAX_WINDOW and maxent_order <= MAX_CONTEXTS + 1
            and slots >= LINE and slots & (slots - 1) == 0
        ):
            raise ValueError("the shapes of the weights do not fit each other")
        cdef const float[::1] zeros = np.zeros(width, np.float32)
        self.arrays = (history, prediction, bias, scales, maxent, zeros)
        self.net = Net(
            shared_table(&history[0, 0], width), shared_table(&prediction[0, 0], width),
            shared_table(&bias[0], 1), <float*>&scales[0, 0], <float*>&maxent[0], <float*>&zeros[0],
            slots - 1, rows, size, width, scales.shape[0], max(maxent_order - 1, 0),
        )


cdef inline Py_ssize_t depth_at(const int32_t* target, Py_ssize_t most) noexcept nogil:
    """How many ids before `target` belong to its history, the opening boundary included."""
    cdef Py_ssize_t depth = 1
    while depth < most and target[-depth] != BOUNDARY:
        depth += 1
    return depth


cdef inline void hash_contexts(
    const Net* net, const int32_t* targets, Py_ssize_t count, uint64_t* hashes
) noexcept nogil:
    """For adjacent positions. A context that reaches past the boundary repeats it."""
    cdef Py_ssize_t p, n, contexts = net.contexts, depth = depth_at(targets, contexts)
    cdef uint64_t digest
    for p in range(count):
        digest = 0
        for n in range(contexts):
            digest = mix(digest + 0x9E3779B97F4A7C15ULL + <uint64_t>targets[p - min(n + 1, depth)])
            hashes[p * contexts + n] = digest * LINE
        depth = depth * (targets[p] != BOUNDARY) + 1


cdef inline float* feature(const Net* net, uint64_t context, Py_ssize_t word) noexcept nogil:
    """Adjacent words have adjacent slots, and a run of sixteen shares a cache line."""
    return net.maxent + ((context + word) & net.maxent_mask)


cdef inline void convolve_taps(
    const Net* net, Py_ssize_t first_tap, float** inputs, float** outputs, Py_ssize_t steps,
    bint adds,
) noexcept nogil:
    cdef line[TAPS] scales
    cdef line[TAPS] partial
    cdef line x, y
    cdef Py_ssize_t d, t, i, width = net.width
    for d in range(0, width, 16):
        for i in range(TAPS):
            partial[i] = scales[i] = splat(0)
            if first_tap + i < net.window:
                scales[i] = load(net.scales + (first_tap + i) * width + d)
        for t in range(steps):
            x = load(inputs[t] + d)
            y = muladd(scales[0], x, partial[0])
            for i in range(1, TAPS - 1):
                partial[i - 1] = muladd(scales[i], x, partial[i])
            partial[TAPS - 2] = mul(scales[TAPS - 1], x)
            store(outputs[t] + d, add(y, load(outputs[t] + d)) if adds else y)


cdef inline void convolve(
    const Net* net, float** inputs, float** outputs, Py_ssize_t steps
) noexcept nogil:
    """outputs[t] = sum_i scales[i] * inputs[t - i], reading each input once for five scales."""
    cdef Py_ssize_t tap = TAPS
    convolve_taps(net, 0, inputs, outputs, steps, False)
    while tap < net.window:
        convolve_taps(net, tap, inputs, outputs + tap, steps - tap, True)
        tap += TAPS


cdef inline void sum_histories(
    const Net* net, const int32_t* targets, Py_ssize_t count, Stream* stream, float* h
) noexcept nogil:
    """h for up to BLOCK adjacent positions. `h` has BLOCK + 1 rows."""
    cdef Py_ssize_t j, _, t = 0, width = net.width, before = depth_at(targets, net.window)
    cdef float* spare = h + BLOCK * width
    for j in range(-before, count - 1):
        if targets[j] == BOUNDARY and t:
            for _ in range(net.window - 1):
                stream.tokens[t], stream.rows[t], stream.sums[t] = -1, net.zeros, spare
                t += 1
        stream.tokens[t], stream.rows[t] = <int32_t>(j + before), row_of(&net.history, targets[j])
        stream.sums[t] = h + (j + 1) * width if j >= -1 else spare
        t += 1
    stream.steps, stream.before = t, before
    convolve(net, stream.rows, stream.sums, t)


cdef inline float word_score(
    const Net* net, const float* h, const uint64_t* hashes, Py_ssize_t word
) noexcept nogil:
    cdef float score = dot(h, row_of(&net.prediction, word), net.width) + row_of(&net.bias, word)[0]
    cdef Py_ssize_t n
    for n in range(net.contexts):
        score += feature(net, hashes[n], word)[0]
    return score


cdef inline void run_scores(
    const Net* net, const float* h, const uint64_t* hashes, Py_ssize_t first_word,
    const float* columns, line* scores,
) noexcept nogil:
    """The scores of a run of sixteen words, transposed in `columns`, at TILE positions."""
    cdef Py_ssize_t p, n
    for p in range(TILE):
        scores[p] = load(row_of(&net.bias, first_word))
    multiply_tile(scores, h, net.width, 1, columns, LINE, net.size)
    for n in range(net.contexts):
        for p in range(TILE):
            scores[p] = add(scores[p], load(feature(net, hashes[p * net.contexts + n], first_word)))
