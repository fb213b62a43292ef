# The thesaurus regulariser. A visit turns one word's row x, keeping its length, up the gradient of
#     sum_j |w_j| * gain(sign(w_j) * cos(x, partner_j))  +  hold * cos(x, anchor)
#         - repulsion * sum_j |w_j| * mean_r cos(x, rival_r)^2 / 2
# where gain has slope 1 until it levels off at the margin. Only the visited row is written.

cdef enum:
    RIVALS = 4  # random words that a visit is repelled from
    VISITS_PER_DRAW = 16  # visits that share their rivals
    PARTNERS_AHEAD = 8

cdef float LEVELLING = 0.5  # the span of cosines over which the gain's slope falls to 0
cdef float TINY = 1e-30

RIVAL_COUNT = RIVALS
GAIN_LEVELLING = LEVELLING

# Words that the vocabulary lacks have their rows in a second table.
cdef struct Rows:
    float* table
    float* bridges
    Py_ssize_t words, width


cdef inline float* row_of(const Rows* rows, Py_ssize_t word) noexcept nogil:
    if word < rows.words:
        return rows.table + word * rows.width
    return rows.bridges + (word - rows.words) * rows.width


cdef inline float inverse_length(const float* row, Py_ssize_t width) noexcept nogil:
    cdef float square = dot(row, row, width)
    return 1 / sqrtf(square) if square > TINY else 0


cdef inline void set_scaled(
    float* row, float scale, const float* source, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t d
    for d in range(0, width, 16):
        store(row + d, mul(splat(scale), load(source + d)))


cdef inline void add_attraction(
    float* force, const float* unit, const float* partner, float weight, float margin,
    Py_ssize_t width,
) noexcept nogil:
    cdef float scale = inverse_length(partner, width)
    cdef float cosine = scale * dot(unit, partner, width)
    cdef float shortfall = margin - (cosine if weight > 0 else -cosine)
    add_scaled(force, weight * scale * min(max(shortfall / LEVELLING, 0), 1), partner, width)


cdef inline void turn(
    float* row, float* unit, const float* force, float rate, Py_ssize_t width
) noexcept nogil:
    """Step along the sphere. A row of zeros takes the direction of the force, and length 1."""
    cdef float scale = inverse_length(row, width)
    set_scaled(unit, 1 - rate * dot(unit, force, width), unit, width)
    add_scaled(unit, rate, force, width)
    set_scaled(row, inverse_length(unit, width) / (scale if scale else 1), unit, width)


@cython.final
cdef class Relations:
    """Each word's partners and signed weights, as the rows of a sparse matrix."""

    cdef const int32_t[::1] starts
    cdef const int32_t[::1] partners
    cdef const float[::1] weights
    cdef Py_ssize_t count
    cdef float margin, repulsion

    def __cinit__(self, matrix, float margin, float repulsion):
        self.starts = matrix.indptr.astype(np.int32, copy=False)
        self.partners = matrix.indices.astype(np.int32, copy=False)
        self.weights = matrix.data
        self.count = max(matrix.shape)
        self.margin = margin
        self.repulsion = repulsion

    def visit(
        self,
        const int32_t[::1] words,
        const float[::1] rates,
        float[:, ::1] table,
        float[:, ::1] bridges,
        const float[:, ::1] anchors,
        const float[::1] holds,
        const int32_t[::1] rivals,
    ):
        """Turn each of `words` at its rate. The first len(holds) words have unit anchors.

        The groups of RIVAL_COUNT `rivals` take turns. Every id must be below the matrix's size.
        """
        cdef Rows rows = Rows(NULL, NULL, table.shape[0], table.shape[1])
        if not (
            rows.width == bridges.shape[1] == anchors.shape[1] and rows.width % LINE == 0
            and rows.words + bridges.shape[0] == self.count == self.starts.shape[0] - 1
            and holds.shape[0] <= anchors.shape[0] and rates.shape[0] == words.shape[0]
            and rivals.shape[0] >= RIVALS and rows.words > 0
        ):
            raise ValueError("the shapes of the tables do not fit the relations")
        rows.table = &table[0, 0]
        rows.bridges = &bridges[0, 0] if bridges.shape[0] else NULL
        cdef Arena arena
        open_arena(&arena, (2 + RIVALS) * rows.width)
        cdef float* unit = take(&arena, rows.width)
        cdef float* force = take(&arena, rows.width)
        cdef float* rival_units = take(&arena, RIVALS * rows.width)
        cdef Py_ssize_t i, word, draws = rivals.shape[0] // RIVALS
        cdef const int32_t* drawn = NULL
        cdef float* row
        cdef float mass
        with nogil:
            for i in range(words.shape[0]):
                if i % VISITS_PER_DRAW == 0:
                    drawn = &rivals[i // VISITS_PER_DRAW % draws * RIVALS]
                    copy_units(rival_units, &rows, drawn)
                word = words[i]
                row = row_of(&rows, word)
                set_scaled(unit, inverse_length(row, rows.width), row, rows.width)
                memset(force, 0, rows.width * sizeof(float))
                mass = self.attract(force, unit, &rows, word)
                repel(force, unit, rival_units, self.repulsion * mass, rows.width)
                if word < holds.shape[0]:
                    add_scaled(force, holds[word], &anchors[word, 0], rows.width)
                    mass += holds[word]
                if mass > TINY:
                    turn(row, unit, force, rates[i] / mass, rows.width)
        free(arena.memory)

    cdef inline float attract(
        self, float* force, const float* unit, const Rows* rows, Py_ssize_t word
    ) noexcept nogil:
        """Add the pull of the word's partners, and return the sum of their weights."""
        cdef Py_ssize_t j, last = self.partners.shape[0] - 1
        cdef float mass = 0
        for j in range(self.starts[word], self.starts[word + 1]):
            prefetch_row(row_of(rows, self.partners[min(j + PARTNERS_AHEAD, last)]), rows.width)
            add_attraction(
                force, unit, row_of(rows, self.partners[j]), self.weights[j], self.margin,
                rows.width,
            )
            mass += abs(self.weights[j])
        return mass


cdef inline void copy_units(float* units, const Rows* rows, const int32_t* words) noexcept nogil:
    cdef Py_ssize_t r
    cdef const float* row
    for r in range(RIVALS):
        row = row_of(rows, words[r])
        set_scaled(units + r * rows.width, inverse_length(row, rows.width), row, rows.width)


cdef inline void repel(
    float* force, const float* unit, const float* rivals, float strength, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t r
    for r in range(RIVALS):
        add_scaled(
            force, -strength / RIVALS * dot(unit, rivals + r * width, width), rivals + r * width,
            width,
        )


def pair_dots(const float[:, ::1] table, const int32_t[::1] first, const int32_t[::1] second):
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
