# The thesaurus regulariser. A visit turns one word's row x, keeping its length, up the gradient of
#     sum_j |w_j| * gain(sign(w_j) * cos(x, partner_j) - target_j)  +  hold * cos(x, anchor)
#         - repulsion * strain * mean_r cos(x, rival_r)^2 / 2
# The gain has slope 1 until it levels off at 0. The strain, sum_j |w_j| * slope_j, counts as a
# constant: it leaves a word whose relations are met in peace. Only the visited row is written.

cdef enum:
    RIVALS = 16  # random words that a visit is repelled from
    VISITS_PER_DRAW = 32  # visits that share their rivals
    PARTNERS_AHEAD = 12

cdef float LEVELLING = 0.25  # the span of cosines over which the gain's slope falls to 0

RIVAL_COUNT = RIVALS
GAIN_LEVELLING = LEVELLING


cdef inline float clamp(float x, float low, float high) noexcept nogil:
    return min(max(x, low), high)


cdef inline float inverse_length(const float* row, Py_ssize_t width) noexcept nogil:
    cdef float square = dot(row, row, width)
    return 1 / sqrtf(square) if square > 1e-30 else 0


cdef inline void set_scaled(
    float* row, float scale, const float* source, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t d
    for d in range(0, width, 16):
        store(row + d, mul(splat(scale), load(source + d)))


cdef inline float set_unit(float* unit, const float* row, Py_ssize_t width) noexcept nogil:
    """Returns the row's length, or 1 for a row of zeros."""
    cdef float scale = inverse_length(row, width)
    set_scaled(unit, scale, row, width)
    return 1 / scale if scale else 1


cdef inline float attract(
    float* force, const float* unit, const float* partner, float weight, float target,
    Py_ssize_t width,
) noexcept nogil:
    """Returns the pair's share of the strain."""
    cdef float scale = inverse_length(partner, width)
    cdef float agreement = copysignf(scale, weight) * dot(unit, partner, width)
    cdef float pull = weight * clamp((target - agreement) * (1 / LEVELLING), 0, 1)
    add_scaled(force, pull * scale, partner, width)
    return abs(pull)


cdef inline void repel(
    float* force, const float* unit, const float* rivals, float strength, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t r
    cdef float[RIVALS] cosines
    for r in range(RIVALS):
        cosines[r] = dot(unit, rivals + r * width, width)
    for r in range(RIVALS):
        add_scaled(force, -strength * cosines[r] / RIVALS, rivals + r * width, width)


cdef inline void turn(
    float* row, float length, float* unit, const float* force, float step, Py_ssize_t width
) noexcept nogil:
    """Step along the sphere. A row of zeros takes the direction of the force."""
    set_scaled(unit, 1 - step * dot(unit, force, width), unit, width)
    add_scaled(unit, step, force, width)
    set_scaled(row, length * inverse_length(unit, width), unit, width)


@cython.final
cdef class Relations:
    """Word i has the partners, signed weights and targets from starts[i] to starts[i + 1]."""

    cdef const int32_t[::1] starts
    cdef const int32_t[::1] partners
    cdef const float[::1] weights
    cdef const float[::1] targets
    cdef float repulsion

    def __cinit__(self, starts, partners, weights, targets, float repulsion):
        if not starts[len(starts) - 1] == len(partners) == len(weights) == len(targets):
            raise ValueError("the columns of the relations do not fit each other")
        self.starts, self.partners, self.weights, self.targets = starts, partners, weights, targets
        self.repulsion = repulsion

    def visit(
        self,
        const int32_t[::1] words,
        const float[::1] steps,
        const int32_t[::1] rivals,
        float[:, ::1] table,
        const float[:, ::1] anchors,
        const float[::1] holds,
    ):
        """Turn each of `words` by its step. The first len(holds) words have unit anchors.

        The groups of RIVAL_COUNT `rivals` take turns. Every id must be a row of the matrix.
        """
        cdef Py_ssize_t width = table.shape[1], draws = rivals.shape[0] // RIVALS
        if not (
            width == anchors.shape[1] and width % LINE == 0
            and 0 < table.shape[0] == self.starts.shape[0] - 1
            and holds.shape[0] <= anchors.shape[0] and steps.shape[0] == words.shape[0] and draws
        ):
            raise ValueError("the shapes of the tables do not fit the relations")
        cdef Arena arena
        open_arena(&arena, (2 + RIVALS) * width)
        cdef float* unit = take(&arena, width)
        cdef float* force = take(&arena, width)
        cdef float* drawn = take(&arena, RIVALS * width)
        cdef Py_ssize_t i, r, word, first_rival
        cdef float length, strain
        with nogil:
            for i in range(words.shape[0]):
                if i % VISITS_PER_DRAW == 0:
                    first_rival = i // VISITS_PER_DRAW % draws * RIVALS
                    for r in range(RIVALS):
                        set_unit(drawn + r * width, &table[rivals[first_rival + r], 0], width)
                word = words[min(i + 2, words.shape[0] - 1)]
                prefetch_row(&table[word, 0], width)
                if word < holds.shape[0]:
                    prefetch_row(&anchors[word, 0], width)
                word = words[i]
                length = set_unit(unit, &table[word, 0], width)
                memset(force, 0, width * sizeof(float))
                strain = self.attract_to_partners(force, unit, &table[0, 0], word, width)
                if self.repulsion:
                    repel(force, unit, drawn, self.repulsion * strain, width)
                if word < holds.shape[0]:
                    add_scaled(force, holds[word], &anchors[word, 0], width)
                turn(&table[word, 0], length, unit, force, steps[i], width)
        free(arena.memory)

    cdef inline float attract_to_partners(
        self, float* force, const float* unit, const float* table, Py_ssize_t word,
        Py_ssize_t width,
    ) noexcept nogil:
        cdef Py_ssize_t j, last = self.partners.shape[0] - 1
        cdef const float* partner
        cdef float strain = 0
        for j in range(self.starts[word], self.starts[word + 1]):
            prefetch_row(table + self.partners[min(j + PARTNERS_AHEAD, last)] * width, width)
            partner = table + self.partners[j] * width
            strain += attract(force, unit, partner, self.weights[j], self.targets[j], width)
        return strain


def pair_dots(const float[:, ::1] table, const int32_t[:] first, const int32_t[:] second):
    """The dot product of each pair of padded rows. Every id must be a row of the table."""
    cdef Py_ssize_t i, ahead, count = first.shape[0], width = table.shape[1]
    if second.shape[0] != count or width % LINE:
        raise ValueError("the pairs do not fit the table")
    result = np.empty(count, np.float32)
    cdef float[::1] dots = result
    with nogil:
        for i in range(count):
            ahead = min(i + PARTNERS_AHEAD, count - 1)
            prefetch_row(&table[first[ahead], 0], width)
            prefetch_row(&table[second[ahead], 0], width)
            dots[i] = dot(&table[first[i], 0], &table[second[i], 0], width)
    return result
