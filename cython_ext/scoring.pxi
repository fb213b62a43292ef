# Scores of given words, and the exact normaliser over the whole vocabulary.

cdef enum:
    PANEL = 16  # runs that are transposed together, and then met by every position
    ROWS_AHEAD = 16


cdef inline void fetch_words(
    const Net* net, const int32_t* targets, Py_ssize_t count, const uint64_t* hashes
) noexcept nogil:
    cdef Py_ssize_t p, n
    for p in range(count):
        for n in range(net.contexts):
            prefetch(feature(net, hashes[p * net.contexts + n], targets[p]))
    for p in range(count):
        prefetch_row(row_of(&net.history, targets[p]), net.width)
        prefetch_row(row_of(&net.prediction, targets[p]), net.width)


def raw_scores(Network network, const int32_t[::1] ids, Py_ssize_t first):
    """s(y) for ids[first:]. The ids before them hold a boundary or a whole history."""
    cdef Net net = network.net
    scores = np.empty(ids.shape[0] - first, np.float32)
    cdef float[::1] out = scores
    cdef uint64_t[BLOCK * MAX_CONTEXTS] hashes
    cdef Py_ssize_t start = first, count, p
    cdef Arena arena
    cdef Stream stream
    open_arena(&arena, (BLOCK + 1) * net.width)
    with nogil:
        while start < ids.shape[0]:
            count = min(<Py_ssize_t>BLOCK, ids.shape[0] - start)
            hash_contexts(&net, &ids[start], count, hashes)
            fetch_words(&net, &ids[start], count, hashes)
            sum_histories(&net, &ids[start], count, &stream, arena.free)
            for p in range(count):
                out[start - first + p] = word_score(
                    &net, arena.free + p * net.width, hashes + p * net.contexts, ids[start + p]
                )
            start += count
    free(arena.memory)
    return scores


def encode(Network network, const int32_t[::1] ids, Py_ssize_t first):
    """(h, hashes) for the positions of ids[first:]."""
    cdef Net net = network.net
    cdef Py_ssize_t start = 0, positions = ids.shape[0] - first
    cdef float[:, ::1] h = np.zeros((positions + BLOCK, net.width), np.float32)
    cdef uint64_t[::1] hashes = np.zeros(positions * net.contexts + 1, np.uint64)
    cdef Stream stream
    with nogil:
        hash_contexts(&net, &ids[first], positions, &hashes[0])
        while start < positions:
            sum_histories(
                &net, &ids[first + start], min(<Py_ssize_t>BLOCK, positions - start), &stream,
                &h[start, 0],
            )
            start += BLOCK
    return (
        np.asarray(h)[:positions],
        np.asarray(hashes)[:positions * net.contexts].reshape(positions, net.contexts),
    )


def word_scores(Network network, const float[::1] h, const uint64_t[::1] hashes):
    """s(y) for every id y, at one position from `encode`."""
    cdef Net net = network.net
    cdef const uint64_t* contexts = &hashes[0] if net.contexts else NULL
    scores = np.empty(net.rows, np.float32)
    cdef float[::1] out = scores
    cdef Py_ssize_t word
    with nogil:
        for word in range(net.rows):
            prefetch_row(row_of(&net.prediction, min(word + ROWS_AHEAD, net.rows - 1)), net.width)
            out[word] = word_score(&net, &h[0], contexts, word)
    return scores


cdef inline void add_panel(
    const Net* net, const float* h, const uint64_t* hashes, Py_ssize_t first_word, Py_ssize_t runs,
    const float* columns, float* peaks, float* sums,
) noexcept nogil:
    """Fold a panel into TILE positions' running sums of exp(s - peak), kept lane by lane."""
    cdef line[TILE] scores
    cdef line[TILE][PANEL] panel
    cdef line peak, partial
    cdef Py_ssize_t r, p
    for r in range(runs):
        for p in range(TILE * net.contexts, 2 * TILE * net.contexts):
            prefetch_far(feature(net, hashes[p], first_word + r * LINE))
        run_scores(net, h, hashes, first_word + r * LINE, columns + r * LINE * net.width, scores)
        for p in range(TILE):
            panel[p][r] = scores[p]
    for p in range(TILE):
        peak = load(peaks + p * LINE)
        for r in range(runs):
            peak = maximum(peak, panel[p][r])
        partial = mul(load(sums + p * LINE), exponential(sub(load(peaks + p * LINE), peak)))
        for r in range(runs):
            partial = add(partial, exponential(sub(panel[p][r], peak)))
        store(peaks + p * LINE, peak)
        store(sums + p * LINE, partial)


cdef inline double log_total(const float* peaks, const float* sums) noexcept nogil:
    cdef double peak = peaks[0], lanes = 0
    cdef Py_ssize_t i
    for i in range(LINE):
        peak = max(peak, <double>peaks[i])
    for i in range(LINE):
        lanes += sums[i] * exp(peaks[i] - peak)
    return peak + log(lanes)


def log_normalisers(Network network, const float[:, ::1] h, const uint64_t[:, ::1] hashes):
    """log of the sum of exp s(y) over all ids, for each position from `encode`."""
    cdef Net net = network.net
    cdef Py_ssize_t positions = h.shape[0], room = (positions // LINE + 2) * LINE
    cdef Py_ssize_t first_word = 0, runs, r, p
    cdef double[::1] out = np.empty(positions)
    cdef uint64_t[::1] contexts = np.zeros(room * net.contexts + 1, np.uint64)
    np.asarray(contexts)[:positions * net.contexts] = np.ravel(hashes)
    cdef Arena arena
    open_arena(&arena, (room + PANEL * LINE) * net.width + 2 * room * LINE)
    cdef float* padded_h = take(&arena, room * net.width)
    cdef float* columns = take(&arena, PANEL * LINE * net.width)
    cdef float* peaks = take(&arena, room * LINE)
    cdef float* sums = take(&arena, room * LINE)
    with nogil:
        memcpy(padded_h, &h[0, 0], positions * net.width * sizeof(float))
        for p in range(room):
            store(peaks + p * LINE, splat(-1e30))
        while first_word < net.rows:
            runs = min(<Py_ssize_t>PANEL, (net.rows - first_word) // LINE)
            for r in range(runs):
                transpose_run(
                    row_of(&net.prediction, first_word + r * LINE), net.width,
                    columns + r * LINE * net.width,
                )
            p = 0
            while p < positions:
                add_panel(
                    &net, padded_h + p * net.width, &contexts[p * net.contexts], first_word, runs,
                    columns, peaks + p * LINE, sums + p * LINE,
                )
                p += TILE
            first_word += runs * LINE
        for p in range(positions):
            out[p] = log_total(peaks + p * LINE, sums + p * LINE)
    free(arena.memory)
    return np.asarray(out)
