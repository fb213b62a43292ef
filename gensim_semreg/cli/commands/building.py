"""`train`, `specialize` and `patterns`."""

from argparse import Namespace
from typing import Any

from ... import semantics
from ...corpus import Source
from ...corpus.prose import Prose
from ...lblm import SemRegLBLM
from ...patterns import PatternVectors, discover_patterns
from ...patterns.joint import JointVectors
from ...vectors.keyed import as_keyed_vectors
from ...vectors.scored_pairs import scored_pairs
from .. import options
from ..options import given
from ..reports import Report, Table
from .exporting import THESAURUS_OPTIONS, vector_writer
from .inputs import encoding, needed, open_thesaurus, open_vectors, patterns_keyword, refuse
from .inspecting import description, history

_SETTINGS = [
    *options.MODEL,
    *options.JOINT_SEMANTICS,
    *options.MONITORING,
    "encoding",
    "column",
    "frozen",
]
_PATTERN_SETTINGS = [*options.PATTERN_VECTORS, "patterns", "blend", "weight", "tune"]


def train(args: Namespace) -> Report:
    model = _resumed(args) if args.resume else _trained(args)
    model.save(args.output, slim=args.slim)
    return {"output": args.output, "words": len(model.wv), "history": history(model)}


def _trained(args: Namespace) -> SemRegLBLM:
    keywords = given(args, *_SETTINGS) | patterns_keyword(args)
    thesaurus = open_thesaurus(args)
    if thesaurus is None:
        refuse(args, [*options.JOINT_SEMANTICS], "without --thesaurus")
    if args.pretrained:
        start = as_keyed_vectors(open_vectors(args, args.pretrained))
        keywords = {"pretrained": start, "vector_size": start.vector_size} | keywords
    return SemRegLBLM(
        args.corpus, thesaurus=thesaurus, prose=_prose(args), wrapped=args.wrapped, **keywords
    )


def _resumed(args: Namespace) -> SemRegLBLM:
    if not args.checkpoint:
        raise ValueError("--resume needs --checkpoint, the file that the interrupted run wrote")
    fixed = [*_SETTINGS, *THESAURUS_OPTIONS, "patterns", "pretrained", "prose", "language"]
    fixed.append("wrapped")
    fixed.remove("checkpoint")
    refuse(args, fixed, "with --resume: the checkpoint holds every setting")
    return SemRegLBLM.resume(args.checkpoint, args.corpus)


def specialize(args: Namespace) -> Report:
    write, thesaurus = vector_writer(args), needed(open_thesaurus(args))
    vectors = as_keyed_vectors(open_vectors(args, args.vectors))
    keywords = given(args, *options.SEMANTICS, "seed", "workers")
    return write(semantics.specialize(vectors, thesaurus, **keywords))


def patterns(args: Namespace) -> Report:
    if args.output:
        refuse(args, ["topn"], "with --output")
        return _pattern_vectors(args)
    refuse(args, _PATTERN_SETTINGS, "without --output")
    found = discover_patterns(_corpus(args), **given(args, "topn", "workers"))
    return Table(
        ("pattern", "symmetry", "count", "examples"),
        [(each.marked, each.symmetry, each.count, list(each.examples)) for each in found],
    )


def _pattern_vectors(args: Namespace) -> Report:
    if not args.blend:
        refuse(args, ["weight"], "without --blend")
    pairs = args.tune and scored_pairs(args.tune, encoding=encoding(args))
    dense = as_keyed_vectors(open_vectors(args, args.blend)) if args.blend else None
    keywords = given(args, *options.PATTERN_VECTORS, "workers") | patterns_keyword(args)
    vectors: Any = PatternVectors(_corpus(args), **keywords)
    if pairs:
        vectors = vectors.tuned(pairs, workers=args.workers)
    if dense is not None:
        vectors = JointVectors(vectors, dense, **given(args, "weight"))
        if pairs and args.weight is None:
            vectors = vectors.tuned(pairs)
    vectors.save(args.output)
    return {"output": args.output} | description(vectors)


def _prose(args: Namespace) -> bool | str:
    if not (args.language or args.prose):
        refuse(args, ["wrapped"], "without --prose")
    try:
        Prose.of(args.language or args.prose)
    except ValueError:
        raise ValueError(f"--language takes a code such as de, not {args.language!r}") from None
    return args.language or args.prose


def _corpus(args: Namespace) -> Any:
    prose = Prose.of(_prose(args), args.wrapped)
    source = Source.of(args.corpus, None, encoding(args), args.column)
    return prose.split(source) if prose else source
