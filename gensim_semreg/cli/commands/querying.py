"""`similar`, `opposite`, `compare` and `predict`."""

from argparse import Namespace

from ...io.loading import load_model
from ...lblm import SemRegLBLM
from ...vectors.queries import spelling, word_queries
from ...vectors.sentences import sentence_vectors
from .. import options
from ..options import given
from ..paths import Input
from ..reports import Report, Table
from .inputs import as_model, open_vectors, refuse, typed_or_piped


def similar(args: Namespace) -> Report:
    return _rankings(args, "similar")


def opposite(args: Namespace) -> Report:
    return _rankings(args, "opposite")


def _rankings(args: Namespace, relation: str) -> Table:
    vectors = open_vectors(args, args.vectors)
    is_plain = isinstance(vectors, SemRegLBLM) and vectors.thesaurus is vectors.patterns is None
    if relation == "opposite" and is_plain:
        raise ValueError(
            f"{args.vectors} was trained with no thesaurus or patterns, so it knows no opposites: "
            "train with --thesaurus wordnet, or run specialize on it"
        )
    queries, keywords = word_queries(vectors), given(args, "topn", "restrict_vocab")
    rank = getattr(queries, f"most_{relation}")
    rows = [
        (word, *found)
        for word in typed_or_piped(args)
        for found in rank(spelling(vectors, word), **keywords)
    ]
    return Table(("word", relation, "similarity"), rows)


def compare(args: Namespace) -> Report:
    others = list(typed_or_piped(args))
    negations = {"negations": args.negation} if args.negation else {}
    first, *rest = sentence_vectors(
        open_vectors(args, args.vectors), [args.text, *others], **negations
    )
    if not first.any():
        raise ValueError(f"no word of {args.text!r} is in the vocabulary")
    return Table(("similarity", "text"), zip([float(first @ v) for v in rest], others, strict=True))


def predict(args: Namespace) -> Report:
    if not args.generate:
        refuse(args, [*options.SAMPLING, "seed"], "without --generate")
    model, contexts = as_model(args, load_model(args.model)), list(typed_or_piped(args))
    if not any(isinstance(word, Input) for word in args.words):
        contexts = [" ".join(contexts)]
    keywords = given(args, "topn", "seed", *options.SAMPLING)
    if args.generate:
        drawn = [(c, " ".join(model.generate(_text(model, c), **keywords))) for c in contexts]
        return Table(("context", "continuation"), drawn)
    rows = [
        (context, *found)
        for context in contexts
        for found in model.predict_output_word(_text(model, context), **keywords)
    ]
    return Table(("context", "next", "probability"), rows)


def _text(model: SemRegLBLM, line: str) -> str | list[str]:
    return line if model.prose else line.split()
