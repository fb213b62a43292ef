# Text to integers: a hash table of spellings, and the scanners that fill it.
cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcmp, memcpy

from simd cimport lowest_bit, mix, prefetch

import numpy as np

cdef enum:
    BOUNDARY = 0  # the id of a sentence end, in every numbering
    UNKNOWN = 1
    BATCH = 64  # words whose slots are fetched from memory together
    MAX_WORDS = 1 << 30

cdef struct Slot:
    uint64_t head  # the first eight bytes, which settle most comparisons
    uint32_t size
    int32_t id  # 0 in a free slot

cdef struct Word:
    const uint8_t* text
    uint64_t head
    uint64_t hash
    uint32_t size


cdef inline uint64_t first_bytes(const uint8_t* text, size_t size) noexcept nogil:
    cdef uint64_t head = 0
    cdef size_t i
    if size >= 8:
        memcpy(&head, text, 8)
        return head
    for i in range(size):
        head |= <uint64_t>text[i] << (8 * i)
    return head


cdef inline Word hashed(const uint8_t* text, size_t size, uint64_t head) noexcept nogil:
    cdef uint64_t digest = head + size
    cdef size_t done = 8
    while done < size:
        digest = mix(digest) + first_bytes(text + min(done, size - 8), 8)
        done += 8
    return Word(text, head, mix(digest), <uint32_t>size)


cdef inline Word word_at(const uint8_t* text, size_t size) noexcept nogil:
    return hashed(text, size, first_bytes(text, size))


cdef Word NO_WORD = word_at(b"\xff", 1)  # is not UTF-8


cdef inline Word word_of(object token) except *:
    cdef Py_ssize_t size
    if not isinstance(token, str):
        raise bad_token(token)
    cdef const char* text = PyUnicode_AsUTF8AndSize(token, &size)
    return word_at(<const uint8_t*>text, size)


cdef bad_token(token):
    return TypeError(f"a token must be a str, not {type(token).__name__}: {token!r:.60}")


cdef list tokens_of(sentence):
    if type(sentence) is list:
        return <list>sentence
    if isinstance(sentence, (str, bytes)):
        raise TypeError(
            f"a sentence must be a list of tokens, not the string {sentence!r:.60}. "
            "Pass [line.split() for line in lines], or the path of a text file."
        )
    if not hasattr(sentence, "__iter__"):
        raise TypeError(f"a sentence must be a list of tokens, not {sentence!r:.60}")
    return list(sentence)


cdef inline int space_size(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The bytes of the character at `text` if str.split takes it for white space, else 0."""
    cdef uint32_t code = text[0]
    if code < 0x80:
        return 9 <= code <= 13 or 28 <= code <= 32
    if code == 0xC2 and end - text >= 2:
        return 2 if text[1] == 0x85 or text[1] == 0xA0 else 0
    if end - text < 3:
        return 0
    code = code << 16 | <uint32_t>text[1] << 8 | text[2]
    if 0xE28080 <= code <= 0xE2808A or code in (
        0xE19A80, 0xE280A8, 0xE280A9, 0xE280AF, 0xE2819F, 0xE38080
    ):
        return 3
    return 0


cdef inline Word next_word(const uint8_t* text, const uint8_t* end) noexcept nogil:
    """The word that starts at `text`; of size 0 if white space does."""
    cdef const uint8_t* stop = text
    cdef uint64_t eight, unusual
    cdef int size
    while end - stop >= 8:
        # Test eight bytes at once for one that is at most a space, or is not ASCII.
        memcpy(&eight, stop, 8)
        unusual = ((eight - 0x2121212121212121ULL) | eight) & 0x8080808080808080ULL
        if unusual:
            size = lowest_bit(unusual) >> 3
            if stop == text and text[size] == 32:
                return hashed(text, size, eight & ((1ULL << (8 * size)) - 1))
            stop += size
            break
        stop += 8
    while stop < end and not space_size(stop, end):
        stop += 1
    return word_at(text, stop - text)


cdef void* resized(void* memory, size_t size) except NULL nogil:
    memory = realloc(memory, size)
    if memory == NULL:
        with gil:
            raise MemoryError("the distinct words of the corpus do not fit in memory")
    return memory


@cython.final
cdef class Lexicon:
    """Numbers distinct words from 1, in order of first sight."""

    cdef Slot* slots
    cdef size_t mask
    cdef uint8_t* letters
    cdef size_t letters_room
    cdef int64_t* ends  # word i is letters[ends[i - 1]:ends[i]]
    cdef readonly int32_t size
    cdef bint is_closed  # a word that it lacks is UNKNOWN, and is not added

    def __cinit__(self):
        self.letters_room = 1024
        self.letters = <uint8_t*>resized(NULL, self.letters_room)
        self.make_room(1024)
        self.ends[0] = 0

    @staticmethod
    def closed(words):
        """In a model's numbering, for any number of threads. The words must be distinct."""
        cdef Lexicon lexicon = Lexicon()
        cdef Word word = NO_WORD
        lexicon.id_of(&word)
        for token in words:
            word = word_of(token)
            lexicon.insert(&word, lexicon.slot_for(&word))
        lexicon.is_closed = True
        return lexicon

    def __dealloc__(self):
        free(self.slots)
        free(self.letters)
        free(self.ends)

    cdef inline Word word(self, int32_t id) noexcept nogil:
        return word_at(self.letters + self.ends[id - 1], self.ends[id] - self.ends[id - 1])

    cdef inline Slot* slot_for(self, const Word* word) noexcept nogil:
        cdef size_t place = word.hash
        cdef Slot* slot
        while True:
            slot = self.slots + (place & self.mask)
            if slot.id == 0 or slot.head == word.head and slot.size == word.size and (
                word.size <= 8
                or memcmp(self.letters + self.ends[slot.id - 1], word.text, word.size) == 0
            ):
                return slot
            place += 1

    cdef int make_room(self, size_t slot_count) except -1 nogil:
        cdef int32_t id
        cdef Word word
        self.ends = <int64_t*>resized(self.ends, (slot_count // 2 + 2) * sizeof(int64_t))
        cdef Slot* slots = <Slot*>calloc(slot_count, sizeof(Slot))
        if slots == NULL or self.size >= MAX_WORDS:
            free(slots)
            with gil:
                raise MemoryError(f"cannot hold more than {self.size:,} distinct words")
        free(self.slots)
        self.slots, self.mask = slots, slot_count - 1
        for id in range(1, self.size + 1):
            word = self.word(id)
            self.slot_for(&word)[0] = Slot(word.head, word.size, id)
        return 0

    cdef int32_t insert(self, const Word* word, Slot* slot) except -1 nogil:
        cdef size_t used = self.ends[self.size]
        if used + word.size > self.letters_room:
            self.letters = <uint8_t*>resized(self.letters, 2 * (used + word.size))
            self.letters_room = 2 * (used + word.size)
        memcpy(self.letters + used, word.text, word.size)
        self.size += 1
        self.ends[self.size] = used + word.size
        slot[0] = Slot(word.head, word.size, self.size)
        if 2 * <size_t>self.size > self.mask:
            self.make_room(2 * (self.mask + 1))
        return self.size

    cdef inline int32_t id_of(self, const Word* word) except -1 nogil:
        cdef Slot* slot = self.slot_for(word)
        if slot.id:
            return slot.id
        return UNKNOWN if self.is_closed else self.insert(word, slot)

    cdef int number(self, const Word* words, int count, int32_t* ids) except -1 nogil:
        """A word without text is a sentence end."""
        cdef int i
        for i in range(count):
            prefetch(self.slots + (words[i].hash & self.mask))
        for i in range(count):
            ids[i] = self.id_of(words + i) if words[i].text else BOUNDARY
        return 0

    def scan_text(self, bytes block):
        """The ids of UTF-8 text, split as str.split does, with a boundary for each line end."""
        cdef const uint8_t* text = block
        cdef const uint8_t* end = text + len(block)
        ids = np.empty(len(block) + 1, np.int32)
        cdef int32_t[::1] out = ids
        cdef Word[BATCH] words
        cdef Py_ssize_t done = 0
        cdef int count
        with nogil:
            while text < end:
                count = 0
                while count < BATCH and text < end:
                    words[count] = next_word(text, end)
                    if words[count].size:
                        text += words[count].size
                        text += text < end and text[0] == 32
                        count += 1
                        continue
                    if text[0] == 10 or text[0] == 13 and (text + 1 == end or text[1] != 10):
                        words[count].text = NULL
                        count += 1
                    text += space_size(text, end)
                self.number(words, count, &out[done])
                done += count
        return ids[:done]

    def scan_sentences(self, sentences, Py_ssize_t enough):
        """The ids of sentences drawn from an iterator until there are `enough`."""
        cdef int32_t[::1] out = np.empty(enough, np.int32)
        cdef Word[BATCH] words
        cdef Py_ssize_t done = 0
        cdef int count = 0
        cdef list tokens
        for sentence in sentences:
            tokens = tokens_of(sentence)
            if done + len(tokens) >= out.shape[0]:
                out = np.resize(out, done + len(tokens) + 1)
            for token in tokens:
                try:
                    words[count] = word_of(token)
                except UnicodeEncodeError:  # JSON may hold half an emoji
                    if not self.is_closed:
                        raise
                    words[count] = NO_WORD
                count += 1
                if count == BATCH:
                    self.number(words, count, &out[done])
                    done, count = done + count, 0
            words[count].text = NULL
            self.number(words, count + 1, &out[done])
            done, count = done + count + 1, 0
            if done >= enough:
                break
        return np.asarray(out)[:done]

    def packed(self):
        """All spellings as (letters, ends), which pickle and which `absorb` takes."""
        return (
            PyBytes_FromStringAndSize(<char*>self.letters, self.ends[self.size]),
            np.array(<int64_t[:self.size + 1]>self.ends),
        )

    def absorb(self, bytes letters, const int64_t[::1] ends):
        """Add another lexicon's words; returns our id for each of its ids."""
        cdef const uint8_t* text = letters
        ids = np.zeros(ends.shape[0], np.int32)
        cdef int32_t[::1] out = ids
        cdef Word[BATCH] words
        cdef Py_ssize_t first = 1
        cdef int i, count
        with nogil:
            while first < ends.shape[0]:
                count = <int>min(<Py_ssize_t>BATCH, ends.shape[0] - first)
                for i in range(count):
                    words[i] = word_at(
                        text + ends[first + i - 1], ends[first + i] - ends[first + i - 1]
                    )
                self.number(words, count, &out[first])
                first += count
        return ids

    def find(self, words):
        """The id of each word, or 0."""
        ids = np.empty(len(words), np.int32)
        cdef int32_t[::1] out = ids
        cdef Word word
        cdef Py_ssize_t i
        for i, token in enumerate(words):
            word = word_of(token)
            out[i] = self.slot_for(&word).id
        return ids

    def spell(self, const int64_t[::1] ids):
        cdef list words = []
        cdef int64_t id
        for id in ids:
            if not 1 <= id <= self.size:
                raise IndexError(id)
            words.append(PyUnicode_DecodeUTF8(
                <char*>self.letters + self.ends[id - 1], self.ends[id] - self.ends[id - 1], NULL
            ))
        return words


def tally(const int32_t[::1] ids, Py_ssize_t size):
    """np.bincount, without the GIL or a 64-bit copy."""
    counts = np.zeros(size, np.int64)
    cdef int64_t[::1] out = counts
    cdef Py_ssize_t i
    with nogil:
        for i in range(ids.shape[0]):
            out[ids[i]] += 1
    return counts


def renumber(int32_t[::1] ids, const int32_t[::1] new_ids):
    """ids[:] = new_ids[ids], without the GIL or a copy."""
    cdef Py_ssize_t i
    with nogil:
        for i in range(ids.shape[0]):
            ids[i] = new_ids[ids[i]]


def drop_empty_sentences(int32_t[::1] ids, bint after_boundary):
    """Close up repeated boundaries in place; returns how many ids are left."""
    cdef Py_ssize_t i, kept = 0
    cdef bint is_boundary
    with nogil:
        for i in range(ids.shape[0]):
            is_boundary = ids[i] == BOUNDARY
            ids[kept] = ids[i]
            kept += not (is_boundary & after_boundary)
            after_boundary = is_boundary
    return kept
