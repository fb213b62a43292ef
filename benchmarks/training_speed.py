"""Training time beside gensim's Word2Vec."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from gensim.models import Word2Vec

from gensim_semreg import SemRegLBLM

from .harness import Race, sentences_of, table
from .workspace import Workspace

TRIGRAM = {"window": 2, "long_context": False}
_EQUAL_WORK = TRIGRAM | {"negative": 10}
_GENSIM_EQUAL_WORK = {"window": 1, "negative": 10, "sample": 0}


def measure(space: Workspace) -> Iterator[str]:
    english, italian = str(space.english(2)), space.few_million_words()
    ours = partial(SemRegLBLM, english, thesaurus="wordnet")
    race = Race(
        {
            1: partial(ours, workers=1),
            2: partial(ours, workers=2),
            "gensim": partial(Word2Vec, corpus_file=english, workers=2),
        }
    )
    rows = [["19 million words of English, with WordNet", *race.cells(2, "gensim")]]
    for label, arguments in {
        "3 million words of Italian": {"corpus_file": str(italian)},
        "The same as token lists": {"sentences": sentences_of(italian)},
        "The file, at 300 dimensions": {"corpus_file": str(italian), "vector_size": 300},
    }.items():
        pair = (partial(kind, workers=2, **arguments) for kind in (SemRegLBLM, Word2Vec))
        rows.append([label, *Race(dict(enumerate(pair))).cells(0, 1)])
    for label, workers in ("Equal work on that file", 2), ("Equal work, 1 worker", 1):
        pair = (
            _training(SemRegLBLM(workers=workers, **_EQUAL_WORK), italian),
            _training(Word2Vec(workers=workers, **_GENSIM_EQUAL_WORK), italian),
        )
        rows.append([label, *Race(dict(enumerate(pair))).cells(0, 1)])
    method = (
        "Whole calls at defaults, with 5 epochs and 2 workers; `Word2Vec` skips frequent words, "
        "and we do not. Equal work is `train` alone, with two context words and ten noise words "
        "for each token: `window=2, long_context=False, negative=10` against CBOW with `window=1, "
        f"negative=10, sample=0`. In the first row our 2 workers are {race.speedup(2, 1):.2f} "
        "times as fast as our 1."
    )
    yield "## Speed and size"
    yield table("Training", method, ["", "Ours", "Word2Vec", "Times as fast"], rows)


def _training(model: Word2Vec, path: Path) -> Callable[[], Any]:
    model.build_vocab(corpus_file=str(path))
    return partial(
        model.train, corpus_file=str(path), total_words=model.corpus_total_words, epochs=5
    )
