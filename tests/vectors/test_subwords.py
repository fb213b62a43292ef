import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors, ft_ngram_hashes, save_facebook_model
from lblm_samples import LEE, train_on

from gensim_semreg import SemRegLBLM, Thesaurus, export_vectors, load_vectors, specialize
from gensim_semreg._util.arrays import padded
from gensim_semreg.vectors.queries import word_queries


@pytest.mark.parametrize(
    ("kind", "spelled"),
    [(0, "añ語😀d"), (1, "a語😀d"), (2, "axñ語😀d"), (3, "ax語😀d"), (4, "a語ñ😀d")],
)
@pytest.mark.parametrize(("min_n", "max_n"), [(3, 6), (1, 2)])
def test_a_step_is_the_gradient_over_gensims_ngrams(kernels, kind, spelled, min_n, max_n):
    rng = np.random.default_rng(0)
    table, target = padded(rng.normal(size=(50, 5))), padded(rng.normal(size=(1, 5)))
    rows, before = ft_ngram_hashes(spelled, min_n, max_n, 50), table.astype(np.float64)
    letters = np.frombuffer("añ語😀d".encode("utf-32-le"), np.uint32)
    sample = np.array([[0, kind, 1, ord("x")]], np.int32)
    kernels.fit_subwords(table, target, letters, np.array([0, 5]), sample, min_n, max_n, 0.1)

    def loss(changed):
        return len(rows) / 2 * ((target[0] - changed[rows].mean(axis=0)) ** 2).sum()

    for direction in rng.normal(size=(3, *table.shape)):
        slope = (loss(before + 1e-6 * direction) - loss(before - 1e-6 * direction)) / 2e-6
        assert np.vdot(before - table, direction) / 0.1 == pytest.approx(slope, rel=1e-3, abs=1e-3)


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(LEE, thesaurus="wordnet", subwords=True, vector_size=48, workers=1)


def test_typos_find_their_words_and_keep_their_polarity(model):
    assert type(model.wv) is FastTextKeyedVectors
    for typo, word in ("goverment", "government"), ("polcie", "police"), ("sttrong", "strong"):
        assert word in dict(model.wv.most_similar(typo))
        assert word in dict(word_queries(model).most_similar(typo))
    assert model.wv.similarity("nortth", "south") < -0.3


def test_subwords_survive_our_save_and_gensims_and_more_training(model, tmp_path):
    model.save(tmp_path / "model")
    export_vectors(model, tmp_path / "v.kv")
    loaded = SemRegLBLM.load(tmp_path / "model")
    for wv in loaded.wv, KeyedVectors.load(str(tmp_path / "v.kv")):
        np.testing.assert_allclose(wv["police", "polcie"], model.wv["police", "polcie"], atol=1e-4)
    held = loaded.wv
    loaded.build_vocab([["novelty"]] * 5, update=True)
    train_on(loaded, LEE)
    assert loaded.wv is held and "police" in dict(held.most_similar("polcie"))


def test_fasttext_vectors_go_back_where_they_came_from(tmp_path):
    save_facebook_model(
        FastText(LEE, vector_size=16, bucket=5000, epochs=1), str(tmp_path / "f.bin")
    )
    given = load_vectors(tmp_path / "f.bin", limit=500)
    assert len(given) == 500 and "unseen" in given
    assert word_queries(given).most_similar("police")[0][0] == given.most_similar("police")[0][0]
    moved = specialize(given, Thesaurus(antonyms=[("north", "south")]), semantic_spreading=False)
    moved.save(str(tmp_path / "moved.kv"))
    loaded = KeyedVectors.load(str(tmp_path / "moved.kv"))
    assert loaded.similarity("north", "south") < -0.8
    assert loaded.similarity("northh", "south") < given.similarity("northh", "south") - 0.3
