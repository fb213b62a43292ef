# Scores of given words, and the exact normaliser over the whole vocabulary.

cdef enum:
    PANEL = 16  # runs that are transposed together, and then met by every position
    ROWS_AHEAD = 16


cdef inline void fetch_row(const Net* net, const Table* table, Py_ssize_t word) noexcept nogil:
    cdef Py_ssize_t floats = net.width >> net.is_half
    prefetch_row(table.homes[0] + word * floats, floats)


cdef inline void fetch_values(const Net* net, const Features* found) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(found.count):
        prefetch(values_of(net, &found.items[i]))


cdef inline void score_block(
    const Net* net, const int32_t* targets, Py_ssize_t count, Stream* stream, float* h, float* out
) noexcept nogil:
    cdef uint64_t[BLOCK * MAX_CONTEXTS] hashes
    cdef Features features
    cdef Py_ssize_t p, i
    hash_contexts(net.contexts, targets, count, hashes)
    for p in range(count):
        for i in range(p * net.contexts, (p + 1) * net.contexts):
            fetch_unit(&net.slots, hashes[i], targets[p])
    for p in range(count):
        fetch_row(net, &net.history, targets[p])
        fetch_row(net, &net.prediction, targets[p])
    find_words(net, hashes, targets, count, &features)
    fetch_values(net, &features)
    sum_histories(net, targets, count, stream, h)
    for p in range(count):
        out[p] = word_score(net, h + p * net.width, targets[p], stream.widened)
    add_word_features(net, &features, out)


cdef int score_ids(
    const Net* net, const int32_t* ids, Py_ssize_t first, Py_ssize_t stop, float* out
) except -1:
    cdef Py_ssize_t start = first
    cdef Arena arena
    cdef Stream stream
    open_arena(&arena, (BLOCK + 1) * net.width + stream_floats(net))
    open_stream(net, &stream, &arena)
    with nogil:
        start_long_sum(net, ids + first, first, &stream)
        while start < stop:
            score_block(
                net, ids + start, min(<Py_ssize_t>BLOCK, stop - start), &stream, arena.free,
                out + start - first,
            )
            start += BLOCK
    free(arena.memory)
    return 0


def raw_scores(Network network, const int32_t[::1] ids, Py_ssize_t first):
    """s(y) for ids[first:]. The ids before them hold a boundary or a whole history."""
    scores = np.empty(ids.shape[0] - first, np.float32)
    cdef float[::1] out = scores
    score_ids(&network.net, &ids[0], first, ids.shape[0], &out[0])
    return scores


def encode(Network network, const int32_t[::1] ids, Py_ssize_t first):
    """(h, hashes) for the positions of ids[first:]."""
    cdef Net* net = &network.net
    cdef Py_ssize_t start = first, positions = ids.shape[0] - first
    cdef float[:, ::1] h = np.zeros((positions + BLOCK, net.width), np.float32)
    cdef uint64_t[::1] hashes = np.zeros(positions * net.contexts + 1, np.uint64)
    cdef Arena arena
    cdef Stream stream
    open_arena(&arena, stream_floats(net))
    open_stream(net, &stream, &arena)
    with nogil:
        hash_contexts(net.contexts, &ids[first], positions, &hashes[0])
        start_long_sum(net, &ids[first], first, &stream)
        while start < ids.shape[0]:
            sum_histories(net, &ids[start], block_size(ids, start), &stream, &h[start - first, 0])
            start += BLOCK
    free(arena.memory)
    return (
        np.asarray(h)[:positions],
        np.asarray(hashes)[:positions * net.contexts].reshape(positions, net.contexts),
    )


cdef inline Py_ssize_t list_panel(
    const Net* net, Py_ssize_t first_word, int32_t* first_words
) noexcept nogil:
    """The first word of each of its runs; returns their number."""
    cdef Py_ssize_t r, runs = min(<Py_ssize_t>PANEL, (net.rows - first_word) // LINE)
    for r in range(runs):
        first_words[r] = <int32_t>(first_word + r * LINE)
    return runs


def word_scores(Network network, const float[::1] h, const uint64_t[::1] hashes):
    """s(y) for every id y, at one position from `encode`."""
    cdef Net* net = &network.net
    scores = np.empty(net.rows, np.float32)
    cdef float[::1] out = scores, room = np.empty(net.width, np.float32)
    cdef int32_t[PANEL] first_words
    cdef Features features
    cdef Py_ssize_t word, runs
    with nogil:
        for word in range(net.rows):
            fetch_row(net, &net.prediction, min(word + ROWS_AHEAD, net.rows - 1))
            out[word] = word_score(net, &h[0], word, &room[0])
        word = 0
        while net.contexts and word < net.rows:
            runs = list_panel(net, word, first_words)
            find_features(net, runs, &hashes[0], 0, first_words, 1, WHOLE_RUN, &features)
            add_run_features(net, &features, &out[word])
            word += runs * LINE
    return scores


cdef inline void add_panel(
    const Net* net, const float* h, const uint64_t* hashes, const int32_t* first_words,
    Py_ssize_t runs, const float* columns, float* peaks, float* sums,
) noexcept nogil:
    """Fold a panel into TILE positions' running sums of exp(s - peak), kept lane by lane."""
    cdef float[TILE][PANEL * LINE] panel
    cdef Features features
    cdef line peak, partial
    cdef Py_ssize_t r, p
    for p in range(TILE * net.contexts):
        fetch_unit(&net.slots, hashes[p], first_words[0])
        fetch_unit(&net.slots, hashes[p], first_words[runs - 1])
    for r in range(runs):
        run_scores(
            net, h, load(number_of(&net.bias, first_words[r])), columns + r * LINE * net.width,
            &panel[0][r * LINE], PANEL * LINE,
        )
    for p in range(TILE):
        find_features(net, runs, hashes + p * net.contexts, 0, first_words, 1, WHOLE_RUN, &features)
        add_run_features(net, &features, panel[p])
        peak = load(peaks + p * LINE)
        for r in range(runs):
            peak = maximum(peak, load(&panel[p][r * LINE]))
        partial = mul(load(sums + p * LINE), exponential(sub(load(peaks + p * LINE), peak)))
        for r in range(runs):
            partial = add(partial, exponential(sub(load(&panel[p][r * LINE]), peak)))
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
    cdef Py_ssize_t positions = h.shape[0], room = (positions // LINE + 1) * LINE
    cdef Py_ssize_t first_word = 0, runs, r, p
    cdef int32_t[PANEL] first_words
    cdef double[::1] out = np.empty(positions)
    cdef uint64_t[::1] contexts = np.zeros(room * net.contexts + 1, np.uint64)
    np.asarray(contexts)[:positions * net.contexts] = np.ravel(hashes)
    cdef Arena arena
    open_arena(&arena, (room + (PANEL + 1) * LINE) * net.width + 2 * room * LINE)
    cdef float* padded_h = take(&arena, room * net.width)
    cdef float* columns = take(&arena, PANEL * LINE * net.width)
    cdef float* widened = take(&arena, LINE * net.width)
    cdef float* peaks = take(&arena, room * LINE)
    cdef float* sums = take(&arena, room * LINE)
    with nogil:
        memcpy(padded_h, &h[0, 0], positions * net.width * sizeof(float))
        for p in range(room):
            store(peaks + p * LINE, splat(-1e30))
        while first_word < net.rows:
            runs = list_panel(&net, first_word, first_words)
            for r in range(runs):
                transpose_run(
                    read_rows(&net, &net.prediction, first_words[r], LINE, widened),
                    net.width, columns + r * LINE * net.width,
                )
            p = 0
            while p < positions:
                add_panel(
                    &net, padded_h + p * net.width, &contexts[p * net.contexts], first_words, runs,
                    columns, peaks + p * LINE, sums + p * LINE,
                )
                p += TILE
            first_word += runs * LINE
        for p in range(positions):
            out[p] = log_total(peaks + p * LINE, sums + p * LINE)
    free(arena.memory)
    return np.asarray(out)
