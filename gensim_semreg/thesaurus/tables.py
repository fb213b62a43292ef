"""CSV and TSV: rows of word, word, relation and an optional weight."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import chain, islice
from typing import IO

import numpy as np

from .._checks import real_number
from .._files import PathLike, numbered_lines
from .graph import LINKS, MAX_WEIGHT, Graph, GraphBuilder
from .lines import at_line, malformed

_HEADER = ("word1", "word2", "relation", "weight")
_PRIORITY = "overrules"  # an extra column for a union: how many thesauri stood on the left
_SEPARATORS = ",\t;|"
_LINES_TO_FIND_THE_TABLE = 50
_SIGNS = dict.fromkeys(["synonym", "synonyms", "syn"], 1)
_SIGNS |= dict.fromkeys(["antonym", "antonyms", "ant", "opposite"], -1)
_GROUP = "group"  # the row's second cell then names a group of synonyms that its word is in
_RELATION_TITLES = {"relation", "relationship", "relation type", "relation_type", "type", "label"}
_WEIGHT_TITLES = {"weight", "score", "strength"}
# A spreadsheet would run a cell that starts like a formula, and a reader strips outer space.
_NEEDS_GUARD = re.compile(r"'*[=+\-@#\s]")
_GUARDED = re.compile("'" + _NEEDS_GUARD.pattern)
_EXPECTED = "expected word, word, relation (synonym or antonym) and an optional weight"

_Row = tuple[int, list[str]]


def read_table(path: PathLike, encoding: str) -> Graph:
    builders: defaultdict[int, GraphBuilder] = defaultdict(GraphBuilder)
    groups = defaultdict(list)
    for number, cells, priority_cell in _records(path, encoding):
        with at_line(path, number):
            first, second, relation, weight = _parse(cells)
            priority = _priority(priority_cell)
        if relation == _GROUP:
            groups[priority, second].append(first)
        elif relation in LINKS:
            builders[priority].link(relation, first, second)
        else:
            builders[priority].relate(first, [second], _SIGNS[relation] * weight)
    for (priority, _), words in groups.items():
        builders[priority].group(words)
    graphs = [builders[priority].build() for priority in sorted(builders) or [0]]
    return reduce(Graph.overruled_by, graphs)


def write_table(graph: Graph, stream: IO[str], separator: str) -> None:
    words = ["'" + word if _NEEDS_GUARD.match(word) else word for word in graph.words]
    sizes, which = np.unique(np.abs(graph.weights), return_inverse=True)
    weights = [np.format_float_positional(size, trim="-") for size in sizes]
    relations = np.where(graph.weights > 0, "synonym", "antonym").tolist()
    pairs = zip(graph.pairs.tolist(), relations, which, graph.priorities.tolist(), strict=True)
    members = zip(graph.members.tolist(), graph.member_priorities.tolist(), strict=True)
    rows = chain(
        [(*_HEADER, _PRIORITY)],
        ((words[a], words[b], kind, weights[size], rank) for (a, b), kind, size, rank in pairs),
        ((words[word], group, _GROUP, "", rank) for (group, word), rank in members),
        ((words[a], words[b], k, "", 0) for k in LINKS for a, b in graph.links[k].tolist()),
    )
    width = len(_HEADER) + bool(graph.priorities.any() or graph.member_priorities.any())
    csv.writer(stream, delimiter=separator).writerows(row[:width] for row in rows)


def _records(path: PathLike, encoding: str) -> Iterator[tuple[int, list[str], str]]:
    """The rows of data, with their cells in the standard order, and their priorities."""
    rows = _rows(path, encoding, _separator(path, encoding))
    top = list(islice(rows, _LINES_TO_FIND_THE_TABLE))
    start = next((i for i, (_, cells) in enumerate(top) if _is_header(cells)), None)
    if start is None or any(_is_record(cells) for _, cells in top[:start]):
        yield from ((number, cells, "") for number, cells in chain(top, rows))
        return
    number, header = top[start]
    with at_line(path, number):
        columns = _columns(_lowered(header))
    for number, cells in chain(top[start + 1 :], rows):
        if any(cells[len(header) :]):
            raise malformed(path, number, f"more cells than the header has: {cells!r:.80}")
        if cells != header:  # as when files are joined
            cells += [""] * (len(header) - len(cells))
            priority = dict(zip(_lowered(header), cells, strict=False)).get(_PRIORITY, "")
            yield number, [cells[column] for column in columns], priority


def _rows(path: PathLike, encoding: str, separator: str) -> Iterator[_Row]:
    lines = (line + "\n" for _, line in numbered_lines(path, encoding))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not (cells[0].startswith("#") and not _is_record(cells)):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise malformed(path, number, f"{error}; is a quote left open?") from None


def _separator(path: PathLike, encoding: str) -> str:
    """The one under which the first rows name their relations."""

    def evidence(separator: str) -> int:
        try:
            top = list(islice(_rows(path, encoding, separator), _LINES_TO_FIND_THE_TABLE))
        except ValueError:  # reported if this separator is chosen all the same
            return 0
        return sum(_is_record(cells) or _is_header(cells) for _, cells in top)

    return max(_SEPARATORS, key=evidence)


def _lowered(cells: list[str]) -> list[str]:
    return [cell.lower() for cell in cells]


def _is_record(cells: list[str]) -> bool:
    return len(cells) >= 3 and any(cell in _SIGNS or cell == _GROUP for cell in _lowered(cells))


def _is_header(cells: list[str]) -> bool:
    named = not _RELATION_TITLES.isdisjoint(_lowered(cells))
    return len(cells) >= 3 and named and not _is_record(cells)


def _columns(titles: list[str]) -> list[int]:
    """Where the two words, the relation and perhaps the weight are."""
    relations = [i for i, title in enumerate(titles) if title in _RELATION_TITLES][-1:]
    weights = [i for i, title in enumerate(titles) if title in _WEIGHT_TITLES][:1]
    others = [i for i, title in enumerate(titles) if title and i not in relations + weights]
    others = [i for i in others if titles[i] != _PRIORITY]
    named = [i for i in others if "word" in titles[i]]
    words = named if len(named) == 2 else others
    if len(words) != 2:
        raise ValueError(f"cannot tell which columns hold the words: name them {_HEADER[:2]}")
    return words + relations + weights


def _parse(cells: list[str]) -> tuple[str, str, str, float]:
    if len(cells) < 3 or not all(cells[:3]) or any(cells[4:]):
        hint = ". Read lists of related words with Thesaurus.from_lists" if len(cells) < 3 else ""
        raise ValueError(f"{_EXPECTED}, not {cells!r:.80}{hint}")
    first, second = (cell[1:] if _GUARDED.match(cell) else cell for cell in cells[:2])
    relation = cells[2].lower()
    if relation not in (*_SIGNS, _GROUP, *LINKS):
        raise ValueError(f"the relation is {cells[2]!r:.40}; {_EXPECTED}")
    weight = _weight(cells[3]) if len(cells) > 3 and cells[3] else 1.0
    if relation not in _SIGNS and weight != 1:
        raise ValueError(f"a row with the relation {relation} takes no weight")
    return first, second, relation, weight


def _priority(cell: str) -> int:
    if not re.fullmatch("[0-9]{0,3}", cell):
        raise ValueError(f"overrules must be a whole number below 1,000, not {cell!r:.40}")
    return int(cell or 0)


def _weight(cell: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"the weight {cell!r} is ambiguous: write it with a decimal point")
    try:
        weight = float(cell.replace(",", "."))
    except ValueError:
        raise ValueError(f"the weight must be a number, not {cell!r:.40}") from None
    return real_number("the weight", weight, 0, MAX_WEIGHT)
