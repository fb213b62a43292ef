"""What a command returns, printed as aligned text or as JSON."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

_ROWS_AT_ONCE = 4096


class Table(NamedTuple):
    """The rows may be a stream of any length."""

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


# A table, or named values, any of which may be a report itself.
Report = Table | dict[str, Any]


def printable(text: str) -> str:
    """With control characters escaped, so that no word can break a row or steer a terminal."""
    if text.isprintable():
        return text
    # Joiners are part of the spelling in Persian and in Indic scripts.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else repr(c)[1:-1] for c in text)


def print_text(report: Report) -> None:
    if isinstance(report, Table):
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
    if not isinstance(report, Table):
        print(json.dumps(_plain(report), indent=2))
        return
    opening = "["
    for rows in _batches(report.rows):
        sys.stdout.write(opening + json.dumps(_plain(Table(report.columns, rows)))[1:-1])
        opening = ",\n"
    print("[]" if opening == "[" else "]")


def _print_table(table: Table) -> None:
    """The first rows set the widths. A lone column has no heading, to suit `paste` and `sort`."""
    batches = _batches(table.rows)
    first = next(batches, [])
    if len(table.columns) == 1:
        for rows in chain([first], batches):
            sys.stdout.write("".join([f"{_cell(value)}\n" for (value,) in rows]))
        return
    fields = []
    for place, name in enumerate(table.columns):
        width = max(map(len, [name, *(_cell(row[place]) for row in first)]))
        is_number = first and isinstance(first[0][place], int | float)
        is_last = place == len(table.columns) - 1
        fields.append(f"{{:>{width}}}" if is_number else "{}" if is_last else f"{{:{width}}}")
    layout = "  ".join(fields) + "\n"
    for rows in chain([[table.columns], first], batches):
        sys.stdout.write("".join([layout.format(*map(_cell, row)) for row in rows]))


def _batches(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    remaining = iter(rows)
    return iter(lambda: list(islice(remaining, _ROWS_AT_ONCE)), [])


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1e}" if 0 < abs(value) < 0.0005 else f"{value:.3f}"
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
