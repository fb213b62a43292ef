# Fast scores with next to no cost for a call: of one word after a state, and of a few sentences.

cdef enum:
    UNKNOWN = 1
    FIRST_WORD = 2
    FEW_SENTENCES = 256


@cython.final
@cython.freelist(64)
@cython.no_gc
cdef class DecoderState:
    """The words of a sentence so far, from `SemRegLBLM.begin` or `advance`. It never changes."""

    cdef Network network
    cdef float* h  # and after it the long sum, the hashes and the last ids
    cdef float* long_sum
    cdef uint64_t* hashes
    cdef int32_t* ids
    cdef bint is_blank  # nothing is known of what came before
    cdef Py_ssize_t words

    def __init__(self):
        raise TypeError("a state comes from model.begin() or model.advance()")

    def __dealloc__(self):
        PyMem_Free(self.h)

    def __copy__(self):
        return self

    def __deepcopy__(self, _memo):
        return self

    def __reduce__(self):
        raise TypeError("a state belongs to its model in this process, and cannot be pickled")

    def __repr__(self):
        return f"<DecoderState after {self.words} words>"


@cython.final
cdef class Decoder:
    """`unigrams` has the log-probability of each id with no context.

    An unknown word scores `unknown_cost` less than its class. Steps hold the GIL, which is what
    lets threads share the scratch space.
    """

    cdef Network network
    cdef dict index
    cdef tuple markers
    cdef const float[::1] unigrams
    cdef float unknown_cost
    cdef Py_ssize_t depth  # ids that a state keeps
    cdef Arena arena
    cdef Stream stream

    def __cinit__(self, Network network, dict index, unigrams, float unknown_cost, tuple markers):
        if not len(index) + FIRST_WORD <= len(unigrams) <= network.net.rows:
            raise ValueError("the words do not fit the weights")
        self.network, self.index, self.markers = network, index, markers
        self.unigrams, self.unknown_cost = unigrams, unknown_cost
        self.depth = max(network.net.window, network.net.contexts)
        open_arena(&self.arena, (BLOCK + 1) * network.net.width + stream_floats(&network.net))
        open_stream(&network.net, &self.stream, &self.arena)

    def __dealloc__(self):
        free(self.arena.memory)

    def begin(self, bint bos):
        cdef DecoderState state = self.new_state()
        memset(state.ids, 0, (self.depth + 1) * sizeof(int32_t))
        state.is_blank = not bos
        self.encode(state)
        return state

    def advance(self, state, word):
        """(score, next state), or None if the word is not in the index."""
        cdef int32_t id = self.id_of(word)
        return None if id == UNKNOWN else self.step(self.own(state), id)

    def advance_unknown(self, state):
        return self.step(self.own(state), UNKNOWN)

    def finish(self, state):
        cdef int32_t end = BOUNDARY
        cdef Features features
        find_words(&self.network.net, self.own(state).hashes, &end, 1, &features)
        return self.score(state, end, &features)

    def sentence_scores(self, sentences, bos, eos, bint takes_unknown):
        """None unless they are a short list of lists of words that need no more reading."""
        if type(sentences) is not list or len(<list>sentences) > FEW_SENTENCES:
            return None
        if type(bos) is not bool or type(eos) is not bool:
            return None
        cdef Py_ssize_t count = 1, done = 1
        for sentence in <list>sentences:
            if type(sentence) is not list:
                return None
            count += len(<list>sentence) + 1
        cdef bytearray room = bytearray(8 * count), totals = bytearray(4 * len(<list>sentences))
        cdef int32_t* ids = <int32_t*><char*>room
        cdef float* scores = <float*>ids + count
        for sentence in <list>sentences:
            for word in <list>sentence:
                if type(word) is not str or done + 1 >= count:
                    return None
                ids[done] = self.id_of(word)
                if ids[done] == UNKNOWN and (word in self.markers or not takes_unknown):
                    return None
                done += 1
            done += 1
        score_ids(&self.network.net, ids, 1, count, scores + 1)
        self.add_up(ids, scores, count, bos, eos, <float*><char*>totals)
        return frombuffer(totals, FLOAT32)

    cdef void add_up(
        self, const int32_t* ids, const float* scores, Py_ssize_t count, bint bos, bint eos,
        float* totals,
    ) noexcept:
        cdef double total = 0
        cdef Py_ssize_t p
        for p in range(1, count):
            if ids[p] != BOUNDARY or eos:
                total += self.adjusted(scores[p], ids[p], not bos and opens_a_sentence(ids + p))
            if ids[p] == BOUNDARY:
                totals[0], total = <float>total, 0
                totals += 1

    cdef inline float adjusted(self, float score, int32_t id, bint is_blank) noexcept:
        return (self.unigrams[id] if is_blank else score) - self.unknown_cost * (id == UNKNOWN)

    cdef inline int32_t id_of(self, word) except -1:
        if not isinstance(word, str):
            raise TypeError(f"a word must be a str, not {word!r:.60}")
        cdef PyObject* place = PyDict_GetItemWithError(self.index, word)
        return <int32_t><object>place + FIRST_WORD if place else UNKNOWN

    cdef inline DecoderState own(self, state):
        if not isinstance(state, DecoderState):
            raise TypeError(f"the state must come from begin or advance, not be {state!r:.60}")
        if (<DecoderState>state).network is not self.network:
            raise ValueError(
                "the state is from another model, or from this one before it was trained on: "
                "start again from begin()"
            )
        return <DecoderState>state

    cdef inline float score(self, DecoderState state, int32_t id, const Features* found) noexcept:
        cdef float raw = word_score(&self.network.net, state.h, id, self.stream.widened)
        add_word_features(&self.network.net, found, &raw)
        return self.adjusted(raw, id, state.is_blank)

    cdef tuple step(self, DecoderState state, int32_t id):
        """The work on the next state is done while memory fetches this word's weights."""
        cdef const Net* net = &self.network.net
        cdef Features features
        cdef Py_ssize_t n
        for n in range(net.contexts):
            fetch_unit(&net.slots, state.hashes[n], id)
        fetch_row(net, &net.history, id)
        fetch_row(net, &net.prediction, id)
        prefetch(number_of(&net.bias, id))
        cdef DecoderState after = self.new_state()
        memcpy(after.ids, state.ids + 1, self.depth * sizeof(int32_t))
        after.ids[self.depth - 1] = after.ids[self.depth] = id
        after.words = state.words + 1
        memcpy(self.stream.long_sum, state.long_sum, net.width * sizeof(float))
        find_words(net, state.hashes, &id, 1, &features)
        fetch_values(net, &features)
        self.encode(after)
        return self.score(state, id, &features), after

    cdef DecoderState new_state(self):
        cdef const Net* net = &self.network.net
        cdef DecoderState state = DecoderState.__new__(DecoderState)
        state.h = <float*>PyMem_Malloc(4 * (2 * net.width + 2 * net.contexts + self.depth + 1))
        if state.h == NULL:
            raise MemoryError
        state.network, state.long_sum = self.network, state.h + net.width
        state.hashes = <uint64_t*>(state.long_sum + net.width)
        state.ids = <int32_t*>(state.hashes + net.contexts)
        return state

    cdef void encode(self, DecoderState state) noexcept:
        """Fill in the rest of a state from its ids and the stream's long sum."""
        cdef const Net* net = &self.network.net
        hash_contexts(net.contexts, state.ids + self.depth, 1, state.hashes)
        sum_histories(net, state.ids + self.depth, 1, &self.stream, self.arena.free)
        memcpy(state.h, self.arena.free, net.width * sizeof(float))
        memcpy(state.long_sum, self.stream.long_sum, net.width * sizeof(float))


cdef object frombuffer = np.frombuffer, FLOAT32 = np.dtype(np.float32)
