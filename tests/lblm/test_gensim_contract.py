"""gensim's own Word2Vec tests run on our class, and gensim's tools on our results."""

import copy
import pickle
import subprocess
import sys
import unittest

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import KeyedVectors, Phrases, TranslationMatrix, Word2Vec, word2vec
from gensim.scripts.word2vec2tensor import word2vec2tensor
from gensim.similarities import SparseTermSimilarityMatrix, WordEmbeddingSimilarityIndex
from gensim.test import test_word2vec
from lblm_samples import LEE, assert_same_weights, tables_of, train_on

from gensim_semreg import SemRegLBLM

# Those that need skip-gram, hierarchical softmax, CBOW's vectors and topical neighbours, or
# gensim's old files.
OTHER_MODELS = (
    "test_cbow_", "test_sg_", "test_training", "test_load_old", "test_load_pre", "test_vocab",
    "test_scoring", "test_predict_output_word", "test_train_hs", "test_persistence_backwards",
    "test_method_in_bulk", "test_parallel",
)  # fmt: skip
DEMAND_A_FAULT = {
    "test_prune_vocab": "it wants three words with max_vocab_size=2",
    "test_build_vocab_warning": "a list of strings is an error here, not a warning",
    "test_persistence_word2vec_format_combination_with_standard_persistence": (
        "it wants the AttributeError that follows from unpickling a foreign file"
    ),
}


class StandIn(SemRegLBLM):
    def __init__(self, *args, **kwargs):
        for name in "sg", "hs", "cbow_mean", "shrink_windows":
            kwargs.pop(name, None)
        if kwargs.get("negative") == 0:
            del kwargs["negative"]
        super().__init__(*args, **kwargs)


def gensim_tests():
    for case in test_word2vec.TestWord2VecModel, test_word2vec.TestWMD:
        for name in unittest.TestLoader().getTestCaseNames(case):
            if not name.startswith(OTHER_MODELS) or name.endswith(("w_negative", "g_negative")):
                reason = DEMAND_A_FAULT.get(name)
                marks = [pytest.mark.xfail(reason=reason, strict=True)] if reason else []
                yield pytest.param(case, name, id=name, marks=marks)


@pytest.mark.parametrize(("case", "name"), list(gensim_tests()))
def test_gensims_own(case, name, monkeypatch):
    monkeypatch.setattr(word2vec, "Word2Vec", StandIn)
    getattr(case(name), name)()


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(LEE, vector_size=32, thesaurus="wordnet", workers=1)


def test_wv_is_plain_and_opens_without_us(model, tmp_path):
    assert type(model.wv) is KeyedVectors
    assert set(model.wv.index_to_key) == set(Word2Vec(LEE, epochs=1).wv.index_to_key)
    model.wv.save(str(tmp_path / "vectors"))
    program = (
        "import sys; sys.modules['gensim_semreg'] = None; from gensim.models import KeyedVectors;"
        "print(KeyedVectors.load('vectors').most_similar(negative=['north'])[0][0])"
    )
    opposite = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert opposite.strip() == model.most_opposite("north")[0][0]


def test_soft_cosine_and_word_movers_distance(model):
    texts = [["big", "fire"], ["large", "blaze"], ["small", "talks"]]
    dictionary = Dictionary(texts)
    matrix = SparseTermSimilarityMatrix(WordEmbeddingSimilarityIndex(model.wv), dictionary)
    query, near, far = map(dictionary.doc2bow, texts)
    assert matrix.inner_product(query, near) > matrix.inner_product(query, far)
    assert model.wv.wmdistance(*texts[:2]) < model.wv.wmdistance(*texts[::2])


def test_annoy(model):
    pytest.importorskip("annoy")
    from gensim.similarities.annoy import AnnoyIndexer

    found = model.wv.most_similar([model.wv["police"]], topn=1, indexer=AnnoyIndexer(model, 5))
    assert found[0][0] == "police"


def test_translation_matrix_and_tensorboard_files(model, tmp_path):
    other = SemRegLBLM(LEE, vector_size=32, thesaurus="wordnet", seed=2, workers=1)
    words = model.wv.index_to_key
    matrix = TranslationMatrix(model.wv, other.wv, [(word, word) for word in words[20:]])
    found = matrix.translate(words[:20], 5, source_lang_vec=model.wv, target_lang_vec=other.wv)
    assert sum(word in found[word] for word in words[:20]) > 5
    model.wv.save_word2vec_format(str(tmp_path / "vectors.txt"))
    word2vec2tensor(str(tmp_path / "vectors.txt"), str(tmp_path / "out"))
    assert (tmp_path / "out_metadata.tsv").read_text().split() == words


def test_phrases_as_the_corpus():
    model = SemRegLBLM(Phrases(LEE)[(sentence for sentence in LEE)], vector_size=8)
    assert model.predict_output_word(["the"], 1)[0][1] > 0
    assert "prime_minister" in model.wv


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))])
def test_copies_are_whole_and_apart(duplicate):
    model = SemRegLBLM(LEE, vector_size=8, workers=1, patterns="english", trim_rule=lambda *_: None)
    first, second = duplicate(model), duplicate(model)
    train_on(first, LEE)
    assert_same_weights(second, model)
    train_on(model, LEE)
    assert_same_weights(first, model)


def test_inherited_methods_work_or_say_why_not(model):
    peer = Word2Vec(LEE, epochs=1)
    fresh = SemRegLBLM(vector_size=8)
    fresh.reset_from(peer)
    assert fresh.wv.index_to_key == peer.wv.index_to_key
    assert train_on(fresh, LEE) == (peer.wv.expandos["count"].sum(), peer.corpus_total_words)
    trained = fresh.perplexity(LEE[:9])
    fresh.init_weights()
    assert fresh.perplexity(LEE[:9]) > trained
    report = model.estimate_memory()
    assert report["total"] == pytest.approx(
        sum(table.nbytes for table in tables_of(model).values())
        + model.wv.vectors.nbytes
        + report["vocab"],
        rel=0.1,
    )
    assert {"build_vocab", "train", "created"} <= {e["event"] for e in model.lifecycle_events}
    for name in "add_null_word", "create_binary_tree", "make_cum_table", "seeded_vector":
        with pytest.raises(NotImplementedError, match="no meaning"):
            getattr(model, name)()


def test_unsorted_words_keep_their_order():
    model = SemRegLBLM([["b", "a", "a"]], min_count=1, sorted_vocab=0)
    assert model.wv.index_to_key == ["b", "a"]
    assert np.array_equal(model.wv.expandos["count"], [1, 2])
