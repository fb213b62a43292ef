"""The database folder of Princeton WordNet: data.noun, index.noun and their like."""

import os
import re
from collections.abc import Iterator

from .._files import PathLike, numbered_lines
from .lines import at_line
from .wordnet import Wordnet, WordnetBuilder

_PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_POINTERS = {
    "!": "antonym",
    "&": "similar",
    "$": "similar",  # verb group
    "^": "also",
    "@": "hypernym",
    "+": "derivation",
    "\\": "derivation",  # pertainym
    "<": "derivation",  # participle
}
_POSITION_MARK = re.compile(r"\((a|p|ip)\)$")  # as in galore(ip)

_Ranks = dict[tuple[str, str], int]


def read_princeton(folder: PathLike, encoding: str = "utf-8") -> Wordnet:
    if os.path.isdir(os.path.join(folder, "dict")):  # noqa: PTH112, PTH118 (it may be a URL)
        folder = f"{folder}/dict"
    builder = WordnetBuilder()
    for name, part in _PARTS.items():
        ranks = _sense_ranks(f"{folder}/index.{name}", encoding)
        path = f"{folder}/data.{name}"
        for number, fields in _records(path, encoding):
            with at_line(path, number, "not a WordNet synset"):
                _add_synset(builder, part, fields, ranks)
    return builder.build()


def _records(path: str, encoding: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in numbered_lines(path, encoding):
        if line.strip() and not line.startswith("  "):  # the licence is indented
            yield number, line.partition(" | ")[0].split()


def _sense_ranks(path: str, encoding: str) -> _Ranks:
    ranks: _Ranks = {}
    for number, fields in _records(path, encoding):
        with at_line(path, number, "not a WordNet index entry"):
            offsets = fields[-int(fields[2]) :]
        ranks.update({(fields[0], offset): rank for rank, offset in enumerate(offsets)})
    return ranks


def _add_synset(builder: WordnetBuilder, part: str, fields: list[str], ranks: _Ranks) -> None:
    offset, pointers_at = fields[0], 5 + 2 * int(fields[3], 16)
    synset = part + offset
    for place, spelling in enumerate(fields[4 : pointers_at - 1 : 2], 1):
        word = _POSITION_MARK.sub("", spelling) or spelling
        builder.senses[synset, place] = (synset, word, ranks.get((word.lower(), offset), 0))
    for start in range(pointers_at, pointers_at + 4 * int(fields[pointers_at - 1]), 4):
        symbol, target_offset, target_part, places = fields[start : start + 4]
        kind = _POINTERS.get(symbol, "")
        target = target_part.replace("s", "a") + target_offset  # a satellite is an adjective
        source_place, target_place = divmod(int(places, 16), 256)
        if source_place:
            builder.link_senses(kind, (synset, source_place), (target, target_place))
        else:
            builder.link_synsets(kind, synset, target)
