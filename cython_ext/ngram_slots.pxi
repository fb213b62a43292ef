# Hashed n-gram features, stored only for the slots that are in use.
#
# A context and a word give a slot, and adjacent words have adjacent slots. The index is made of
# units: the number of slots in use before the unit, and then a bit for each of its 64 slots.
# The values are packed in slot order.

cdef enum:
    UNIT = 3  # 32-bit words
    SLOTS_IN_A_UNIT = 64
    MAX_CONTEXTS = 15  # hashed contexts of a position: maxent_order - 1
    ONE_WORD = 1  # masks of the slots that a lookup covers
    WHOLE_RUN = 0xFFFF

cdef struct Slots:
    uint32_t* index
    uint64_t last  # the number of slots is a power of two

cdef struct Stored:
    uint32_t start  # the place of the first value
    uint32_t mask  # a bit for each slot that has a value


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


cdef inline uint64_t slot_of(const Slots* slots, uint64_t context, size_t word) noexcept nogil:
    return (context * LINE + word) & slots.last


cdef inline uint32_t* unit_of(const Slots* slots, uint64_t slot) noexcept nogil:
    return slots.index + slot // SLOTS_IN_A_UNIT * UNIT


cdef inline void fetch_unit(const Slots* slots, uint64_t context, size_t word) noexcept nogil:
    """One unit in eight lies across two cache lines."""
    cdef const uint32_t* unit = unit_of(slots, slot_of(slots, context, word))
    prefetch_far(unit)
    prefetch_far(unit + UNIT - 1)


cdef inline uint64_t bits_of(const uint32_t* unit) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, unit + 1, sizeof(bits))
    return bits


cdef inline Stored stored_at(const Slots* slots, uint64_t slot, uint32_t span) noexcept nogil:
    cdef const uint32_t* unit = unit_of(slots, slot)
    cdef uint64_t bits = bits_of(unit), place = slot % SLOTS_IN_A_UNIT
    return Stored(unit[0] + count_bits(bits & ((1ULL << place) - 1)), bits >> place & span)


cdef inline Slots slots_of(const uint32_t[:, ::1] index, uint64_t count) except *:
    if count < LINE or count & (count - 1) or index.shape[1] != UNIT or (
        <uint64_t>index.shape[0] != (count + SLOTS_IN_A_UNIT - 1) // SLOTS_IN_A_UNIT
    ):
        raise ValueError("the index does not fit the number of slots")
    return Slots(<uint32_t*>&index[0, 0], count - 1)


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
    cdef uint64_t key, bits, slot, last = seen.shape[0] - 1
    cdef uint8_t* flags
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
                        fetch_unit(&slots, hashes[now][i], ids[start + p])
            now = 1 - now
            for p in range(block_size(ids, start - BLOCK) if start > first else 0):
                word = ids[start - BLOCK + p]
                for i in range(p * contexts, (p + 1) * contexts):
                    key = keys[now][i]
                    bits = 1ULL << (key >> 58) | 1ULL << (key >> 52 & 63) | 1ULL << (key >> 46 & 63)
                    slot = slot_of(&slots, hashes[now][i], word)
                    flags = <uint8_t*>(unit_of(&slots, slot) + 1) + slot % SLOTS_IN_A_UNIT // 8
                    if bits & ~seen[key & last]:
                        seen[key & last] |= bits
                    elif not flags[0] >> slot % 8 & 1:
                        flags[0] |= 1 << slot % 8
            start += BLOCK


cdef inline Py_ssize_t block_size(const int32_t[::1] ids, Py_ssize_t start) noexcept nogil:
    return min(<Py_ssize_t>BLOCK, ids.shape[0] - start)


def count_slots(uint32_t[:, ::1] index):
    """Fill in each unit's count of the slots before it; returns the number of all in use."""
    cdef uint64_t total = 0
    cdef Py_ssize_t u
    with nogil:
        for u in range(index.shape[0]):
            index[u, 0] = <uint32_t>total
            total += count_bits(bits_of(&index[u, 0]))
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
    cdef Stored source, target
    cdef uint64_t run
    with nogil:
        for run in range(slot_count // LINE):
            source = stored_at(&old, run * LINE & old.last, WHOLE_RUN)
            if source.mask:
                target = stored_at(&new, run * LINE, WHOLE_RUN)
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
            total += count_bits(bits_of(&index[u, 0]))
    return not wrong and total == values
