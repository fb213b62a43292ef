"""Tunes or ablates the regulariser's constants, on development sets alone.

python -m scripts.tune_regulariser {tune,ablate} PLAIN_VECTORS DATA_FOLDER

The vectors are any that `load_vectors` opens, trained with no thesaurus on the English benchmark
corpus. benchmarks/README.md describes the data. Run it from the root of a clone, on Linux.
"""

import argparse
import multiprocessing
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from benchmarks.scoreboard import Scoreboard
from gensim_semreg import load_vectors, specialize
from gensim_semreg.semantics import constants
from gensim_semreg.thesaurus import expansion

Numbers = NDArray[np.float64]

LINK_WEIGHTS = ("SIMILAR", "HYPERNYM", "INDIRECT_ANTONYM", "SYNONYM_FADING", "ANTONYM_FADING")
HOMES = {name: constants for name in vars(constants) if name.isupper()}
HOMES |= dict.fromkeys(LINK_WEIGHTS, expansion)
UNTUNED = ("SWEEPS", "SIMILAR_COSINE")  # these measures see neither time nor unlisted words

# For each measure: the goal, whether that is a share of the plain vectors' score, and a weight.
GOALS = {
    "nearest": (0.44, False, 3),
    "farthest": (0.67, False, 1.5),
    "soft_gre": (0.77, False, 1.5),
    "antonyms": (0.945, False, 3),
    "verbs": (0.695, False, 1.5),
    "men": (0.99, True, 3),
    "related": (0.92, True, 1.5),
    "categories": (0.675, False, 1),
    "lexicon": (0.635, False, 1),
    "sentences": (0.725, False, 1),
    "meaning": (0.95, True, 1),
    "family": (0.89, True, 0.7),
    "forms": (1.02, True, 1),
}
# The value that turns each mechanism off.
ABLATIONS = {
    "FUNCTION_WORDS": 0,
    "SENSE_TEMPERATURE": 1e6,
    "DEFINITION_WEIGHT": 0,
    "FORM_WEIGHT": 0,
    "FORM_TOLERANCE": 2,
    "SIMILAR_COSINE": 1,
    "HOLD_GROWTH": 1,
    "POLAR_RELEASE": 0,
    "REPULSION": 0,
    "PLAIN_SHARE": 0,
    "RARITY_ANGLE": 0,
    "FIRST_STEP": 1,
    "SYNONYM_FADING": 0,
    "HYPERNYM": 0,
}
_plain: KeyedVectors  # workers inherit these two
_board: Path


def measure(vectors: KeyedVectors) -> Numbers:
    return np.array(list(Scoreboard(vectors, _board).scores(GOALS).values()))


def trial(values: dict[str, float]) -> Numbers:
    with ExitStack() as stack, threadpool_limits(1):
        for name, value in values.items():
            stack.enter_context(patch.object(HOMES[name], name, value))
        return measure(specialize(_plain, "wordnet", workers=1))


def show(label: str, scores: Numbers) -> None:
    print(f"{label:26}", *(f"{score:9.3f}" for score in scores), flush=True)


def ablate() -> None:
    trials = [{}, *({name: value} for name, value in ABLATIONS.items())]
    with multiprocessing.get_context("fork").Pool() as pool:
        for values, scores in zip(trials, pool.imap(trial, trials), strict=True):
            show(" ".join(f"{name}={value:g}" for name, value in values.items()) or "all", scores)


def tune(plain_scores: Numbers, rounds: int) -> None:
    """Each round fits every measure as a linear function of the constants' logarithms, from
    random trials nearby, and steps to where those functions fall least short of the goals."""
    goals, is_share, weights = np.array(list(GOALS.values())).T
    goals = np.where(is_share, goals * plain_scores, goals)
    names = [name for name in HOMES if name not in UNTUNED]
    centre = np.log([getattr(HOMES[name], name) for name in names])
    random, points, results = np.random.default_rng(0), [], []

    def shortfall(step: Numbers, scores: Numbers, slopes: Numbers) -> float:
        gaps = goals - scores - step @ slopes
        return weights @ np.logaddexp(0, gaps / 0.01) * 0.01 + 0.03 * step @ step

    with multiprocessing.get_context("fork").Pool() as pool:
        for number in range(rounds):
            batch = centre + 0.2 * random.choice([-1, 1], (len(names) + 1, len(names)))
            batch[0] = centre
            values = [dict(zip(names, np.exp(point).tolist(), strict=True)) for point in batch]
            points, results = [*points, *batch], [*results, *pool.map(trial, values, 1)]
            show(f"round {number}", results[-len(batch)])
            offsets = np.array(points) - centre
            nearness = np.exp(-(offsets**2).mean(axis=1) / 0.1)
            design = np.column_stack([np.ones(len(offsets)), offsets])
            ridge = np.diag([0, *[0.1] * len(names)])  # the measures are noisy
            fitted = np.linalg.solve(
                design.T * nearness @ design + ridge, design.T * nearness @ results
            )
            limits = [(-0.25, 0.25)] * len(names)
            centre += minimize(shortfall, 0 * centre, (fitted[0], fitted[1:]), bounds=limits).x
    best = {name: float(f"{value:.2g}") for name, value in zip(names, np.exp(centre), strict=True)}
    show("in the end", trial(best))
    print(*(f"{name} = {value}" for name, value in best.items()), sep="\n")


def main() -> None:
    global _plain, _board
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=("tune", "ablate"))
    parser.add_argument("vectors")
    parser.add_argument("data", type=Path)
    parser.add_argument("--format", help="of the vectors, as for load_vectors")
    parser.add_argument("--rounds", type=int, default=5, help="each takes about a minute")
    arguments = parser.parse_args()
    loaded = load_vectors(arguments.vectors, arguments.format)
    _plain, _board = getattr(loaded, "wv", loaded), arguments.data / "board"
    print(" " * 26, *(f"{name:>9.9}" for name in GOALS))
    show("plain", plain_scores := measure(_plain))
    if arguments.job == "tune":
        tune(plain_scores, arguments.rounds)
    else:
        ablate()


if __name__ == "__main__":
    main()
