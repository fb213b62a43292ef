"""The one pass over the text: it counts the words and keeps their ids in a temporary file."""

import tempfile
import threading
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor

import numpy as np

from .._native import text_to_ids as text
from .._util.arrays import Ids
from .._util.parallel import worker_count
from .._util.progress import logger, progress
from .counts import WordCounts, without_rare_words
from .shards import reading_shards
from .sources import Corpus, Source
from .vocabulary import BOUNDARY

_ID_BYTES = 4
_BYTES_KEPT_IN_MEMORY = 8 << 20


class Spool:
    """A corpus as provisional ids, each sentence followed by a boundary; none is empty.

    Use it in a `with` block. `read` is safe from several threads.
    """

    def __init__(
        self,
        source: Source,
        workers: int,
        executor: Executor | None = None,
        most_words: int | None = None,
        known_words: Sequence[str] = (),
    ) -> None:
        self.counts = WordCounts()
        self.size = 0
        self.checksum = 0
        self._file = tempfile.SpooledTemporaryFile(_BYTES_KEPT_IN_MEMORY)  # noqa: SIM115
        self._lock = threading.Lock()
        try:
            for ids in _counted_ids(
                source, self.counts, workers, executor, most_words, known_words
            ):
                self._append(ids)
        except BaseException:
            self._file.close()
            raise
        self.checksum = zlib.crc32(self.counts.lexicon.packed()[0], self.checksum)

    def __enter__(self) -> "Spool":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def read(self, start: int, stop: int, new_ids: Ids) -> Ids:
        """Positions start to stop, renumbered. Those outside the corpus read as boundaries."""
        ids = np.zeros(stop - start, np.int32)
        first = max(start, 0)
        with self._lock:
            self._file.seek(first * _ID_BYTES)
            data = self._file.read(max(stop - first, 0) * _ID_BYTES)
        ids[first - start :][: len(data) // _ID_BYTES] = np.frombuffer(data, np.int32)
        text.renumber(ids, new_ids)
        return ids

    def _append(self, ids: Ids) -> None:
        try:
            self._file.write(ids.data)
            self._file.flush()
        except OSError as error:
            raise OSError(
                error.errno,
                f"{error.strerror}: the corpus needs 4 bytes a word in {tempfile.gettempdir()}; "
                "set TMPDIR to a folder with more room",
            ) from error
        self.size += len(ids)
        self.checksum = zlib.crc32(ids.data, self.checksum)


def count_words(
    corpus: Corpus,
    *,
    encoding: str = "utf-8",
    column: str | int | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> WordCounts:
    """A read-only mapping from each word to its count, for `build_vocab_from_freq`.

    Args:
        corpus: As for `SemRegLBLM`.
        encoding: As for `SemRegLBLM`.
        column: As for `SemRegLBLM`.
        workers: As for `SemRegLBLM`.
        executor: A process pool or a cluster to do the counting.

    Examples:
        >>> count_words([["to", "be", "or", "not", "to", "be"]])["be"]
        2
    """
    return counts_of(Source.of(corpus, None, encoding, column), worker_count(workers), executor)


def counts_of(
    source: Source, workers: int, executor: Executor | None = None, most_words: int | None = None
) -> WordCounts:
    counts = WordCounts()
    for _ in _counted_ids(source, counts, workers, executor, most_words):
        pass
    return counts


def _counted_ids(
    source: Source,
    counts: WordCounts,
    workers: int,
    executor: Executor | None,
    most_words: int | None,
    known_words: Sequence[str] = (),
) -> Iterator[Ids]:
    logger.info("collecting all words and their counts")
    after_boundary = True
    with reading_shards(source, workers, executor) as shards, progress("reading") as advance:
        for shard in (
            shards if most_words is None else without_rare_words(shards, most_words, known_words)
        ):
            ids = shard.ids[: text.drop_empty_sentences(shard.ids, after_boundary)]
            if len(ids):
                shard.counts[BOUNDARY] -= len(shard.ids) - len(ids)
                after_boundary = bool(ids[-1] == BOUNDARY)
                text.renumber(ids, counts.add(shard))
                advance(len(ids))
                yield ids
    logger.info(
        "collected %i word types from a corpus of %i raw words and %i sentences",
        len(counts),
        counts.total_words,
        counts.sentences,
    )
