# Hashed n-gram features, stored only for the slots that are in use.
#
# A context and a word give a slot. Adjacent words have adjacent slots, so a run of sixteen words
# has a group of sixteen bits that say which of them are in use. The index is made of units: the
# number of slots in use before the unit, and then six groups. The values are packed in slot order.

cdef enum:
    UNIT = 4  # 32-bit words
    GROUPS_IN_A_UNIT = 6
    MAX_CONTEXTS = 15  # hashed contexts of a position: maxent_order - 1

cdef struct Slots:
    uint32_t* index
    uint64_t last_group  # the number of groups is a power of two

cdef struct Features:
    uint32_t start  # the place of the first value
    uint32_t mask  # a bit for each word of the run that has a value


cdef inline Py_ssize_t depth_at(const int32_t* target, Py_ssize_t most) noexcept nogil:
    """How many ids before `target` belong to its history, the opening boundary included."""
    cdef Py_ssize_t depth = 1
    while depth < most and target[-depth] != BOUNDARY:
        depth += 1
    return depth


cdef inline void hash_contexts(
    Py_ssize_t contexts, const int32_t* targets, Py_ssize_t count, uint64_t* hashes
) noexcept nogil:
    """For adjacent positions. A context that reaches past the boundary repeats it."""
    cdef Py_ssize_t p, n, depth = depth_at(targets, contexts)
    cdef uint64_t digest
    for p in range(count):
        digest = 0
        for n in range(contexts):
            digest = mix(digest + 0x9E3779B97F4A7C15ULL + <uint64_t>targets[p - min(n + 1, depth)])
            hashes[p * contexts + n] = digest
        depth = depth * (targets[p] != BOUNDARY) + 1


cdef inline uint32_t group_of(const Slots* slots, uint64_t context, size_t word) noexcept nogil:
    return <uint32_t>((context + word // LINE) & slots.last_group)


cdef inline uint32_t* unit_of(const Slots* slots, uint32_t group) noexcept nogil:
    return slots.index + <size_t>(group // GROUPS_IN_A_UNIT) * UNIT


cdef inline uint16_t* bits_of(const Slots* slots, uint32_t group) noexcept nogil:
    return <uint16_t*>(unit_of(slots, group) + 1) + group % GROUPS_IN_A_UNIT


cdef uint64_t[GROUPS_IN_A_UNIT] BELOW_IN_FIRST_FOUR = [
    0, 0xFFFF, 0xFFFFFFFFULL, 0xFFFFFFFFFFFFULL, 0xFFFFFFFFFFFFFFFFULL, 0xFFFFFFFFFFFFFFFFULL
]
cdef uint32_t[GROUPS_IN_A_UNIT] BELOW_IN_LAST_TWO = [0, 0, 0, 0, 0, 0xFFFF]


cdef inline Features run_features(const Slots* slots, uint32_t group) noexcept nogil:
    cdef const uint32_t* unit = unit_of(slots, group)
    cdef uint32_t place = group % GROUPS_IN_A_UNIT
    cdef uint64_t first_four
    memcpy(&first_four, unit + 1, 8)
    return Features(
        unit[0] + count_bits(first_four & BELOW_IN_FIRST_FOUR[place])
        + count_bits(unit[3] & BELOW_IN_LAST_TWO[place]),
        bits_of(slots, group)[0],
    )


cdef inline Features word_feature(const Slots* slots, uint32_t group, size_t word) noexcept nogil:
    """As for a run of one word."""
    cdef Features run = run_features(slots, group)
    cdef uint32_t place = word % LINE
    return Features(run.start + count_bits(run.mask & ((1 << place) - 1)), run.mask >> place & 1)


cdef inline Slots slots_of(const uint32_t[:, ::1] index, uint64_t count) except *:
    if count < LINE or count & (count - 1) or index.shape[1] != UNIT or (
        <uint64_t>index.shape[0] != (count // LINE + GROUPS_IN_A_UNIT - 1) // GROUPS_IN_A_UNIT
    ):
        raise ValueError("the index does not fit the number of slots")
    return Slots(<uint32_t*>&index[0, 0], count // LINE - 1)


def mark_repeats(
    uint32_t[:, ::1] index,
    uint64_t slot_count,
    uint64_t[::1] seen,
    const int32_t[::1] ids,
    Py_ssize_t first,
    Py_ssize_t contexts,
):
    """Set the bit of each n-gram that ends in ids[first:] and has been seen before.

    `seen` is a Bloom filter, with a power of two of words and three bits in one word for an n-gram.
    """
    cdef Slots slots = slots_of(index, slot_count)
    cdef uint64_t[2][BLOCK * MAX_CONTEXTS] hashes
    cdef uint64_t[2][BLOCK * MAX_CONTEXTS] keys
    cdef uint64_t key, bits, last = seen.shape[0] - 1
    cdef uint16_t* group
    cdef Py_ssize_t start = first, now = 0, p, i, word
    with nogil:
        # Each turn asks memory for one block's words of the filter, and uses the block before.
        while start - BLOCK < ids.shape[0]:
            if start < ids.shape[0]:
                hash_contexts(contexts, &ids[start], block_size(ids, start), hashes[now])
                for p in range(block_size(ids, start)):
                    for i in range(p * contexts, (p + 1) * contexts):
                        keys[now][i] = mix(hashes[now][i] + ids[start + p])
                        prefetch(&seen[keys[now][i] & last])
                        prefetch(unit_of(&slots, group_of(&slots, hashes[now][i], ids[start + p])))
            now = 1 - now
            for p in range(block_size(ids, start - BLOCK) if start > first else 0):
                word = ids[start - BLOCK + p]
                for i in range(p * contexts, (p + 1) * contexts):
                    key = keys[now][i]
                    bits = 1ULL << (key >> 58) | 1ULL << (key >> 52 & 63) | 1ULL << (key >> 46 & 63)
                    group = bits_of(&slots, group_of(&slots, hashes[now][i], word))
                    if bits & ~seen[key & last]:
                        seen[key & last] |= bits
                    elif not group[0] >> word % LINE & 1:
                        group[0] |= 1 << word % LINE
            start += BLOCK


cdef inline Py_ssize_t block_size(const int32_t[::1] ids, Py_ssize_t start) noexcept nogil:
    return min(<Py_ssize_t>BLOCK, ids.shape[0] - start)


cdef inline int slots_in_use(const uint32_t* unit) noexcept nogil:
    return count_bits(<uint64_t>unit[1] << 32 | unit[2]) + count_bits(unit[3])


def count_slots(uint32_t[:, ::1] index):
    """Fill in each unit's count of the slots before it; returns the number of all in use."""
    cdef uint64_t total = 0
    cdef Py_ssize_t u
    with nogil:
        for u in range(index.shape[0]):
            index[u, 0] = <uint32_t>total
            total += slots_in_use(&index[u, 0])
    return total


def carry_over(
    const uint32_t[:, ::1] old_index,
    uint64_t old_count,
    const float[::1] old_values,
    const uint32_t[:, ::1] index,
    uint64_t slot_count,
    float[::1] values,
):
    """Add to each slot the value of the old slot that is the same modulo their number."""
    cdef Slots old = slots_of(old_index, old_count), new = slots_of(index, slot_count)
    cdef Features source, target
    cdef uint64_t group
    with nogil:
        for group in range(new.last_group + 1):
            source = run_features(&old, <uint32_t>(group & old.last_group))
            if source.mask:
                target = run_features(&new, <uint32_t>group)
                add_packed(
                    &values[target.start], target.mask, source.mask,
                    unpack(&old_values[source.start], source.mask, source.mask),
                )


def counts_fit(const uint32_t[:, ::1] index, uint64_t values):
    """Whether the counts are those of the bits, which is what makes it safe to follow them."""
    cdef uint64_t total = 0, wrong = 0
    cdef Py_ssize_t u
    with nogil:
        for u in range(index.shape[0]):
            wrong |= index[u, 0] ^ total
            total += slots_in_use(&index[u, 0])
    return not wrong and total == values
