"""Words that the thesaurus lacks, on planted vectors in several languages."""

import itertools

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus, specialize
from gensim_semreg.corpus.forms import MAX_AFFIX, MIN_STEM, affix_links

SIZE = 64
# The ending of the form that a thesaurus lists, then other forms; "{}" is the stem.
LANGUAGES = {
    "english": ("abcdefghiklmnoprstuw", ["{}", "{}s", "{}ed", "{}ing"]),
    "german": ("abdefghiklmnorstuäöü", ["{}en", "{}t", "{}st", "{}end"]),
    "russian": ("абвгдезиклмнопрстуя", ["{}ать", "{}ет", "{}ли", "{}ющий"]),
}


def stems(letters, count, random):
    return ["".join(random.choice(list(letters), 6)) for _ in range(count)]


def keyed(rows):
    vectors = KeyedVectors(SIZE)
    vectors.add_vectors(list(rows), np.array(list(rows.values()), np.float32))
    return vectors


def opposites(vectors, word):
    return [other for other, _ in vectors.most_similar(negative=[word], topn=5)]


@pytest.mark.parametrize("language", LANGUAGES)
def test_inflected_words_find_their_inflected_opposites(language):
    letters, forms = LANGUAGES[language]
    random = np.random.default_rng(0)
    pairs = list(zip(stems(letters, 20, random), stems(letters, 20, random), strict=True))
    offsets, rows = random.normal(size=(len(forms), SIZE)), {}
    for pair in pairs:
        topic = random.normal(size=SIZE)  # the text puts opposites close together
        for stem in pair:
            meaning = topic + 0.5 * random.normal(size=SIZE)
            for form, offset in zip(forms, offsets, strict=True):
                rows[form.format(stem)] = meaning + 0.5 * offset + 0.5 * random.normal(size=SIZE)
    thesaurus = Thesaurus(antonyms=[map(forms[0].format, pair) for pair in pairs])
    vectors = specialize(keyed(rows), thesaurus)
    for form, pair in itertools.product(forms[1:], pairs):
        word, opposite = map(form.format, pair)
        assert opposite in opposites(vectors, word)
        assert vectors.similarity(word, opposite) < -0.5
        assert vectors.similarity(word, forms[0].format(pair[0])) > 0.4


@pytest.mark.parametrize(("negated", "noun"), [("un{}", "{}ness"), ("{}siz", "{}lik")])
def test_affixes_mean_what_the_thesaurus_shows(negated, noun):
    random = np.random.default_rng(1)
    bases, fellows = (stems("abcdefghijklmnop", 30, random) for _ in range(2))
    words = fellows + [form.format(base) for base in bases for form in ("{}", negated, noun)]
    plain = keyed({word: random.normal(size=SIZE) for word in words})
    thesaurus = Thesaurus(
        synonyms=[*zip(bases, fellows, strict=True), *((b, noun.format(b)) for b in bases[:10])],
        antonyms=[(base, negated.format(base)) for base in bases[:10]],
    )
    vectors = specialize(plain, thesaurus)
    for base in bases[10:]:
        assert vectors.similarity(base, negated.format(base)) < -0.4
        assert vectors.similarity(base, noun.format(base)) > 0.4
    unspread = specialize(plain, thesaurus, semantic_spreading=False)
    assert np.array_equal(unspread[negated.format(bases[-1])], plain[negated.format(bases[-1])])


@pytest.mark.parametrize(
    ("affixed", "offset"), [("un{}", 0), ("un{}", 0.5), ("{}less", 0), ("{}los", 0.5)]
)
def test_an_affix_that_the_thesaurus_does_not_explain_carries_nothing(affixed, offset):
    """A prefix never passes for an inflection; nor does a suffix that is rare or has no offset."""
    random = np.random.default_rng(2)
    count = 8 if affixed == "{}los" else 40
    bases, others = (stems("abcdefghijk", count, random) for _ in range(2))
    shift, rows = offset * random.normal(size=SIZE), {}
    for base, other in zip(bases, others, strict=True):
        topic = 1.7 * random.normal(size=SIZE)
        rows |= {word: topic + random.normal(size=SIZE) for word in (base, other)}
        rows[affixed.format(base)] = rows[base] + shift + 0.7 * random.normal(size=SIZE)
    plain = keyed(rows | {f"w{i}": random.normal(size=SIZE) for i in range(2000)})
    vectors = specialize(plain, Thesaurus(antonyms=zip(bases[:4], others[:4], strict=True)))
    for base in bases[:4]:
        word = affixed.format(base)
        assert vectors.similarity(word, base) < plain.similarity(word, base)


def test_close_words_follow_and_far_words_stay():
    random = np.random.default_rng(3)
    rows = {f"w{i}": random.normal(size=SIZE) for i in range(2000)}
    for i in range(1000):
        rows[f"twin{i}"] = rows[f"w{i}"] + 0.2 * random.normal(size=SIZE)
    thesaurus = Thesaurus(antonyms=[(f"w{i}", f"w{i + 500}") for i in range(500)])
    plain = keyed(rows)
    vectors = specialize(plain, thesaurus, workers=2)
    assert np.mean([vectors.similarity(f"twin{i}", f"w{i + 500}") for i in range(500)]) < -0.7
    moved = np.linalg.norm(vectors.vectors - plain.vectors, axis=1)
    assert moved[1000:2000].mean() < 0.02 * moved[:1000].mean()


@given(st.lists(st.text("abя", max_size=7), unique=True, max_size=40))
def test_links_join_words_that_differ_at_one_end_as_their_rule_says(words):
    changes = {}
    for first, second, rule in zip(*affix_links(words), strict=True):
        pair = words[first], words[second]
        readings = {0: pair, 1: tuple(word[::-1] for word in pair)}
        possible = set()
        for end, (a, b) in readings.items():
            stem = next(i for i in itertools.count() if a[i : i + 1] != b[i : i + 1])
            if stem >= MIN_STEM and max(len(a), len(b)) - stem <= MAX_AFFIX:
                possible.add((end, a[stem:], b[stem:]))
        changes[rule] = changes.get(rule, possible) & possible
    assert all(changes.values())


def test_links_need_a_second_pair_and_skip_phrases_and_numbers():
    words = ["walk", "walked", "jump", "jumped", "walker", "x_ray", "x_rayed", "190", "190ed"]
    links = affix_links(words)
    assert sorted(map(sorted, zip(links.first, links.second, strict=True))) == [[0, 1], [2, 3]]
