"""Synonym files of Solr, Elasticsearch and OpenSearch: `a, b` groups and `a => b` rules."""

import re
from collections.abc import Sequence
from itertools import combinations, groupby, product
from typing import IO

from ..._util.files import PathLike, at_line, malformed, numbered_lines
from ..._util.messages import named, option
from ..graph import LARGEST_LISTED_GROUP, Graph, GraphBuilder

_PIECE = re.compile(r"\\.?|=>|,|[^\\=,]+|=")
_TABLE_ROW_END = re.compile(r"antonym(,[0-9.]+)?", re.I)
_SPECIAL = re.compile(r"[\\,=#|;()\t]")
_WEIGHT = re.compile(r"(?<!\\)\|\s*(\d+(?:\.\d*)?|\.\d+)\s*(?=,|=>|$)")  # Solr's boost of a term
_WEIGHED = "\n:"  # parts a term from its weight, as no line can hold it
_OF_OTHER_FORMATS = re.compile(
    r"""(?<!\\)[;|\t] | (?<!\\)\([^()]*, | ^"[^"]*",  # other separators, brackets, quoted cells
    | ^[^,]+,[^,]+,\s*(synonym|opposite)s?\s*(,[0-9.]+)?$""",
    re.IGNORECASE | re.VERBOSE,
)


def read_solr(path: PathLike, encoding: str) -> Graph:
    builder = GraphBuilder()
    fitting, unfit = 0, []
    for number, line in numbered_lines(path, encoding):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        line = _WEIGHT.sub(_WEIGHED + r"\1", line.strip())
        with at_line(path, number):
            weighed = [dict(map(_weighed, side)) for side in _sides(line)]
        sides = list(map(list, weighed))
        if _is_table_row(sides[0]):
            raise malformed(
                path, number, f"this row names a relation; pass {option('format', 'csv')}"
            )
        if _OF_OTHER_FORMATS.search(line) or ("," not in line and len(sides) == 1 and " " in line):
            unfit.append(number)
        else:
            fitting += 1
        if min(map(len, sides)) > LARGEST_LISTED_GROUP:
            builder.group([term for side in sides for term in side])
            continue
        terms = [side.items() for side in weighed]
        for (a, first), (b, second) in product(*terms) if terms[1:] else combinations(terms[0], 2):
            if weight := min(first, second):
                builder.relate(a, [b], weight)
    if len(unfit) > fitting:
        raise malformed(
            path,
            unfit[0],
            "not Solr's `a, b` or `a => b`. Read a word and its synonyms on each line with "
            f"{named('Thesaurus.from_lists')}, or a table with {option('format', 'csv')}",
        )
    return builder.build()


def _weighed(term: str) -> tuple[str, float]:
    word, _, weight = term.partition(_WEIGHED)
    return word.strip(), min(float(weight or 1), 1)


def _sides(line: str) -> list[list[str]]:
    """The terms of a group, or those on each side of a rule."""
    sides = [[""]]
    for piece in _PIECE.findall(line):
        if piece == "=>":
            sides.append([""])
        elif piece == ",":
            sides[-1].append("")
        else:
            sides[-1][-1] += piece.removeprefix("\\")
    sides = [[term.strip() for term in side if term.strip()] for side in sides]
    if len(sides) > 2 or (len(sides) == 2 and not all(sides)):
        raise ValueError(f"a rule has one => with terms on both sides, not {line!r:.60}")
    return sides


def _is_table_row(terms: list[str]) -> bool:
    """Read as a group, "big, small, antonym, 1" would silently make synonyms of antonyms."""
    return bool(_TABLE_ROW_END.fullmatch(",".join(terms[2:]))) and "opposite" not in terms


def solr_line(terms: Sequence[str], replacements: Sequence[str] = ()) -> str:
    """A group of equivalent terms, or with `replacements` a rule, escaped, with its line end."""
    sides = [terms, replacements] if replacements else [terms]
    return " => ".join(", ".join(map(_escaped, side)) for side in sides) + "\n"


def _escaped(term: str) -> str:
    if "\n" in term or "\r" in term:
        raise ValueError(f"a Solr synonym file cannot hold the line break in {term!r:.60}")
    return _SPECIAL.sub(r"\\\g<0>", term)


def write_solr(graph: Graph, stream: IO[str]) -> None:
    """The synonyms alone: the format has neither antonyms nor weights."""
    for pair in graph.pairs[graph.weights > 0].tolist():
        stream.write(solr_line([graph.words[word] for word in pair]))
    for _, rows in groupby(graph.members.tolist(), key=lambda row: row[0]):
        stream.write(solr_line([graph.words[word] for _, word in rows]))
