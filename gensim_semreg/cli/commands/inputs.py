"""The library's objects for the options that commands share."""

from argparse import Namespace
from collections.abc import Iterator
from functools import reduce
from itertools import zip_longest
from operator import or_
from typing import Any

from ..._util.files import numbered_lines
from ...io.loading import Vectors, load_vectors
from ...lblm import SemRegLBLM
from ...thesaurus import Thesaurus
from ..errors import flag, naming
from ..options import given
from ..paths import Input


def open_vectors(args: Namespace, path: str, mmap: bool = True) -> Vectors:
    with naming(format="input_format", encoding="input_encoding", limit="input_limit"):
        return load_vectors(
            path,
            args.input_format,
            args.input_encoding or "utf-8",
            mmap=mmap,
            limit=args.input_limit,
        )


def as_model(args: Namespace, vectors: Vectors) -> SemRegLBLM:
    """Set to read text as this command's options say, on this machine's cores."""
    if not isinstance(vectors, SemRegLBLM):
        raise ValueError("the file holds vectors alone, and this needs a model that train wrote")
    vectors.verify()
    vectors.encoding, vectors.workers = encoding(args), getattr(args, "workers", None)
    return vectors


def open_thesaurus(args: Namespace) -> Thesaurus | None:
    how = args.thesaurus_format, args.thesaurus_encoding
    with naming(format="thesaurus_format", encoding="thesaurus_encoding"):
        parts = [
            Thesaurus.wordnet() if source.lower() == "wordnet" else Thesaurus.load(source, *how)
            for source in args.thesaurus or ()
        ]
        parts += [
            Thesaurus.from_lists(*paths, encoding=how[1] or "utf-8")
            for paths in zip_longest(args.synonyms or (), args.antonyms or ())
        ]
    return reduce(or_, parts) if parts else None


def needed(thesaurus: Thesaurus | None) -> Thesaurus:
    if thesaurus is None:
        raise ValueError("this needs a thesaurus: give wordnet or a file (see --help)")
    return thesaurus


def encoding(args: Namespace) -> str:
    return getattr(args, "encoding", None) or "utf-8"


def patterns_keyword(args: Namespace) -> dict[str, Any]:
    """A lone value may be "english" or "auto", which the library takes outside a list."""
    chosen = args.patterns
    return {"patterns": chosen[0] if len(chosen) == 1 else chosen} if chosen else {}


def typed_or_piped(args: Namespace) -> Iterator[str]:
    """The words on the command line, with the lines of standard input in place of "-"."""
    for word in args.words:
        if isinstance(word, Input):
            lines = (line.strip() for _, line in numbered_lines(word, encoding(args)))
            yield from filter(None, lines)
        else:
            yield word


def refuse(args: Namespace, names: list[str], reason: str) -> None:
    """An option that would have no effect is a mistake."""
    for name, value in given(args, *names).items():
        if value is not False:
            raise ValueError(f"{flag(name)} has no effect {reason}")
