import numpy as np
import pytest
from gensim.test.utils import datapath

from gensim_semreg import SemRegLBLM, sentence_vectors


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(datapath("lee_background.cor"), prose=True, thesaurus="wordnet", workers=1)


def test_a_negation_reverses_its_own_clause_alone(model):
    texts = ["It isn’t good.", "It is bad.", "No, good.", ["not"], ["good"]]
    for source in model, model.wv:
        negated, bad, parted, _, good = sentence_vectors(source, texts)
        assert negated @ bad > 0.5 > 0 > negated @ good
        assert min(parted @ good, good @ model.wv.get_vector("good", norm=True)) > 0.5


def test_other_negations_replace_the_english_ones(model):
    good, ours, theirs = sentence_vectors(model, ["good", "not good", "Nicht good"], ["nicht"])
    assert ours @ good > 0 > theirs @ good


def test_a_text_with_no_known_word_is_zeros(model):
    assert not sentence_vectors(model, ["", "zxqv", []]).any()
    assert sentence_vectors(model, []).shape == (0, 100)
    with pytest.raises(TypeError, match="put a single string in one"):
        sentence_vectors(model, "a text")


def test_a_row_does_not_depend_on_the_others(model):
    texts = [["police", "not"], ["good", "news"], []]
    alone = [sentence_vectors(model, [text])[0] for text in texts]
    np.testing.assert_allclose(sentence_vectors(model, iter(texts)), alone, atol=1e-6)
