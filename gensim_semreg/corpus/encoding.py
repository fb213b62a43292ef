"""Text as the ids of a vocabulary that already exists, a chunk at a time."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from .._native import text_to_ids as text
from .._util.arrays import Ids
from .shards import reading_shards
from .sources import Source
from .vocabulary import BOUNDARY, FIRST_WORD, UNKNOWN, Vocabulary

_TOKENS_PER_CHUNK = 1 << 15


def id_chunks(source: Source, vocabulary: Vocabulary) -> Iterator[Ids]:
    """A boundary follows each sentence or line, empty ones too."""
    if source.sentences is not None:
        remaining = source.token_lists()
        while chunk := text.encode_sentences(remaining, vocabulary.index, _TOKENS_PER_CHUNK):
            yield np.frombuffer(chunk, np.int32)
        return
    with reading_shards(source, 1) as shards:
        for shard in shards:
            places = map(vocabulary.index.get, shard.words(), repeat(UNKNOWN - FIRST_WORD))
            numbering = np.array([BOUNDARY - FIRST_WORD, *places], np.int32) + FIRST_WORD
            text.renumber(shard.ids, numbering)
            yield shard.ids
