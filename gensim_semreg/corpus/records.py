"""The lines or rows of files, each both as its text and as it was written, for filters."""

from collections.abc import Iterator
from typing import NamedTuple

from .._util.files import PathLike, line_batches, trimmed
from .sources import Source, check_is_plain_text
from .tables import numbered_cells

MAX_RECORD_CHARACTERS = 256_000_000  # a line of plain text may be a whole corpus
_ROWS_IN_A_BATCH = 4096


class Records(NamedTuple):
    texts: list[str]
    originals: list[str]  # with their line ends
    heading: str  # all that stands above them, if they are the first rows of a table
    ends_a_burst: bool  # reading on may have to wait for the writer of a pipe


def record_batches(source: Source) -> Iterator[Records]:
    """Every record before a malformed one is given out before the error is raised."""
    for path in source.paths:
        yield from (_rows if source.is_table(path) else _lines)(path, source)


def _lines(path: PathLike, source: Source) -> Iterator[Records]:
    for number, lines, is_pause in line_batches(path, source.encoding, MAX_RECORD_CHARACTERS):
        texts = trimmed(lines)
        if number == 1:
            check_is_plain_text(path, texts[0].encode())
        yield Records(texts, lines, "", is_pause)


def _rows(path: PathLike, source: Source) -> Iterator[Records]:
    written: list[str] = []  # the lines after those `given` out
    given, is_pause = 0, False

    def lines() -> Iterator[str]:
        nonlocal is_pause
        for batch in line_batches(path, source.encoding):
            written.extend(batch.lines)
            is_pause = batch.is_pause
            yield from trimmed(batch.lines)

    texts, originals, heading = list[str](), list[str](), ""
    try:
        for start, stop, text in numbered_cells(path, lines(), source.column):
            if not given and not texts:
                heading = "".join(written[:start])
            texts.append(text)
            originals.append("".join(written[start - given : stop - given]))
            if stop - given == len(written) or len(texts) == _ROWS_IN_A_BATCH:
                del written[: stop - given]
                yield Records(texts, originals, heading, is_pause and not written)
                texts, originals, heading, given = [], [], "", stop
    except ValueError:
        yield Records(texts, originals, heading, True)
        raise
    yield Records(texts, originals, heading, False)
