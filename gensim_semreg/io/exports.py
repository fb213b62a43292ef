"""Vectors for other programs: word2vec files and gensim's `KeyedVectors`."""

import re
from collections import Counter

from .._util.files import PathLike, extension
from .._util.messages import examples, option
from .._util.progress import logger
from .._util.writing import replacing
from ..vectors.keyed import as_keyed_vectors, vocabulary_of
from . import word2vec_files
from .loading import FORMATS, Vectors

_EXTENSIONS = {".txt": "text", ".vec": "text", ".bin": "binary", ".kv": "keyedvectors"}
_WHITE_SPACE = re.compile(r"[ \n]")  # gensim's readers part words at nothing else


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
    """Write vectors for other programs; returns the number of words.

    Args:
        vectors: A model, `KeyedVectors`, or pattern or joint vectors.
        path: An old file is replaced only when the new one is whole.
        format: word2vec's "text" or "binary", or gensim's "keyedvectors". By default it follows
            from the extension: `.txt` or `.vec`, `.bin`, or `.kv`.
        replace_spaces: A stand-in, such as "_", for white space in a word. word2vec files cannot
            hold such a word, so it is refused without one.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> export_vectors(model, "vectors.txt.gz")
        3955
    """
    format, keyed = export_format(path, format), as_keyed_vectors(vectors)
    with replacing(path) as draft:
        if format == "keyedvectors":
            with draft.open("wb") as stream:  # given a name, gensim would write several files
                keyed.save(stream)
        else:
            words = _without_spaces(vocabulary_of(keyed), replace_spaces)
            word2vec_files.write(draft, words, keyed.vectors[: len(words)], format == "binary")
    return len(vocabulary_of(keyed))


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
