"""The database folder of Princeton WordNet: data.noun, index.noun and their like."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from ..._util.files import PathLike, at_line, numbered_lines
from ..wordnet import Wordnet, WordnetBuilder
from .definitions import defining_words

# In the order of the interlingual index.
_PARTS = {"adj": "a", "adv": "r", "verb": "v", "noun": "n"}
_PART_OF_A_SENSE_KEY = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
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
_PERSONS = "18"  # the lexicographer's file noun.person
_OFFENSIVE_USAGES = {"disparagement", "ethnic_slur", "obscenity"}
_OFFENSIVE_DEFINITION = re.compile(
    r"\b(offensive|derogatory|disparaging|pejorative|obscene|vulgar|contemptuous|insulting) "
    r"(term|name|slang|reference)|considered offensive|ethnic slur|term of abuse"
)
_SEX = re.compile(r"\b((fe)?male|(wo)?man|brother|sister)\b")

_Counts = dict[tuple[str, str, int], int]  # by word, part of speech and rank


def read_princeton(folder: PathLike, encoding: str = "utf-8") -> Wordnet:
    if os.path.isdir(os.path.join(folder, "dict")):  # noqa: PTH112, PTH118 (it may be a URL)
        folder = f"{folder}/dict"
    reader = _Reader(_sense_counts(f"{folder}/cntlist.rev", encoding))
    for name, part in _PARTS.items():
        ranks = _sense_ranks(f"{folder}/index.{name}", encoding)
        path = f"{folder}/data.{name}"
        for number, line in _records(path, encoding):
            with at_line(path, number, "not a WordNet synset"):
                reader.add_synset(part, line, ranks)
        with suppress(FileNotFoundError):
            for _, line in _records(f"{folder}/{name}.exc", encoding):
                form, *bases = line.split()
                reader.builder.forms += [(form, base) for base in bases]
    return reader.finish()


def _records(path: str, encoding: str) -> Iterator[tuple[int, str]]:
    for number, line in numbered_lines(path, encoding):
        if line.strip() and not line.startswith("  "):  # the licence is indented
            yield number, line


def _sense_ranks(path: str, encoding: str) -> dict[tuple[str, str], int]:
    ranks = {}
    for number, line in _records(path, encoding):
        fields = line.split()
        with at_line(path, number, "not a WordNet index entry"):
            offsets = fields[-int(fields[2]) :]
        ranks.update({(fields[0], offset): rank for rank, offset in enumerate(offsets)})
    return ranks


def _sense_counts(path: str, encoding: str) -> _Counts:
    counts = {}
    with suppress(FileNotFoundError):
        for number, line in _records(path, encoding):
            with at_line(path, number, "not a sense key, a sense number and a count"):
                key, sense_number, count = line.split()
                word, place = key.split("%")
                part = _PART_OF_A_SENSE_KEY.get(place[0], "")
                counts[word, part, int(sense_number) - 1] = int(count)
    return counts


def _regular_degrees(adjective: str) -> list[str]:
    """WordNet lists "bigger" but not "cheapest", and "-est" is too rare an ending to be learned."""
    if (
        not re.fullmatch("[^aeiou]*[aeiouy]+[^aeiouy]*(le|e|er|ow)?", adjective)
        or not adjective.islower()
    ):
        return []  # longer adjectives take "more" and "most"
    return [adjective.removesuffix("e") + ending for ending in ("er", "est")]


class _Reader:
    def __init__(self, counts: _Counts) -> None:
        self.builder, self._counts = WordnetBuilder(), counts
        self._usages: list[tuple[str, str]] = []
        self._of_one_sex: set[str] = set()
        self._definitions: dict[str, str] = {}

    def add_synset(self, part: str, line: str, ranks: dict[tuple[str, str], int]) -> None:
        record, _, gloss = line.partition(" | ")
        fields, definition = record.split(), gloss.partition('"')[0]
        offset, pointers_at = fields[0], 5 + 2 * int(fields[3], 16)
        synset, is_person = part + offset, fields[1] == _PERSONS
        for place, spelling in enumerate(fields[4 : pointers_at - 1 : 2], 1):
            word = _POSITION_MARK.sub("", spelling) or spelling
            rank = ranks.get((word.lower(), offset), 0)
            self.builder.senses[synset, place] = (synset, word, rank)
            self.builder.counts[synset, place] = self._counts.get((word.lower(), part, rank), 0)
            if part == "a" and self.builder.counts[synset, place]:
                self.builder.forms += [(form, word) for form in _regular_degrees(word)]
        self._definitions[synset] = definition
        if _OFFENSIVE_DEFINITION.search(definition):
            self.builder.offensive.add(synset)
        if is_person and _SEX.search(f"{fields[4]} {definition}"):
            self._of_one_sex.add(synset)
        for start in range(pointers_at, pointers_at + 4 * int(fields[pointers_at - 1]), 4):
            symbol, target_offset, target_part, places = fields[start : start + 4]
            target = target_part.replace("s", "a") + target_offset  # a satellite is an adjective
            self._link(symbol, synset, target, *divmod(int(places, 16), 256))

    def finish(self) -> Wordnet:
        builder, sexed = self.builder, self._of_one_sex
        for synset, usage in self._usages:
            if builder.senses.get((usage, 1), ("", "", 0))[1] in _OFFENSIVE_USAGES:
                builder.offensive.add(synset)
        # Persons who differ in sex alone are counterparts, not opposites. The kinds of person
        # that WordNet lists below them are largely stereotypes and unmarked insults.
        antonyms, hypernyms = builder.sense_links["antonym"], builder.synset_links["hypernym"]
        senses = {name for name, (synset, _, _) in builder.senses.items() if synset in sexed}
        antonyms[:] = filter(senses.isdisjoint, antonyms)
        hypernyms[:] = [(kind, general) for kind, general in hypernyms if general not in sexed]
        words = {word for _, word, _ in builder.senses.values()}
        defined = {synset for synset, _, _ in builder.senses.values()} - builder.offensive
        definitions = {s: text for s, text in self._definitions.items() if s in defined}
        builder.definitions += defining_words(definitions, words, dict(builder.forms))
        return builder.build()

    def _link(self, symbol: str, source: str, target: str, place: int, target_place: int) -> None:
        kind = _POINTERS.get(symbol, "")
        if symbol == ";u":
            self._usages.append((source, target))
        elif place:
            self.builder.link_senses(kind, (source, place), (target, target_place))
        else:
            self.builder.link_synsets(kind, source, target)
