"""WN-LMF, the XML of the Global WordNet Association, read as a stream."""

import re
from collections import Counter
from xml.parsers import expat

import numpy as np

from ..._util.files import PathLike, malformed, reading
from ..wordnet import Wordnet, WordnetBuilder

MAX_DEPTH = 100
_DECLARATION_BYTES = 200
_KINDS = {
    "verb_group": "similar",
    "eq_synonym": "similar",
    "pertainym": "derivation",
    "participle": "derivation",
    **dict.fromkeys(["anto_gradable", "anto_simple", "anto_converse"], "antonym"),
}


def read_lmf(path: PathLike, encoding: str | None) -> Wordnet:
    reader = _Reader()
    with reading(path) as stream:
        start = stream.read(_DECLARATION_BYTES)
        if re.fullmatch(r"(?i)utf[-_]?8(-sig)?", encoding or _declared_encoding(start)):
            encoding = "utf-8"  # the one spelling that expat knows
        parser = expat.ParserCreate(encoding)  # it fetches no DTD
        parser.StartElementHandler = reader.start
        parser.EndElementHandler = reader.end
        parser.EntityDeclHandler = _refuse_entity
        try:
            parser.Parse(start)
            parser.ParseFile(stream)
        except expat.ExpatError as error:
            problem = f"not well-formed XML: {expat.ErrorString(error.code)}"
            raise malformed(path, error.lineno, problem) from None
        except KeyError as error:
            problem = f"an element lacks its attribute {error}"
            raise malformed(path, parser.CurrentLineNumber, problem) from None
        except (ValueError, LookupError) as error:
            raise malformed(path, parser.CurrentLineNumber, error) from None
    return reader.finish()


def _declared_encoding(start: bytes) -> str:
    found = re.search(rb"""<\?xml[^>]*encoding=["']([\w-]+)""", start)
    return found[1].decode() if found else ""


def _refuse_entity(name: str, *_: object) -> None:
    raise ValueError(f"the file declares the entity {name!r:.40}; WN-LMF uses none")


class _Reader:
    def __init__(self) -> None:
        self.builder = WordnetBuilder()
        self._open_ids: list[str | None] = []
        self._lemmas: dict[str | None, str] = {}  # of each entry, which an extension may add to
        self._ranks: Counter[str | None] = Counter()
        self._english: dict[object, int] = {}  # the shipped table's number of each synset

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self._open_ids and tag != "LexicalResource":
            raise ValueError(f"not WN-LMF: it starts with <{tag:.40}>, not <LexicalResource>")
        if len(self._open_ids) == MAX_DEPTH:
            raise ValueError(f"elements are nested over {MAX_DEPTH} deep")
        entry = self._open_ids[-1] if self._open_ids else None
        if tag == "Lemma":
            self._lemmas[entry] = attributes["writtenForm"].strip()
        elif tag == "Sense" and (word := self._lemmas.get(entry)):
            order = attributes.get("n", "")
            rank = int(order) - 1 if re.fullmatch(r"[1-9]\d{0,3}", order) else self._ranks[entry]
            self.builder.senses[attributes["id"]] = (attributes["synset"], word, rank)
            self._ranks[entry] += 1
        elif tag == "Synset" and (index := re.fullmatch(r"i(\d{1,9})", attributes.get("ili", ""))):
            self._english[attributes["id"]] = int(index[1]) - 1
        elif tag in ("SenseRelation", "SynsetRelation"):
            self._link(tag, attributes["relType"].lower(), attributes["target"])
        self._open_ids.append(attributes.get("id"))

    def end(self, _: str) -> None:
        self._open_ids.pop()

    def finish(self) -> Wordnet:
        """A wordnet that lists no antonyms borrows the English links."""
        net = self.builder.build()
        if not self._english or len(net.sense_links["antonym"]) + len(net.synset_links["antonym"]):
            return net
        english = [self._english.get(synset, -1) for synset in self.builder.synsets()]
        return net.with_english_links(np.array(english, np.int32))

    def _link(self, tag: str, kind: str, target: str) -> None:
        source = self._open_ids[-1]
        if tag == "SenseRelation":
            self.builder.link_senses(_KINDS.get(kind, kind), source, target)
        elif kind == "hyponym":
            self.builder.link_synsets("hypernym", target, source)
        else:
            self.builder.link_synsets(_KINDS.get(kind, kind), source, target)
