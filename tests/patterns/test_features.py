import pickle

import numpy as np
import planted_patterns as planted
import pytest

from gensim_semreg import SemRegLBLM, Thesaurus
from gensim_semreg._util.archive import Archive
from gensim_semreg.corpus import Source, Spool, Vocabulary
from gensim_semreg.corpus.vocabulary import kept_words
from gensim_semreg.patterns import PatternFeatures


def counted(*corpora, patterns="english"):
    features, vocabulary = PatternFeatures(patterns), Vocabulary.empty()
    for corpus in corpora:
        with Spool(Source.of(corpus), 1) as spool:
            vocabulary = vocabulary.extended(spool.counts, kept_words(spool.counts, 1))
            features.count(spool, vocabulary, 1)
    return features, vocabulary


def published(features, vocabulary, size=32):
    """Vectors in which the kinds show through much noise, and what the features make of them."""
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((len(vocabulary.words), size), np.float32)
    for kind in range(planted.KINDS):
        members = [word.startswith(f"k{kind}w") for word in vocabulary.words]
        vectors[members] += 0.7 * rng.standard_normal(size, np.float32)
    vectors.flags.writeable = False
    return vectors, features.publish(vectors, vocabulary, workers=1)


def mean_cosine(vectors, vocabulary, pairs):
    rows = vectors[[[vocabulary.index[word] for word in pair] for pair in pairs]]
    rows /= np.linalg.norm(rows, axis=2, keepdims=True)
    return (rows[:, 0] * rows[:, 1]).sum(axis=1).mean()


@pytest.fixture(scope="module")
def english():
    return counted(planted.sentences())


def test_words_that_share_partners_come_together_and_opposites_part(english):
    before, after = published(*english)
    assert after.dtype == np.float32 and after.shape == before.shape

    def change(score):
        pairs = [pair for *pair, planted_score in planted.scored_pairs() if planted_score == score]
        return mean_cosine(after, english[1], pairs) - mean_cosine(before, english[1], pairs)

    assert change(9) > 0.05 > abs(change(4))
    assert change(0) < -0.3
    assert np.linalg.norm(after, axis=1) == pytest.approx(np.linalg.norm(before, axis=1), 1e-4)


@pytest.mark.parametrize("size", [1, 3, 1000])
def test_any_vector_size(english, size):
    before, after = published(*english, size)
    assert after.shape == before.shape and np.isfinite(after).all()


def test_zero_vectors_stay_zero(english):
    features, vocabulary = english
    zeros = np.zeros((len(vocabulary.words), 4), np.float32)
    assert not features.publish(zeros, vocabulary, workers=1).any()


def test_counts_add_up_over_a_growing_vocabulary():
    first, second = [["tea", "and", "milk"]], [["milk", "or", "tea"], ["milk", "and", "cream"]]
    features, vocabulary = counted(first, second)
    tea, milk, cream = (vocabulary.index[word] for word in ("tea", "milk", "cream"))
    assert features.counts.similar[[tea, cream, tea], [milk, milk, cream]].tolist() == [2, 1, 0]


def test_words_added_after_counting_are_published_and_a_smaller_vocabulary_is_refused(english):
    features, vocabulary = english
    grown = Vocabulary([*vocabulary.words, "new"], np.append(vocabulary.counts, 1))
    assert np.isfinite(published(features, grown)[1][-1]).all()
    with pytest.raises(ValueError, match="pattern counts cover"):
        published(features, Vocabulary(vocabulary.words[:9], vocabulary.counts[:11]))


def test_auto_keeps_the_patterns_of_the_first_corpus_that_shows_any(caplog):
    tiny, large = [["a", "b"]], planted.sentences(foreign=True)
    features, _ = counted(tiny, large, tiny, patterns="auto")
    assert "X и Y" in map(str, features.counts.patterns)
    assert caplog.text.count("too small") == 1


@pytest.mark.parametrize("patterns", ["english", "auto"])
def test_without_evidence_the_vectors_stay_and_a_warning_says_so(patterns, caplog):
    before, after = published(*counted([["no", "pattern", "here"]], patterns=patterns))
    assert np.array_equal(before, after) and before is not after
    assert "without pattern features" in caplog.text


def test_scant_evidence_barely_moves_the_vectors():
    before, after = published(*counted(planted.sentences(count=200)))
    cosines = (before * after).sum(axis=1) / (before * before).sum(axis=1)
    assert np.median(cosines) > 0.99


def test_arrays_and_pickles_publish_the_same_vectors(english):
    features, vocabulary = english
    arrays = features.to_arrays()
    assert all(name.startswith("patterns.") for name in arrays)
    loaded = PatternFeatures.from_archive("english", Archive(1, {}, arrays))
    for copy in loaded, pickle.loads(pickle.dumps(features)):
        assert np.array_equal(published(copy, vocabulary)[1], published(*english)[1])
    empty = PatternFeatures("auto").to_arrays()
    assert PatternFeatures.from_archive("auto", Archive(1, {}, empty)).counts is None


def test_an_index_out_of_range_is_refused(english):
    arrays = english[0].to_arrays()
    arrays["patterns.similar.columns"] = arrays["patterns.similar.columns"] + 10_000
    with pytest.raises(ValueError, match="out of range"):
        PatternFeatures.from_archive("english", Archive(1, {}, arrays))


def trained(**arguments):
    return SemRegLBLM(planted.sentences(), vector_size=32, epochs=1, workers=1, **arguments)


def test_a_model_publishes_the_features_and_predicts_as_before(tmp_path):
    plain, model = trained(), trained(patterns="english")
    pair = planted.opposites(3)
    assert model.wv.similarity(*pair) < plain.wv.similarity(*pair) - 0.5
    assert model.perplexity(planted.sentences()[:99]) == plain.perplexity(planted.sentences()[:99])
    model.save(tmp_path / "model")
    loaded = SemRegLBLM.load(tmp_path / "model")
    loaded.train(planted.sentences(count=99, seed=1), total_examples=99, epochs=1)
    assert loaded.wv.similarity(*pair) == pytest.approx(model.wv.similarity(*pair), abs=0.2)


def test_the_thesaurus_overrules_the_patterns():
    overruled, other = planted.opposites(3), planted.opposites(4)
    model = trained(patterns="english", thesaurus=Thesaurus(synonyms=[overruled]))
    assert model.wv.similarity(*overruled) > 0.4
    assert model.wv.similarity(*other) < 0


def test_counterparts_that_any_pattern_joins_are_not_parted():
    text = [["boys", "and", "girls"]] * 40 + [["either", "boys", "or", "girls"]] * 4
    features, vocabulary = counted(text + planted.sentences())
    before, after = (
        mean_cosine(vectors, vocabulary, [("boys", "girls")])
        for vectors in published(features, vocabulary)
    )
    assert after > before - 0.05
