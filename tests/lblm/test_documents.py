"""Scores by which to filter documents."""

import math

import numpy as np
import pytest
from gensim.test.utils import datapath

from gensim_semreg import SemRegLBLM

CLEAN = "The minister said he would go. Police have not said why."
SHUFFLED = "Said go the he would minister. Not why police said have."
JUNK = "aGVsbG8 d29ybGQ Zm9v YmFy cXV4"


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(datapath("lee_background.cor"), prose=True, vector_size=32, workers=1)


def test_junk_ranks_last_and_perplexity_agrees_with_score(model):
    assert model.perplexity([CLEAN]) < min(map(model.perplexity, ([SHUFFLED], [JUNK])))
    assert model.perplexity([JUNK]) == pytest.approx(np.exp(-model.score([JUNK])[0] / 6), 1e-4)
    assert model.perplexity([JUNK], unknown="class") < model.perplexity([CLEAN])
    with pytest.raises(ValueError, match='"word" or "class"'):
        model.perplexity([CLEAN], unknown="skip")


def test_each_document_has_its_own_perplexity(model):
    clean, empty, junk = model.score_documents(iter([CLEAN, "", JUNK]))
    assert clean == pytest.approx((model.perplexity([CLEAN]), 13, 0), 1e-4)
    assert empty == (math.inf, 0, 0)
    assert junk == pytest.approx((model.perplexity([JUNK]), 5, 1), 1e-4)


def test_the_words_that_a_model_knows(model):
    assert [word in model for word in ("Minister", "Zm9v", 0)] == [True, False, False]
