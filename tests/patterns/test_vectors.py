import pickle

import numpy as np
import planted_patterns as planted
import pytest
from gensim.models import KeyedVectors

from gensim_semreg import JointVectors, PatternVectors


@pytest.fixture(scope="module")
def dense(sp):
    words = [*reversed(sp.index_to_key), planted.LONER]
    keyed = KeyedVectors(20)
    keyed.add_vectors(words, np.random.default_rng(0).standard_normal((len(words), 20)))
    return keyed


@pytest.fixture(scope="module", params=["patterns", "joint"])
def vectors(request, sp, dense):
    return sp if request.param == "patterns" else JointVectors(sp, dense, weight=0.8)


class TestSharedQueries:
    def test_neighbours_are_of_the_same_kind_and_agree_with_similarity(self, vectors):
        ranking = vectors.most_similar("k5w7")
        assert {planted.kind_of(word) for word, _ in ranking} == {5}
        scores = [score for _, score in ranking]
        assert len(scores) == 10 and scores == sorted(scores, reverse=True)
        assert scores == pytest.approx([vectors.similarity("k5w7", w) for w, _ in ranking], 1e-4)
        assert "k5w7" not in dict(ranking)

    def test_the_planted_opposite_comes_first(self, vectors):
        for first, second in map(planted.opposites, range(planted.KINDS)):
            [(word, score)] = vectors.most_opposite(first, topn=1)
            assert word == second
            assert score == pytest.approx(vectors.similarity(first, second), abs=1e-5)

    def test_similarity_is_symmetric_bounded_and_one_for_a_word_itself(self, vectors):
        table = np.array([vectors.most_similar(word, topn=None) for word in vectors])
        np.testing.assert_allclose(table, table.T, atol=1e-5)
        np.testing.assert_allclose(table.diagonal(), 1, atol=1e-5)
        assert np.abs(table).max() < 1.0001

    def test_several_words_weights_and_restrict_vocab(self, vectors):
        each = {word: vectors.most_similar(word, topn=None) for word in ("k1w2", "k2w2")}
        mixed = vectors.most_similar([("k1w2", 3)], ["k2w2"], topn=None)
        np.testing.assert_allclose(mixed, (3 * each["k1w2"] - each["k2w2"]) / 4, atol=1e-6)
        restricted = vectors.most_similar("k1w2", topn=99, restrict_vocab=5)
        assert set(dict(restricted)) == set(vectors.index_to_key[:5]) - {"k1w2", planted.LONER}

    def test_bad_queries(self, vectors):
        with pytest.raises(KeyError, match="not present"):
            vectors.most_similar("unheard")
        with pytest.raises(ValueError, match="no input"):
            vectors.most_similar()
        with pytest.raises(ValueError, match="topn"):
            vectors.most_opposite("k1w2", topn=-1)
        with pytest.raises(ValueError, match="both words known"):
            vectors.evaluate_word_pairs([("a", "b", 1), ("c", "d", 2)])

    def test_dense_export_keeps_kinds_and_opposites(self, vectors):
        keyed = vectors.to_keyed_vectors(40)
        assert type(keyed) is KeyedVectors and keyed.index_to_key == vectors.index_to_key
        np.testing.assert_allclose(np.linalg.norm(keyed.vectors, axis=1), 1, atol=1e-4)
        assert {planted.kind_of(word) for word, _ in keyed.most_similar("k5w7")} == {5}
        assert keyed.similarity(*planted.opposites(5)) < 0

    @pytest.mark.parametrize("name", ["vectors.sp", "vectors.sp.gz"])
    def test_saving_and_pickling_keep_every_answer(self, vectors, name, tmp_path):
        vectors.save(tmp_path / name)
        for copy in type(vectors).load(tmp_path / name), pickle.loads(pickle.dumps(vectors)):
            assert repr(copy) == repr(vectors)
            np.testing.assert_allclose(copy.similarities_to(3), vectors.similarities_to(3), 0, 1e-6)
            assert copy.explain("k1w2", "k1w3") == vectors.explain("k1w2", "k1w3")


class TestPatternVectors:
    def test_a_word_without_evidence_is_absent_and_the_error_says_why(self, sp):
        assert planted.LONER not in sp and "k0w0" in sp
        with pytest.raises(KeyError, match="no pattern gives evidence"):
            sp.similarity(planted.LONER, "k0w0")

    @pytest.mark.parametrize("pair", [("k4w2", "k4w3"), planted.opposites(4)])
    def test_explanations_add_up_to_the_similarity(self, sp, pair):
        parts = sp.explain(*pair, topn=None)
        assert sum(part for _, part in parts) == pytest.approx(sp.similarity(*pair), abs=1e-5)
        assert {planted.kind_of(word) for word, _ in parts} == {4}
        assert sp.explain(*pair, topn=3) == parts[:3]

    def test_beta_lowers_opposites_and_leaves_others(self, sp):
        unsigned = sp.with_settings(beta=0)
        assert unsigned.similarity(*planted.opposites(2)) > 0.3
        assert sp.similarity(*planted.opposites(2)) < -0.3
        pair = "k2w5", "k2w6"
        assert sp.similarity(*pair) == pytest.approx(unsigned.similarity(*pair), abs=0.1)

    def test_users_mark_their_own_antonym_patterns(self):
        sp = PatternVectors(planted.sentences(foreign=True), ["X и Y", "antonym: от X до Y"])
        assert sp.most_opposite("k2w0")[0][0] == "k2w1"

    def test_tuning_mends_a_bad_setting_in_a_copy(self, sp):
        unsigned, pairs = sp.with_settings(beta=0), planted.scored_pairs()
        tuned = unsigned.tuned(pairs)
        assert unsigned.settings.beta == 0 < tuned.settings.beta
        assert tuned.evaluate_word_pairs(pairs)[1][0] > 0.9
        assert unsigned.evaluate_word_pairs(pairs)[1][0] < 0.7

    def test_tuning_refuses_pairs_that_cannot_choose(self, sp):
        with pytest.raises(ValueError, match="needs 10 pairs"):
            sp.tuned(planted.scored_pairs()[:5])
        with pytest.raises(ValueError, match="the same score"):
            sp.tuned([(a, b, 1) for a, b, _ in planted.scored_pairs()])

    def test_the_export_may_be_wider_than_the_vocabulary(self):
        sp = PatternVectors([["tea", "and", "coffee"]], min_count=1)
        assert sp.to_keyed_vectors(8).similarity("tea", "coffee") == pytest.approx(0, abs=1e-5)

    @pytest.mark.parametrize("corpus", [[], [["no", "pattern", "here"]] * 9])
    def test_a_corpus_without_instances(self, corpus):
        with pytest.raises(ValueError, match="too small"):
            PatternVectors(corpus)

    @pytest.mark.parametrize(
        "bad", [{"beta": -1}, {"neighbors": 1001}, {"smoothing": float("nan")}, {"workers": 0}]
    )
    def test_arguments_are_checked_before_the_corpus_is_read(self, bad):
        with pytest.raises(ValueError, match=next(iter(bad))):
            PatternVectors("no such file", **bad)


class TestJointVectors:
    def test_the_blend(self, sp, dense):
        pair = "k1w2", "k1w3"
        expected = 0.3 * sp.similarity(*pair) + 0.7 * dense.similarity(*pair)
        assert JointVectors(sp, dense, 0.3).similarity(*pair) == pytest.approx(expected, abs=1e-6)

    def test_a_word_without_evidence_keeps_its_dense_answers(self, sp, dense):
        joint = JointVectors(sp, dense)
        theirs = dict(dense.most_similar(planted.LONER))
        assert dict(joint.most_similar(planted.LONER)) == pytest.approx(theirs, abs=1e-6)
        assert joint.explain(planted.LONER, "k1w2") == []

    @pytest.mark.parametrize("dummy4unknown", [False, True])
    def test_with_weight_zero_evaluation_is_gensims(self, sp, dense, dummy4unknown, tmp_path):
        pairs = [*planted.scored_pairs(), ("K1W8", "k2w8", 3), ("unheard", "k1w2", 5)]
        path = tmp_path / "pairs.tsv"
        path.write_text("".join(f"{a}\t{b}\t{score}\n" for a, b, score in pairs))
        ours, theirs = (
            np.hstack(vectors.evaluate_word_pairs(path, dummy4unknown=dummy4unknown))
            for vectors in (JointVectors(sp, dense, 0), dense)
        )
        assert ours == pytest.approx(theirs, abs=1e-5)

    def test_tuning_prefers_the_side_that_knows(self, sp, dense):
        joint = JointVectors(sp, dense, 0.1)
        assert joint.tuned(planted.scored_pairs()).weight >= 0.5
        assert joint.weight == 0.1

    def test_bad_arguments(self, sp, dense):
        with pytest.raises(TypeError, match="must be PatternVectors"):
            JointVectors(dense, sp)
        with pytest.raises(ValueError, match="weight must be from 0 to 1"):
            JointVectors(sp, dense, 2)
        with pytest.raises(ValueError, match="no word in common"):
            JointVectors(sp, KeyedVectors(3))
