import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus
from gensim_semreg._util.archive import Archive
from gensim_semreg.corpus.spelling import match
from gensim_semreg.thesaurus import as_thesaurus

SIZES = Thesaurus(
    synonyms=[("big", "large"), ("big", "huge", 0.5), ("New York", "NYC")],
    antonyms=[("big", "small", 2)],
)
letters = st.sampled_from("abcdef")
pair_lists = st.lists(st.tuples(letters, letters, st.sampled_from([0.5, 1, 2])), max_size=8)
thesauri = st.builds(Thesaurus, pair_lists, pair_lists)


def relations(thesaurus):
    return {(a, b): w for a in thesaurus.words for b, w in thesaurus.related(a).items()}


@pytest.fixture
def crowd(tmp_path):
    path = tmp_path / "crowd.txt"
    path.write_text(", ".join(f"w{i}" for i in range(5000)))
    return Thesaurus.load(path)


def test_look_ups_go_both_ways_strongest_first():
    assert list(SIZES.synonyms("big")) == ["large", "huge"]
    assert SIZES.antonyms("small") == {"big"}
    assert SIZES.related("big") == {"small": -2, "large": 1, "huge": 0.5}
    assert not SIZES.synonyms("unlisted")


def test_look_ups_cross_case_and_spacing_and_keep_the_spelling():
    assert SIZES.synonyms("new_york") == SIZES.synonyms("New\xa0York") == {"NYC"}
    assert SIZES.synonyms("nyc") == {"New York"}


def test_a_pair_on_both_lists_is_an_antonym():
    assert Thesaurus([("a", "b", 9)], [("b", "a")]).related("a") == {"b": -1}


@given(thesauri, thesauri)
def test_the_right_side_of_a_union_overrules(left, right):
    assert relations(left | right) == relations(left) | relations(right)


@given(thesauri, st.sets(letters))
def test_without_removes_just_the_relations_of_those_words(thesaurus, words):
    kept = {pair: w for pair, w in relations(thesaurus).items() if words.isdisjoint(pair)}
    assert relations(thesaurus.without(word.upper() for word in words)) == kept


@given(thesauri)
def test_a_thesaurus_survives_storage_and_copying(thesaurus):
    stored = Thesaurus.from_archive(Archive(1, {}, thesaurus.to_arrays()))
    for twin in stored, pickle.loads(pickle.dumps(thesaurus)), copy.deepcopy(thesaurus):
        assert relations(twin) == relations(thesaurus)


@pytest.mark.parametrize(("name", "value"), [("pairs", 99), ("pairs", -1), ("weights", np.nan)])
def test_damaged_stored_arrays_are_refused(name, value):
    arrays = {key: array.copy() for key, array in SIZES.to_arrays().items()}
    arrays[f"thesaurus.{name}"].flat[0] = value
    with pytest.raises(ValueError, match="thesaurus"):
        Thesaurus.from_archive(Archive(1, {}, arrays))


def test_an_exact_match_comes_before_a_folded_one():
    vocabulary = ["polish", "Polish", "ice_cream", "caf\xe9"]
    words = ["Polish", "POLISH", "Ice cream", "cafe\u0301", "other"]
    assert match(words, vocabulary).tolist() == [1, 0, 2, 3, -1]


def test_coverage_shows_what_did_not_match():
    coverage = SIZES.coverage(["big", "small", "new_york", "the"])
    assert sorted(coverage.unmatched) == ["NYC", "huge", "large"]
    assert coverage.respelled == {"New York": "new_york"}
    assert (coverage.matched_pairs, coverage.pairs) == (1, 4)
    assert "3 of 6 thesaurus words" in str(coverage)
    assert "'huge'" in str(coverage)


def test_a_large_group_does_not_cost_its_square(crowd):
    assert len(crowd.synonyms("w7")) == 4999
    assert len(crowd.graph.training_pairs()[0]) <= 10 * 5000
    assert len(crowd.without(["w1"]).synonyms("w7")) == 4998


def test_unions_overrule_large_groups_too(crowd):
    opposed = Thesaurus(antonyms=[("w1", "w2")])
    assert (crowd | opposed).related("w1")["w2"] == -1
    assert (opposed | crowd).related("w1")["w2"] == 1
    assert np.count_nonzero((crowd | opposed).graph.training_pairs()[1] < 0) == 1


def test_a_large_group_is_saved_whole(crowd, tmp_path):
    crowd.save(tmp_path / "crowd.csv")
    assert len((tmp_path / "crowd.csv").read_text().splitlines()) == 5001
    assert Thesaurus.load(tmp_path / "crowd.csv").synonyms("w7") == crowd.synonyms("w7")


@pytest.mark.parametrize(
    ("synonyms", "error", "cause"),
    [
        ("pairs.txt", TypeError, "from_lists"),
        ({"big": ["large"]}, TypeError, "mapping"),
        (["big", "large"], TypeError, "must hold"),
        ([("big",)], ValueError, "must hold"),
        ([("big", 3)], TypeError, "must hold"),
        ([("big", " ")], ValueError, "empty word"),
        ([("big", "large", -1)], ValueError, "weight of 'big' and 'large'"),
        ([("big", "large", float("nan"))], ValueError, "weight"),
    ],
)
def test_bad_pairs_are_explained(synonyms, error, cause):
    with pytest.raises(error, match=cause):
        Thesaurus(synonyms)


def test_a_bad_thesaurus_argument_is_explained():
    with pytest.raises(FileNotFoundError, match='"wordnet", a path or a Thesaurus'):
        as_thesaurus("wordent")
    with pytest.raises(TypeError, match='"wordnet", a path or a Thesaurus'):
        as_thesaurus([("big", "large")])
