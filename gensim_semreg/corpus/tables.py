"""One column of a corpus that is a table: CSV, TSV, JSON Lines or a DataFrame."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from operator import itemgetter
from typing import Any

from .._util.files import MAX_LINE_CHARACTERS, PathLike, extension, malformed, numbered_lines
from .._util.messages import examples, option

Column = str | int
Cell = tuple[int, int, str]  # its row is lines[start:stop]; then its text

_EXTENSIONS = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
_SEPARATORS = "\t;,|"
_HEADER_LINES = 10  # a title may stand above the header
_LINES_STUDIED = 1000


def checked_column(column: Any) -> Column | None:
    if column is None or isinstance(column, str) or (type(column) is int and column >= 0):
        return column
    raise TypeError(f"column must be a name, or a position from 0, not {column!r:.60}")


def is_table(path: PathLike) -> bool:
    return extension(path) in _EXTENSIONS


def file_cells(path: PathLike, column: Column | None, encoding: str) -> Iterator[str]:
    """The text of each row. A position stands for a file with no header."""
    lines = map(itemgetter(1), numbered_lines(path, encoding))
    return map(itemgetter(2), numbered_cells(path, lines, column))


def numbered_cells(path: PathLike, lines: Iterator[str], column: Column | None) -> Iterator[Cell]:
    for blanks, first in enumerate(lines):
        if first.strip():
            is_json = extension(path).endswith(("json", "jsonl")) or json_object(first)
            cells = _json_cells if is_json else _delimited_cells
            return cells(path, chain(repeat("", blanks), [first], lines), column)
    return iter(())


def frame_cells(frame: Any, column: Column | None) -> list[Any]:
    """Of a DataFrame or a Series: strings or token lists, with None for an empty cell."""
    if hasattr(frame, "columns"):
        names = list(frame.columns)
        place = names.index(column) if column in names else _place(list(map(str, names)), column)
        if place is None:
            raise ValueError(f"the DataFrame: {column_advice(map(str, names), column)}")
        frame = frame[names[place]]
    if not hasattr(frame, "isna"):  # Polars and Arrow give None themselves
        return list(frame)
    return [None if empty else cell for cell, empty in zip(frame, frame.isna(), strict=True)]


def json_object(line: str | bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def column_advice(names: Iterable[str], column: Column | None) -> str:
    problem = "it is a table" if column is None else f"it has no column {column!r:.40}"
    listed = examples([name for name in names if name], most=30)
    return f"{problem}. Name the column of text with {option('column')}: {listed}"


def _place(names: list[str], column: Column | None) -> int | None:
    for spelled in str, lambda name: name.strip().casefold():
        if isinstance(column, str) and spelled(column) in (keys := list(map(spelled, names))):
            return keys.index(spelled(column))
    return None


def _json_cells(path: PathLike, lines: Iterable[str], column: Column | None) -> Iterator[Cell]:
    first_keys, is_found = None, False
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if (record := json_object(line)) is None:
            raise malformed(path, number, "expected JSON Lines: one whole object on each line")
        first_keys = first_keys or list(record)
        if column not in record and (place := _place(list(record), column)) is not None:
            column = list(record)[place]
        is_found |= column in record
        if not is_found and (column is None or number > _LINES_STUDIED):
            break
        cell = record.get(column)  # type: ignore[arg-type]
        if isinstance(cell, list) and all(isinstance(token, str) for token in cell):
            cell = " ".join(cell)
        if isinstance(cell, list | dict):
            raise malformed(path, number, f"{column!r} holds no text, but {cell!r:.60}")
        yield number - 1, number, "" if cell is None else str(cell)
    if not is_found:
        raise ValueError(f"{path}: {column_advice(first_keys or (), column)}")


def _delimited_cells(path: PathLike, lines: Iterable[str], column: Column | None) -> Iterator[Cell]:
    rest = (line + "\n" for line in lines)
    top = list(islice(rest, _HEADER_LINES))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    skipped, separator, place, width = _layout(path, top, column)
    top += islice(rest, _LINES_STUDIED if separator == "\t" else 0)
    quoting = csv.QUOTE_NONE if _has_bare_quotes(top[skipped:], separator) else csv.QUOTE_MINIMAL
    reader = csv.reader(
        chain(top[skipped:], rest),
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=True,
        strict=True,
    )
    line = skipped + 1
    try:
        header = None if isinstance(column, int) else next(reader)
        line = skipped + reader.line_num + 1
        for cells in reader:
            if width == 1 and cells:  # nothing needs quotes in a single column
                cells = [separator.join(cells)]
            if len(cells) > width and any(cells[width:]):
                raise csv.Error(f"{len(cells)} cells, where the table has {width} columns")
            if cells and cells != header:
                yield (
                    line - 1,
                    skipped + reader.line_num,
                    cells[place] if place < len(cells) else "",
                )
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise malformed(path, line, f"{error}; is a quote missing?") from None


def _layout(path: PathLike, top: list[str], column: Column | None) -> tuple[int, str, int, int]:
    """The lines above the table, its separator, the column's place, and the number of columns."""
    splits = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        for number, line in enumerate(top[:_HEADER_LINES])
        for separator in _SEPARATORS
        if line.strip() and not line.startswith("sep=")
    ]
    own = "\t" if extension(path) == ".tsv" else ","
    splits.sort(key=lambda split: (split[0], len(split[2]) == 1, split[1] not in (own, "\t")))
    for number, separator, names in splits[:1] if isinstance(column, int) else splits:
        place = column if isinstance(column, int) else _place(names, column)
        if place is not None and place < len(names):
            return number, own if len(names) == 1 else separator, place, len(names)
    raise ValueError(f"{path}: {column_advice(splits[0][2] if splits else (), column)}")


def _has_bare_quotes(lines: list[str], separator: str) -> bool:
    """Many programs write TSV with no quoting, so a cell may start with a quote of its own."""
    if separator != "\t":
        return False
    reader = csv.reader(lines, delimiter=separator, strict=True)
    try:
        list(reader)
    except csv.Error:
        return reader.line_num < _LINES_STUDIED  # or else the study ended inside a cell
    return False
