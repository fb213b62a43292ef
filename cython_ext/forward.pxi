# The forward pass that training and scoring share:
#     h    = sum_i scales[i] * history[w_-i]  +  gain * sum_i decay^(i - 1) * history[w_-i]
#     s(y) = h . prediction[y] + bias[y] + sum_n feature(w_-1 ... w_-n, y)
# The first sum covers the window, and the second, the long context, the sentence so far.
# A history stops at the boundary that starts its sentence.

cdef enum:
    MAX_WINDOW = 64
    MAX_STEPS = (BLOCK + 1) * MAX_WINDOW
    TAPS = 5  # scales that are held in registers together
    HORIZON = 512  # words further back weigh under MAX_DECAY^HORIZON, and may be left out

cdef float MAX_DECAY = 0.98

BLOCK_SIZE = BLOCK
LONG_HORIZON = HORIZON
LONG_MAX_DECAY = MAX_DECAY

cdef struct Net:
    Table history, prediction, bias
    float* scales
    float* gains  # of the long context, and then the logits of its decays; NULL without it
    float* zeros
    Slots slots
    float* values
    bint is_half  # history, prediction and values then hold 16-bit floats
    Py_ssize_t rows, size, width, window, contexts

# A block's history as one stream for `convolve`, with a gap of zero rows between sentences.
cdef struct Stream:
    Py_ssize_t steps
    Py_ssize_t before  # ids before the block that are in the stream
    int32_t tokens[MAX_STEPS]  # places from the first of those ids; -1 in a gap
    float keep[MAX_STEPS]  # 0 in a gap, and otherwise 1
    float* rows[MAX_STEPS]  # history rows
    float* sums[MAX_STEPS]  # h of the position that follows, or the spare row h[BLOCK]
    float* long_sum  # over the words before the next position's last one
    float* widened  # room for the rows of a model in half precision


@cython.final
cdef class Network:
    """The weights, as kernels see them. Ids given to a kernel must be below `rows`.

    `scales` has a row for each place in the window, and two more with a long context.
    """

    cdef Net net
    cdef object arrays

    def __cinit__(
        self,
        history,
        prediction,
        const float[::1] bias,
        const float[:, ::1] scales,
        const uint32_t[:, ::1] index,
        uint64_t slot_count,
        values,
        Py_ssize_t size,
        Py_ssize_t window,
        Py_ssize_t maxent_order,
    ):
        cdef Py_ssize_t rows = bias.shape[0], width = scales.shape[1]
        if not (
            history.shape == prediction.shape == (rows, width) and rows and rows % LINE == 0
            and 0 < size <= width and width % LINE == 0 and maxent_order <= MAX_CONTEXTS + 1
            and 0 < window <= MAX_WINDOW and scales.shape[0] in (window, window + 2)
            and history.dtype == prediction.dtype == values.dtype in (np.float16, np.float32)
        ):
            raise ValueError("the shapes of the weights do not fit each other")
        cdef const float[::1] zeros = np.zeros(width, np.float32)
        cdef float* gains = NULL
        if scales.shape[0] > window:
            gains = <float*>&scales[window, 0]
        self.arrays = (history, prediction, bias, scales, index, values, zeros)
        self.net = Net(
            shared_table(address_of(history), width), shared_table(address_of(prediction), width),
            shared_table(&bias[0], 1), <float*>&scales[0, 0],
            gains, <float*>&zeros[0],
            slots_of(index, slot_count), address_of(values), values.dtype == np.float16,
            rows, size, width, window, max(maxent_order - 1, 0),
        )


cdef float* address_of(array) except? NULL:
    if not array.flags.c_contiguous:
        raise ValueError("the weights must be contiguous")
    return <float*><uintptr_t>array.ctypes.data


cdef inline float* read_rows(
    const Net* net, const Table* table, Py_ssize_t word, Py_ssize_t count, float* room
) noexcept nogil:
    """The rows themselves, or in half precision a copy of them in `room`."""
    if not net.is_half:
        return row_of(table, word)
    widen(<const uint16_t*>table.homes[0] + word * net.width, count * net.width, room)
    return room


cdef inline bint opens_a_sentence(const int32_t* target) noexcept nogil:
    return (target - 1)[0] == BOUNDARY


cdef inline line decays_at(const Net* net, Py_ssize_t d) noexcept nogil:
    return mul(splat(MAX_DECAY), sigmoid(load(net.gains + net.width + d)))


cdef inline void start_long_sum(
    const Net* net, const int32_t* target, Py_ssize_t known, Stream* stream
) noexcept nogil:
    """For the first of some adjacent blocks, which `known` ids precede."""
    cdef Py_ssize_t j, d
    cdef const float* row
    cdef float* decays = stream.widened + net.width
    memset(stream.long_sum, 0, net.width * sizeof(float))
    if not net.gains or opens_a_sentence(target):
        return
    for d in range(0, net.width, 16):
        store(decays + d, decays_at(net, d))
    for j in range(-depth_at(target, min(known, <Py_ssize_t>HORIZON)), -1):
        row = read_rows(net, &net.history, target[j], 1, stream.widened)
        for d in range(0, net.width, 16):
            store(
                stream.long_sum + d,
                muladd(load(decays + d), load(stream.long_sum + d), load(row + d)),
            )


cdef inline line slide(line x, const line* scales, line* partial) noexcept nogil:
    """Take in one input; returns the sum over the window that ends with it."""
    cdef line y = muladd(scales[0], x, partial[0])
    cdef Py_ssize_t i
    for i in range(1, TAPS - 1):
        partial[i - 1] = muladd(scales[i], x, partial[i])
    partial[TAPS - 2] = mul(scales[TAPS - 1], x)
    return y


cdef inline void load_taps(
    const Net* net, Py_ssize_t first_tap, Py_ssize_t d, line* scales, line* partial
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(TAPS):
        partial[i] = scales[i] = splat(0)
        if first_tap + i < net.window:
            scales[i] = load(net.scales + (first_tap + i) * net.width + d)


cdef inline void convolve(
    const Net* net, float** inputs, float** outputs, const float* keep, Py_ssize_t steps,
    Py_ssize_t summed, float* long_sum,
) noexcept nogil:
    """outputs[t] = sum_i scales[i] * inputs[t - i] + gain * (the decaying sum up to inputs[t]).

    `long_sum` already holds the first `summed` inputs, whose outputs are not wanted.
    """
    cdef line[TAPS] scales
    cdef line[TAPS] partial
    cdef line x, gain = splat(0), decay = splat(0), running
    cdef Py_ssize_t d, t, tap
    for d in range(0, net.width, 16):
        load_taps(net, 0, d, scales, partial)
        if net.gains:
            gain, decay = load(net.gains + d), decays_at(net, d)
        running = load(long_sum + d)
        for t in range(summed):
            slide(load(inputs[t] + d), scales, partial)
        for t in range(summed, steps):
            x = load(inputs[t] + d)
            running = muladd(mul(decay, splat(keep[t])), running, x)
            store(outputs[t] + d, muladd(gain, running, slide(x, scales, partial)))
        store(long_sum + d, running)
        for tap in range(5, net.window, 5):  # TAPS at a time
            load_taps(net, tap, d, scales, partial)
            for t in range(tap, steps):
                x = slide(load(inputs[t - tap] + d), scales, partial)
                store(outputs[t] + d, add(x, load(outputs[t] + d)))


cdef inline void sum_histories(
    const Net* net, const int32_t* targets, Py_ssize_t count, Stream* stream, float* h
) noexcept nogil:
    """h for the next BLOCK positions or fewer. `h` has BLOCK + 1 rows."""
    cdef Py_ssize_t j, _, t = 0, width = net.width, before = depth_at(targets, net.window)
    cdef float* spare = h + BLOCK * width
    for j in range(-before, count - 1):
        if targets[j] == BOUNDARY and t:
            for _ in range(max(net.window - 1, 1)):
                stream.tokens[t], stream.keep[t] = -1, 0
                stream.rows[t], stream.sums[t] = net.zeros, spare
                t += 1
        stream.tokens[t], stream.keep[t] = <int32_t>(j + before), 1
        stream.rows[t] = read_rows(
            net, &net.history, targets[j], 1, stream.widened + (j + before) * width
        )
        stream.sums[t] = h + (j + 1) * width if j >= -1 else spare
        t += 1
    stream.steps, stream.before = t, before
    if opens_a_sentence(targets):
        memset(stream.long_sum, 0, width * sizeof(float))
    convolve(net, stream.rows, stream.sums, stream.keep, t, before - 1, stream.long_sum)


cdef inline Py_ssize_t stream_floats(const Net* net) noexcept nogil:
    return (3 + net.is_half * (BLOCK + net.window)) * net.width


cdef inline void open_stream(const Net* net, Stream* stream, Arena* arena) noexcept nogil:
    stream.long_sum = take(arena, stream_floats(net))
    stream.widened = stream.long_sum + net.width


cdef inline float word_score(
    const Net* net, const float* h, Py_ssize_t word, float* room
) noexcept nogil:
    """Without the features."""
    cdef float score = dot(h, read_rows(net, &net.prediction, word, 1, room), net.width)
    return score + number_of(&net.bias, word)[0]


cdef inline void run_scores(
    const Net* net, const float* h, line biases, const float* columns, float* scores,
    Py_ssize_t stride,
) noexcept nogil:
    """The same for a run of sixteen words, transposed in `columns`, at TILE positions."""
    cdef line[TILE] sums
    cdef Py_ssize_t p
    for p in range(TILE):
        sums[p] = biases
    multiply_tile(sums, h, net.width, columns, net.size)
    for p in range(TILE):
        store(scores + p * stride, sums[p])
