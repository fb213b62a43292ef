"""Quality, speed and memory of the pattern methods, with Schwartz's tables."""

import csv
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from scipy.stats import spearmanr

from gensim_semreg import JointVectors, PatternVectors, discover_patterns
from gensim_semreg.corpus import FIRST_WORD, Source, Spool, Vocabulary, count_words
from gensim_semreg.patterns import PatternFeatures
from gensim_semreg.patterns.tuning import best_choice
from gensim_semreg.vectors.keyed import keyed_vectors
from gensim_semreg.vectors.scored_pairs import ScoredPair, scored_pairs

from .harness import ROW_HEADER, Row, apart, table
from .workspace import Workspace

Vectors = KeyedVectors | PatternVectors | JointVectors

SPLITS = 10
COMMON_WORDS = 30_000
PARTS_OF_SPEECH = {"all": "ANV", "adjectives": "A", "nouns": "N", "verbs": "V"}
ANTONYM_EXAMPLES = (  # the table in the slides
    ("new", "old"),
    ("narrow", "wide"),
    ("necessary", "unnecessary"),
    ("bottom", "top"),
    ("absence", "presence"),
    ("receive", "send"),
    ("fail", "succeed"),
)


class Build(NamedTuple):
    vectors: PatternVectors
    seconds: float
    megabytes: float


def measure(space: Workspace) -> Iterator[str]:
    rows = _rows(space.parts(), space.plain_vectors(), space.peer_vectors("skipgram"), space.data)
    method = (
        "Schwartz's figures come from 8 billion words, ours from 76 million in 8 parts. Times are "
        "CPU times of one run."
    )
    yield "## Symmetric patterns"
    yield table("Schwartz's tables, speed and growth", method, ROW_HEADER, rows)


def _rows(
    corpus_parts: list[Path], plain: KeyedVectors, skipgram: KeyedVectors, data: Path
) -> list[Row]:
    """`plain` and `skipgram` are dense vectors of all the parts. Times are CPU times."""
    simlex_path = data / "eval" / "SimLex-999.txt"
    simlex = scored_pairs(simlex_path)
    dense = {"plain LBLM": plain, "skip-gram": skipgram}
    sizes = sorted({n for n in (1, 2, 4) if n < len(corpus_parts)} | {len(corpus_parts)})
    builds = {size: _built_apart(corpus_parts[:size]) for size in sizes}
    sp = builds[sizes[-1]].vectors
    unsigned = sp.with_settings(beta=0, workers=1)
    return [
        *_discovery(corpus_parts[:1], "one part"),
        *_discovery(corpus_parts, "all parts"),
        *_at_defaults(sp, dense, simlex),
        *_by_the_papers_protocol(sp, dense, simlex, _parts_of_speech(simlex_path)),
        *_antonym_examples({"patterns": sp, "beta=0": unsigned, "skip-gram": skipgram}, simlex),
        *_held_out_antonyms(sp, unsigned, data / "thesauri" / "roget"),
        *_features(corpus_parts, plain, simlex_path),
        *_growth(builds, simlex),
        _against_an_epoch(corpus_parts[0], builds[1]),
        _query_time(sp, skipgram),
    ]


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    started = time.process_time()
    return work(), time.process_time() - started


def _build(parts: list[Path], path: Path) -> float:
    vectors, seconds = _timed(lambda: PatternVectors(parts, workers=1))
    vectors.save(path)
    return seconds


def _built_apart(parts: list[Path]) -> Build:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors")
        costs = apart(_build, parts, path)
        return Build(PatternVectors.load(path), *costs)


def _similarities(vectors: Vectors, pairs: Iterable[tuple[Any, ...]]) -> np.ndarray:
    """A pair with an unknown word scores 0."""
    known = vectors.key_to_index
    return np.array(
        [vectors.similarity(a, b) if a in known and b in known else 0 for a, b, *_ in pairs]
    )


def _rho(vectors: Vectors, pairs: list[ScoredPair]) -> float:
    return spearmanr(_similarities(vectors, pairs), [pair.score for pair in pairs]).statistic


def _discovery(parts: list[Path], name: str) -> Iterator[Row]:
    found, seconds = _timed(lambda: discover_patterns(parts, workers=1))
    yield (
        f"Discovered patterns, {name}",
        "; ".join(f"{pattern} ({pattern.symmetry:.3f})" for pattern in found),
        "`discover_patterns` at its defaults: all that it returns, with the symmetry measure",
    )
    speed = count_words(parts, workers=1).total_words / seconds / 1e6
    yield f"Discovery speed, {name}", f"{speed:.1f} million words/s", "one core, reading included"


def _at_defaults(
    sp: PatternVectors, dense: dict[str, KeyedVectors], simlex: list[ScoredPair]
) -> Iterator[Row]:
    method = "Spearman's rho on all 999 pairs, no tuning; an unknown pair scores 0"
    yield "SimLex, pattern vectors", f"{_rho(sp, simlex):.3f}", method
    for name, vectors in dense.items():
        alone, joint = _rho(vectors, simlex), _rho(JointVectors(sp, vectors), simlex)
        figure = f"{alone:.3f} / {joint:.3f} ({joint - alone:+.3f})"
        yield f"SimLex, {name} alone / joint", figure, method


def _parts_of_speech(simlex: Path) -> np.ndarray:
    with simlex.open(encoding="utf-8") as lines:
        return np.array([row["POS"] for row in csv.DictReader(lines, delimiter="\t")])


def _by_the_papers_protocol(
    sp: PatternVectors, dense: dict[str, KeyedVectors], simlex: list[ScoredPair], tags: np.ndarray
) -> Iterator[Row]:
    first, second, known, scores = sp.match_pairs(simlex)
    scores, tags = scores[known], tags[known]
    grid = sp.similarities_by_settings(first, second, workers=1)
    cosines = {name: _similarities(vectors, simlex)[known] for name, vectors in dense.items()}

    def tuned(choices: dict[Any, np.ndarray], on: np.ndarray) -> np.ndarray:
        return choices[best_choice({key: ours[on] for key, ours in choices.items()}, scores[on])]

    results: dict[str, list[list[float]]] = {}
    for split in range(SPLITS):
        is_dev = np.random.default_rng(split).permutation(len(scores)) < len(scores) // 4
        models = {"pattern vectors": tuned(grid, is_dev)}
        for name, theirs in cosines.items():
            ours = models["pattern vectors"]
            blends = {w: w * ours + (1 - w) * theirs for w in np.linspace(0, 1, 21)}
            models |= {name: theirs, f"joint with {name}": tuned(blends, is_dev)}
        tests = [~is_dev & np.isin(tags, list(kept)) for kept in PARTS_OF_SPEECH.values()]
        for name, ours in models.items():
            rhos = [spearmanr(ours[test], scores[test]).statistic for test in tests]
            results.setdefault(name, []).append(rhos)
    for name, by_split in results.items():
        yield (
            f"SimLex 25/75, {name}: {' / '.join(PARTS_OF_SPEECH)}",
            " / ".join(f"{rho:.3f}" for rho in np.mean(by_split, axis=0)),
            f"tuned on 25% and tested on 75% of the {len(scores)} pairs with pattern evidence; "
            f"mean of {SPLITS} splits",
        )


def _antonym_examples(models: dict[str, Vectors], simlex: list[ScoredPair]) -> Iterator[Row]:
    deciles = [
        1
        + np.searchsorted(
            np.quantile(_similarities(vectors, simlex), np.arange(1, 10) / 10),
            _similarities(vectors, ANTONYM_EXAMPLES),
        )
        for vectors in models.values()
    ]
    for (first, second), ranks in zip(ANTONYM_EXAMPLES, np.transpose(deciles), strict=True):
        yield (
            f"{first} - {second}: {' / '.join(models)}",
            " / ".join(map(str, ranks)),
            "decile among the model's SimLex similarities; 1 is the least similar",
        )


def _held_out_antonyms(sp: PatternVectors, unsigned: PatternVectors, roget: Path) -> Iterator[Row]:
    common = set(sp.index_to_key[:COMMON_WORDS]) & set(unsigned)
    for relation in ("antonyms", "synonyms"):
        lines = (roget / f"{relation}.txt").read_text(encoding="utf-8").splitlines()
        pairs = [
            (head, word)
            for head, *related in (line.split("\t") for line in lines)
            for word in related
            if {head, word} <= common
        ]
        before, after = (
            vectors.similarities_between(
                *np.array([list(map(vectors.get_index, pair)) for pair in pairs], np.int32).T
            ).mean()
            for vectors in (unsigned, sp)
        )
        yield (
            f"Mean similarity of {relation}, without / with antonym patterns",
            f"{before:.3f} / {after:.3f} ({after - before:+.3f})",
            f"{len(pairs):,} Roget pairs of common words, which no setting was tuned on",
        )


def _features(parts: list[Path], plain: KeyedVectors, simlex: Path) -> Iterator[Row]:
    features = PatternFeatures("english")
    with Spool(Source.of(parts), 1) as spool:
        words = plain.index_to_key
        counts = [0] * FIRST_WORD + [spool.counts.get(word, 0) for word in words]
        vocabulary = Vocabulary(words, np.array(counts))
        features.count(spool, vocabulary, 1)
    published = features.publish(plain.vectors, vocabulary, workers=1)
    refined = keyed_vectors(words, published, None)
    for name, file, use in (
        ("SimLex", simlex, "a test set"),
        ("SimVerb-500", simlex.with_name("SimVerb-500-dev.txt"), "a development set"),
        ("MEN", simlex.with_name("MEN_dataset_lemma_form.dev"), "a development set"),
    ):
        before, after = (_rho(vectors, scored_pairs(file)) for vectors in (plain, refined))
        yield (
            f'{name}, plain LBLM / with `patterns="english"`',
            f"{before:.3f} / {after:.3f} ({after - before:+.3f})",
            f"the pattern step applied to the plain model's vectors; {use}",
        )


def _growth(builds: dict[int, Build], simlex: list[ScoredPair]) -> Iterator[Row]:
    for size, (sp, seconds, megabytes) in builds.items():
        yield (
            f"Pattern vectors of {size} of {max(builds)} parts: SimLex / words / time / memory",
            f"{_rho(sp, simlex):.3f} / {len(sp):,} / {seconds:.1f} s / {megabytes:,.0f} MB",
            "defaults, one worker; peak memory of a process of its own",
        )


def _against_an_epoch(part: Path, build: Build) -> Row:
    model = Word2Vec(workers=1, epochs=1)
    model.build_vocab(corpus_file=str(part))
    words = model.corpus_total_words
    _, seconds = _timed(lambda: model.train(corpus_file=str(part), total_words=words, epochs=1))
    return (
        "Building `PatternVectors` / one `Word2Vec` epoch",
        f"{build.seconds:.1f} s / {seconds:.1f} s",
        "one part, one worker; gensim's defaults and `corpus_file=`, without its vocabulary pass",
    )


def _query_time(sp: PatternVectors, dense: KeyedVectors) -> Row:
    words = [word for word in sp.index_to_key[:COMMON_WORDS:100] if word in dense]
    dense.fill_norms()
    ours = _timed(lambda: list(map(sp.most_similar, words)))[1] / len(words)
    theirs = _timed(lambda: list(map(dense.most_similar, words)))[1] / len(words)
    return (
        "`most_similar`, pattern vectors / gensim",
        f"{1000 * ours:.1f} ms / {1000 * theirs:.1f} ms ({ours / theirs:.1f} times)",
        f"mean over {len(words)} common words; gensim has {len(dense):,} x {dense.vector_size}",
    )
