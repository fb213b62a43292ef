"""Fragments, and scores word by word."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import numpy as np
import pytest
from gensim.test.utils import datapath
from lblm_samples import LEE, LEE_HELD_OUT, train_on

from gensim_semreg import SemRegLBLM
from gensim_semreg.lblm import scoring

TEXTS = [*LEE_HELD_OUT[:4], [], ["the"], ["zxqv", "said"], ["\ud83d"]]
ENDS = [{"bos": bos, "eos": eos} for bos, eos in product([True, False], repeat=2)]


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(LEE, vector_size=20, epochs=2, workers=1)


@pytest.fixture(scope="module")
def prose_model():
    return SemRegLBLM(datapath("lee_background.cor"), prose=True, vector_size=20, epochs=2)


def steps(model, words, bos=True, eos=True):
    state, scores = model.begin(bos=bos), []
    for word in words:
        score, state = model.advance(state, word)
        scores.append(score)
    return scores + [model.finish(state)] * eos


def assert_all_ways_agree(model, **ends):
    by_token = list(model.score_tokens(TEXTS, normalize=False, **ends))
    for words, expected in zip(TEXTS, by_token, strict=True):
        np.testing.assert_allclose(steps(model, words, **ends), expected, atol=1e-4)
    totals = [scores.sum(dtype=float) for scores in by_token]
    for given in TEXTS, iter(TEXTS):  # a short list has a path of its own
        np.testing.assert_allclose(model.score(given, normalize=False, **ends), totals, 1e-6)


@pytest.mark.parametrize("ends", ENDS, ids=str)
@pytest.mark.parametrize("job_size", [1, 7, 1000])
def test_words_tokens_and_sentences_agree(model, ends, job_size, monkeypatch):
    monkeypatch.setattr(scoring.Scorer, "_job_size", lambda _: job_size)
    assert_all_ways_agree(model, **ends)


@pytest.mark.parametrize(
    "settings",
    [
        {"window": 1, "maxent_order": 6},
        {"window": 13, "maxent_order": 0},
        {"long_context": False, "vector_size": 1},
    ],
    ids=str,
)
def test_every_shape_of_model_and_its_slim_form(settings, tmp_path):
    model = SemRegLBLM(LEE[:100], epochs=1, **settings)
    model.save(tmp_path / "slim", slim=True)
    assert_all_ways_agree(model)
    assert_all_ways_agree(SemRegLBLM.load(tmp_path / "slim", mmap="r"))


def test_a_fragment_opens_with_the_words_own_frequency(model):
    words = ["minister", "said"]
    (whole,), (inner,) = (model.score_tokens([words], bos=b, eos=b) for b in (True, False))
    positions = model.corpus_total_words + model.corpus_count
    share = model.wv.get_vecattr("minister", "count") / positions
    np.testing.assert_allclose(inner, [np.log(share), whole[1]], 1e-5)
    every_word = np.exp(model.score([[w] for w in model.wv.index_to_key], bos=False, eos=False))
    assert 0.8 < every_word.sum() < 1  # the rest is for unknown words and the end


def test_in_prose_only_the_outer_ends_of_a_text_are_left_out(prose_model):
    text = ["Police said so. He went home"]
    (whole,), (inner,) = (prose_model.score_tokens(text, bos=b, eos=b) for b in (True, False))
    np.testing.assert_array_equal(inner[1:], whole[1:-1])
    assert prose_model.score(text, bos=False, eos=False)[0] == pytest.approx(inner.sum())


def test_words_are_read_as_prose_is(prose_model):
    words = ["The", "Minister,", "", "zxqv", "said"]
    expected = prose_model.score([["the", "minister", ",", "zxqv", "said"]], normalize=False)[0]
    assert sum(steps(prose_model, words)) == pytest.approx(expected)
    assert prose_model.score([words], normalize=False)[0] == pytest.approx(expected)


def test_a_state_can_branch_on_any_thread(model):
    _, state = model.advance(model.begin(), "the")
    words = model.wv.index_to_key[:500]

    def branch(word):
        score, after = model.advance(state, word)
        return score + model.finish(after)

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(branch, words))
    tokens = model.score_tokens([["the", word] for word in words], normalize=False)
    np.testing.assert_allclose(found, [scores[1:].sum() for scores in tokens], 1e-5)
    assert copy.deepcopy(state) is state
    assert repr(state) == "<DecoderState after 1 words>"


def test_mistakes_are_named(model):
    state, other = model.begin(), pickle.loads(pickle.dumps(model))
    for call in other.finish, lambda s: other.advance(s, "the"), lambda s: other.advance(s, "zx"):
        with pytest.raises(ValueError, match="another model"):
            call(state)
    early = other.begin()
    train_on(other, LEE[:5])
    with pytest.raises(ValueError, match="before it was trained on"):
        other.finish(early)
    with pytest.raises(TypeError, match="must come from begin"):
        model.finish(model.advance(state, "the"))
    with pytest.raises(TypeError, match="must be a str"):
        model.advance(state, ["the"])
    with pytest.raises(ValueError, match=r"finish\(state\) ends it"):
        model.advance(state, "</s>")
    for call in model.begin, partial(model.score, [["the"]], normalize=False):
        with pytest.raises(TypeError, match="bos must be True or False"):
            call(bos="no")
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(state)


def test_typed_sentence_markers_are_no_words(model):
    marked = [["<s>", "he", "said", "</s>"], ["<s>", "he", "said"], ["he", "said"]]
    assert np.ptp(model.score(marked, normalize=False)) < 1e-5
