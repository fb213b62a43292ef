"""Training time beside gensim's Word2Vec."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any

from gensim.models import Word2Vec

from gensim_semreg import SemRegLBLM

from .harness import ROUNDS, Race, duration, sentences_of, table, timed
from .workspace import Workspace

TRIGRAM = {"window": 2, "long_context": False}
EQUAL_WORK = TRIGRAM | {"negative": 10}
GENSIM_EQUAL_WORK = {"window": 1, "negative": 10, "sample": 0}
_HEADER = ["Ours", "gensim", "Times as fast"]


def measure(space: Workspace) -> Iterator[str]:
    yield "## Training speed"
    yield _at_defaults(space)
    yield _at_equal_work(space)
    yield _other_inputs(space)
    yield _additions(space)


def _at_defaults(space: Workspace) -> str:
    path = str(space.english(2))
    contestants: dict[Any, Any] = {}
    for workers in 1, 2:
        contestants |= {
            ("ours", workers): partial(SemRegLBLM, path, thesaurus="wordnet", workers=workers),
            ("gensim", workers): partial(Word2Vec, corpus_file=path, workers=workers),
            ("our vocabulary", workers): lambda n=workers: SemRegLBLM(workers=n).scan_vocab(path),
        }
    contestants["gensim's vocabulary"] = lambda: Word2Vec().scan_vocab(corpus_file=path)
    race = Race(contestants)
    rows = [["Whole call", n, *race.cells(("ours", n), ("gensim", n))] for n in (1, 2)]
    rows += [
        ["Vocabulary pass", n, *race.cells(("our vocabulary", n), "gensim's vocabulary")]
        for n in (1, 2)
    ]
    method = (
        '19 million words, 5 epochs. `SemRegLBLM(path, thesaurus="wordnet")` against '
        "`Word2Vec(corpus_file=path)`, which skips frequent words; then `scan_vocab` alone. Our "
        f"2 workers are {race.speedup(('ours', 2), ('ours', 1)):.2f} times as fast as our 1."
    )
    return table("At defaults", method, ["", "Workers", *_HEADER], rows)


def _at_equal_work(space: Workspace) -> str:
    path = str(space.english(1))
    contestants: dict[Any, Any] = {}
    for workers in 1, 2:
        for order in 3, 0:
            contestants[order, workers] = partial(
                SemRegLBLM, path, maxent_order=order, workers=workers, **EQUAL_WORK
            )
        contestants["gensim", workers] = partial(
            Word2Vec, corpus_file=path, workers=workers, **GENSIM_EQUAL_WORK
        )
    race = Race(contestants)
    rows = [
        [label, n, *race.cells((order, n), ("gensim", n))]
        for label, order in (("With max-ent", 3), ("Without", 0))
        for n in (1, 2)
    ]
    method = (
        "9 million words, 5 epochs, whole calls. `window=2, long_context=False, negative=10` "
        "against CBOW with "
        "`window=1, negative=10, sample=0`: two context words and ten noise words for each token. "
        f"With max-ent, 2 workers are {race.speedup((3, 2), (3, 1)):.2f} times as fast as 1."
    )
    return table("At equal work", method, ["", "Workers", *_HEADER], rows)


def _other_inputs(space: Workspace) -> str:
    path = str(space.english(1))
    lists = sentences_of(space.english(1))
    cases: dict[str, dict[str, Any]] = {
        "9 million words as token lists": {"sentences": lists},
        "9 million words, 300 dimensions": {"corpus_file": path, "vector_size": 300},
        "1 million words as token lists": {"sentences": lists[:45_000]},
        "50 thousand words as token lists": {"sentences": lists[:2_200]},
    }
    rows = []
    for label, arguments in cases.items():
        ours = partial(SemRegLBLM, workers=2, **arguments)
        race = Race(
            {
                "wordnet": partial(ours, thesaurus="wordnet"),
                "plain": ours,
                "gensim": partial(Word2Vec, workers=2, **arguments),
            }
        )
        plain_time, _, plain_ratio = race.cells("plain", "gensim")
        rows.append([label, *race.cells("wordnet", "gensim"), plain_time, plain_ratio])
    header = ["", "Ours with WordNet", *_HEADER[1:], "Ours without", _HEADER[2]]
    return table("Other inputs", "Whole calls at defaults, on 2 workers.", header, rows)


def _additions(space: Workspace) -> str:
    def outside_epochs(**options: Any) -> float:
        model, seconds = timed(partial(SemRegLBLM, space.english(), epochs=1, workers=2, **options))
        return seconds - model.total_train_time

    whole = timed(partial(SemRegLBLM, space.english(), workers=2))[1]
    added: dict[tuple[str, str], list[float]] = {
        ("thesaurus", "wordnet"): [],
        ("patterns", "english"): [],
    }
    for _ in range(ROUNDS):
        plain = outside_epochs()
        for (name, value), seconds in added.items():
            seconds.append(outside_epochs(**{name: value}) - plain)
    rows = [
        [f'`{name}="{value}"`', duration(median(seconds)), f"{median(seconds) / whole:.1%}"]
        for (name, value), seconds in added.items()
    ]
    method = (
        f"76 million words on 2 workers, where a plain call takes {duration(whole)}. Neither "
        "option does any work during the epochs, so the time outside them is compared."
    )
    return table("Time added by a thesaurus or patterns", method, ["", "Added", "Share"], rows)
