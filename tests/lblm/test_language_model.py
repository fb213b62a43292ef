"""Scores, perplexity and prediction."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import lblm_twin as twin
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lblm_samples import LEE, LEE_HELD_OUT, PLANTED_PERPLEXITY, SLOTS, planted, tables_of

from gensim_semreg import SemRegLBLM
from gensim_semreg.lblm import scoring
from gensim_semreg.lblm.noise import Noise

sentences = st.lists(st.sampled_from(["the", "of", "said", "police", "zxqv"]), max_size=9)


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(LEE, vector_size=24, workers=1)


@pytest.mark.parametrize(
    "options",
    [{}, {"maxent_order": 0}, {"window": 1}, {"negative": 2.5}, {"negative": 40}, {"dropout": 0.2},
     {"ns_exponent": -0.5}, {"sorted_vocab": 0}, {"workers": 3}, {"batch_words": 1}],
    ids=str,
)  # fmt: skip
def test_a_planted_language_is_learned_to_its_entropy(options):
    model = SemRegLBLM(planted(4000), vector_size=16, **{"workers": 1} | options)
    held_out = planted(300, seed=1)
    assert model.perplexity(held_out) == pytest.approx(PLANTED_PERPLEXITY, rel=0.03)
    assert model.perplexity(held_out, normalize=False) == pytest.approx(
        PLANTED_PERPLEXITY, rel=0.05
    )
    assert model.wv.most_similar("tea")[0][0] in SLOTS[2]


def test_real_text_beats_its_unigrams_and_its_reversal(model):
    shares = model._state.vocabulary.counts / model._state.vocabulary.counts.sum()
    ids = [model.wv.key_to_index.get(w, -1) + 2 for sentence in LEE_HELD_OUT for w in sentence]
    assert model.perplexity(LEE_HELD_OUT, unknown="class") < 0.6 * np.exp(
        -np.log(shares[ids]).mean()
    )
    assert (model.score(LEE_HELD_OUT) > model.score([s[::-1] for s in LEE_HELD_OUT])).all()


def test_subsampling_leaves_common_words_their_probability():
    rng = np.random.default_rng(0)
    text = rng.choice(list("abcdefgh"), (200, 300), p=[0.65] + [0.05] * 7).tolist()
    model = SemRegLBLM(text, sample=0.05, vector_size=4, workers=1)
    assert model.history[0].words < 0.75 * 60_000
    assert dict(model.predict_output_word(list("bcdef")))["a"] == pytest.approx(0.65, abs=0.06)


def test_noise_is_drawn_as_its_offsets_say(model):
    noise = Noise(model._state.vocabulary.counts, model._state.settings)
    runs = noise.draw(100_000, np.random.default_rng(0))
    per_position = noise.weight * np.bincount(runs.ravel()) / len(runs)
    np.testing.assert_allclose(np.repeat(per_position, 16), np.exp(noise.offsets), atol=2e-5)


@given(corpus=st.lists(sentences, min_size=1, max_size=4))
def test_scores_agree_with_the_twin_and_each_other(model, corpus):
    ids = [0]
    for sentence in corpus:
        ids += [model.wv.key_to_index.get(word, -1) + 2 for word in sentence] + [0]
    by_class = twin.log_probabilities(tables_of(model), 3, np.array(ids), 1)
    expected = by_class - np.log(model._state.vocabulary.unknown_types) * (np.array(ids[1:]) == 1)
    by_token = list(model.score_tokens(corpus))
    np.testing.assert_allclose(np.concatenate(by_token), expected, atol=1e-4)
    np.testing.assert_allclose(model.score(corpus), [s.sum() for s in by_token], atol=1e-3)
    if all(corpus):
        assert model.perplexity(corpus, unknown="class") == pytest.approx(
            np.exp(-by_class.mean()), rel=1e-4
        )


@given(context=sentences)
def test_the_next_word_is_a_distribution_that_agrees_with_score(model, context):
    following = model.next_word(context)
    assert following.probabilities.sum() + following.end + following.unknown == pytest.approx(
        1, 1e-5
    )
    top = model.predict_output_word(context, topn=2000)
    assert [p for _, p in top] == sorted(following.probabilities, reverse=True)
    assert model.predict_output_word(context, topn=3) == top[:3]
    word, probability = top[0]
    assert next(model.score_tokens([[*context, word]]))[-2] == pytest.approx(
        np.log(probability), abs=1e-4
    )


def test_job_size_and_threads_do_not_change_scores(model, monkeypatch, tmp_path):
    corpus = [*LEE_HELD_OUT[:3], [], ["the"]]
    expected, perplexity = model.score(corpus), model.perplexity(corpus)
    path = tmp_path / "text.txt"
    path.write_text("".join(" ".join(sentence) + "\n" for sentence in corpus))
    monkeypatch.setattr(scoring, "_POSITIONS_PER_JOB", (7, 7))
    monkeypatch.setattr(model, "workers", 3)
    np.testing.assert_allclose(model.score(path), expected, rtol=1e-5)
    assert [len(s) - 1 for s in model.score_tokens(path)] == list(map(len, corpus))
    assert model.perplexity(filter(None, corpus)) == pytest.approx(perplexity)
    with ThreadPoolExecutor(2) as executor:
        np.testing.assert_allclose(model.score(corpus, executor=executor), expected, rtol=1e-5)


def test_empty_and_unknown_sentences_have_true_probabilities(model):
    empty, gibberish, real = model.score([[], ["in", "zxqv"], ["in", "australia"]])
    assert -np.inf < empty < 0
    assert gibberish < real < 0
    assert model.score([]).dtype == np.float32
    with pytest.raises(ValueError, match="no words"):
        model.perplexity([[]])


def test_an_endless_stream_is_scored_lazily(model):
    scores = model.iter_scores(itertools.cycle(LEE_HELD_OUT), normalize=False)
    expected = model.score(LEE_HELD_OUT[:5], normalize=False)
    np.testing.assert_allclose(list(itertools.islice(scores, 5)), expected)


def test_queries_from_several_threads(model):
    def ask(sentence):
        return model.score([sentence])[0], model.generate(sentence[:2], seed=1, max_words=5)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, LEE_HELD_OUT)) == list(map(ask, LEE_HELD_OUT))


def test_generate_draws_from_the_model():
    model = SemRegLBLM(planted(4000), vector_size=16, workers=1)
    drawn = [model.generate(["the"], seed=seed) for seed in range(200)]
    wellformed = set(itertools.product(*SLOTS[1:]))
    assert np.mean([tuple(rest) in wellformed for rest in drawn]) > 0.95
    assert len(set(map(tuple, drawn))) > 50
    assert model.generate(["the"], topn=1, max_words=1) == [
        model.predict_output_word(["the"])[0][0]
    ]


def test_a_context_may_hold_indices(model):
    assert model.predict_output_word([0, "prime"]) == model.predict_output_word(["the", "prime"])
    with pytest.raises(ValueError, match="index"):
        model.predict_output_word([-1])
    with pytest.raises(TypeError, match="split"):
        model.predict_output_word("the prime")


def test_a_prose_model_treats_queries_as_it_did_its_corpus(tmp_path):
    text = " ".join(" ".join(sentence).capitalize() + "." for sentence in planted(500))
    SemRegLBLM([text], prose=True, vector_size=8).save(tmp_path / "model")
    model = SemRegLBLM.load(tmp_path / "model")
    assert model.corpus_count == 500
    one, empty, two = model.score(["The hot tea is good.", "", "The hot tea is good. " * 2])
    assert one == model.score([["the", "hot", "tea", "is", "good", "."]])[0] > empty - 10
    assert two == pytest.approx(2 * one)
    assert model.predict_output_word("A cold soup was bad. The HOT")[0][0] in SLOTS[2]
    assert model.most_opposite("Hot") == model.most_opposite("hot")


def test_the_long_context_sees_past_the_window():
    rng = np.random.default_rng(0)
    text = [
        [f"open{k}", *rng.choice(list("abc"), 9), f"close{k}"] for k in rng.integers(4, size=6000)
    ]

    def chance(**options):
        model = SemRegLBLM(text, vector_size=16, workers=1, **options)
        return dict(model.predict_output_word(["open2", *"abcabcabc"], 20))["close2"] / max(
            dict(model.predict_output_word(["open1", *"abcabcabc"], 20))["close2"], 1e-9
        )

    assert chance() > 5
    assert chance(long_context=False) == pytest.approx(1)


def test_a_giant_sentence_scores_alike_in_any_jobs(model, monkeypatch):
    sentence = [word for story in LEE_HELD_OUT for word in story]
    whole = next(model.score_tokens([sentence], normalize=False))
    monkeypatch.setattr(scoring, "_POSITIONS_PER_JOB", (100, 100))
    np.testing.assert_allclose(
        next(model.score_tokens([sentence], normalize=False)), whole, atol=1e-3
    )


def test_few_word_types_keep_meaningful_vectors():
    rng = np.random.default_rng(3)
    following, kinds = rng.dirichlet(np.full(6, 0.3), 6), [0]
    for draw in rng.random(200_000):
        kinds.append(min(np.searchsorted(following[kinds[-1]].cumsum(), draw), 5))
    words = [
        f"k{kind}_{variant}"
        for kind, variant in zip(kinds, rng.integers(4, size=len(kinds)), strict=True)
    ]
    wv = SemRegLBLM([words[at : at + 40] for at in range(0, len(words), 40)], workers=1).wv
    assert np.mean([wv.most_similar(word)[0][0][:2] == word[:2] for word in wv.index_to_key]) > 0.9


@pytest.mark.parametrize(
    "options", [{"epochs": 100}, {"alpha": 0.25}, {"alpha": 0.25, "workers": 16}], ids=str
)
def test_settings_that_word2vec_users_give_do_no_harm(model, options):
    other = SemRegLBLM(LEE, vector_size=24, **{"workers": 1} | options)
    most = 1.5 if "workers" in options else 1.15  # on busy cores, threads cost up to a fifth
    assert other.perplexity(LEE_HELD_OUT) < most * model.perplexity(LEE_HELD_OUT)
