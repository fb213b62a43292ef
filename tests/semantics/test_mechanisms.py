"""Each mechanism of the regulariser, on planted vectors: right with it, and wrong without it."""

from itertools import pairwise, product

import numpy as np
import pytest
from gensim.models import KeyedVectors

from gensim_semreg import Thesaurus, specialize
from gensim_semreg.semantics import constants, evidence, overlay, spreading
from gensim_semreg.semantics.objective import Pulls

SIZE = 64
STEMS = ["".join(letters) for letters in product("bdfgklmn", "aeiou", "prst", "aeiou")][::7]


class Planted:
    """Words with noisy vectors around named topics, among enough others to have ranks."""

    def __init__(self):
        self.random, self.topics = np.random.default_rng(0), {}
        self.rows, self.counts = {}, {}
        self.add(*(f"w{i}" for i in range(1500)), count=1000)

    def add(self, *words, topic=None, noise=1.0, count=500):
        centre = self.topics.setdefault(topic or object(), self.random.normal(size=SIZE))
        for word in words:
            self.rows[word] = bool(topic) * centre + noise * self.random.normal(size=SIZE)
            self.counts[word] = count
        return self

    def fitted(self, synonyms=(), antonyms=(), thesaurus=None, **settings):
        plain = KeyedVectors(SIZE)
        plain.add_vectors(list(self.rows), np.array(list(self.rows.values())))
        plain.expandos["count"] = np.array(list(self.counts.values()))
        return specialize(plain, thesaurus or Thesaurus(synonyms, antonyms), workers=1, **settings)


@pytest.fixture
def dictionary(monkeypatch):
    """Makes a few pairs count as a dictionary, and 1,500 words as a large vocabulary."""
    monkeypatch.setattr(overlay, "LARGEST_LIST", 0)
    monkeypatch.setattr(constants, "HALF_COMMON_RANK", 1500.0)


def the_text_chooses_the_sense(_):
    money, river = ([f"{topic}{i}" for i in range(20)] for topic in ("money", "river"))
    planted = Planted().add("bank", *money, topic="money").add(*river, topic="river", noise=0.3)
    vectors = planted.fitted(product(["bank"], money + river))
    return vectors.n_similarity(["bank"], river) < 0.35


def function_words_keep_out_of_it(_):
    vectors = Planted().add("he", count=10**6).add("helium").fitted([("he", "helium", 20)])
    return vectors.similarity("he", "helium") < 0.3


def definitions_relate_words(folder):
    rows = "".join(f"coffee,{word},definition\n" for word in ("bean", "roast", "drink"))
    (folder / "t.csv").write_text("w1,w2,synonym\n" + rows)
    planted = Planted().add("coffee", "bean", "roast", "drink", topic="cafe")
    before = planted.fitted(thesaurus=folder / "t.csv", semantic_weight=0)
    after = planted.fitted(thesaurus=folder / "t.csv")
    return after.similarity("coffee", "bean") > before.similarity("coffee", "bean") + 0.05


def polarity_travels_to_the_synonyms_of_antonyms(_):
    words = ["hot", "warm", "cold", "chilly"]
    vectors = Planted().add(*words, topic="heat").fitted([words[:2], words[2:]], [words[::2]])
    return vectors.similarity("warm", "chilly") < -0.2


def words_with_no_opposite_keep_their_places(_):
    planted = Planted().add("cup", "coffee", topic="cafe", count=5000, noise=0.5)
    planted.counts["coffee"], planted.rows["coffee"] = (
        1,
        planted.rows["coffee"] + planted.rows["w0"],
    )
    before = planted.fitted([("cup", "w1")], semantic_weight=0).similarity("cup", "coffee")
    vectors = planted.fitted(product(["cup"], ["w1", "w2", "w3"]))
    return vectors.similarity("cup", "coffee") > 0.85 * before


def rare_synonyms_come_after_common_ones(_):
    planted = Planted().add("big", "large", topic="size", count=5000)
    planted.add(*(f"x{i}" for i in range(9000)), count=2)
    planted.add("whopping", topic="size", count=1).add("small", topic="size", count=5000)
    synonyms = [("big", "large"), ("big", "whopping"), ("large", "whopping")]
    vectors = planted.fitted(synonyms, [(word, "small") for word in ("big", "large", "whopping")])
    return vectors.similarity("big", "large") > vectors.similarity("big", "whopping") + 0.04


def the_usual_antonym_is_the_most_opposite(_):
    others = [f"time{i}" for i in range(10)]
    planted = Planted().add("day", "night", *others, topic="time", count=5000)
    vectors = planted.fitted(product(["day", "night"], others), [("day", "night")])
    return vectors.similarity("day", "night") < -0.92


def inflected(planted):
    """Pairs of opposite stems, each with two forms."""
    offsets = {ending: 0.6 * planted.random.normal(size=SIZE) for ending in ("s", "ed")}
    for number, stem in enumerate(STEMS[:60]):
        planted.add(stem, topic=number // 2 + 1, noise=0.7)
        for ending, offset in offsets.items():
            planted.add(stem + ending, noise=0.6).rows[stem + ending] += planted.rows[stem] + offset
    return list(zip(STEMS[:60:2], STEMS[1:60:2], strict=True))


def forms_follow_their_bases(_):
    pairs = inflected(planted := Planted())
    vectors = planted.fitted(antonyms=pairs)
    return np.mean([vectors.similarity(a + "s", a) for a, _ in pairs]) > 0.78


def forms_keep_what_makes_them_forms(_):
    pairs = inflected(planted := Planted())
    vectors = planted.fitted(antonyms=pairs)
    steps = [
        vectors.get_vector(a + "ed", norm=True) - vectors.get_vector(a, norm=True) for a, _ in pairs
    ]
    return np.linalg.norm(np.mean(steps, axis=0)) > 0.17


def forms_oppose_the_same_form(_):
    pairs = inflected(planted := Planted())
    vectors = planted.fitted(antonyms=pairs)
    return np.mean([vectors.similarity(a + "s", b + "s") for a, b in pairs]) < -0.5


def accidents_of_spelling_stay(_):
    pairs = inflected(planted := Planted())
    base = pairs[0][0]
    vectors = planted.add(base + "s").fitted(antonyms=pairs)
    return vectors.similarity(base + "s", base) < 0.3


def close_words_follow(_):
    planted = Planted().add("good", "bad", topic="worth").add("gud", noise=0.3)
    planted.rows["gud"] += planted.rows["good"]
    return planted.fitted(antonyms=[("good", "bad")]).similarity("gud", "bad") < -0.6


def chains_do_not_collapse(_):
    words = [f"c{i}" for i in range(600)]
    planted = Planted().add(*words, topic="all")
    vectors = planted.fitted(pairwise(words))
    return (
        np.mean([vectors.similarity(*pair) for pair in zip(words, words[300:], strict=False)])
        < 0.45
    )


def no_pulls(*_):
    return Pulls.none()


@pytest.mark.parametrize(
    ("check", "home", "name", "off"),
    [
        (the_text_chooses_the_sense, constants, "SENSE_TEMPERATURE", 1e6),
        (function_words_keep_out_of_it, constants, "FUNCTION_WORDS", 0),
        (definitions_relate_words, constants, "DEFINITION_WEIGHT", 0),
        (polarity_travels_to_the_synonyms_of_antonyms, constants, "POLAR_RELEASE", 0),
        (words_with_no_opposite_keep_their_places, constants, "HOLD", 1e-3),
        (rare_synonyms_come_after_common_ones, constants, "RARITY_ANGLE", 0),
        (the_usual_antonym_is_the_most_opposite, evidence, "_usual_antonyms", no_pulls),
        (forms_follow_their_bases, constants, "FORM_WEIGHT", 0),
        (forms_keep_what_makes_them_forms, spreading, "_mean_offsets", None),
        (forms_oppose_the_same_form, spreading, "inherited_antonyms", no_pulls),
        (accidents_of_spelling_stay, constants, "FORM_TOLERANCE", 2),
        (close_words_follow, constants, "SIMILAR_COSINE", 1),
        (chains_do_not_collapse, constants, "REPULSION", 0),
    ],
    ids=lambda value: getattr(value, "__name__", "")[:50] if callable(value) else "",
)
def test_a_mechanism_is_needed(dictionary, monkeypatch, tmp_path, check, home, name, off):
    assert check(tmp_path)
    if name == "_mean_offsets":
        monkeypatch.setattr(spreading, "_has_an_offset", lambda *_: True)
        off = lambda _, plain: np.zeros((spreading.RULES, plain.shape[1]), np.float32)  # noqa: E731
    monkeypatch.setattr(home, name, off)
    assert not check(tmp_path)


def test_a_word_keeps_a_share_of_its_plain_vector(dictionary, monkeypatch):
    def kept():
        planted = Planted().add("hot", "cold", "warm", "weather", topic="heat")
        return planted.fitted([("hot", "warm", 9)], [("warm", "cold", 0.5)]).similarity(
            "cold", "weather"
        )

    with_share = kept()
    monkeypatch.setattr(constants, "PLAIN_SHARE", 0)
    assert with_share > kept() + 0.03


def test_the_order_of_the_rows_plays_no_part(dictionary):
    planted = Planted().add("big", "large", topic="size")
    last = planted.fitted([("big", "large")]).similarity("big", "large")
    planted.rows, planted.counts = (
        dict(reversed(d.items())) for d in (planted.rows, planted.counts)
    )
    assert planted.fitted([("big", "large")]).similarity("big", "large") == pytest.approx(
        last, 0.02
    )
