"""CSV and TSV: rows of word, word, relation and an optional weight."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import chain
from typing import IO

import numpy as np

from ..._util import delimited
from ..._util.checks import real_number
from ..._util.files import PathLike, at_line, malformed
from ..._util.messages import named
from ..graph import LINKS, MAX_WEIGHT, Graph, GraphBuilder

_HEADER = ("word1", "word2", "relation", "weight")
_PRIORITY = "overrules"  # an extra column for a union: how many thesauri stood on the left
SIGNS = dict.fromkeys(["synonym", "synonyms", "syn"], 1)
SIGNS |= dict.fromkeys(["antonym", "antonyms", "ant", "opposite", "opposites"], -1)
_GROUP = "group"  # the row's second cell then names a group of synonyms that its word is in
_RELATIONS = (*SIGNS, _GROUP, *LINKS)
RELATION_TITLES = {"relation", "relationship", "relationtype", "type", "label"}
_WEIGHT_TITLES = {"weight", "score", "strength"}
# A spreadsheet would run a cell that starts like a formula, and a reader strips outer space.
_NEEDS_GUARD = re.compile(r"'*[=+\-@#\s]")
_GUARDED = re.compile("'" + _NEEDS_GUARD.pattern)
_EXPECTED = "expected word, word, relation (synonym or antonym) and an optional weight"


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
            builders[priority].relate(first, [second], SIGNS[relation] * weight)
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
    header, _, rows = delimited.read_table(path, encoding, ",\t;|", _names_a_relation, _is_header)
    if header is None:
        yield from ((line, cells, "") for line, cells in rows)
        return
    with at_line(path, header.line):
        columns = _columns(titles := header.titles)
    for row in rows:
        if any(row.cells[len(titles) :]):
            raise malformed(path, row.line, f"more cells than the header has: {row.cells!r:.80}")
        priority = row.at(titles.index(_PRIORITY)) if _PRIORITY in titles else ""
        yield row.line, list(map(row.at, columns)), priority


def _names_a_relation(cells: list[str]) -> bool:
    return len(cells) >= 3 and any(cell.lower() in _RELATIONS for cell in cells)


def _is_header(row: delimited.Row) -> bool:
    is_titled = len(row.cells) >= 3 and not RELATION_TITLES.isdisjoint(row.titles)
    return is_titled and not _names_a_relation(row.cells)


def _columns(titles: list[str]) -> list[int]:
    """Where the two words, the relation and perhaps the weight are."""
    relations = [i for i, title in enumerate(titles) if title in RELATION_TITLES][-1:]
    weights = [i for i, title in enumerate(titles) if title in _WEIGHT_TITLES][:1]
    others = [
        i for i, t in enumerate(titles) if t not in ("", _PRIORITY) and i not in relations + weights
    ]
    words = [i for i in others if "word" in titles[i]] if len(others) > 2 else others
    if len(words) != 2:
        raise ValueError(f"cannot tell which columns hold the words: name them {_HEADER[:2]}")
    return words + relations + weights


def _parse(cells: list[str]) -> tuple[str, str, str, float]:
    if len(cells) < 3 or not all(cells[:3]) or any(cells[4:]):
        hint = f". Read lists with {named('Thesaurus.from_lists')}" if len(cells) < 3 else ""
        raise ValueError(f"{_EXPECTED}, not {cells!r:.80}{hint}")
    first, second = (cell[1:] if _GUARDED.match(cell) else cell for cell in cells[:2])
    relation = cells[2].lower()
    if relation not in _RELATIONS:
        raise ValueError(f"the relation is {cells[2]!r:.40}; {_EXPECTED}")
    weight = weight_of(cells[3]) if len(cells) > 3 and cells[3] else 1.0
    if relation not in SIGNS and weight != 1:
        raise ValueError(f"a row with the relation {relation} takes no weight")
    return first, second, relation, weight


def _priority(cell: str) -> int:
    if not re.fullmatch("[0-9]{0,3}", cell):
        raise ValueError(f"overrules must be a whole number below 1,000, not {cell!r:.40}")
    return int(cell or 0)


def weight_of(cell: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell):
        raise ValueError(f"the weight {cell!r} is ambiguous: write it with a decimal point")
    if (weight := delimited.number(cell)) is None:
        raise ValueError(f"the weight must be a number, not {cell!r:.40}")
    return real_number("the weight", weight, 0, MAX_WEIGHT)
