"""`thesaurus`, `evaluate` and `info`."""

import platform
from argparse import Namespace
from dataclasses import asdict, fields
from importlib.metadata import version
from typing import Any

from ... import __version__, _native
from ...evaluation.analogies import evaluate_analogies
from ...evaluation.opposites import evaluate_opposites, evaluate_separation
from ...io.loading import Vectors
from ...lblm import SemRegLBLM
from ...lblm.run import Epoch
from ...lblm.settings import Settings
from ...patterns import PatternVectors
from ...patterns.joint import JointVectors
from ...semantics import SemanticSettings
from ...vectors.keyed import as_keyed_vectors
from ...vectors.queries import word_queries
from ..errors import naming
from ..options import given
from ..reports import Report, Table
from .inputs import as_model, encoding, needed, open_thesaurus, open_vectors

_UNMATCHED_SHOWN = 20


def thesaurus(args: Namespace) -> Report:
    merged = needed(open_thesaurus(args))
    if args.without:
        merged = merged.without(args.without)
    report = dict[str, Any](merged.sizes)
    if args.word:
        rows = [
            (word, other, "synonym" if weight > 0 else "antonym", abs(weight))
            for word in args.word
            for other, weight in merged.related(word).items()
        ]
        report["relations"] = Table(("word", "related", "relation", "weight"), rows)
    if args.coverage:
        found = merged.coverage(open_vectors(args, args.coverage))
        report["coverage"] = {
            "matched_words": len(found.matched),
            "respelled_words": len(found.respelled),
            "matched_pairs": found.matched_pairs,
            "unmatched_words": len(found.unmatched),
            "unmatched": found.unmatched[: None if args.json else _UNMATCHED_SHOWN],
        }
    if args.output:
        with naming(format="output_format"):
            merged.save(args.output, args.output_format)
    return given(args, "output") | report


def evaluate(args: Namespace) -> Report:
    relations = open_thesaurus(args)
    if not given(args, "opposites", "pairs", "analogies", "perplexity") and relations is None:
        raise ValueError("give --opposites, --pairs, --analogies, --perplexity or --thesaurus")
    vectors, report = open_vectors(args, args.vectors), dict[str, Any]()
    if args.opposites:
        score = evaluate_opposites(vectors, args.opposites, encoding(args))
        rates = {"f1": score.f1, "precision": score.precision, "recall": score.recall}
        report["opposites"] = rates | asdict(score)
    if args.pairs:
        test = word_queries(vectors).evaluate_word_pairs
        r, rho, unknown = test(args.pairs, encoding=encoding(args))
        report["pairs"] = {"spearman": rho[0], "pearson": float(r[0]), "percent_unknown": unknown}
    if args.analogies:
        report["analogies"] = evaluate_analogies(vectors, args.analogies, encoding(args))._asdict()
    if args.perplexity:
        report["perplexity"] = as_model(args, vectors).perplexity(args.perplexity, unknown="class")
    if relations is not None:
        found = evaluate_separation(as_keyed_vectors(vectors), relations)
        kinds = {name: getattr(found, name) for name in ("synonyms", "antonyms", "random")}
        rows = [(name, len(c), float(c.mean())) for name, c in kinds.items() if len(c)]
        cosines = Table(("kind", "pairs", "mean"), rows)
        report["separation"] = {"auc": found.auc, "cosines": cosines}
    return report


def info(args: Namespace) -> Report:
    if args.vectors:
        return description(open_vectors(args, args.vectors, mmap=not args.verify))
    versions = {"gensim-semreg": __version__} | {
        name: version(name) for name in ("gensim", "numpy")
    }
    kernels = {"kernels": _native.BUILD, "usable_kernels": _native.BUILDS}
    return versions | {"python": platform.python_version()} | kernels


def description(vectors: Vectors) -> dict[str, Any]:
    facts = {"kind": type(vectors).__name__, "words": len(word_queries(vectors))}
    if isinstance(vectors, JointVectors):
        return description(vectors.patterns) | facts | {"weight": vectors.weight}
    if isinstance(vectors, PatternVectors):
        return facts | asdict(vectors.settings) | {"patterns": [p.marked for p in vectors.patterns]}
    if not isinstance(vectors, SemRegLBLM):
        return facts | {"vector_size": vectors.vector_size}
    names = [field.name for field in (*fields(Settings), *fields(SemanticSettings))]
    return facts | {
        "corpus_words": vectors.corpus_total_words,
        "corpus_sentences": vectors.corpus_count,
        "thesaurus": None if vectors.thesaurus is None else vectors.thesaurus.sizes,
        "settings": {name: getattr(vectors, name) for name in [*names, "patterns"]},
        "history": history(vectors),
    }


def history(model: SemRegLBLM) -> Table:
    return Table(Epoch._fields, model.history)
