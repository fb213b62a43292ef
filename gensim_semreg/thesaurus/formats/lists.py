"""Headword lists and pair lists: on each line a word, then the words related to it."""

import re

from ..._util.delimited import SEPARATORS, Row, number, read_table, report_strays
from ..._util.files import PathLike, at_line, malformed
from ..._util.messages import named
from ..graph import GraphBuilder
from .tables import RELATION_TITLES, SIGNS, weight_of

_EXPECTED = "a word and its related words"
_HEAD_TITLE = re.compile(r"(head)?words?1?|terms?1?|lemma|entry|adjective|adverb|noun|verb")
_MARK_AFTER_THE_HEAD = re.compile(r"[^:]+:( .*)?|.+ (-|–|=>?|->|<->|vs\.?) .+")


def read_list(builder: GraphBuilder, path: PathLike, sign: int, encoding: str) -> None:
    header, top, rows = read_table(path, encoding, SEPARATORS, _fits, _is_header)
    head, signs = (0, {1: sign}) if header is None else _columns(path, header, sign)
    fitting = [row for row in top if _fits(row.cells)]
    is_weighted = header is None and _ends_in_weights(path, fitting)
    strays, understood = [], 0
    for row in rows:
        with at_line(path, row.line):
            weight = weight_of(row.cells.pop()) if is_weighted and len(row.cells) > 2 else 1
        if not row.at(head) or not any(row.cells[head + 1 :]):
            strays.append(row.line)
            continue
        understood += 1
        for column, cell in enumerate(row.cells):
            # The last column's words may run on into further cells.
            if cell and (
                relation := signs.get(min(column, len(header.cells) - 1 if header else 1))
            ):
                others = re.split(r"[,;] +|[,;](?!\d)", cell) if header else [cell]
                builder.relate(row.cells[head], filter(None, others), relation * weight)
    report_strays(path, strays, understood, _EXPECTED)


def _fits(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1


def _is_header(row: Row) -> bool:
    names_relations = any(_sign_of(title, 1) for title in row.titles[1:])
    return names_relations and any(map(_HEAD_TITLE.fullmatch, row.titles))


def _sign_of(title: str, own: int) -> int:
    return (
        own
        if re.fullmatch(r"(word|term)[2-9]", title)
        else SIGNS.get(title.rstrip("0123456789"), 0)
    )


def _columns(path: PathLike, header: Row, sign: int) -> tuple[int, dict[int, int]]:
    """Where the word is, and the sign of each column of related words. Others are left out."""
    if not RELATION_TITLES.isdisjoint(header.titles):
        raise _a_table(path, header)
    signs = {column: _sign_of(title, sign) for column, title in enumerate(header.titles)}
    if sign not in signs.values():
        kinds = ("antonyms", "synonyms")[::sign]
        raise malformed(path, header.line, f"the header says {kinds[0]}, not {kinds[1]}")
    return next(i for i, title in enumerate(header.titles) if _HEAD_TITLE.fullmatch(title)), signs


def _ends_in_weights(path: PathLike, top: list[Row]) -> bool:
    """Refuses the layouts in which a cell that is no word would be taken for one."""
    if not top:
        return False
    if all(len(row.cells) > 2 and row.titles[2] in SIGNS for row in top):
        raise _a_table(path, top[0])
    marked = (
        any(_MARK_AFTER_THE_HEAD.fullmatch(" ".join(r.cells[:n])) for n in (1, 3)) for r in top
    )
    if 2 * sum(marked) > len(top):
        raise malformed(path, top[0].line, f"expected {_EXPECTED} with only commas or tabs between")
    if all(
        len(row.cells) > 2 and row.cells[0] in ("", str(i), str(i + 1)) for i, row in enumerate(top)
    ):
        raise malformed(
            path, top[0].line, "the rows are numbered: add a header such as ,word,synonyms"
        )
    return all(len(row.cells) > 2 and number(row.cells[-1]) is not None for row in top) and any(
        not row.cells[-1].isdigit() for row in top
    )


def _a_table(path: PathLike, row: Row) -> ValueError:
    advice = f"read a table that names each row's relation with {named('Thesaurus.load')}"
    return malformed(path, row.line, f"a list has only words; {advice}")
