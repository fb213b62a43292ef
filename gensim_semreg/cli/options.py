"""Options that several commands share, and those that stand for keywords of the library.

An option that is left out is None and is not passed on, so each default lives in the library alone.
"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from .errors import flag
from .paths import Input, Output

Keywords = dict[str, tuple[type, str]]

VECTOR_FORMATS = ("text", "binary", "keyedvectors")

WORKERS: Keywords = {"workers": (int, "threads; by default one for each core, up to 8")}
SEED: Keywords = {"seed": (int, "of the random numbers")}
MIN_COUNT: Keywords = {"min_count": (int, "words rarer than this count as unknown")}
TOPN: Keywords = {"topn": (int, "how many to show")}
MODEL: Keywords = {
    "vector_size": (int, "dimensions of a word vector"),
    "window": (int, "words of history"),
    "epochs": (int, "passes over the corpus"),
    **MIN_COUNT,
    "max_final_vocab": (int, "keep at most this many words"),
    "negative": (float, "noise words for each position"),
    "ns_exponent": (float, "shapes the noise distribution"),
    "alpha": (float, "first learning rate"),
    "min_alpha": (float, "last learning rate"),
    "sample": (float, "threshold for skipping frequent words"),
    "long_context": (bool, "add a decaying sum over the sentence so far to the window"),
    "maxent_order": (int, "longest hashed n-gram feature; 0 for none"),
    "maxent_size": (int, "entries in the n-gram hash table"),
    "maxent_rate": (float, "scales the n-gram features' learning rate"),
    "dropout": (float, "against overfitting"),
    "weight_decay": (float, "against overfitting"),
    "blend_vectors": (bool, "blend history and prediction vectors"),
    "subwords": (bool, "give unseen words vectors, from their letters"),
    "min_n": (int, "shortest run of letters"),
    "max_n": (int, "longest run of letters"),
    "bucket": (int, "rows in the table of those runs"),
    **SEED,
    **WORKERS,
}
MONITORING: Keywords = {
    "validation": (Input, "text whose perplexity is measured after each epoch"),
    "patience": (int, "stop after this many epochs with no better perplexity"),
    "compute_loss": (bool, "record each epoch's loss"),
    "checkpoint": (Output, "written after each epoch, for --resume"),
}
SEMANTICS: Keywords = {
    "semantic_weight": (float, "of the thesaurus against the text"),
    "semantic_margin": (float, "the cosine at which the pull on a pair ends"),
    "semantic_repulsion": (float, "of random pairs toward cosine 0"),
    "semantic_spreading": (bool, "reach inflected, derived and similar words"),
    "keep_thesaurus_words": (bool, "add the thesaurus words that the vocabulary lacks"),
}
JOINT_SEMANTICS: Keywords = SEMANTICS | {
    "semantic_coupling": (float, "from 0 to 1: how far the thesaurus acts on the language model"),
}
SAMPLING: Keywords = {
    "temperature": (float, "below 1 is tamer, above 1 wilder"),
    "max_words": (int, "longest continuation"),
}
THRESHOLDS: Keywords = {
    "max_perplexity": (float, "keep a record whose perplexity is at most this"),
    "max_unknown": (float, "keep a record with at most this share of unknown words, from 0 to 1"),
}
PATTERN_VECTORS: Keywords = {
    **MIN_COUNT,
    "beta": (float, "weight of the antonym patterns"),
    "neighbors": (int, "how many neighbours smooth a vector"),
    "smoothing": (float, "weight of those neighbours"),
}
SOLR: Keywords = {
    "threshold": (float, "lowest cosine of a synonym"),
    "topn": (int, "most synonyms of a word"),
    "limit": (int, "use only this many of the most frequent words"),
}


def add_keywords(parser: ArgumentParser, keywords: Keywords, title: str | None = None) -> None:
    group = parser.add_argument_group(title) if title else parser
    for name, (kind, text) in keywords.items():
        if kind is bool:
            group.add_argument(flag(name), action=BooleanOptionalAction, help=text)
        else:
            shown = {int: "N", float: "X"}.get(kind, "FILE")
            group.add_argument(flag(name), type=kind, metavar=shown, help=text)


def given(args: Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that the user gave."""
    return {name: getattr(args, name) for name in names if getattr(args, name, None) is not None}


def add_output(parser: ArgumentParser, text: str, required: bool = True) -> None:
    parser.add_argument("-o", "--output", type=Output, required=required, metavar="FILE", help=text)


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", metavar="NAME", help="of the text read; UTF-8 by default")


def add_column(parser: ArgumentParser) -> None:
    def column(text: str) -> str | int:
        return int(text) if text.isdecimal() else text

    text = "of the text in CSV, TSV or JSON Lines; a number from 0 if there is no header"
    parser.add_argument("--column", type=column, metavar="NAME", help=text)


def add_corpus(parser: ArgumentParser) -> None:
    text = "files, folders or URLs with a sentence on each line; - is standard input"
    parser.add_argument("corpus", type=Input, nargs="+", help=text)
    add_encoding(parser)
    add_column(parser)
    text = "the text is raw: split its sentences and punctuation, and lower its case"
    parser.add_argument("--prose", action="store_true", help=text)
    parser.add_argument("--language", metavar="CODE", help="--prose in a language such as de")
    text = "with --prose, only a blank line ends a paragraph"
    parser.add_argument("--wrapped", action="store_true", help=text)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Input, help="a file that train wrote")


def add_vectors(parser: ArgumentParser, name: str = "vectors", text: str = "", **how: Any) -> None:
    text = text or "a model, pattern vectors, or word2vec or GloVe vectors"
    parser.add_argument(name, type=Input, metavar="VECTORS", help=text, **how)
    text = "of the vectors read; keyedvectors is a pickle, so name it only for a file you trust"
    parser.add_argument("--input-format", choices=VECTOR_FORMATS, help=text)
    parser.add_argument("--input-encoding", metavar="NAME", help="of the vectors' words")
    text = "read only so many of the first words of a word2vec or fastText file"
    parser.add_argument("--input-limit", type=int, metavar="N", help=text)


def add_vector_output(parser: ArgumentParser, *more_formats: str) -> None:
    add_output(parser, "word2vec text (.txt, .vec) or binary (.bin), or KeyedVectors (.kv)")
    formats = VECTOR_FORMATS + more_formats
    parser.add_argument("--output-format", choices=formats, help="in place of the extension's")
    text = "stands for white space in a word, which word2vec files cannot hold"
    parser.add_argument("--replace-spaces", metavar="TEXT", help=text)


def add_thesaurus(parser: ArgumentParser, positional: bool = False) -> None:
    group = parser.add_argument_group("thesaurus")
    text = "wordnet (English, built in), or a file or folder; a later one overrules an earlier"
    if positional:
        group.add_argument("thesaurus", type=Input, nargs="*", metavar="SOURCE", help=text)
    else:
        group.add_argument("--thesaurus", type=Input, action="append", metavar="SOURCE", help=text)
    for name in "synonyms", "antonyms":
        text = f"on each line a word, then its {name}; overrules the sources"
        group.add_argument(flag(name), type=Input, action="append", metavar="FILE", help=text)
    text = "csv, tsv, mythes, wn-lmf, omw, wordnet or solr, in place of the extension's"
    group.add_argument("--thesaurus-format", metavar="NAME", help=text)
    group.add_argument("--thesaurus-encoding", metavar="NAME", help="of the thesaurus files")


def add_patterns(parser: ArgumentParser) -> None:
    text = 'english, auto (discover them), or a pattern such as "X and Y"; may be repeated'
    parser.add_argument("--patterns", action="append", metavar="PATTERN", help=text)
