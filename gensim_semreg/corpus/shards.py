"""A shard: a stretch of the corpus in its own numbering, so that shards can be made anywhere."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .._native import text_to_ids as text
from .._util.arrays import Counts, Ids
from .._util.files import PathLike
from .._util.parallel import mapping
from .sources import BLOCK_BYTES, Source, locate_bad_text

_TOKENS_PER_SHARD = 1 << 20


@dataclass(frozen=True)
class Shard:
    """Id 0 ends a sentence; id i is the word letters[ends[i - 1]:ends[i]]."""

    ids: Ids
    counts: Counts
    letters: bytes
    ends: Counts

    @classmethod
    def of(cls, lexicon: text.Lexicon, ids: Ids) -> "Shard":
        return cls(ids, text.tally(ids, lexicon.size + 1), *lexicon.packed())

    def words(self) -> list[str]:
        return [self.letters[start:end].decode() for start, end in pairwise(self.ends.tolist())]


class _UndecodableBlock(Exception):
    """Carries the path back from a worker, which may be unable to open the file."""


@contextmanager
def reading_shards(
    source: Source, workers: int, executor: Executor | None = None, block_bytes: int = BLOCK_BYTES
) -> Iterator[Iterator[Shard]]:
    """The corpus in order. A sentence may run on from one shard into the next."""
    if source.sentences is not None:
        yield _sentence_shards(source.token_lists())
        return
    try:
        with mapping(_text_shard, source.blocks(block_bytes), workers, executor) as shards:
            yield shards
    except _UndecodableBlock as error:
        raise locate_bad_text(error.args[0], source.encoding) from None


def _sentence_shards(sentences: Iterable[Iterable[str]]) -> Iterator[Shard]:
    remaining = iter(sentences)
    while True:
        lexicon = text.Lexicon()
        ids = lexicon.scan_sentences(remaining, _TOKENS_PER_SHARD)
        if not len(ids):
            return
        yield Shard.of(lexicon, ids)


def _text_shard(job: tuple[PathLike, bytes]) -> Shard:
    path, block = job
    lexicon = text.Lexicon()
    shard = Shard.of(lexicon, lexicon.scan_text(block))
    # The block is valid if its distinct words are, and they are a tenth of its size.
    first_bytes = np.frombuffer(shard.letters, np.uint8)[shard.ends[:-1]]
    try:
        shard.letters.decode()
    except UnicodeDecodeError:
        raise _UndecodableBlock(path) from None
    if np.any(first_bytes >> 6 == 0b10):  # one character, split over two words
        raise _UndecodableBlock(path)
    return shard
