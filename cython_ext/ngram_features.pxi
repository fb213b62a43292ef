# The n-gram features' part of the forward pass. Most lookups find nothing, so they make a list of
# what they do find, and all further work is on that.
#
# A feature counts only if those of the shorter contexts exist: an n-gram that the text repeats has
# repeated endings, so this rules out most slots that are in use for some other n-gram.

cdef struct Feature:  # of one word, or of a run of sixteen
    Stored stored
    uint32_t live  # the stored words that have a feature in every shorter context too
    uint32_t place  # which of the lookups found it

cdef struct Features:
    Py_ssize_t count
    Feature items[BLOCK * MAX_CONTEXTS]


cdef inline void find_features(
    const Net* net, Py_ssize_t lookups, const uint64_t* hashes, Py_ssize_t hash_stride,
    const int32_t* words, Py_ssize_t word_stride, uint32_t span, Features* found,
) noexcept nogil:
    """Up to BLOCK lookups. With a stride of 0, they share their contexts or their first word."""
    cdef Slots slots = net.slots
    cdef Feature* end = found.items
    cdef const Feature* shorter = found.items
    cdef Py_ssize_t n, i, _
    for i in range(lookups if net.contexts else 0):
        end = appended(end, &slots, hashes[i * hash_stride], words[i * word_stride], span, span, i)
    for n in range(1, net.contexts):
        for _ in range(end - shorter):
            i = shorter.place
            end = appended(
                end, &slots, hashes[i * hash_stride + n], words[i * word_stride], span,
                shorter.live, i,
            )
            shorter += 1
    found.count = end - found.items


cdef inline Feature* appended(
    Feature* end, const Slots* slots, uint64_t context, size_t word, uint32_t span,
    uint32_t wanted, Py_ssize_t place,
) noexcept nogil:
    """Returns the list's new end. No branch decides, since it could not be foreseen."""
    cdef Stored stored = stored_at(slots, slot_of(slots, context, word), span)
    cdef uint32_t live = stored.mask & wanted
    end.stored, end.live, end.place = stored, live, <uint32_t>place
    return end + (live != 0)


cdef inline void find_words(
    const Net* net, const uint64_t* hashes, const int32_t* words, Py_ssize_t count, Features* found
) noexcept nogil:
    """The features of one word at each position."""
    find_features(net, count, hashes, net.contexts, words, 1, ONE_WORD, found)


cdef inline const float* values_of(const Net* net, const Feature* feature) noexcept nogil:
    cdef size_t offset = <size_t>feature.stored.start << (2 - net.is_half)
    return <const float*>(<const char*>net.values + offset)


cdef inline void add_word_features(
    const Net* net, const Features* found, float* scores
) noexcept nogil:
    cdef Py_ssize_t i
    cdef float value
    for i in range(found.count):
        if net.is_half:
            widen(<const uint16_t*>values_of(net, &found.items[i]), 1, &value)
        else:
            value = net.values[found.items[i].stored.start]
        scores[found.items[i].place] += value


cdef inline void add_run_features(
    const Net* net, const Features* found, float* scores
) noexcept nogil:
    """`scores` has a line for each lookup."""
    cdef float[LINE] widened
    cdef const float* values
    cdef Feature feature
    cdef Py_ssize_t i
    for i in range(found.count):
        feature = found.items[i]
        values = values_of(net, &feature)
        if net.is_half:
            widen(<const uint16_t*>values, count_bits(feature.stored.mask), widened)
            values = widened
        store(scores + feature.place * LINE, add(
            load(scores + feature.place * LINE), unpack(values, feature.stored.mask, feature.live)
        ))
