"""Headword lists and pair lists: on each line a word, then the words related to it."""

import csv
import re

from .._files import PathLike, numbered_lines
from .graph import GraphBuilder
from .lines import at_line, malformed

_SEPARATORS = "\t,;"
_LINES_TO_FIND_A_HEADER = 10
_HEADER = re.compile(
    r"\W*(?:head)?word[ _]?1?\W+(?:(word[ _]?2)|synonyms?|antonyms?|opposites?)\b(.*)", re.I
)


def read_list(builder: GraphBuilder, path: PathLike, sign: int, encoding: str) -> None:
    lines = [(n, line) for n, line in numbered_lines(path, encoding) if not _is_remark(line)]
    lines = _below_header(path, lines)
    separator = _separator([line.strip() for _, line in lines])
    for number, line in lines:
        with at_line(path, number):
            cells = _cells(line, separator)
        words = [cell for cell in cells if cell]
        if words and (len(words) == 1 or not cells[0]):
            between = repr(separator) if separator else "spaces"
            problem = f"expected a word and its related words, separated by {between}"
            raise malformed(path, number, f"{problem}, not {line!r:.60}")
        if words:
            builder.relate(words[0], words[1:], sign)


def _is_remark(line: str) -> bool:
    return not line.strip() or line.startswith(("# ", "sep="))  # "#tag" is a word


def _below_header(path: PathLike, lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """The lines without a header such as "word, synonyms", or the title above it."""
    for place, (number, line) in enumerate(lines[:_LINES_TO_FIND_A_HEADER]):
        header = _HEADER.fullmatch(line)
        if not header:
            continue
        if not re.search(r"[^\W\d_]", re.sub("(?i)word|synonym|antonym", "", header[2])):
            return lines[place + 1 :]
        if header[1]:
            problem = "a list has only words; read a table with other columns with Thesaurus.load"
            raise malformed(path, number, problem)
    return lines


def _separator(lines: list[str]) -> str | None:
    """Tabs if there are any, else what most lines have: a word such as "1,000" decides nothing."""
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    commonest = "\t" if counts["\t"] else max(counts, key=counts.__getitem__)
    return commonest if counts["\t"] or 2 * counts[commonest] > len(lines) else None


def _cells(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return line.split()
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(error) from None
    return [cell.strip() for cell in cells]
