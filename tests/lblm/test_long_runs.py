"""Continued training, validation, early stopping, checkpoints and Ctrl-C."""

import _thread
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from lblm_samples import LEE, LEE_HELD_OUT, AfterEpochs, assert_same_weights, planted, train_on

from gensim_semreg import SemRegLBLM, Thesaurus

SMALL = {"vector_size": 16, "workers": 1}
THESAURUS = Thesaurus(
    synonyms=[("good", "great"), ("bad", "dreadful"), ("dreadful", "serious")],
    antonyms=[("good", "bad"), ("north", "south")],
)


def test_new_words_keep_indices_counts_and_what_was_learned(tmp_path):
    SemRegLBLM(planted(200), thesaurus=THESAURUS, **SMALL).save(tmp_path / "model")
    model = SemRegLBLM.load(tmp_path / "model")
    words, vectors = list(model.wv.index_to_key), model.wv.vectors.copy()
    count, slots = model.wv.get_vecattr("the", "count"), model._state.weights.ngrams.slots
    scores = model.score(planted(9), normalize=False)
    model.build_vocab(LEE, update=True)
    assert model.wv.index_to_key[: len(words)] == words
    assert model.wv.get_vecattr("the", "count") == count + sum(s.count("the") for s in LEE)
    np.testing.assert_array_equal(model.wv.vectors[: len(words)], vectors)
    np.testing.assert_array_equal(model.score(planted(9), normalize=False), scores)
    train_on(model, LEE, epochs=5)
    assert model._state.weights.ngrams.slots > slots
    assert model.perplexity(LEE_HELD_OUT) < 1.3 * SemRegLBLM(LEE, **SMALL).perplexity(LEE_HELD_OUT)
    assert model.wv.similarity("north", "south") < -0.5


@pytest.mark.parametrize(
    "options", [{}, {"semantic_coupling": 1}, {"patterns": "english"}], ids=str
)
def test_pretrained_words_can_be_frozen(options):
    given = KeyedVectors(16)
    given.add_vectors(["north", "police", "absent-word"], np.random.default_rng(0).random((3, 16)))
    model = SemRegLBLM(LEE, pretrained=given, frozen=True, thesaurus=THESAURUS, **SMALL, **options)
    np.testing.assert_array_equal(model.wv["north", "police"], given["north", "police"])
    assert model.wv.similarity("north", "south") < -0.5
    free = SemRegLBLM(LEE, pretrained=given, alpha=1e-5, min_alpha=0, **SMALL)
    assert 0 < np.abs(free.wv["police"] - given["police"]).max() < 0.05
    with pytest.raises(ValueError, match="vector_size=16"):
        SemRegLBLM(LEE, pretrained=given)


def test_locks_follow_their_words_through_an_update_and_as_float64():
    model = SemRegLBLM(planted(100), thesaurus=THESAURUS, keep_thesaurus_words=True, **SMALL)
    model.wv.vectors_lockf = np.array([float(word != "good") for word in model.wv.index_to_key])
    before = {word: model.wv[word].copy() for word in model.wv.index_to_key}
    model.build_vocab(LEE, update=True)
    train_on(model, LEE)
    assert [word for word in before if (before[word] == model.wv[word]).all()] == ["good"]
    model.wv.vectors_lockf = np.ones(3)
    with pytest.raises(ValueError, match="vectors_lockf"):
        train_on(model, LEE)


def test_what_users_put_in_wv_survives_training_and_saving(tmp_path):
    model = SemRegLBLM(LEE, **SMALL)
    held = model.wv
    held["police"] = np.full(16, 0.5)
    held.add_vectors(["mine"], np.ones((1, 16)))
    held.allocate_vecattrs(["tag"], [object])
    held.set_vecattr("police", "tag", "noun")
    model.freeze(["police"])
    train_on(model, LEE)
    assert model.wv is held
    model.save(tmp_path / "model")
    wv = SemRegLBLM.load(tmp_path / "model").wv
    assert (wv["police"] == 0.5).all() and (wv["mine"] == 1).all()
    assert wv.get_vecattr("police", "tag") == "noun"
    held["police"] = np.full(16, np.nan)
    with pytest.raises(ValueError, match="'police' holds NaN"):
        train_on(model, LEE)


def test_early_stopping_keeps_the_best_epoch():
    model = SemRegLBLM(LEE, validation=iter(LEE_HELD_OUT), patience=2, epochs=40, **SMALL)
    perplexities = [epoch.perplexity for epoch in model.history]
    assert len(perplexities) == np.argmin(perplexities) + 3 < 40
    assert model.perplexity(LEE_HELD_OUT, unknown="class") == pytest.approx(
        min(perplexities), rel=1e-4
    )


def long_run(path, coupling, callbacks=()):
    return SemRegLBLM(
        LEE, checkpoint=path, thesaurus=THESAURUS, semantic_coupling=coupling, patterns="english",
        validation=LEE_HELD_OUT, patience=2, epochs=12, dropout=0.1, callbacks=callbacks, **SMALL,
    )  # fmt: skip


def run_until_killed(path, coupling):
    def die_after_three(model):
        if len(model.history) == 3:
            os.kill(os.getpid(), 9)

    long_run(path, coupling, [AfterEpochs(die_after_three)])


@pytest.mark.parametrize("coupling", [0, 0.5])
def test_a_killed_run_resumes_bit_for_bit(tmp_path, coupling):
    path = tmp_path / "checkpoint"
    program = f"import test_long_runs as t; t.run_until_killed({str(path)!r}, {coupling})"
    child = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path!r}; {program}"],
        cwd=Path(__file__).parent,
    )
    assert child.returncode in (-9, 9)
    assert len(SemRegLBLM.load(path).history) == 3
    with pytest.raises(FileExistsError, match="unfinished run"):
        long_run(path, coupling)
    with pytest.raises(ValueError, match="not the corpus"):
        SemRegLBLM.resume(path, LEE[1:])
    resumed, whole = SemRegLBLM.resume(path, LEE), long_run(None, coupling)
    assert_same_weights(resumed, whole)
    assert_same_weights(SemRegLBLM.resume(path, LEE), whole)
    assert [e.perplexity for e in resumed.history] == [e.perplexity for e in whole.history]


def test_queries_in_callbacks_are_right_and_do_not_change_training():
    cosines = []

    def look(model):
        word, cosine = model.wv.most_similar("police")[0]
        assert cosine == pytest.approx(model.wv.similarity("police", word), abs=1e-5)
        assert model.wv.similarity("north", "south") < 0
        cosines.append(cosine)

    watched = SemRegLBLM(LEE, thesaurus=THESAURUS, callbacks=[AfterEpochs(look)], **SMALL)
    assert len(set(cosines)) == 5
    assert_same_weights(watched, SemRegLBLM(LEE, thesaurus=THESAURUS, **SMALL))


@pytest.mark.parametrize("workers", [1, 3])
def test_ctrl_c_leaves_a_still_and_usable_model(tmp_path, workers, request):
    # A process started in the background ignores SIGINT.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    model = SemRegLBLM(LEE, vector_size=16, workers=workers)
    model.wv.most_similar("police")
    timer = threading.Timer(0.3, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        train_on(model, LEE, epochs=5_000)
    for thread in threading.enumerate():
        if thread.name.startswith("gensim-semreg"):  # interrupted in the act of starting
            thread.join(5)
            assert not thread.is_alive()
    word, cosine = model.wv.most_similar("police")[0]
    assert cosine == pytest.approx(model.wv.similarity("police", word), abs=1e-5)
    model.save(tmp_path / "model")
    assert_same_weights(SemRegLBLM.load(tmp_path / "model"), model)
