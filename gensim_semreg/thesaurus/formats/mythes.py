"""LibreOffice's MyThes files: an encoding, then each headword with a line for each meaning."""

import re
from functools import lru_cache
from itertools import islice

from ..._util.files import PathLike, malformed, numbered_lines, reading
from ..graph import Graph, GraphBuilder

_HEADWORD = re.compile(r"(.*)\|\s*([0-9]{1,9})\s*")
_NOTE = re.compile(r"\(([^()]*)\)")
# The format leaves notes to each dictionary. These are the starts of the ones that mark a relation.
_WEIGHTS = {
    -1.0: (
        "antonym",
        "antónim",
        "antônim",
        "antonim",
        "gegenteil",
        "gegenwort",
        "антоним",
        "антонім",
    ),
    0.2: ("generic term", "oberbegriff", "unterbegriff", "pojęcie nadrzędne", "nadpomenka"),
    0.4: ("related term",),
    0.6: ("similar term", "podobny"),
}
_ENCODING_NAMES = {"microsoft-cp1251": "cp1251"}


def read_mythes(path: PathLike, encoding: str | None) -> Graph:
    builder = GraphBuilder()
    term_of = lru_cache(maxsize=None)(_term)  # a term recurs under each of its synonyms
    numbered = islice(numbered_lines(path, encoding or _declared_encoding(path)), 1, None)
    lines = ((number, line) for number, line in numbered if line.strip())
    for number, line in lines:
        entry = _HEADWORD.fullmatch(line)
        if not entry:
            raise malformed(path, number, f"expected headword|number of meanings, not {line!r:.60}")
        meanings = list(islice(lines, int(entry[2])))
        if len(meanings) < int(entry[2]):
            raise malformed(path, number, f"the file ends before the {entry[2]} meanings do")
        for number, meaning in meanings:
            if "|" not in meaning:
                raise malformed(path, number, f"expected (part)|term|term, not {meaning!r:.60}")
            terms = [term for term in map(term_of, meaning.split("|")[1:]) if term[0]]
            _add_meaning(builder, term_of(entry[1])[0], terms)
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
    notes = [note.lower() for note in _NOTE.findall(cell)]
    marked = (w for w, marks in _WEIGHTS.items() if any(note.startswith(marks) for note in notes))
    return " ".join(_NOTE.sub("", cell).split()), next(marked, 1.0)


def _add_meaning(builder: GraphBuilder, headword: str, terms: list[tuple[str, float]]) -> None:
    if not headword:
        return
    # Headwords are in lower case for the index; the meaning may hold the true spelling.
    spelled = next((term for term, _ in terms if term.lower() == headword), headword)
    for term, weight in terms:
        builder.relate(spelled, [term], weight)
