"""Other thesauri and languages, words that a thesaurus lacks, and the vectors at work."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors

from gensim_semreg import (
    SemRegLBLM,
    Thesaurus,
    evaluate_opposites,
    evaluate_separation,
    export_solr,
    specialize,
)
from gensim_semreg.evaluation.opposites import OppositesScore, Question, read_questions
from gensim_semreg.thesaurus.wordnet import Wordnet

from .harness import Row, table
from .scoreboard import ANALOGY_WORDS, Scoreboard, correlation
from .workspace import Workspace

GERMAN_TEXTS = Path("/usr/share/games/fortunes/de")
GERMAN_ADJECTIVES = """gut schlecht, groß klein, alt jung, lang kurz, reich arm, stark schwach,
    schnell langsam, warm kalt, klug dumm, schwer leicht, richtig falsch, schön häßlich,
    voll leer, hart weich, schwarz weiß, laut still, dick dünn, süß bitter, gesund krank,
    tot lebendig, früh spät, eigen fremd, männlich weiblich, öffentlich privat"""


def measure(space: Workspace) -> Iterator[str]:
    model, plain = space.model(), space.plain_vectors()
    rows = [
        *_closest_opposites(plain, model.thesaurus, space.data),
        _withheld_words(plain, model.thesaurus),
        _english_inflections(model.wv, plain),
        _german_inflections(),
        _italian(space),
        *_at_work(model, plain, space),
    ]
    method = "With WordNet on the English corpus, unless stated."
    yield table("Further measures", method, ["", "Figure", "Beside"], rows)


def _closest_opposites(plain: KeyedVectors, wordnet: Thesaurus, data: Path) -> Iterator[Row]:
    roget = data / "thesauri" / "roget"
    both = wordnet | Thesaurus.from_lists(roget / "synonyms.txt", roget / "antonyms.txt")
    for label, size, thesaurus, weight in [
        ("with `keep_thesaurus_words`", 790, wordnet, 1),
        ("with that and `semantic_weight=5`", 790, wordnet, 5),
        ("with `keep_thesaurus_words` and Roget", 950, both, 1),
    ]:
        vectors = specialize(plain, thesaurus, keep_thesaurus_words=True, semantic_weight=weight)
        path = data / "gre" / f"testset{size}.txt"
        yield (
            f"GRE-{size}, {label}",
            f"{evaluate_opposites(vectors, path).f1:.3f}",
            f"looking the answer up: {_looked_up(thesaurus, read_questions(path)).f1:.3f}",
        )


def _looked_up(thesaurus: Thesaurus, questions: Sequence[Question]) -> OppositesScore:
    """The strongest listed antonym among the choices; no answer if none is listed."""
    outcomes = []
    for target, choices, answer in questions:
        listed = [word for word in thesaurus.antonyms(target) if word in choices]
        outcomes += [word == answer for word in listed[:1]]
    return OppositesScore(sum(outcomes), len(outcomes), len(questions))


def _withheld_words(plain: KeyedVectors, wordnet: Thesaurus) -> Row:
    spellings, graph = sorted({word.lower() for word in wordnet.words}), wordnet.graph
    is_withheld = np.random.default_rng(0).random(len(spellings)) < 0.2
    withheld = set(itertools.compress(spellings, is_withheld))
    spelled = np.array(graph.words, object)[graph.pairs]
    synonyms, antonyms = (
        [pair for pair in spelled[kind] if withheld & {pair[0].lower(), pair[1].lower()}]
        for kind in (graph.weights > 0, graph.weights < 0)
    )
    after, before = (
        evaluate_separation(vectors, Thesaurus(synonyms, antonyms)).auc
        for vectors in (specialize(plain, wordnet.without(withheld)), plain)
    )
    label = "AUC of synonyms over antonyms, for the one word in five left out of the thesaurus"
    return label, f"{after:.3f}", f"plain: {before:.3f}"


def _english_inflections(vectors: KeyedVectors, plain: KeyedVectors) -> Row:
    common = set(plain.index_to_key[:ANALOGY_WORDS])

    def form(word: str, end: str) -> list[str]:
        stems = word, word + word[-1], word.removesuffix("e"), re.sub("y$", "i", word)
        return [stem + end for stem in stems if stem + end in common][:1]

    net = Wordnet.shipped()
    antonyms = np.array(net.words, object)[net.sense_words][net.sense_links["antonym"]].tolist()
    pairs = {
        pair
        for (a, b), end in itertools.product(antonyms, ("s", "ed", "ing", "er", "est"))
        for pair in itertools.product(form(a, end), form(b, end))
    }
    return _top_five("Inflected opposites (wins, loses) in the top five", vectors, plain, pairs)


def _german_inflections() -> Row:
    texts = sorted(path for path in GERMAN_TEXTS.glob("*") if not path.suffix and path.is_file())
    if not texts:
        raise FileNotFoundError(f"{GERMAN_TEXTS} is empty: install Debian's fortunes-de")
    plain = SemRegLBLM(texts, prose="de").wv
    bases = [(a, b) for a, b in map(str.split, GERMAN_ADJECTIVES.split(","))]
    forms = {(a + end, b + end) for a, b in bases for end in ("e", "en", "er", "es", "em")}
    pairs = {(a, b) for a, b in forms if a in plain and b in plain}
    label = f"The same in German, from {len(bases)} listed pairs and half a million words"
    return _top_five(label, specialize(plain, Thesaurus(antonyms=bases)), plain, pairs)


def _top_five(
    label: str, vectors: KeyedVectors, plain: KeyedVectors, pairs: set[tuple[str, str]]
) -> Row:
    asked = pairs | {(b, a) for a, b in pairs}
    after, before = (
        np.mean([b in dict(v.most_similar(negative=[a], topn=5)) for a, b in asked])
        for v in (vectors, plain)
    )
    return label, f"{after:.0%}", f"plain: {before:.0%}"


def _italian(space: Workspace) -> Row:
    plain = SemRegLBLM(space.italian()).wv
    vectors = specialize(plain, space.data / "thesauri" / "omw" / "wn-data-ita.tab.xz")
    pairs = space.data / "italian" / "simlex-italian.txt"
    after, before = (correlation(v, pairs) for v in (vectors, plain))
    label = "Italian SimLex, from 6 million words and the Open Multilingual Wordnet"
    return label, f"{after:.3f}", f"plain: {before:.3f}"


def _at_work(model: SemRegLBLM, plain: KeyedVectors, space: Workspace) -> Iterator[Row]:
    board, plain_board = (Scoreboard(v, space.data / "board") for v in (model.wv, plain))
    for label, method in [
        ("`sentence_vectors`: a paraphrase by negation comes first", Scoreboard.negation),
        ("`sentence_vectors`: sentence similarity", Scoreboard.sentence_vectors),
    ]:  # fmt: skip
        yield label, f"{method(board):.3f}", f"plain: {method(plain_board):.3f}"
    rules = export_solr(model, path := space.work / "synonyms.txt")
    precision, coverage = board.rules(path)
    label = "`export_solr`: expansions that people wrote in the word's place"
    yield label, f"{precision:.0%}", f"{rules:,} rules, for {coverage:.0%} of the words asked"
    model.subwords = True
    ours, peer = map(_typos_understood, (model.wv, space.peer_vectors("fasttext")))
    label = "`subwords`: a typo has its word in the top ten"
    yield label, f"{ours:.0%}", f"FastText of 19 million words: {peer:.0%}"


def _typos_understood(vectors: KeyedVectors) -> float:
    rng, found = np.random.default_rng(0), []
    for word in sorted(w for w in vectors.index_to_key[100:5000] if len(w) >= 5)[::12]:
        i, letter = rng.integers(len(word) - 1), chr(ord("a") + rng.integers(26))
        a, b = word[i : i + 2]
        typo = word[:i] + rng.choice([b, letter + a + b, letter + b, b + a]) + word[i + 2 :]
        if typo not in vectors.key_to_index:
            found.append(word in dict(vectors.most_similar(typo)))
    return np.mean(found)
