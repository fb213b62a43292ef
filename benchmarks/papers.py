"""The tables of Zweig (2014), and of Schwartz, Reichart and Rappoport (2015)."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from gensim_semreg import PatternVectors, SemRegLBLM, discover_patterns, evaluate_opposites
from gensim_semreg.patterns.tuning import best_choice
from gensim_semreg.vectors.scored_pairs import scored_pairs

from .harness import sentences_of, table
from .scoreboard import ANALOGY_WORDS, correlation
from .training_speed import TRIGRAM
from .workspace import Workspace

_ZWEIG = TRIGRAM | {"negative": 10, "maxent_size": 10**8, "weight_decay": 0, "blend_vectors": False}
_HIS_OBJECTIVE = {
    "thesaurus": "wordnet", "keep_thesaurus_words": True, "semantic_coupling": 1,
    "semantic_margin": None, "semantic_repulsion": 0,
}  # fmt: skip
_TEST_LINES = 2000
_SPLITS = 10
_PARTS_OF_SPEECH = {"All": "ANV", "Adjectives": "A", "Nouns": "N", "Verbs": "V"}
_SCHWARTZ_ANTONYMS = (
    "new old", "narrow wide", "necessary unnecessary", "bottom top", "absence presence",
    "receive send", "fail succeed",
)  # fmt: skip


def measure(space: Workspace) -> Iterator[str]:
    yield "## The two papers"
    yield _zweig(space)
    yield _schwartz(space)


def _zweig(space: Workspace) -> str:
    test, no_maxent, rows = sentences_of(space.held_out())[:_TEST_LINES], {"maxent_order": 0}, []
    for label, settings, published in [
        ("LM", no_maxent, "221, 0.121"),
        ("LM + ME", {}, "182, 0.136"),
        ("LM + SR", _HIS_OBJECTIVE | no_maxent, "305, 0.742"),
        ("LM + SR + ME", _HIS_OBJECTIVE, "209, 0.741"),
        ("The same, weight 0.1", _HIS_OBJECTIVE | {"semantic_weight": 0.1}, "192, 0.728"),
        ("The same, weight 10", _HIS_OBJECTIVE | {"semantic_weight": 10}, "240, 0.750"),
    ]:
        model = SemRegLBLM(space.english(), **_ZWEIG | settings)
        perplexity = model.perplexity(test, unknown="class")
        gre = evaluate_opposites(model.wv, space.data / "gre" / "testset950.txt").f1
        solved, _ = model.wv.evaluate_word_analogies(datapath("questions-words.txt"), ANALOGY_WORDS)
        rows.append([label, f"{perplexity:.1f}", f"{gre:.3f}", f"{solved:.3f}", published])
    method = (
        "Trigram models with 10 noise words: ME is max-ent, and SR the paper's semantic objective. "
        "The paper has 59 million words of Wikipedia and the private Encarta thesaurus. We have "
        "WordNet and another text, so only the changes from row to row compare. Perplexity is of "
        f"the first {_TEST_LINES:,} test lines."
    )
    header = ["", "Perplexity", "GRE-950", "Analogies", "The paper's perplexity and GRE"]
    return table("Zweig's tables 2, 4 and 5", method, header, rows)


def _schwartz(space: Workspace) -> str:
    path, vectors = space.data / "eval" / "SimLex-999.txt", PatternVectors(space.parts())
    simlex = scored_pairs(path)
    first, second, known, scores = vectors.match_pairs(simlex)
    with path.open(encoding="utf-8") as lines:
        tags = np.array([row["POS"] for row in csv.DictReader(lines, delimiter="\t")])[known]
    dense = {
        "our plain vectors": space.plain_vectors(),
        "skip-gram": space.peer_vectors("skipgram"),
    }
    results = _by_the_papers_protocol(
        vectors.similarities_by_settings(first, second),
        {name: _similarities(theirs, simlex)[known] for name, theirs in dense.items()},
        scores[known],
        tags,
    )
    rows = [
        [name, *(f"{rho:.3f}" for rho in np.mean(rhos, axis=0))] for name, rhos in results.items()
    ]
    growth = (correlation(PatternVectors(space.parts()[:n]), path) for n in (1, 2, 4, 8))
    method = (
        f"SimLex, tuned on a quarter of the pairs and tested on the rest; the mean of {_SPLITS} "
        "splits. The authors had 8 billion words, and we have 76 million."
    )
    notes = (
        "Untuned pattern vectors of 9, 19, 38 and 76 million words score "
        f"{', '.join(f'{rho:.2f}' for rho in growth)} on the pairs that they know. Discovery finds "
        f"{'; '.join(map(str, discover_patterns(space.parts())))}. The authors' antonyms "
        f"({'; '.join(_SCHWARTZ_ANTONYMS)}) fall in these deciles of SimLex's similarities: "
        f"{_deciles(vectors, simlex)} with patterns, "
        f"{_deciles(vectors.with_settings(beta=0), simlex)} "
        f"without the antonym patterns, and {_deciles(dense['skip-gram'], simlex)} in skip-gram."
    )
    return table("Schwartz's tables", method, ["", *_PARTS_OF_SPEECH], rows) + "\n\n" + notes


def _by_the_papers_protocol(
    grid: dict[Any, np.ndarray], dense: dict[str, np.ndarray], scores: np.ndarray, tags: np.ndarray
) -> dict[str, list[list[float]]]:
    def tuned(choices: dict[Any, np.ndarray], on: np.ndarray) -> np.ndarray:
        return choices[best_choice({key: ours[on] for key, ours in choices.items()}, scores[on])]

    results: dict[str, list[list[float]]] = {}
    for split in range(_SPLITS):
        is_dev = np.random.default_rng(split).permutation(len(scores)) < len(scores) // 4
        models = {"Pattern vectors": (ours := tuned(grid, is_dev))}
        for name, theirs in dense.items():
            blends = {w: w * ours + (1 - w) * theirs for w in np.linspace(0, 1, 21)}
            models |= {name.capitalize(): theirs, f"Joint with {name}": tuned(blends, is_dev)}
        tests = [~is_dev & np.isin(tags, list(kept)) for kept in _PARTS_OF_SPEECH.values()]
        for name, found in models.items():
            rhos = [spearmanr(found[test], scores[test]).statistic for test in tests]
            results.setdefault(name, []).append(rhos)
    return results


def _similarities(vectors: KeyedVectors | PatternVectors, pairs: Iterable[Any]) -> np.ndarray:
    """A pair with an unknown word scores 0."""
    return np.array(
        [vectors.similarity(a, b) if a in vectors and b in vectors else 0 for a, b, *_ in pairs]
    )


def _deciles(vectors: KeyedVectors | PatternVectors, simlex: Iterable[Any]) -> str:
    bounds = np.quantile(_similarities(vectors, simlex), np.arange(1, 10) / 10)
    found = np.searchsorted(bounds, _similarities(vectors, map(str.split, _SCHWARTZ_ANTONYMS)))
    return ", ".join(map(str, found + 1))
