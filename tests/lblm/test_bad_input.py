"""Input that makes gensim hang, cut text silently or train on nonsense."""

import gzip
import io

import numpy as np
import pytest
from lblm_samples import LEE, assert_same_weights, planted, tables_of, train_on

from gensim_semreg import SemRegLBLM, Thesaurus


def unread():
    pytest.fail("the corpus was read before the arguments were checked")
    yield


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("window", 0), ("window", 65), ("workers", 0), ("alpha", -0.1), ("alpha", 1000),
        ("alpha", float("nan")), ("vector_size", 0), ("vector_size", 2.5), ("vector_size", "100"),
        ("vector_size", 10**9), ("negative", 0), ("epochs", 0), ("seed", -1), ("dropout", 1),
        ("maxent_order", 17), ("maxent_size", 0), ("encoding", "klingon"), ("prose", "yes please"),
        ("patience", 2), ("semantic_weight", -1), ("thesaurus", 3), ("frozen", True), ("size", 100),
        ("sg", 1), ("hs", 1), ("cbow_mean", 0), ("shrink_windows", False), ("null_word", 1),
        ("hashfxn", len), ("comment", {1, 2}), ("blend_vectors", "no"),
    ],
)  # fmt: skip
def test_a_wrong_argument_is_named_before_any_work(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        SemRegLBLM(unread(), **{name: value})


def failing_midway():
    yield from LEE
    raise ConnectionError("the database went away")


@pytest.mark.parametrize(
    ("corpus", "error", "message"),
    [
        (failing_midway, ConnectionError, "went away"),
        (lambda: [["a", ["nested"]]], TypeError, "token must be a str"),
        (lambda: [[1, 2, 3]], TypeError, "token must be a str"),
        (lambda: ["a plain string"], TypeError, r"line\.split\(\)"),
        (lambda: io.StringIO("an open file"), TypeError, "open file"),
        (list, ValueError, "empty"),
        (lambda: [[], []], ValueError, "empty"),
        (lambda: [["all", "rare"]], ValueError, "min_count=5"),
        (lambda: "no-such-file.txt", FileNotFoundError, "no-such-file"),
        (lambda: 7, TypeError, "iterable"),
    ],
)
def test_a_bad_corpus_is_an_error_with_its_cause(corpus, error, message):
    with pytest.raises(error, match=message):
        SemRegLBLM(corpus(), workers=2)


def test_an_unwritable_checkpoint_and_a_foreign_thesaurus_fail_before_training(tmp_path):
    with pytest.raises(FileNotFoundError):
        SemRegLBLM(unread(), checkpoint=tmp_path / "missing" / "model")
    with pytest.raises(ValueError, match="thesaurus"):
        SemRegLBLM(LEE, thesaurus=Thesaurus(antonyms=[("heiß", "kalt")]), epochs=1_000_000)


def test_a_model_too_large_for_memory_is_refused_and_the_old_one_stays(monkeypatch):
    monkeypatch.setattr("gensim_semreg._util.memory.control_group_limits", lambda _: [[10**9]])
    model = SemRegLBLM(planted(50))
    words = list(model.wv.index_to_key)
    model.maxent_size = 2**36
    model.vector_size = 100
    with pytest.raises(MemoryError, match="maxent_size"):
        model.build_vocab(LEE, update=True)
    assert model.wv.index_to_key == words
    assert np.isfinite(model.score(planted(2))).all()


def test_failed_calls_to_train_change_nothing():
    model, twin = (SemRegLBLM(LEE, vector_size=8, workers=1) for _ in range(2))
    used = iter(LEE)
    list(used)
    with pytest.raises(ValueError, match="iterator already used"):
        train_on(model, used)
    with pytest.raises(ConnectionError):
        train_on(model, failing_midway())
    with pytest.raises(ValueError, match="alpha"):
        train_on(model, LEE, start_alpha=1e6)
    assert_same_weights(model, twin)
    model.window = 3
    with pytest.raises(ValueError, match="window must stay 5"):
        train_on(model, LEE)
    with pytest.raises(RuntimeError, match="vocabulary"):
        train_on(SemRegLBLM(), LEE)


def test_the_highest_alpha_leaves_sane_values():
    model = SemRegLBLM(LEE, alpha=0.25, min_alpha=0.25, maxent_rate=4, weight_decay=1, workers=1)
    assert all(
        np.abs(table).max() < 2e4
        for n, table in tables_of(model).items()
        if "squares" not in n and table.dtype == np.float32
    )
    assert np.isfinite(model.score(LEE[:2])).all()


def test_files_and_iterators_give_one_model(tmp_path):
    path = tmp_path / "corpus.txt.gz"
    path.write_bytes(gzip.compress("\n".join(map(" ".join, LEE)).encode()))
    options = {"vector_size": 8, "workers": 1, "epochs": 1}
    expected = SemRegLBLM(LEE, **options)
    assert_same_weights(SemRegLBLM(corpus_file=path, **options), expected)
    assert_same_weights(SemRegLBLM(map(list, LEE), **options), expected)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("lengths", [[60_000], [1, 12_000, 3, 0, 30_000, 2]])
def test_every_token_is_trained_once_an_epoch(tmp_path, workers, lengths):
    rng = np.random.default_rng(0)
    lines = [" ".join(rng.choice(list("abcdefg"), length)) for length in lengths]
    path = tmp_path / "corpus.txt"
    path.write_text("\n".join(lines) + " omega")
    model = SemRegLBLM(vector_size=4, min_count=1, workers=workers)
    model.build_vocab(corpus_file=path)
    start, words = (
        model._state.weights.history[model.wv.key_to_index["omega"] + 2].copy(),
        sum(lengths) + 1,
    )
    assert model.train(corpus_file=path, total_words=words, epochs=3) == (3 * words, 3 * words)
    assert (model._state.weights.history[model.wv.key_to_index["omega"] + 2] != start).any()


def test_the_loss_adds_up_whatever_the_workers():
    models = [SemRegLBLM(LEE, compute_loss=True, vector_size=8, workers=n) for n in (1, 3)]
    one, three = (model.get_latest_training_loss() for model in models)
    assert one == pytest.approx(three, rel=0.02)
    losses = [epoch.loss for epoch in models[0].history]
    assert one == pytest.approx(sum(losses))
    assert losses == sorted(losses, reverse=True)
