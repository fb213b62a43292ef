"""LibreOffice's MyThes files: an encoding, then each headword with a line for each meaning."""

import re
from functools import lru_cache
from itertools import islice

from ..._util.delimited import report_strays
from ..._util.files import PathLike, malformed, numbered_lines, reading
from ..graph import Graph, GraphBuilder

_HEADWORD = re.compile(r"(.*)\|\s*([0-9]{1,9})\s*")
_PART = re.compile(r"\(.*\)|\[.*\]|-?")  # what starts a meaning
_NOTE = re.compile(r"\(([^()]*)\)|\[([^][]*)\]")
# The format leaves notes to each dictionary. These are the ones that mark a relation.
_MARKS = {
    -1.0: r"ant[oóôòï]\S{0,2}n[iy]m|gegenteil|gegenwort|антон[иі]м|andheiti|protipomenka",
    0.2: r"generic term|(ober|unter)begriff|(over|under)begreb|(yfir|undir)heiti|kategória"
    r"|pojęcie (nad|pod)rzędne|(nad|pod)pomenka",
    0.4: r"related term|связанный термин|див\.|пор\.",
    0.6: r"similar term|podobny|сходный термин",
}
_ENCODING_NAMES = {"microsoft-cp1251": "cp1251", "tis620-2533": "tis-620"}


def read_mythes(path: PathLike, encoding: str | None) -> Graph:
    builder = GraphBuilder()
    term_of = lru_cache(maxsize=None)(_term)  # a term recurs under each of its synonyms
    headword, headword_line, awaited, understood, strays = "", 0, 0, 0, []
    for number, line in islice(numbered_lines(path, encoding or _declared_encoding(path)), 1, None):
        entry = _HEADWORD.fullmatch(line)
        if entry and not (awaited and _PART.fullmatch(entry[1])):
            headword, headword_line, awaited = term_of(entry[1])[0], number, int(entry[2])
        elif awaited and "|" in line:
            part, *cells = line.split("|")
            shared = term_of(part if _NOTE.search(part) else f"({part})")[1]
            terms = [(term, min(weight, shared)) for term, weight in map(term_of, cells) if term]
            _add_meaning(builder, headword, terms)
            awaited, understood = awaited - 1, understood + 1
        elif line.strip():
            strays.append(number)
    report_strays(path, strays, understood, "headword|number of meanings, or (part)|term|term")
    if awaited:
        raise malformed(path, headword_line, "the file ends before this word's meanings do")
    return builder.build()


def _declared_encoding(path: PathLike) -> str:
    with reading(path) as stream:
        first_line = re.split(rb"[\r\n]", stream.read(80))[0]
    name = first_line.decode("utf-8-sig", "replace").strip()
    encoding = _ENCODING_NAMES.get(name.lower(), name)
    try:
        "|".encode(encoding)
    except (LookupError, ValueError):
        raise malformed(path, 1, f"expected an encoding such as UTF-8, not {name!r}") from None
    return encoding


def _term(cell: str) -> tuple[str, float]:
    """The words without their notes in brackets, and the weight that the notes give."""
    if "[ant]" in cell:  # in round brackets, "ant" may mean "formerly"
        return _NOTE.sub("", cell).strip(), -1.0
    notes = ["".join(note).strip().lower() for note in _NOTE.findall(cell)]
    marked = (w for w, marks in _MARKS.items() for note in notes if re.match(marks, note))
    return " ".join(_NOTE.sub("", cell).split()), next(marked, 1.0)


def _add_meaning(builder: GraphBuilder, headword: str, terms: list[tuple[str, float]]) -> None:
    if not headword:
        return
    # Headwords are in lower case for the index; the meaning may hold the true spelling.
    spelled = next((term for term, _ in terms if term.lower() == headword), headword)
    for term, weight in terms:
        builder.relate(spelled, [term], weight)
