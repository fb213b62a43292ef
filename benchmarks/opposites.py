"""What a thesaurus does to plain vectors: opposites, similarity, analogies and unlisted words."""

import itertools
import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import spearmanr

from gensim_semreg import SemRegLBLM, Thesaurus, evaluate_separation, specialize
from gensim_semreg.evaluation.opposites import (
    OppositesScore,
    Question,
    answer_questions,
    read_questions,
)
from gensim_semreg.thesaurus.wordnet import SHIPPED_TABLE, Wordnet

from .harness import ROW_HEADER, Row, table
from .workspace import Workspace

Pair = tuple[str, str]

PAPERS_OBJECTIVE = {"semantic_margin": None, "semantic_repulsion": 0, "semantic_spreading": False}
COMMON_WORDS = 30_000
ORDINARY_WORDS = ("france", "dog", "tuesday", "was")
INFLECTED_EXAMPLES = (("increased", "decreased"), ("higher", "lower"), ("wins", "loses"))
GERMAN_TEXTS = Path("/usr/share/games/fortunes/de")
GERMAN_ADJECTIVES = """gut schlecht, groß klein, alt jung, lang kurz, reich arm, stark schwach,
    schnell langsam, warm kalt, klug dumm, schwer leicht, richtig falsch, schön häßlich,
    voll leer, hart weich, schwarz weiß, laut still, dick dünn, süß bitter, gesund krank,
    tot lebendig, früh spät, eigen fremd, männlich weiblich, öffentlich privat"""


def measure(space: Workspace) -> Iterator[str]:
    plain = space.plain_vectors()
    german = sorted(path for path in GERMAN_TEXTS.glob("*") if not path.suffix and path.is_file())
    if not german:
        raise FileNotFoundError(f"{GERMAN_TEXTS} is empty: install Debian's fortunes-de")
    rows = _quality(plain, space.data) + _speed(plain) + _german_inflections(german)
    method = "The regulariser at its defaults, on our plain vectors of 76 million words."
    yield "## Thesauri"
    yield table("Opposites", method, ROW_HEADER, rows)


def _quality(plain: KeyedVectors, data: Path) -> list[Row]:
    """`plain` are vectors of the English corpus, trained without a thesaurus."""
    started = time.process_time()
    wordnet = Thesaurus.wordnet()
    seconds = time.process_time() - started
    roget = data / "thesauri" / "roget"
    both = wordnet | Thesaurus.from_lists(roget / "synonyms.txt", roget / "antonyms.txt")
    vectors = {
        "plain": plain,
        "WordNet": _specialized(plain, wordnet),
        "WordNet and Roget": _specialized(plain, both),
        "WordNet, Zweig's objective": _specialized(plain, wordnet, **PAPERS_OBJECTIVE),
    }
    return [
        *_closest_opposites(vectors, {"WordNet": wordnet, "WordNet and Roget": both}, data),
        *_similarity(vectors, data / "eval"),
        *_analogies(vectors),
        *_withheld_words(plain, wordnet),
        *_english_inflections(vectors["WordNet"], plain),
        *_neighbours(vectors["WordNet"]),
        ("Opening `Thesaurus.wordnet()`", f"{seconds:.2f} s", "CPU time"),
        ("Its table", f"{SHIPPED_TABLE.stat().st_size / 1e6:.1f} MB", "file size"),
    ]


def _speed(plain: KeyedVectors, count: int = 400_000, size: int = 300) -> list[Row]:
    """`specialize` beside gensim's reading of as many vectors from text. Takes a minute or two."""
    random = np.random.default_rng(0)
    respelled = (word + end for end in ("", *"qxzj") for word in plain.index_to_key)
    words = list(dict.fromkeys(respelled))[:count]
    rows = np.resize(plain.vectors, (count, plain.vector_size))
    rows = rows @ random.standard_normal((plain.vector_size, size), np.float32)
    line = " ".join(["%s"] + ["%.5f"] * size) + "\n"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "vectors.txt")
        with path.open("w", encoding="utf-8") as stream:
            stream.write(f"{count} {size}\n")
            stream.writelines(line % (w, *row.tolist()) for w, row in zip(words, rows, strict=True))
        started = time.process_time()
        vectors = KeyedVectors.load_word2vec_format(path)
        loaded = time.process_time()
    specialize(vectors, "wordnet", workers=1)
    figure = f"{time.process_time() - loaded:.1f} s against {loaded - started:.1f} s"
    method = "CPU time with WordNet, against `load_word2vec_format`; projected plain vectors"
    return [(f"`specialize` on {count:,} x {size}", figure, method)]


def _german_inflections(texts: Iterable[Path]) -> list[Row]:
    """Inflected opposites, from German prose and a thesaurus of a few uninflected adjectives."""
    lines = (line for path in texts for line in path.read_text("utf-8").lower().splitlines())
    corpus = [re.findall(r"\w+|[^\w\s]", line) for line in lines]
    plain = SemRegLBLM(corpus, workers=1).wv
    bases = [(a, b) for a, b in map(str.split, GERMAN_ADJECTIVES.split(","))]
    vectors = specialize(plain, Thesaurus(antonyms=bases), workers=1)
    forms = [(a + end, b + end) for a, b in bases for end in ("e", "en", "er", "es", "em")]
    pairs = [(a, b) for a, b in forms if a in plain and b in plain]
    method = f"{len(bases)} listed pairs of adjectives; {sum(map(len, corpus)):,} words of text"
    return [_top_five("German inflected opposites", vectors, plain, pairs, method)]


def _specialized(plain: KeyedVectors, thesaurus: Thesaurus, **settings: object) -> KeyedVectors:
    return specialize(plain, thesaurus, keep_thesaurus_words=True, workers=1, **settings)


def _closest_opposites(
    vectors: dict[str, KeyedVectors], thesauri: dict[str, Thesaurus], data: Path
) -> Iterator[Row]:
    for size in 790, 950:
        questions = read_questions(data / "gre" / f"testset{size}.txt")
        for name, words in vectors.items():
            yield _gre(f"GRE-{size} F1, {name}", answer_questions(words, questions))
        for name, thesaurus in thesauri.items():
            yield _gre(f"GRE-{size} F1, look-up in {name}", _looked_up(thesaurus, questions))
            listed = [q for q in questions if q.answer in thesaurus.antonyms(q.target)]
            unlisted = [q for q in questions if q not in listed]
            for label, part in ("listed", listed), ("unlisted", unlisted):
                score = answer_questions(vectors[name], part)
                yield _gre(f"GRE-{size} F1, {name}, {label} answers", score)


def _gre(label: str, score: OppositesScore) -> Row:
    counts = f"{score.correct} correct of {score.answered} answered, of {score.total}"
    return label, f"{score.f1:.3f}", counts


def _looked_up(thesaurus: Thesaurus, questions: Sequence[Question]) -> OppositesScore:
    """The strongest listed antonym among the choices; no answer if none is listed."""
    outcomes = []
    for target, choices, answer in questions:
        listed = [word for word in thesaurus.antonyms(target) if word in choices]
        outcomes += [word == answer for word in listed[:1]]
    return OppositesScore(sum(outcomes), len(outcomes), len(questions))


def _similarity(vectors: dict[str, KeyedVectors], folder: Path) -> Iterator[Row]:
    def lines(name: str) -> list[list[str]]:
        return [line.split() for line in (folder / name).read_text("utf-8").splitlines()]

    sets = {
        "SimLex-999": [(a, b, score) for a, b, _, score, *_ in lines("SimLex-999.txt")[1:]],
        "SimVerb-500-dev": [(a, b, score) for a, b, _, score, *_ in lines("SimVerb-500-dev.txt")],
        "MEN dev": [(a[:-2], b[:-2], score) for a, b, score in lines("MEN_dataset_lemma_form.dev")],
    }
    for (label, pairs), (name, words) in itertools.product(sets.items(), vectors.items()):
        known = [
            (words.similarity(a, b), float(s)) for a, b, s in pairs if a in words and b in words
        ]
        method = f"Spearman on {len(known)} of {len(pairs)} pairs"
        method += "; the defaults were tuned on it" * ("dev" in label and name == "WordNet")
        yield f"{label}, {name}", f"{spearmanr(known)[0]:.3f}", method


def _analogies(vectors: dict[str, KeyedVectors]) -> Iterator[Row]:
    index = vectors["plain"].key_to_index
    lines = map(str.split, Path(datapath("questions-words.txt")).read_text().lower().splitlines())
    questions = np.array(
        [[index[w] for w in q] for q in lines if q[0] != ":" and index.keys() >= set(q)]
    )
    searches = [(name, COMMON_WORDS) for name in vectors]
    searches += [
        ("plain", len(index)),
        ("WordNet", len(index)),
        ("WordNet", len(vectors["WordNet"])),
    ]
    for name, limit in searches:
        asked = questions[questions.max(axis=1) < limit]
        right = _solved(vectors[name].get_normed_vectors()[:limit], asked)
        method = f"3CosAdd on the {len(asked):,} questions whose words the corpus has in this range"
        yield f"Google analogies among {limit:,} words, {name}", f"{right:.3f}", method


def _solved(units: np.ndarray, questions: np.ndarray) -> float:
    right = 0
    for batch in np.array_split(questions, len(questions) // 256 + 1):
        a, b, c, answers = batch.T
        scores = (units[b] - units[a] + units[c]) @ units.T
        np.put_along_axis(scores, batch[:, :3], -np.inf, axis=1)
        right += np.count_nonzero(scores.argmax(axis=1) == answers)
    return right / len(questions)


def _direct_pairs() -> tuple[list[Pair], list[Pair]]:
    """WordNet's own synonyms and antonyms, without what the expansion adds."""
    net = Wordnet.shipped()
    words = np.array(net.words, object)[net.sense_words]
    synsets = np.split(words, np.flatnonzero(np.diff(net.sense_synsets)) + 1)
    synonyms = [pair for synset in synsets for pair in itertools.combinations(synset, 2)]
    return synonyms, [(a, b) for a, b in words[net.sense_links["antonym"]]]


def _withheld_words(plain: KeyedVectors, wordnet: Thesaurus) -> Iterator[Row]:
    spellings = sorted({word.lower() for word in wordnet.words})
    withheld = set(
        itertools.compress(spellings, np.random.default_rng(0).random(len(spellings)) < 0.2)
    )
    graph = wordnet.graph
    spelled = np.array(graph.words, object)[graph.pairs]
    tests = {
        "all": (spelled[graph.weights > 0], spelled[graph.weights < 0]),
        "direct": _direct_pairs(),
    }
    rest = wordnet.without(withheld)
    vectors = {
        "plain": plain,
        "WordNet": specialize(plain, rest, workers=1),
        "WordNet without spreading": specialize(plain, rest, workers=1, semantic_spreading=False),
    }
    for label, kinds in tests.items():
        test = Thesaurus(
            *([p for p in pairs if withheld & {p[0].lower(), p[1].lower()}] for pairs in kinds)
        )
        for name, words in vectors.items():
            report = evaluate_separation(words, test)
            method = (
                f"{len(report.synonyms):,} synonym and {len(report.antonyms):,} antonym pairs of "
                "the one word in five whose relations were removed"
            )
            yield f"AUC of withheld words, {label} pairs, {name}", f"{report.auc:.3f}", method


def _english_inflections(vectors: KeyedVectors, plain: KeyedVectors) -> Iterator[Row]:
    def forms(word: str, end: str) -> list[str]:
        stems = word, word + word[-1], word.removesuffix("e"), re.sub("y$", "i", word)
        return [s + end for s in stems if plain.key_to_index.get(s + end, np.inf) < COMMON_WORDS][
            :1
        ]

    for word, opposite in INFLECTED_EXAMPLES:
        found = _most_opposite(vectors, word)
        yield f"Most opposite to {word}", ", ".join(found), f"WordNet; {opposite} is wanted"
    antonyms = sorted(set(_direct_pairs()[1]))
    for end in "s", "ed", "ing", "er", "est":
        pairs = [p for a, b in antonyms for p in itertools.product(forms(a, end), forms(b, end))]
        method = f"WordNet's direct antonyms, spelled with -{end}, among the commonest words"
        yield _top_five(f"Inflected opposites in -{end}", vectors, plain, pairs, method)


def _top_five(
    label: str, vectors: KeyedVectors, plain: KeyedVectors, pairs: list[Pair], method: str
) -> Row:
    asked = [*pairs, *((b, a) for a, b in pairs)]
    after, before = (
        np.mean([b in _most_opposite(v, a) for a, b in asked]) for v in (vectors, plain)
    )
    return (
        f"{label}, in the top five",
        f"{after:.0%} (plain {before:.0%})",
        f"{len(asked)} words; {method}",
    )


def _most_opposite(vectors: KeyedVectors, word: str) -> list[str]:
    return [other for other, _ in vectors.most_similar(negative=[word], topn=5)]


def _neighbours(vectors: KeyedVectors) -> Iterator[Row]:
    for word in ORDINARY_WORDS:
        nearest = [other for other, _ in vectors.most_similar(word, topn=8)]
        yield f"Nearest to {word}", ", ".join(nearest), "WordNet"
