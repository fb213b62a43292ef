"""What a command returns, printed as aligned text or as JSON."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain
from typing import Any, NamedTuple

_ROWS_AT_ONCE = 4096
_TINY = 0.0005  # would show as 0.000

Row = Sequence[Any]


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Row]

    @property
    def batches(self) -> Iterator[Sequence[Row]]:
        return batched(self.rows, _ROWS_AT_ONCE, strict=False)


class Stream(NamedTuple):
    """A table of any length. Each batch of rows is printed as soon as it is there."""

    columns: Sequence[str]
    batches: Iterator[Sequence[Row]]


# A table, or named values, any of which may be a report itself.
Report = Table | Stream | dict[str, Any]


def printable(text: str) -> str:
    """With control characters escaped, so that no word can break a row or steer a terminal."""
    if text.isprintable():
        return text
    # Joiners are part of the spelling in Persian and in Indic scripts.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else repr(c)[1:-1] for c in text)


def print_text(report: Report) -> None:
    if not isinstance(report, dict):
        _print_table(report)
        return
    facts = {name: value for name, value in report.items() if not isinstance(value, Table | dict)}
    width = max(map(len, facts), default=0)
    for name, value in facts.items():
        print(f"{name:{width}}  {_cell(value)}".rstrip())
    for place, name in enumerate(name for name in report if name not in facts):
        print(f"\n{name}:" if facts or place else f"{name}:")
        print_text(report[name])


def print_json(report: Report) -> None:
    if isinstance(report, dict):
        print(json.dumps(_plain(report), indent=2))
        return
    batches = report.batches
    first, opening = next(batches, []), "["
    try:
        for rows in chain([first], batches):
            _write(opening + json.dumps(_plain(Table(report.columns, rows)))[1:-1])
            opening = ",\n"
    finally:  # the rows before an error are whole
        _write("]\n")


def _print_table(table: Table | Stream) -> None:
    """The first rows set the widths. A lone column has no heading, to suit `paste` and `sort`."""
    batches = table.batches
    first = next(batches, [])
    widths = [0]
    if len(table.columns) > 1:
        widths = [_width(name, [row[i] for row in first]) for i, name in enumerate(table.columns)]
        widths[-1] = max(widths[-1], 0)
        _write(_lines([table.columns], widths))
    for rows in chain([first] if first else [], batches):
        _write(_lines(rows, widths))


def _width(name: str, values: list[Any]) -> int:
    """Negative for text, which is aligned to the left."""
    width = max(map(len, [name, *map(_cell, values)]))
    return width if values and isinstance(values[0], int | float) else -width


def _lines(rows: Sequence[Row], widths: list[int]) -> str:
    """One format for all rows, as plain numbers then need no call each."""
    fields, columns = [], []
    for width, values in zip(widths, zip(*rows, strict=True), strict=True):
        kinds = set(map(type, values))
        is_plain = kinds == {float} and min(map(abs, filter(None, values)), default=1) >= _TINY
        fields.append(f"%{width or ''}{'.3f' if is_plain else 's'}")
        columns.append(values if is_plain or kinds == {int} else list(map(_cell, values)))
    cells = tuple(chain.from_iterable(zip(*columns, strict=True)))
    return ("  ".join(fields) + "\n") * len(rows) % cells


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < _TINY else f"{value:.3f}"
    if isinstance(value, list | tuple):
        return ("/" if isinstance(value, tuple) else ", ").join(map(_cell, value))
    return "-" if value is None else printable(str(value))


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None  # JSON has no NaN
    if isinstance(value, Table):
        return [dict(zip(value.columns, map(_plain, row), strict=True)) for row in value.rows]
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value
