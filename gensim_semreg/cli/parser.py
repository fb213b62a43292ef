"""The commands and their arguments."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from typing import NoReturn

from .. import __version__
from . import options
from .options import add_encoding, add_keywords, add_output, add_thesaurus, add_vectors
from .paths import Input, Output, Streamed
from .reports import printable

PROGRAM = "gensim-semreg"


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: error: {printable(message)} (see {self.prog} --help)\n")


def _demo(parser: ArgumentParser) -> None:
    add_output(parser, "keep the model", required=False)
    text = "keep the text, to try other commands on"
    parser.add_argument("--copy-text", type=Output, metavar="FILE", help=text)


def _train(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    add_output(parser, "the model")
    parser.add_argument("--slim", action="store_true", help="a smaller file, for queries alone")
    parser.add_argument("--resume", action="store_true", help="finish the run of --checkpoint")
    options.add_patterns(parser)
    add_vectors(parser, "--pretrained", "vectors to start from")
    parser.add_argument("--frozen", action="store_const", const=True, help="keep those as they are")
    add_thesaurus(parser)
    add_keywords(parser, options.JOINT_SEMANTICS, "regulariser")
    add_keywords(parser, options.MODEL, "model")
    add_keywords(parser, options.MONITORING, "long runs")


def _specialize(parser: ArgumentParser) -> None:
    add_vectors(parser)
    options.add_vector_output(parser)
    add_thesaurus(parser)
    add_keywords(parser, options.SEMANTICS | options.SEED | options.WORKERS, "regulariser")


def _word_query(parser: ArgumentParser) -> None:
    add_vectors(parser)
    _add_words(parser, "WORD", "+", "- reads one from each line of standard input")
    among: options.Keywords = {"restrict_vocab": (int, "search only so many of the first words")}
    add_keywords(parser, options.TOPN | among)


def _compare(parser: ArgumentParser) -> None:
    add_vectors(parser)
    parser.add_argument("text", help="to compare the others with")
    _add_words(parser, "OTHER", "+", "texts; - reads one from each line of standard input")
    text = "a word that reverses those after it, in place of the English ones; may be repeated"
    parser.add_argument("--negation", action="append", metavar="WORD", help=text)


def _add_words(parser: ArgumentParser, shown: str, count: str, text: str) -> None:
    def word(value: str) -> str:
        return Input(value) if value == "-" else value

    parser.add_argument("words", type=word, nargs=count, metavar=shown, help=text)
    add_encoding(parser)


def _score(parser: ArgumentParser) -> None:
    options.add_model(parser)
    text = "files, folders or URLs; standard input by default"
    parser.add_argument("text", type=Streamed, nargs="*", default=[Streamed("-")], help=text)
    add_encoding(parser)
    options.add_column(parser)
    parser.add_argument("--fast", action="store_true", help="estimate, without normalising")
    for name, text in {
        "--documents": "print each line's perplexity, tokens and share of unknown words",
        "--show-text": "print each line after its score",
        "--perplexity": "one figure for the whole text",
        "--no-bos": "a line may start in the middle of a sentence",
        "--no-eos": "a line may stop before the end of its sentence",
    }.items():
        parser.add_argument(name, action="store_true", help=text)
    add_keywords(parser, options.THRESHOLDS, "thresholds, to print the good records unchanged")
    add_keywords(parser, options.WORKERS)


def _predict(parser: ArgumentParser) -> None:
    options.add_model(parser)
    _add_words(parser, "WORD", "*", "a sentence's opening; - reads one from each line of input")
    add_keywords(parser, options.TOPN)
    parser.add_argument("--generate", action="store_true", help="draw the rest of the sentence")
    add_keywords(parser, options.SAMPLING | options.SEED, "with --generate")


def _patterns(parser: ArgumentParser) -> None:
    options.add_corpus(parser)
    add_keywords(parser, options.TOPN | options.WORKERS)
    add_output(parser, "build pattern vectors, in place of listing patterns", required=False)
    options.add_patterns(parser)
    add_vectors(parser, "--blend", "dense vectors to blend with, for the joint model")
    parser.add_argument("--weight", type=float, metavar="X", help="of the patterns in that blend")
    parser.add_argument("--tune", type=Input, metavar="FILE", help="scored pairs to fit")
    add_keywords(parser, options.PATTERN_VECTORS, "pattern vectors")


def _thesaurus(parser: ArgumentParser) -> None:
    add_thesaurus(parser, positional=True)
    for name, text in ("--word", "show its relations"), ("--without", "leave out its relations"):
        parser.add_argument(name, action="append", metavar="WORD", help=f"{text}; may be repeated")
    add_vectors(parser, "--coverage", "show what matches their vocabulary")
    add_output(parser, "save the result", required=False)
    text = "in place of the extension's; solr has no antonyms"
    parser.add_argument("--output-format", choices=("csv", "tsv", "solr"), help=text)


def _evaluate(parser: ArgumentParser) -> None:
    add_vectors(parser)
    for name, text in {
        "--opposites": "questions such as `good: tall bad red :: bad`",
        "--pairs": "word pairs with similarity scores, such as SimLex-999",
        "--analogies": "four words on each line, as in Google's questions-words.txt",
        "--perplexity": "held-out text",
    }.items():
        parser.add_argument(name, type=Input, metavar="FILE", help=text)
    add_encoding(parser)
    add_thesaurus(parser)


def _export(parser: ArgumentParser) -> None:
    add_vectors(parser)
    options.add_vector_output(parser, "solr")
    add_keywords(parser, options.SOLR, "with --output-format solr")
    add_thesaurus(parser)


def _plot(parser: ArgumentParser) -> None:
    text = "the curve by epoch; histograms of synonyms and antonyms; or words between two opposites"
    parser.add_argument("kind", choices=("training", "cosines", "axis"), help=text)
    add_vectors(parser, text="a model or vectors; cosines takes several", nargs="+")
    add_output(parser, "a .png, .svg or .pdf file")
    parser.add_argument("--between", nargs=2, metavar="WORD", help="the two ends of an axis")
    parser.add_argument("--words", nargs="+", metavar="WORD", help="to place; else neighbours")
    add_keywords(parser, options.TOPN)
    add_thesaurus(parser)


def _info(parser: ArgumentParser) -> None:
    add_vectors(parser, nargs="?")
    parser.add_argument("--verify", action="store_true", help="read and check the whole file")


# Each command's module in `commands`, its arguments, and what it does.
COMMANDS: dict[str, tuple[str, Callable[[ArgumentParser], None], str]] = {
    "demo": ("demo", _demo, "train on a small text that comes with gensim, and show the results"),
    "train": ("building", _train, "train a language model and its word vectors"),
    "specialize": ("building", _specialize, "make existing vectors obey a thesaurus"),
    "similar": ("querying", _word_query, "list the words nearest to a word"),
    "opposite": ("querying", _word_query, "list the words most opposite to a word"),
    "compare": ("querying", _compare, "say how alike in meaning one text is to others"),
    "score": ("scoring", _score, "score each line, row or record, or keep the good ones"),
    "predict": ("querying", _predict, "list the likeliest next words, or finish a sentence"),
    "patterns": ("building", _patterns, "discover symmetric patterns, or build vectors from them"),
    "thesaurus": ("inspecting", _thesaurus, "inspect, merge or convert thesauri"),
    "evaluate": ("inspecting", _evaluate, "test on opposites, pairs, analogies or held-out text"),
    "export": ("exporting", _export, "write word2vec, KeyedVectors or Solr synonym files"),
    "plot": ("exporting", _plot, "draw a training curve, cosine histograms or an axis of words"),
    "info": ("inspecting", _info, "describe a file, or this installation"),
}


def parse(arguments: Sequence[str] | None = None) -> Namespace:
    about = "Word vectors that know opposites, and a fast language model."
    top = _Parser(prog=PROGRAM, description=about, allow_abbrev=False)
    top.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, add_arguments, text) in COMMANDS.items():
        parser = commands.add_parser(name, help=text, description=text, allow_abbrev=False)
        add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        parser.add_argument("-v", "--verbose", action="store_true", help="log each step")
        parser.set_defaults(run=f"{module}.{name}")
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if words[0] in COMMANDS:  # subparsers cannot take options between positional arguments
        return commands.choices[words[0]].parse_intermixed_args(words[1:])
    return top.parse_args(words)
