"""Vectors for other programs: word2vec files, gensim's `KeyedVectors` and Solr synonyms."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress

import numpy as np

from .._util.arrays import Floats, unit_rows
from .._util.checks import real_number, whole_number
from .._util.files import PathLike, extension
from .._util.messages import examples, option
from .._util.progress import logger, progress
from .._util.writing import check_output, replacing, writing_text
from ..corpus.spelling import folded
from ..thesaurus import Thesaurus, as_thesaurus
from ..thesaurus.formats.solr import solr_line
from ..vectors.keyed import as_keyed_vectors, vocabulary_of
from . import word2vec_files
from .loading import FORMATS, Vectors

_EXTENSIONS = {".txt": "text", ".vec": "text", ".bin": "binary", ".kv": "keyedvectors"}
_WHITE_SPACE = re.compile(r"\s")
_COSINES_AT_ONCE = 1 << 23


def export_format(path: PathLike, format: str | None = None) -> str:
    """The given format, checked, or else the one that the extension names."""
    chosen = format or _EXTENSIONS.get(extension(path))
    if chosen is None or chosen not in FORMATS:
        raise ValueError(
            f"{path}: end the name with one of {', '.join(_EXTENSIONS)}, "
            f"or pass {option('format')} as one of {', '.join(FORMATS)}"
        )
    return chosen


def export_vectors(
    vectors: Vectors,
    path: PathLike,
    format: str | None = None,
    *,
    replace_spaces: str | None = None,
) -> int:
    """Write word2vec "text" or "binary", or "keyedvectors"; returns the number of words.

    word2vec files cannot hold white space in a word: it is refused unless `replace_spaces`
    gives its stand-in, such as "_". An old file is replaced only when the new one is whole.
    """
    format, keyed = export_format(path, format), as_keyed_vectors(vectors)
    with replacing(path) as draft:
        if format == "keyedvectors":
            with draft.open("wb") as stream:  # given a name, gensim would write several files
                keyed.save(stream)
        else:
            words = _without_spaces(vocabulary_of(keyed), replace_spaces)
            word2vec_files.write(draft, words, keyed.vectors[: len(words)], format == "binary")
    return len(keyed.key_to_index)


def export_solr(
    vectors: Vectors,
    path: PathLike,
    thesaurus: Thesaurus | PathLike | None = None,
    *,
    threshold: float = 0.7,
    topn: int = 5,
    limit: int = 30_000,
) -> int:
    """Write a `word => word, neighbour, ...` rule for each word; returns the number of rules.

    Among the `limit` first words, each gets up to `topn` neighbours with a cosine of `threshold`
    or more. No rule holds two antonyms of `thesaurus`, which is by default the model's own.
    """
    threshold = real_number("threshold", threshold, 0.01, 1)
    topn, limit = whole_number("topn", topn, 1), whole_number("limit", limit, 2)
    thesaurus = getattr(vectors, "thesaurus", None) if thesaurus is None else thesaurus
    if thesaurus is None:
        raise ValueError(
            f"plain vectors put opposites close together: pass {option('thesaurus', 'wordnet')}, "
            "or your own, to keep them out of the rules"
        )
    check_output(path)
    opposed, keyed = _antonym_pairs(as_thesaurus(thesaurus)), as_keyed_vectors(vectors)
    words = vocabulary_of(keyed)[:limit]
    # Solr refuses a whole file in which its analyser reduces one term to nothing.
    usable = [any(map(str.isalnum, word)) and word.isprintable() for word in words]
    words, units = list(compress(words, usable)), unit_rows(keyed.vectors[: len(usable)][usable])
    spellings, rules = list(folded(words)), 0
    with writing_text(path) as stream:
        for row, neighbours in enumerate(_neighbours(units, threshold)):
            terms = [row]
            for other in neighbours:
                if not any((spellings[term], spellings[other]) in opposed for term in terms):
                    terms.append(other)
                if len(terms) > topn:
                    break
            if len(terms) > 1:
                stream.write(solr_line([words[row]], [words[term] for term in terms]))
                rules += 1
    return rules


def _without_spaces(words: list[str], stand_in: str | None) -> list[str]:
    if "" in words:
        raise ValueError("a word2vec file cannot hold the empty word")
    spaced = list(filter(_WHITE_SPACE.search, words))
    if not spaced:
        return words
    if stand_in is None or _WHITE_SPACE.search(stand_in):
        raise ValueError(
            f"a word2vec file cannot hold the white space in {examples(spaced)}: "
            f"pass {option('replace_spaces', '_')}"
        )
    words = [stand_in.join(_WHITE_SPACE.split(word)) for word in words]
    if clashes := [word for word, count in Counter(words).items() if count > 1 or not word]:
        raise ValueError(
            f"with {stand_in!r} for white space, words become the same or empty: "
            f"{examples(clashes)}. Choose another stand-in."
        )
    logger.warning("%r replaces the white space in %s", stand_in, examples(spaced))
    return words


def _antonym_pairs(thesaurus: Thesaurus) -> set[tuple[str, str]]:
    """In both orders, and with no difference of case or spacing."""
    graph = thesaurus.graph
    words = list(folded(graph.words))
    pairs = {(words[a], words[b]) for a, b in graph.pairs[graph.weights < 0].tolist()}
    return pairs | {(second, first) for first, second in pairs}


def _neighbours(units: Floats, threshold: float) -> Iterator[list[int]]:
    """For each row, the others that reach the threshold, nearest first."""
    step = max(_COSINES_AT_ONCE // max(len(units), 1), 1)
    with progress("finding neighbours", len(units)) as advance:
        for start in range(0, len(units), step):
            block = units[start : start + step] @ units.T
            np.fill_diagonal(block[:, start:], -1)
            for cosines in block:
                near = np.flatnonzero(cosines >= threshold)
                yield near[np.argsort(-cosines[near], kind="stable")].tolist()
            advance(len(block))
