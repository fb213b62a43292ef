# The training kernel's entry point: a job's blocks in turn, with merges between them.

cdef enum:
    FIRST_TIER = 64  # rows that merge most often
    TIER_GROWTH = 8  # by Zipf's law, rows this much further down can wait this much longer
    TABLES = 5
    WIDE_TABLES = 2


cdef inline void merge_tables(Table** tables, Py_ssize_t rows) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(TABLES):
        merge(tables[i], rows)


cdef inline Py_ssize_t rows_due(Py_ssize_t blocks_done, Py_ssize_t period) noexcept nogil:
    cdef Py_ssize_t due = 0, tier = FIRST_TIER
    while blocks_done % period == 0:
        due, tier, period = tier, tier * TIER_GROWTH, period * TIER_GROWTH
    return due


def floats_per_own_row(Py_ssize_t width):
    """Each table has a thread's own rows, and what they were at the last merge."""
    return 2 * (WIDE_TABLES * width + TABLES - WIDE_TABLES)


def learn(
    Network network,
    const int32_t[::1] ids,
    const int64_t[::1] starts,
    const int64_t[::1] counts,
    const int32_t[:, ::1] runs,
    *,
    Py_ssize_t lookback,
    float[::1] history_squares,
    float[::1] prediction_squares,
    float[:, ::1] scale_squares,
    const float[::1] locks,
    const float[::1] offsets,
    const float[::1] decays,
    const float[::1] masks,
    const float[::1] lots,
    float least_error,
    float maxent_rate,
    float feature_decay,
    float noise_weight,
    float vector_rate,
    float scale_rate,
    float[:, ::1] copies,
    Py_ssize_t merge_period,
    uint64_t seed,
    bint wants_loss,
):
    """Train on blocks: block b predicts counts[b] ids from starts[b], against the noise runs[b].

    Each follows `lookback` ids of its history. One that starts where the last ended takes over
    its long sum. `decays` has the weight decay of each row. `masks` holds POOL_STARTS + width
    dropout factors, or is None; `lots` holds POOL_STARTS + 16 * BLOCK_SIZE numbers between
    -least_error and 0. `copies` is this thread's room for its own rows, zeroed at first.
    The commonest of them merge every `merge_period` blocks. Returns the loss, if wanted.
    """
    cdef Net net = network.net
    if net.is_half:
        raise ValueError("weights in half precision cannot be trained")
    cdef Optimiser opt
    opt.history_squares = shared_table(&history_squares[0], 1)
    opt.prediction_squares = shared_table(&prediction_squares[0], 1)
    opt.scale_squares, opt.locks, opt.offsets = &scale_squares[0, 0], &locks[0], &offsets[0]
    opt.masks = NULL if masks is None else <float*>&masks[0]
    opt.lots, opt.least_error, opt.feature_decay = &lots[0], least_error, feature_decay
    opt.noise_weight, opt.runs, opt.decays = noise_weight, runs.shape[1], &decays[0]
    opt.vector_rate, opt.scale_rate, opt.maxent_rate = vector_rate, scale_rate, maxent_rate
    cdef Py_ssize_t b, p, blocks = starts.shape[0]

    cdef Table* tables[TABLES]
    tables[:] = [
        &net.history, &net.prediction, &net.bias, &opt.history_squares, &opt.prediction_squares
    ]
    cdef Arena arena
    if copies.shape[0]:
        arena.free = &copies[0, 0]
        for p in range(TABLES):
            own_first_rows(tables[p], copies.shape[0], &arena)

    cdef Py_ssize_t block_floats = (BLOCK + 1) * net.width
    open_arena(
        &arena,
        2 * (block_floats + scale_floats(&net)) + (LINE + 1) * net.width + BLOCK * LINE
        + stream_floats(&net),
    )
    cdef Stream stream
    cdef Work work
    work.h, work.dh = take(&arena, block_floats + scale_floats(&net)), take(&arena, block_floats)
    work.rows = take(&arena, LINE * net.width)
    work.errors, work.spare_sum = take(&arena, BLOCK * LINE), take(&arena, net.width)
    work.stream, work.wants_loss, work.loss = &stream, wants_loss, 0
    open_stream(&net, &stream, &arena)
    cdef float* scale_gradient = take(&arena, scale_floats(&net))
    cdef Block[3] plans
    cdef Block* block

    cdef unsigned mode = flush_denormals()
    with nogil:
        merge_tables(tables, net.rows)
        for b in range(blocks + 2):
            if b < blocks:
                block = &plans[b % 3]
                block.targets, block.count, block.runs = &ids[starts[b]], counts[b], &runs[b, 0]
                block.known = 0 if b and starts[b] == starts[b - 1] + counts[b - 1] else lookback
                hash_contexts(net.contexts, block.targets, block.count, block.hashes)
                block.luck = mix(seed + starts[b])
                work.after_next = block
            if 0 < b <= blocks:
                work.ahead = block = &plans[(b - 1) % 3]
                find_words(&net, block.hashes, block.targets, block.count, &block.of_targets)
                find_noise(&net, block, 0)
            if b < 2:
                continue
            if opt.masks:
                for p in range(BLOCK):
                    work.masks[p] = opt.masks + mix(seed + starts[b - 2] + p) % POOL_PLACES
            learn_block(
                &net, &opt, &plans[(b - 2) % 3], &work,
                NULL if (b - 2) % SCALE_PERIOD else scale_gradient,
            )
            merge_tables(tables, rows_due(b - 1, merge_period))
        merge_tables(tables, net.rows)
    restore_denormals(mode)
    free(arena.memory)
    return work.loss
