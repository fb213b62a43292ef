"""Reading word pairs that people scored for similarity."""

import csv
import math
import os
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from .._checks import real_number
from .._files import PathLike, numbered_lines

MAX_PAIRS = 1_000_000

_DELIMITERS = ("\t", ";", ",", "|", " ")
_LINES_STUDIED = 50
_SCORE_HEADING = re.compile(r"simlex(999)?|sim(ilarity)?|score|rating|(human)?mean")
_FAILED_SCORE = re.compile(r"|[-?]|n/?a|nan|null|none|-?inf(inity)?|#.*|(.* |\W*)\d.*", re.I)
_LEMMA_TAG = re.compile(r"-[nvja]$")  # as in the MEN files


class ScoredPair(NamedTuple):
    first: str
    second: str
    score: float


PairSource = PathLike | Iterable[tuple[str, str, float]]
Columns = tuple[int, int, int]  # the two words and the score


class _Row(NamedTuple):
    line: int
    cells: list[str]


def scored_pairs(
    source: PairSource, delimiter: str | None = None, encoding: str = "utf-8"
) -> list[ScoredPair]:
    """From a file, or from (word, word, score) triples."""
    if isinstance(source, str | os.PathLike):
        return read_scored_pairs(source, delimiter, encoding)
    return [_checked(triple) for triple in source]


def read_scored_pairs(
    path: PathLike, delimiter: str | None = None, encoding: str = "utf-8"
) -> list[ScoredPair]:
    """Two words and a score on each line, as in SimLex-999, SimVerb, MEN and WordSim-353.

    Comments, titles, a header and other columns are skipped. Among several columns of numbers,
    the header must name the score.
    """
    filled = (
        (number, line)
        for number, line in numbered_lines(path, encoding)
        if line.strip(' \t;,|"') and not line.lstrip(' "').startswith("#")
    )
    lines = list(islice(filled, MAX_PAIRS + 1))
    if len(lines) > MAX_PAIRS:
        raise ValueError(f"{path} has over {MAX_PAIRS:,} lines of pairs")
    delimiter = delimiter or _delimiter(path, lines[:_LINES_STUDIED])
    rows = [_split(path, *line, delimiter) for line in lines]
    start = next((at for at, row in enumerate(rows) if _is_a_pair(row)), None)
    if start is None:
        raise ValueError(f"{path}: no line holds two words and a score")
    header = next((row for row in rows[:start] if _score_headings(row)), None)
    columns = _columns(path, rows[start], header)
    damaged = [row for row in rows[:start] if _is_a_damaged_pair(row, header, columns)]
    return _without_lemma_tags([_pair(path, row, columns) for row in damaged + rows[start:]])


def _checked(triple: Sequence[object]) -> ScoredPair:
    match triple:
        case (str(first), str(second), score):
            name = f"the score of {first!r} and {second!r}"
            return ScoredPair(first, second, real_number(name, score, -math.inf))
    raise TypeError(f"a scored pair must be (word, word, score), not {triple!r}")


def _split(path: PathLike, number: int, line: str, delimiter: str) -> _Row:
    if delimiter == " ":
        return _Row(number, line.split())
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"{path}, line {number}: {error}") from None
    return _Row(number, [cell.strip() for cell in cells])


def _delimiter(path: PathLike, lines: list[tuple[int, str]]) -> str:
    """The first that fits most lines. Spaces come last, since a phrase holds them too."""
    fits = {d: sum(_is_a_pair(_split(path, *line, d)) for line in lines) for d in _DELIMITERS}
    return next(d for d in _DELIMITERS if 2 * fits[d] >= max(fits.values()))


def _number(cell: str) -> float | None:
    """Scores are small, so a comma is a decimal comma."""
    try:
        value = float(normalize("NFKC", cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None  # "nan" and "infinity" are words


def _word_columns(row: _Row) -> list[int]:
    return [at for at, cell in enumerate(row.cells) if cell and _number(cell) is None]


def _number_columns(row: _Row) -> list[int]:
    return [at for at, cell in enumerate(row.cells) if _number(cell) is not None]


def _is_a_pair(row: _Row) -> bool:
    return len(_word_columns(row)) >= 2 and bool(_number_columns(row))


def _headed(row: _Row, heading: str | re.Pattern[str]) -> list[int]:
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]
    return [at for at, name in enumerate(names) if re.fullmatch(heading, name)]


def _score_headings(row: _Row) -> list[int]:
    return _headed(row, _SCORE_HEADING) if len(_word_columns(row)) >= 3 else []


def _columns(path: PathLike, row: _Row, header: _Row | None) -> Columns:
    numbers = _number_columns(row)
    numbered = _headed(header, "word[12]") if header else []
    first, second = numbered if len(numbered) == 2 else _word_columns(row)[:2]
    named = _score_headings(header) if header else []
    scores = named or [at for at in numbers if at > second] or numbers
    if len(scores) > 1:
        raise ValueError(
            f"{path}, line {row.line}: several columns hold numbers. "
            'Add a header that names just one of them "score".'
        )
    return first, second, scores[0]


def _cells(row: _Row, columns: Columns) -> list[str]:
    return [row.cells[at] if at < len(row.cells) else "" for at in columns]


def _is_a_damaged_pair(row: _Row, header: _Row | None, columns: Columns) -> bool:
    """Whether a row above the first good pair is a pair too, and not a title or a header."""
    first, second, score = _cells(row, columns)
    if header:
        return row.line > header.line and bool(first or second)
    if first and second:
        return columns[2] < len(row.cells) and bool(_FAILED_SCORE.fullmatch(score))
    return _number(score) is not None


def _pair(path: PathLike, row: _Row, columns: Columns) -> ScoredPair:
    first, second, cell = _cells(row, columns)
    score = _number(cell)
    if not (first and second) or score is None:
        raise ValueError(
            f"{path}, line {row.line}: expected two words, and a score in column "
            f"{columns[2] + 1}, but found {row.cells!r:.100}"
        )
    return ScoredPair(first, second, score)


def _without_lemma_tags(pairs: list[ScoredPair]) -> list[ScoredPair]:
    if not all(_LEMMA_TAG.search(word.lower()) for pair in pairs for word in pair[:2]):
        return pairs
    return [ScoredPair(first[:-2], second[:-2], score) for first, second, score in pairs]
