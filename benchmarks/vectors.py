"""The scoreboard: our vectors beside gensim's, and some of their lists."""

from collections.abc import Iterator

import numpy as np
from gensim.models import KeyedVectors

from gensim_semreg import SemRegLBLM, evaluate_opposites, specialize

from .harness import spread, table
from .scoreboard import MEASURES, Scoreboard, correlation
from .workspace import FASTTEXT_PARTS, SEEDS, Workspace

_TEST_SETS = {"GRE-790": "closest opposites, F1; a test set", "SimLex": "similarity; a test set"}
_SHOWN_WORDS = ("hot", "increase", "happy", "cheap", "pleasant", "astute", "president")


def measure(space: Workspace) -> Iterator[str]:
    def scores(vectors: KeyedVectors) -> list[float]:
        return [
            *Scoreboard(vectors, space.data / "board").scores().values(),
            evaluate_opposites(vectors, space.data / "gre" / "testset790.txt").f1,
            correlation(vectors, space.data / "eval" / "SimLex-999.txt"),
        ]

    ours, skipgram = space.model(), space.peer_vectors("skipgram")
    lists = _lists(ours.wv, skipgram)
    ours.subwords = True
    columns = {
        "WordNet": [scores(space.model(seed).wv) for seed in SEEDS],
        "Plain": [scores(space.plain_vectors(seed)) for seed in SEEDS],
        "WordNet, subwords": [scores(ours.wv)],
        "Patterns": [scores(SemRegLBLM(space.english(), patterns="english").wv)],
        "CBOW": [scores(space.peer_vectors("cbow"))],
        "Skip-gram": [scores(skipgram)],
        "Skip-gram, specialised": [scores(specialize(skipgram, "wordnet"))],
        "Subwords, 19M": [scores(SemRegLBLM(space.english(FASTTEXT_PARTS), subwords=True).wv)],
        "FastText, 19M": [scores(space.peer_vectors("fasttext"))],
    }
    labels = [f"**{name}**: {text}" for name, text in (MEASURES | _TEST_SETS).items()]
    cells = ([spread(runs, 3) for runs in np.transpose(column)] for column in columns.values())
    method = (
        "Each model at its defaults, on 76 million words of English; the last two have 19 million. "
        "CBOW, skip-gram and FastText are gensim's, and the others ours. ± is one deviation over "
        f"{len(SEEDS)} seeds. Higher is better. All but the last two rows are development sets, on "
        "which our defaults were tuned."
    )
    yield "## Word vectors"
    yield table("Scoreboard", method, ["", *columns], zip(labels, *cells, strict=True))
    yield lists


def _lists(ours: KeyedVectors, skipgram: KeyedVectors) -> str:
    def top(vectors: KeyedVectors, side: str, word: str) -> str:
        return ", ".join(other for other, _ in vectors.most_similar(**{side: [word]}, topn=3))

    rows = [
        [w, top(skipgram, "positive", w), top(ours, "positive", w), top(ours, "negative", w)]
        for w in _SHOWN_WORDS
    ]
    header = ["", "Skip-gram: nearest", "Ours: nearest", "Ours: most opposite"]
    return table("Lists", "With WordNet. The last three words are Zweig's table 3.", header, rows)
