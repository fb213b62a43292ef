# Noise-contrastive training. A block of adjacent positions shares its noise, which comes in runs
# of sixteen adjacent ids. With d(y) = s(y) - offset[y], each position climbs
#     log sigmoid(d(target)) + noise_weight * sum over noise of log sigmoid(-d(noise))
# Most errors at noise words are tiny. One below `least_error` moves the vectors only by lot, and
# then by that much. The mean step is the same, and seven eighths of the products are saved.

cdef enum:
    SCALE_PERIOD = 16  # all threads share the scales, so only one block in sixteen writes them
    POOL_PLACES = 1024  # dropout masks and lots start at one of these places in their pools

POOL_STARTS = POOL_PLACES

cdef struct Block:
    const int32_t* targets
    const int32_t* runs
    uint64_t luck  # a random number, which picks its lots
    Py_ssize_t count
    Py_ssize_t known  # ids before the targets; 0 if the block carries on from the one before
    uint64_t hashes[BLOCK * MAX_CONTEXTS]
    Features of_targets
    Features of_noise  # of the run in hand

cdef struct Optimiser:
    Table history_squares, prediction_squares
    float* scale_squares
    const float* locks
    const float* offsets
    const float* decays
    float* masks  # NULL without dropout
    const float* lots  # uniform from -least_error to 0
    float least_error, noise_weight, vector_rate, scale_rate, maxent_rate, feature_decay
    Py_ssize_t runs

cdef struct Work:
    float* h
    float* dh
    float* rows  # in turn: a transposed noise run, and its gradients
    float* errors
    float* spare_sum  # in turn: the long sum at the start of a block, and that of the backward pass
    Stream* stream
    float* masks[BLOCK]
    const Block* ahead
    const Block* after_next
    bint wants_loss
    double loss


cdef inline Py_ssize_t scale_floats(const Net* net) noexcept nogil:
    return (net.window + 2 * (net.gains != NULL)) * net.width


cdef inline double softplus(double x) noexcept nogil:
    return x + log1p(exp(-x)) if x > 0 else log1p(exp(x))


cdef inline void find_noise(const Net* net, Block* block, Py_ssize_t run) noexcept nogil:
    cdef int32_t first_word = block.runs[run] * LINE
    find_features(
        net, block.count, block.hashes, net.contexts, &first_word, 0, WHOLE_RUN, &block.of_noise
    )


# Requests for the coming blocks' memory are spread over this block's loops.

cdef inline void fetch_features(
    const Net* net, const Work* work, Py_ssize_t first, Py_ssize_t stop
) noexcept nogil:
    """The values of the next block, and the index of the one after, for a span of positions."""
    cdef const Block* block = work.after_next
    cdef const Features* found = &work.ahead.of_targets
    cdef Slots slots = net.slots
    cdef Py_ssize_t n, p, first_word = block.runs[0] * LINE
    for n in range(net.contexts):
        for p in range(first, min(stop, block.count)):
            fetch_unit(&slots, block.hashes[p * net.contexts + n], block.targets[p])
            fetch_unit(&slots, block.hashes[p * net.contexts + n], first_word)
    for p in range(first * found.count // BLOCK, stop * found.count // BLOCK):
        prefetch_to_write(net.values + found.items[p].stored.start)
    found = &work.ahead.of_noise
    for p in range(first * found.count // BLOCK, stop * found.count // BLOCK):
        prefetch_to_write(net.values + found.items[p].stored.start)
        # A masked load waits for all sixteen lanes' memory, however few of them it wants.
        prefetch_far(net.values + found.items[p].stored.start + LINE - 1)


cdef inline Py_ssize_t word_ahead(const Work* work, Py_ssize_t p) noexcept nogil:
    return work.ahead.targets[min(p, work.ahead.count - 1)]


cdef inline void fetch_numbers(const Net* net, const Optimiser* opt, size_t word) noexcept nogil:
    prefetch_to_write(number_of(&net.bias, word))
    prefetch_far(opt.offsets + word)
    prefetch_far(opt.locks + word)
    prefetch_far(opt.decays + word)
    prefetch_to_write(number_of(&opt.history_squares, word))
    prefetch_to_write(number_of(&opt.prediction_squares, word))


cdef inline float adagrad_step(float* squares, float square, float rate) noexcept nogil:
    """One sum of squares serves a whole row."""
    square += squares[0]
    squares[0] = square
    return rate / sqrtf(square)


cdef inline void move_row(
    float* row, float decay, float step, const float* gradient, Py_ssize_t width,
    const float* next_row,
) noexcept nogil:
    """Asks memory for `next_row` meanwhile."""
    cdef line shrink = maximum(splat(1 - decay), splat(0))
    cdef Py_ssize_t d
    for d in range(0, width, 16):
        prefetch_to_write(next_row + d)
        store(row + d, muladd(splat(step), load(gradient + d), mul(shrink, load(row + d))))


cdef inline void drop_out(
    float* rows, float** masks, Py_ssize_t count, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t p, d
    for p in range(count):
        for d in range(0, width, 16):
            store(rows + p * width + d, mul(load(rows + p * width + d), load(masks[p] + d)))


cdef inline void target_errors(
    const Net* net, const Optimiser* opt, const Block* block, Work* work, float* errors,
    float* squares,
) noexcept nogil:
    """errors[p] = sigmoid(-d(target)), and squares[p] = |h|^2."""
    cdef Py_ssize_t p, word
    cdef const float* h
    memset(errors, 0, BLOCK * sizeof(float))
    for p in range(block.count):
        fetch_numbers(net, opt, word_ahead(work, p))
        word, h = block.targets[p], work.h + p * net.width
        squares[p] = dot(h, h, net.width)
        errors[p] = word_score(net, h, word, NULL) - opt.offsets[word]
    add_word_features(net, &block.of_targets, errors)
    if work.wants_loss:
        for p in range(block.count):
            work.loss += softplus(-errors[p])
    for p in range(0, BLOCK, 16):
        store(errors + p, sigmoid(sub(splat(0), load(errors + p))))


cdef inline void learn_targets(
    const Net* net, const Optimiser* opt, const Block* block, Work* work, float* errors
) noexcept nogil:
    """Moves their vectors and biases. dh starts as errors * prediction[target]."""
    cdef Py_ssize_t p, d, word, width = net.width
    cdef float[BLOCK] steps
    cdef const float* h = work.h
    cdef const float* next_row
    cdef float* dh = work.dh
    cdef float* row
    cdef line old, error, step, shrink
    target_errors(net, opt, block, work, errors, steps)
    for p in range(block.count):
        word = block.targets[p]
        steps[p] = adagrad_step(
            number_of(&opt.prediction_squares, word), errors[p] * errors[p] * steps[p],
            opt.vector_rate,
        )
        number_of(&net.bias, word)[0] += steps[p] * errors[p]
    for p in range(block.count):
        word = block.targets[p]
        row, next_row = row_of(&net.prediction, word), row_of(&net.prediction, word_ahead(work, p))
        error, step = splat(errors[p]), splat(steps[p] * errors[p])
        shrink = maximum(splat(1 - steps[p] * opt.decays[word]), splat(0))
        for d in range(0, width, 16):
            prefetch_to_write(next_row + d)
            old = load(row + d)
            store(dh + p * width + d, mul(error, old))
            store(row + d, muladd(step, load(h + p * width + d), mul(shrink, old)))


cdef inline void learn_target_features(
    const Net* net, const Optimiser* opt, const Block* block, const float* errors
) noexcept nogil:
    """Threads lose some of each other's updates of the commonest features. Without a decay those
    would drift without end, as the vectors make up for it, and spoil the n-grams that share a slot.
    """
    cdef const Feature* found = &block.of_targets.items[0]
    cdef Py_ssize_t i
    cdef float* value
    for i in range(block.of_targets.count):
        value = net.values + found[i].stored.start
        value[0] += opt.maxent_rate * (errors[found[i].place] - opt.feature_decay * value[0])


cdef inline void learn_noise_features(
    const Net* net, const Optimiser* opt, const Block* block, const float* errors
) noexcept nogil:
    cdef const Feature* found = &block.of_noise.items[0]
    cdef Py_ssize_t i
    for i in range(block.of_noise.count):
        add_packed(
            net.values + found[i].stored.start, found[i].stored.mask, found[i].live,
            mul(splat(opt.maxent_rate), load(errors + found[i].place * LINE)),
        )


cdef inline void noise_errors(
    const Net* net, const Optimiser* opt, const Block* block, Py_ssize_t first_word, Work* work
) noexcept nogil:
    """errors[p] = -noise_weight * sigmoid(d(run)), a line for each position."""
    cdef line biases = sub(load(number_of(&net.bias, first_word)), load(opt.offsets + first_word))
    cdef Py_ssize_t first = 0, p
    transpose_run(row_of(&net.prediction, first_word), net.width, work.rows)
    while first < block.count:
        fetch_features(net, work, first, first + TILE)
        run_scores(
            net, work.h + first * net.width, biases, work.rows, work.errors + first * LINE, LINE
        )
        first += TILE
    add_run_features(net, &block.of_noise, work.errors)
    if work.wants_loss:
        for p in range(block.count * LINE):
            work.loss += opt.noise_weight * softplus(work.errors[p])
    for p in range(0, block.count * LINE, 16):
        store(work.errors + p, mul(splat(-opt.noise_weight), sigmoid(load(work.errors + p))))


cdef inline void add_line(float* to, line scale, const float* step) noexcept nogil:
    store(to, muladd(scale, load(step), load(to)))


cdef inline void noise_gradients(
    const Net* net, const Optimiser* opt, const Block* block, const float* run, Work* work
) noexcept nogil:
    """dh += errors @ run, and rows = errors.T @ h, from the errors that the lots pick."""
    cdef Py_ssize_t first, i, d, width = net.width, pairs = block.count * LINE
    cdef const float* lots = opt.lots + block.luck % POOL_PLACES
    cdef const float* h = work.h
    cdef float* dh = work.dh
    cdef float* rows = work.rows
    cdef uint64_t picked
    cdef size_t pair, position, word
    cdef line error
    memset(rows, 0, LINE * width * sizeof(float))
    for first in range(0, pairs, 64):
        picked = 0
        for i in range(first, min(first + 64, pairs), 16):
            picked |= <uint64_t>below(load(work.errors + i), load(lots + i)) << (i - first)
        while picked:
            pair, picked = first + lowest_bit(picked), picked & (picked - 1)
            position, word = pair // LINE * width, pair % LINE * width
            error = splat(min(work.errors[pair], -opt.least_error))
            for d in range(0, width, 16):
                add_line(dh + position + d, error, run + word + d)
                add_line(rows + word + d, error, h + position + d)


cdef inline void learn_noise(
    const Net* net, const Optimiser* opt, const Block* block, Py_ssize_t first_word, Work* work
) noexcept nogil:
    cdef Py_ssize_t p, width = net.width
    cdef float* run = row_of(&net.prediction, first_word)
    cdef float* next_run = row_of(&net.prediction, work.ahead.runs[0] * LINE)
    cdef float* squares = number_of(&opt.prediction_squares, first_word)
    cdef float* bias = number_of(&net.bias, first_word)
    cdef float[LINE] steps
    cdef line bias_gradient = splat(0)
    noise_errors(net, opt, block, first_word, work)
    noise_gradients(net, opt, block, run, work)
    learn_noise_features(net, opt, block, work.errors)
    for p in range(block.count):
        bias_gradient = add(bias_gradient, load(work.errors + p * LINE))
    for p in range(LINE):
        steps[p] = dot(work.rows + p * width, work.rows + p * width, width)
    for p in range(LINE):
        steps[p] = adagrad_step(squares + p, steps[p], opt.vector_rate)
    for p in range(LINE):
        move_row(run + p * width, 0, steps[p], work.rows + p * width, width, next_run + p * width)
    store(bias, muladd(load(steps), bias_gradient, load(bias)))


cdef inline void scale_gradients(const Net* net, const Work* work, float* gradients) noexcept nogil:
    cdef const Stream* stream = work.stream
    cdef Py_ssize_t i, d, t, to_dh = work.dh - work.h
    cdef line gradient
    for i in range(net.window):
        for d in range(0, net.width, 16):
            gradient = splat(0)
            for t in range(i, stream.steps):
                gradient = muladd(
                    load(stream.sums[t] + to_dh + d), load(stream.rows[t - i] + d), gradient
                )
            store(gradients + i * net.width + d, gradient)


cdef inline void long_context_gradients(
    const Net* net, const Work* work, const float* start, float* gradients
) noexcept nogil:
    """Of the gains, and of the logits of the decays. The sum at the `start` is a constant."""
    cdef const Stream* stream = work.stream
    cdef Py_ssize_t d, t, to_dh = work.dh - work.h
    cdef line decay, kept, running, slope, dh, of_gain, of_decay
    for d in range(0, net.width, 16):
        decay, running = decays_at(net, d), load(start + d)
        slope = of_gain = of_decay = splat(0)  # slope is d running / d decay
        for t in range(stream.before - 1, stream.steps):
            kept, dh = splat(stream.keep[t]), load(stream.sums[t] + to_dh + d)
            slope = mul(kept, muladd(decay, slope, running))
            running = muladd(mul(decay, kept), running, load(stream.rows[t] + d))
            of_gain, of_decay = muladd(dh, running, of_gain), muladd(dh, slope, of_decay)
        slope = mul(decay, sub(splat(1), mul(decay, splat(1 / MAX_DECAY))))  # d decay / d logit
        store(gradients + d, of_gain)
        store(gradients + net.width + d, mul(mul(of_decay, load(net.gains + d)), slope))


cdef inline void learn_scales(
    const Net* net, const Optimiser* opt, const float* gradients
) noexcept nogil:
    cdef Py_ssize_t d
    cdef line gradient, squares
    for d in range(0, scale_floats(net), 16):
        gradient = load(gradients + d)
        squares = muladd(gradient, gradient, load(opt.scale_squares + d))
        store(opt.scale_squares + d, squares)
        store(net.scales + d, muladd(
            splat(opt.scale_rate), divide(gradient, root(squares)), load(net.scales + d)
        ))


cdef inline void learn_histories(
    const Net* net, const Optimiser* opt, const Block* block, Work* work
) noexcept nogil:
    """Each token gets one update from all positions that saw it: the forward pass, reversed."""
    cdef const Stream* stream = work.stream
    cdef const int32_t* words = block.targets - stream.before
    cdef Py_ssize_t t, j, width = net.width, count = stream.before + block.count - 1
    cdef float* gradients = work.h + width  # h is spent; row -1 takes what falls in the gaps
    cdef float* inputs[MAX_STEPS]
    cdef float* outputs[MAX_STEPS]
    cdef float[MAX_STEPS] keep
    cdef float[BLOCK + MAX_WINDOW] steps
    for t in range(stream.steps):
        inputs[stream.steps - 1 - t] = stream.sums[t] + (work.dh - work.h)
        outputs[stream.steps - 1 - t] = gradients + stream.tokens[t] * width
        keep[stream.steps - 1 - t] = stream.keep[t]
    memset(work.spare_sum, 0, width * sizeof(float))
    convolve(net, inputs, outputs, keep, stream.steps, 0, work.spare_sum)
    for j in range(count):
        steps[j] = dot(gradients + j * width, gradients + j * width, width)
    for j in range(count):
        steps[j] = opt.locks[words[j]] * adagrad_step(
            number_of(&opt.history_squares, words[j]), steps[j], opt.vector_rate
        )
    for j in range(count):
        move_row(
            row_of(&net.history, words[j]), steps[j] * opt.decays[words[j]], steps[j],
            gradients + j * width, width, row_of(&net.history, word_ahead(work, j)),
        )


cdef void learn_block(
    const Net* net, const Optimiser* opt, Block* block, Work* work, float* scale_gradient
) noexcept nogil:
    cdef float[BLOCK] errors
    cdef Py_ssize_t r
    if block.known or opens_a_sentence(block.targets):
        start_long_sum(net, block.targets, block.known, work.stream)
    memcpy(work.spare_sum, work.stream.long_sum, net.width * sizeof(float))
    sum_histories(net, block.targets, block.count, work.stream, work.h)
    if opt.masks:
        drop_out(work.h, work.masks, block.count, net.width)
    learn_targets(net, opt, block, work, errors)
    for r in range(opt.runs):
        if r:
            block.luck = mix(block.luck)
            find_noise(net, block, r)
        learn_noise(net, opt, block, block.runs[r] * LINE, work)
    learn_target_features(net, opt, block, errors)
    if opt.masks:
        drop_out(work.dh, work.masks, block.count, net.width)
    if scale_gradient:
        scale_gradients(net, work, scale_gradient)
        if net.gains:
            long_context_gradients(
                net, work, work.spare_sum, scale_gradient + net.window * net.width
            )
    learn_histories(net, opt, block, work)
    if scale_gradient:
        learn_scales(net, opt, scale_gradient)
