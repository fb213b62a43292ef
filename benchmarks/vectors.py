"""Our vectors beside gensim's, over seeds, and Zweig's tables 2 to 5."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from gensim_semreg import SemRegLBLM, evaluate_opposites, specialize
from gensim_semreg.vectors.scored_pairs import scored_pairs

from .harness import sentences_of, table
from .workspace import Workspace

WORDNET = {"thesaurus": "wordnet", "keep_thesaurus_words": True}
PAPER = {
    "window": 2,
    "long_context": False,
    "negative": 10,
    "maxent_size": 10**8,
    "weight_decay": 0,
    "blend_vectors": False,
}
PAPER_OBJECTIVE = WORDNET | {
    "semantic_coupling": 1, "semantic_margin": None, "semantic_repulsion": 0,
}  # fmt: skip
_TEST_LINES = 2000
_ANALOGY_WORDS = 30_000
_MEASURES = ["GRE 790", "SimLex", "SimVerb dev", "MEN dev", "Analogies"]


def measure(space: Workspace) -> Iterator[str]:
    test = sentences_of(space.held_out())[:_TEST_LINES]
    plain = SemRegLBLM.load(space.plain_model(), mmap="r")
    by_seed = []
    for seed in 1, 2, 3:
        model = SemRegLBLM(space.english(), seed=seed, **WORDNET)
        by_seed.append([model.perplexity(test, unknown="class"), *_scores(space, model.wv)])
    yield "## Word vectors"
    yield _beside_peers(space, plain, test, np.array(by_seed))
    yield "## Zweig's tables"
    yield _neighbours(plain.wv, model.wv)
    yield _regularised_models(space, test)


def _scores(space: Workspace, vectors: KeyedVectors) -> list[float]:
    def correlation(name: str) -> float:
        pairs = scored_pairs(space.data / "eval" / name)
        known = [
            (vectors.similarity(a, b), s) for a, b, s in pairs if a in vectors and b in vectors
        ]
        return spearmanr(*zip(*known, strict=True))[0]

    return [
        evaluate_opposites(vectors, space.data / "gre" / "testset790.txt").f1,
        *map(correlation, ["SimLex-999.txt", "SimVerb-500-dev.txt", "MEN_dataset_lemma_form.dev"]),
        _analogies(vectors),
    ]


def _analogies(vectors: KeyedVectors) -> float:
    return vectors.evaluate_word_analogies(datapath("questions-words.txt"), _ANALOGY_WORDS)[0]


def _beside_peers(space: Workspace, plain: SemRegLBLM, test: Any, by_seed: Any) -> str:
    def row(label: str, vectors: KeyedVectors, perplexity: float | None = None) -> list[str]:
        shown = f"{perplexity:.1f}" if perplexity else ""
        return [label, shown, *(f"{score:.3f}" for score in _scores(space, vectors))]

    patterned = SemRegLBLM(space.english(), patterns="english")
    spreads = [
        f"{scores.mean():.{digits}f} ± {scores.std(ddof=1):.{digits}f}"
        for scores, digits in zip(by_seed.T, [1] + [3] * len(_MEASURES), strict=True)
    ]
    skipgram = space.peer_vectors("skipgram")
    rows = [
        ["Ours with WordNet, 3 seeds", *spreads],
        row("Ours, plain", plain.wv, plain.perplexity(test, unknown="class")),
        row(
            'Ours, `patterns="english"`', patterned.wv, patterned.perplexity(test, unknown="class")
        ),
        row("`specialize` on those", specialize(patterned.wv, **WORDNET)),
        row("gensim CBOW", space.peer_vectors("cbow")),
        row("gensim skip-gram", skipgram),
        row("`specialize` on skip-gram", specialize(skipgram, **WORDNET)),
        row("9 million words: ours, plain", SemRegLBLM(space.english(1)).wv),
        row("9 million words: gensim CBOW", space.peer_vectors("cbow", 1)),
        row("9 million words: gensim fastText", space.peer_vectors("fasttext", 1)),
    ]
    method = (
        "76 million words unless stated, each model at its defaults; with WordNet, "
        f"`keep_thesaurus_words=True`. Perplexity is of the first {_TEST_LINES:,} test lines, "
        "GRE is F1, similarity is Spearman's correlation over known pairs, and Google's analogies "
        f"are answered among the {_ANALOGY_WORDS:,} commonest words. ± is one deviation."
    )
    return table("Beside gensim", method, ["", "Perplexity", *_MEASURES], rows)


def _neighbours(plain: KeyedVectors, regularised: KeyedVectors) -> str:
    rows = [
        [word]
        + [
            ", ".join(other for other, _ in vectors.most_similar(**{side: [word]}, topn=5))
            for vectors in (plain, regularised)
            for side in ("positive", "negative")
        ]
        for word in ("pleasant", "astute", "president")
    ]
    header = ["", "Plain: similar", "Plain: opposite", "WordNet: similar", "WordNet: opposite"]
    return table("Table 3: neighbours", "Our defaults.", header, rows)


def _regularised_models(space: Workspace, test: Any) -> str:
    no_maxent = {"maxent_order": 0}
    models = [
        ("LM", no_maxent, "221, 0.121"),
        ("LM + ME", {}, "182, 0.136"),
        ("LM + SR", PAPER_OBJECTIVE | no_maxent, "305, 0.742"),
        ("LM + SR + ME", PAPER_OBJECTIVE, "209, 0.741"),
        ("The same, weight 0.1", PAPER_OBJECTIVE | {"semantic_weight": 0.1}, "192, 0.728"),
        ("The same, weight 10", PAPER_OBJECTIVE | {"semantic_weight": 10}, "240, 0.750"),
        ("LM + ME, our regulariser", WORDNET | {"blend_vectors": True}, ""),
    ]  # fmt: skip
    rows = []
    for label, settings, published in models:
        model = SemRegLBLM(space.english(), **PAPER | settings)
        gre = evaluate_opposites(model.wv, space.data / "gre" / "testset950.txt").f1
        figures = (
            f"{model.perplexity(test, unknown='class'):.1f}",
            f"{gre:.3f}",
            f"{_analogies(model.wv):.3f}",
        )
        rows.append([label, *figures, published])
    method = (
        "Trigram models with 10 noise words, as in the paper: ME is max-ent, SR the paper's "
        "semantic objective. The paper has 59 million words of Wikipedia and the private Encarta "
        "thesaurus; we have WordNet and another text, so only the changes from row to row compare. "
        "The analogies are those of its section 5."
    )
    header = ["", "Perplexity", "GRE 950", "Analogies", "Zweig's perplexity and GRE"]
    return table("Tables 2, 4 and 5: the regulariser and its weight", method, header, rows)
