"""The only reader of delimited text. A format says which rows fit it, and nothing is guessed."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple
from unicodedata import normalize

from .files import PathLike, malformed, numbered_lines
from .progress import logger

SEPARATORS = "\t;|, "  # words and numbers are likeliest to hold the last ones
_LINES_STUDIED = 50

RowTest = Callable[[list[str]], object]


class Row(NamedTuple):
    line: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def titles(self) -> list[str]:
        """The cells as headings: "Word 1" and "word_1" are both "word1"."""
        return [re.sub(r"[\W_]", "", cell.lower()) for cell in self.cells]


class Table(NamedTuple):
    header: Row | None
    top: list[Row]  # the first of the rows
    rows: Iterator[Row]


def read_table(
    path: PathLike,
    encoding: str,
    separators: str,
    fits: RowTest,
    is_header: Callable[[Row], object],
) -> Table:
    """Without empty rows, remarks, a title above the header, or repeats of the header.

    The separator is the first under which over half as many rows fit as under the best.
    """
    lines = (line + "\n" for _, line in numbered_lines(path, encoding))
    studied = list(islice(lines, _LINES_STUDIED))
    if studied and (declared := re.fullmatch(r'"?sep=(.)"?\s*', studied[0])):  # as Excel reads it
        separators, studied[0] = declared[1], "\n"

    def fitting(separator: str) -> int:
        try:
            return sum(bool(fits(row.cells)) for row in _rows(path, studied, separator, fits))
        except ValueError:  # reported if this separator is chosen all the same
            return 0

    counts = {separator: fitting(separator) for separator in separators}
    separator = next((s for s in counts if 2 * counts[s] > max(counts.values())), separators[0])
    rows = _rows(path, chain(studied, lines), separator, fits)
    top = list(islice(rows, _LINES_STUDIED))
    above = list(takewhile(lambda row: not is_header(row), top))
    # A title is a line or two of one cell, but spaces cut it into several.
    is_title = len(above) <= 2 and separator == " "
    if len(above) == len(top) or (any(fits(row.cells) for row in above) and not is_title):
        return Table(None, top, chain(top, rows))
    header, *top = top[len(above) :]
    return Table(header, top, (row for row in chain(top, rows) if row.cells != header.cells))


def number(cell: str) -> float | None:
    """With a decimal point or comma. "nan" and "infinity" are words."""
    try:
        value = float(normalize("NFKC", cell).replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def report_strays(path: PathLike, strays: list[int], understood: int, expected: str) -> None:
    """A few lines that say nothing are skipped. Many mean that the file is of another kind."""
    if len(strays) > max(2 * understood, 0):
        raise malformed(path, strays[0], f"expected {expected}")
    if strays:
        message = "%s: skipped %i lines, from line %i on, that are not %s"
        logger.warning(message, path, len(strays), strays[0], expected)


def _rows(path: PathLike, lines: Iterable[str], separator: str, fits: RowTest) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    if separator == " ":
        reader = csv.reader(
            (" ".join(x.split()) for x in lines), delimiter=" ", quoting=csv.QUOTE_NONE
        )
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            first = cells[0] if cells else ""
            is_remark = first.startswith("#") and (first[:2] in ("#", "# ") or not fits(cells))
            if any(cells) and not is_remark:
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise malformed(path, line, f"{error}; is a quote left open?") from None
