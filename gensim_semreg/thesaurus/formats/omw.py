"""The Open Multilingual Wordnet's tab files: words listed by Princeton WordNet 3.0 synset."""

import re

import numpy as np

from ..._util.files import PathLike, malformed, numbered_lines
from ..wordnet import Wordnet, WordnetBuilder, offset_code, shipped_offsets

_ROW = re.compile(r"\s*(\d{1,8})-([arvns])\s*\t\s*(?:[\w-]+:)?([\w:]+)\s*\t([^\t]*).*", re.I)
_NO_WORD = {"", "GAP!", "PSEUDOGAP!"}  # how MultiWordNet marks a meaning that its language lacks


def read_omw(path: PathLike, encoding: str) -> Wordnet:
    builder = WordnetBuilder()
    for number, line in numbered_lines(path, encoding):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        row = _ROW.fullmatch(line)
        if not row:
            expected = "a synset such as 01247240-a, lemma and a word, with tabs between"
            raise malformed(path, number, f"expected {expected}, not {line!r:.60}")
        synset, word = offset_code(row[1], row[2].lower()), row[4].strip()
        if row[3].lower() == "lemma" and word not in _NO_WORD:
            builder.senses[synset, word] = (synset, word, 0)
    codes, offsets = np.array(list(builder.synsets()), np.int32), shipped_offsets()
    known = np.isin(codes, offsets)
    if 2 * known.sum() < len(codes):
        raise ValueError(f"{path}: most of its synsets are not those of Princeton WordNet 3.0")
    english = np.where(known, np.searchsorted(offsets, codes), -1).astype(np.int32)
    return builder.build().with_english_links(english)
