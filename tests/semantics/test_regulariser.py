from itertools import combinations, pairwise

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus, specialize
from gensim_semreg._util.arrays import padded, unit_rows
from gensim_semreg.semantics import Regulariser, SemanticSettings

WORDS = ["good", "bad", "nice", "awful", "table", "chair"]
THESAURUS = Thesaurus(
    synonyms=[("good", "nice"), ("bad", "dire"), ("dire", "awful")],
    antonyms=[("Good", "bad"), ("good", "bad")],
)


def random_rows(count, size=32, seed=0):
    return np.random.default_rng(seed).normal(size=(count, size)).astype(np.float32)


def keyed(words=WORDS, rows=None):
    rows = random_rows(len(words)) if rows is None else rows
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors(words, rows)
    return vectors


def regulariser_of(thesaurus, words, settings):
    return Regulariser(thesaurus, words, np.arange(len(words), 0, -1), settings)


def pulled(rows, locks=None, words=WORDS, thesaurus=THESAURUS, **settings):
    regulariser = regulariser_of(thesaurus, words, SemanticSettings(**settings))
    table = padded(rows, len(rows) + 10)
    locks = np.ones(len(table), np.float32) if locks is None else np.float32(locks)
    for job in range(50):
        regulariser.pull(table, locks, 1 / 50, 1 - job / 50, job)
    assert not table[len(rows) :].any()
    assert not table[:, rows.shape[1] :].any()
    return table[: len(rows), : rows.shape[1]]


@pytest.mark.parametrize("size", [2, 3, 10, 100, 300])
@pytest.mark.parametrize("common_direction", [0, 30])
def test_synonyms_meet_and_antonyms_part(size, common_direction):
    rows = random_rows(len(WORDS), size) + common_direction
    vectors = specialize(keyed(rows=rows), THESAURUS)
    assert vectors.similarity("good", "bad") < -0.8
    assert vectors.similarity("good", "nice") > 0.7
    assert vectors.similarity("bad", "awful") > 0.5  # only through a word that the vectors lack
    lengths = np.linalg.norm(vectors.vectors, axis=1)
    np.testing.assert_allclose(lengths, np.linalg.norm(rows, axis=1), rtol=1e-4)


def test_antonyms_with_one_vector_part():
    vectors = specialize(keyed(rows=np.ones((len(WORDS), 8), np.float32)), THESAURUS)
    assert vectors.similarity("good", "bad") < -0.8


def test_the_input_and_unrelated_words_are_left_alone():
    source = keyed(rows=random_rows(len(WORDS), 100))
    source.set_vecattr("good", "count", 7)
    before = source.vectors.copy()
    vectors = specialize(source, THESAURUS, keep_thesaurus_words=True)
    assert np.array_equal(source.vectors, before)
    assert source.index_to_key == WORDS
    assert np.array_equal(vectors["table"], source["table"])
    assert vectors.get_vecattr("good", "count") == 7


def test_kept_words_come_last_and_change_no_others():
    kept = specialize(keyed(), THESAURUS, keep_thesaurus_words=True, workers=1)
    assert kept.index_to_key == [*WORDS, "dire"]
    assert kept.similarity("dire", "bad") > 0.8
    assert np.array_equal(kept.vectors[:-1], specialize(keyed(), THESAURUS, workers=1).vectors)


def test_the_weight_sets_how_far_words_move():
    cosines = [
        specialize(keyed(), THESAURUS, semantic_weight=weight).similarity("good", "bad")
        for weight in (0, 0.003, 0.03, 1)
    ]
    assert cosines[0] == keyed().similarity("good", "bad")
    assert cosines == sorted(cosines, reverse=True)


def test_a_pair_past_the_margin_is_not_pulled():
    thesaurus = Thesaurus(antonyms=[("good", "bad")])
    loose = specialize(keyed(), thesaurus, semantic_margin=0.5).similarity("good", "bad")
    exact = specialize(keyed(), thesaurus, semantic_margin=None).similarity("good", "bad")
    assert exact < -0.98 < loose < -0.3
    met = keyed(["good", "bad"], np.array([[1, 0], [-0.6, 0.8]], np.float32))
    unpulled = specialize(met, thesaurus, semantic_margin=0.5)
    assert unpulled.similarity("good", "bad") == pytest.approx(-0.6, abs=0.01)


def test_a_chain_of_synonyms_does_not_collapse():
    words = [f"w{i}" for i in range(2000)]
    source = keyed(words, random_rows(2000, 64) + 1)
    chain = Thesaurus(pairwise(words))
    units = unit_rows(specialize(source, chain).vectors)
    assert (units[1:] * units[:-1]).sum(axis=1).mean() > 0.7
    assert abs((units[1000:] * units[:1000]).sum(axis=1).mean()) < 0.35
    units = unit_rows(specialize(source, chain, semantic_repulsion=0).vectors)
    assert (units[1000:] * units[:1000]).sum(axis=1).mean() > 0.6


def test_a_large_group_gathers(tmp_path):
    words = [f"w{i}" for i in range(3000)]
    (tmp_path / "group.txt").write_text(",".join(words))
    units = unit_rows(specialize(keyed(words), tmp_path / "group.txt").vectors)
    assert (units[1234:] * units[:-1234]).sum(axis=1).mean() > 0.6


def test_one_antonym_parts_two_words_with_many_synonyms():
    words = [f"w{i}" for i in range(60)]
    synonyms = [*combinations(words[:30], 2), *combinations(words[30:], 2)]
    vectors = specialize(keyed(words), Thesaurus(synonyms, [("w0", "w30")]))
    assert vectors.similarity("w0", "w30") < -0.5


def test_wordnet_on_a_few_words():
    words = ["pleasant", "unpleasant", "agreeable", "table", "the"]
    vectors = specialize(keyed(words, random_rows(5, 48)), "wordnet", keep_thesaurus_words=True)
    assert vectors.similarity("pleasant", "unpleasant") < -0.7
    assert vectors.similarity("pleasant", "agreeable") > 0.4
    assert vectors.similarity("hot", "cold") < -0.4
    assert abs(vectors.similarity("hot", "table")) < 0.4


def test_frozen_words_stay_and_others_come_to_them():
    rows, frozen = random_rows(len(WORDS)), np.array([word == "good" for word in WORDS])
    regulariser = regulariser_of(THESAURUS, WORDS, SemanticSettings())
    _, result = regulariser.publish(rows, frozen=frozen, workers=1, seed=1)
    assert np.array_equal(result[0], rows[0])
    assert keyed(rows=result).similarity("good", "bad") < -0.8


def test_a_single_table_is_published_as_trained():
    rows = random_rows(len(WORDS))
    settings = SemanticSettings(semantic_coupling=1, keep_thesaurus_words=True)
    extra, result = regulariser_of(THESAURUS, WORDS, settings).publish(
        rows, frozen=None, workers=1, seed=1
    )
    assert np.array_equal(result[:-1], rows)
    assert keyed(WORDS + extra, result).similarity("dire", "bad") > 0.5


@pytest.mark.parametrize("size", [2, 20])
@pytest.mark.parametrize("settings", [{}, {"semantic_margin": None, "semantic_repulsion": 0}])
def test_joint_training_turns_the_table_in_place(size, settings):
    rows = random_rows(len(WORDS), size)
    vectors = keyed(rows=pulled(rows, semantic_coupling=1, **settings))
    assert vectors.similarity("good", "bad") < -0.9
    assert vectors.similarity("bad", "awful") > 0.9
    assert np.array_equal(vectors["table"], rows[4])


def test_joint_training_respects_locks_and_no_coupling():
    rows = random_rows(len(WORDS))
    assert np.array_equal(pulled(rows), rows)
    result = pulled(rows, locks=[0, 1, 1, 1, 1, 1], semantic_coupling=1)
    assert np.array_equal(result[0], rows[0])
    assert keyed(rows=result).similarity("good", "bad") < -0.9


def test_a_listed_pair_overrules_the_bridges_between_it():
    bridges = [(word, f"bridge {i}") for word in ("good", "bad") for i in range(9)]
    thesaurus = Thesaurus(bridges, [("good", "bad")])
    rows = pulled(random_rows(len(WORDS)), thesaurus=thesaurus, semantic_coupling=1)
    assert keyed(rows=rows).similarity("good", "bad") < -0.9


spellings = st.sampled_from(["cat", "Cat", "cats", "dog", "dogs", "undog", "uncat", "a b", "é"])
pairs = st.lists(
    st.tuples(spellings, spellings, st.sampled_from([1e-40, 1e-3, 1, 1000])), max_size=6
)


@given(
    st.lists(spellings, unique=True),
    pairs,
    pairs,
    st.integers(1, 20),
    st.sampled_from([0, 1e-25, 1, 1e25]),
    st.sampled_from([0, 1e-40, 1, 1e6]),
    st.sampled_from([0, 0.5, 1]),
)
def test_any_input_gives_finite_reproducible_vectors(
    words, synonyms, antonyms, size, scale, weight, coupling
):
    words = [*words, "anchor"]
    thesaurus = Thesaurus([*synonyms, ("anchor", "ANCHOR")], antonyms)
    settings = {"semantic_weight": weight, "semantic_coupling": coupling}
    regulariser = regulariser_of(
        thesaurus, words, SemanticSettings(**settings, keep_thesaurus_words=True)
    )
    rows = random_rows(len(words), size) * np.float32(scale)
    extra, first = regulariser.publish(rows, frozen=None, workers=1, seed=3)
    assert first.shape == (len(words) + len(extra), size)
    assert first.dtype == np.float32
    assert np.isfinite(first).all()
    assert np.array_equal(first, regulariser.publish(rows, frozen=None, workers=1, seed=3)[1])
    assert np.isfinite(pulled(rows, None, words, thesaurus, **settings)).all()


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"semantic_weight": -1}, ValueError, "semantic_weight"),
        ({"semantic_margin": "wide"}, TypeError, "semantic_margin"),
        ({"semantic_coupling": 1}, TypeError, "semantic_coupling"),
        ({"keep_thesaurus_words": "no"}, TypeError, "True or False"),
        ({"weight": 2}, TypeError, "weight"),
        ({"workers": 0}, ValueError, "workers"),
        ({"keyed_vectors": {"good": [1.0]}}, TypeError, "KeyedVectors"),
        ({"keyed_vectors": keyed(rows=np.full((6, 2), np.nan))}, ValueError, "'good' holds NaN"),
        ({"thesaurus": Thesaurus([("gut", "prima")])}, ValueError, "no word.*'gut'.*'good'"),
        ({"thesaurus": Thesaurus()}, ValueError, "no word of the thesaurus"),
    ],
)
def test_bad_arguments_are_explained(options, error, cause):
    with pytest.raises(error, match=cause):
        specialize(**{"keyed_vectors": keyed(), "thesaurus": THESAURUS} | options)
