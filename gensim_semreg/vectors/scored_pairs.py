"""Reading word pairs that people scored for similarity."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from .._util.checks import real_number
from .._util.delimited import SEPARATORS, Row, number, read_table
from .._util.files import PathLike, malformed

MAX_PAIRS = 1_000_000

_SCORE_TITLE = re.compile(r"simlex(999)?|sim(ilarity)?|score|rating|gold|(human)?mean")
_LEMMA_TAG = re.compile(r"-[nvja]$", re.I)  # as in the MEN files


class ScoredPair(NamedTuple):
    first: str
    second: str
    score: float


PairSource = PathLike | Iterable[tuple[str, str, float]]


def scored_pairs(
    source: PairSource, delimiter: str | None = None, encoding: str = "utf-8"
) -> list[ScoredPair]:
    """From (word, word, score) triples, or from a file such as SimLex-999, MEN or WordSim-353.

    Among several columns of numbers, the header must name the score.
    """
    if not isinstance(source, str | os.PathLike):
        return [_checked(triple) for triple in source]
    header, top, rows = read_table(source, encoding, delimiter or SEPARATORS, _fits, _is_header)
    if (first := next((row for row in top if _fits(row.cells)), None)) is None:
        raise ValueError(f"{source}: no line holds two words and a score")
    columns = _columns(source, first, header)
    # Titles, notes on units and rows that are empty but for their number have neither word.
    filled = (row for row in rows if _is_meant_as_a_pair(row, columns, row.line < first.line))
    pairs = [_pair(source, row, columns) for row in islice(filled, MAX_PAIRS + 1)]
    if len(pairs) > MAX_PAIRS:
        raise ValueError(f"{source} has over {MAX_PAIRS:,} lines of pairs")
    if all(_LEMMA_TAG.search(word) for pair in pairs for word in pair[:2]):
        return [ScoredPair(a[:-2], b[:-2], score) for a, b, score in pairs]
    return pairs


def _checked(triple: Sequence[object]) -> ScoredPair:
    match triple:
        case (str(first), str(second), score):
            name = f"the score of {first!r} and {second!r}"
            return ScoredPair(first, second, real_number(name, score, -math.inf))
    raise TypeError(f"a scored pair must be (word, word, score), not {triple!r}")


def _word_columns(cells: list[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell and number(cell) is None]


def _fits(cells: list[str]) -> bool:
    return 2 <= len(_word_columns(cells)) < sum(map(bool, cells))


def _is_header(row: Row) -> bool:
    words = _word_columns(row.cells)
    is_named = any(_SCORE_TITLE.fullmatch(row.titles[at]) for at in words)
    return len(words) >= 3 and (is_named or {"word1", "word2"} <= set(row.titles))


def _columns(path: PathLike, row: Row, header: Row | None) -> list[int]:
    """Of the two words and the score."""
    titles = header.titles if header and len(header.cells) == len(row.cells) else []
    words = [at for at, title in enumerate(titles) if title in ("word1", "word2")]
    words = words if len(words) == 2 else _word_columns(row.cells)[:2]
    numbers = [at for at, cell in enumerate(row.cells) if number(cell) is not None]
    named = [at for at, title in enumerate(titles) if _SCORE_TITLE.fullmatch(title)]
    scores = named or [at for at in numbers if at > words[1]] or numbers
    if len(scores) > 1:
        advice = 'Add a header that names just one of them "score".'
        raise malformed(path, row.line, f"several columns hold numbers. {advice}")
    if titles and "pos" in (titles[at] for at in words):
        raise malformed(path, row.line, "a column of words is missing")
    return words + scores


def _is_meant_as_a_pair(row: Row, columns: list[int], is_above_the_first: bool) -> bool:
    first, second, score = map(row.at, columns)
    is_title = is_above_the_first and not (score and len(row.cells) <= max(columns) + 1)
    return bool(first or second) and not is_title


def _pair(path: PathLike, row: Row, columns: list[int]) -> ScoredPair:
    first, second, cell = (normalize("NFC", row.at(column)) for column in columns)
    if not (first and second) or (score := number(cell)) is None:
        expected = f"two words, and a score in column {columns[2] + 1}"
        raise malformed(path, row.line, f"expected {expected}, but found {row.cells!r:.100}")
    return ScoredPair(first, second, score)
