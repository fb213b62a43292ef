"""What real text and WordNet give, and that a user's own pairs hold against both."""

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import lee_corpus_list

from gensim_semreg import SemRegLBLM, Thesaurus, specialize


@pytest.fixture(scope="module")
def news():
    return SemRegLBLM(lee_corpus_list, min_count=2, workers=1).wv


@pytest.fixture(scope="module")
def wordnet():
    return Thesaurus.wordnet()


@pytest.fixture(scope="module")
def fitted(news, wordnet):
    return specialize(news, wordnet, workers=1)


@pytest.mark.parametrize("pair", ["good bad", "war peace", "strong weak", "win lose", "high low"])
def test_the_usual_antonym_is_the_most_opposite_word(fitted, pair):
    word, antonym = pair.split()
    assert fitted.most_similar(negative=[word], topn=1)[0][0] == antonym


@pytest.mark.parametrize("word", ["airport", "river", "tuesday", "john", "seven", "woman"])
def test_a_word_with_no_opposite_has_none_that_looks_sure(fitted, word):
    assert fitted.most_similar(negative=[word], topn=1)[0][1] < 0.6


@pytest.mark.parametrize("pair", ["went go", "felt feel", "children child", "largest large"])
def test_forms_stay_with_their_bases(fitted, pair):
    assert fitted.similarity(*pair.split()) > 0.4


def test_inflected_pairs_agree_with_their_bases(fitted):
    assert max(fitted.similarity("higher", "lower"), fitted.similarity("won", "lost")) < -0.4
    assert min(fitted.similarity("man", "woman"), fitted.similarity("men", "women")) > -0.1


def test_a_users_pairs_hold_against_a_dictionary(news, wordnet, tmp_path):
    opposed = [("Big", "Large"), ("say", "tell"), ("man", "woman"), ("the", "police")]
    joined = [("good", "bad"), ("war", "river")]
    both = wordnet | Thesaurus(joined, opposed)
    vectors = specialize(news, both, workers=1)
    assert max(vectors.similarity(a.lower(), b.lower()) for a, b in opposed) < -0.8
    assert min(vectors.similarity(*pair) for pair in joined) > 0.8


def test_a_later_list_holds_against_an_earlier_one_after_a_save(news, tmp_path):
    words = news.index_to_key[100:120]
    earlier = Thesaurus([(a, b) for a in words for b in words])
    (earlier | Thesaurus(antonyms=[words[:2]])).save(tmp_path / "both.csv")
    assert specialize(news, tmp_path / "both.csv").similarity(*words[:2]) < -0.6


def test_the_later_thesaurus_wins_across_case():
    both = Thesaurus(antonyms=[("Good", "Bad")]) | Thesaurus([("good", "bad")])
    assert both.related("Good") == {"bad": 1}


@pytest.mark.parametrize("listed", [("good", "bad"), ("Good", "BAD")])
def test_every_casing_moves(wordnet, listed):
    words = ["good", "bad", "Good", "Bad", "GOOD", "BAD", "nice"]
    plain = KeyedVectors(50)
    plain.add_vectors(words, 1 + np.random.default_rng(0).normal(size=(len(words), 50)))
    vectors = specialize(plain, Thesaurus([("good", "nice")]) | Thesaurus(antonyms=[listed]))
    assert max(vectors.similarity(*pair) for pair in (words[:2], words[2:4], words[4:6])) < -0.7
