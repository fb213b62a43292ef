"""Nothing that a gensim program does to a model damages it, or loses the user's work."""

import copy
import io
import threading
import tracemalloc

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from lblm_samples import LEE, LEE_HELD_OUT, AfterEpochs, assert_same_weights, planted, train_on
from threadpoolctl import threadpool_info

from gensim_semreg import SemRegLBLM, Thesaurus
from gensim_semreg._util.files import scratch_file
from gensim_semreg.corpus import counts
from gensim_semreg.lblm import fitting, storage

SMALL = {"vector_size": 16, "workers": 1}
THESAURUS = Thesaurus([("good", "fine"), ("good", "splendid")], [("hot", "cold"), ("good", "bad")])
TEXT = planted(40) + [["hot", "and", "cold"], ["tea", "or", "milk"]] * 5


def interrupt(model):
    raise KeyboardInterrupt


class Program(RuleBasedStateMachine):
    """Any order of what gensim's users do. Only training may change a score."""

    def __init__(self):
        super().__init__()
        self.model = SemRegLBLM(
            TEXT, thesaurus=THESAURUS, keep_thesaurus_words=True, patterns="english", epochs=1,
            vector_size=6, workers=1,
        )  # fmt: skip
        self.held, self.mine, self.scores = self.model.wv, {}, self.score()

    def score(self):
        return self.model.score(TEXT[:5], normalize=False)

    @rule(word=st.sampled_from(["tea", "hot", "splendid", "new0", 7]), seed=st.integers(0, 9))
    def edit(self, word, seed):
        self.mine[word] = np.random.default_rng(seed).normal(size=6).astype(np.float32)
        self.held.add_vectors([word], [self.mine[word]], replace=True)

    @rule(word=st.sampled_from(["tea", "cold", "splendid"]))
    def freeze(self, word):
        self.model.freeze([word])
        self.mine[word] = self.model.wv[word].copy()

    @rule(number=st.integers(0, 2))
    def add_words(self, number):
        self.model.build_vocab([[f"new{number}", "splendid"][: number + 1]] * 5, update=True)

    @rule(interrupted=st.booleans())
    def train(self, interrupted):
        try:
            train_on(self.model, TEXT, epochs=2, callbacks=[AfterEpochs(interrupt)] * interrupted)
        except KeyboardInterrupt:
            assert interrupted
        self.scores = self.score()

    @rule(mmap=st.sampled_from([None, "c"]))
    def save_and_load(self, mmap):
        with scratch_file() as path:
            self.model.save(path)
            loaded = copy.deepcopy(SemRegLBLM.load(path, mmap=mmap))
        assert_same_weights(loaded, self.model)
        self.model, self.held = loaded, loaded.wv

    @rule()
    def query(self):
        wv = self.model.wv
        wv.fill_norms(force=True)
        word, cosine = wv.most_similar("milk")[0]
        assert cosine == pytest.approx(wv.similarity("milk", word), abs=1e-5)

    @invariant()
    def scores_and_edits_stay(self):
        np.testing.assert_array_equal(self.score(), self.scores)
        for word, vector in self.mine.items():
            np.testing.assert_array_equal(self.held[word], vector)


TestAnyProgram = Program.TestCase
TestAnyProgram.settings = settings(max_examples=40, stateful_step_count=15)


def test_edits_never_reach_a_trained_language_model():
    model, twin = (SemRegLBLM(LEE, **SMALL) for _ in range(2))
    model.wv.unit_normalize_all()
    model.wv["police"] = np.ones(16)
    other = KeyedVectors(16)
    other["said"] = np.full(16, 2.0)
    model.start_from(other)
    for each in model, twin:
        train_on(each, LEE)
    np.testing.assert_array_equal(model.score(LEE[:5]), twin.score(LEE[:5]))
    assert (model.wv["police"] == 1).all() and (model.wv["said"] == 2).all()
    # A row that was only rescaled keeps its length, and goes on learning.
    np.testing.assert_allclose(model.wv["the"], twin.wv.get_vector("the", norm=True), atol=1e-6)
    model.discard_edits()
    assert_same_weights(model, twin)


def test_a_starting_vector_changes_no_setting():
    model = SemRegLBLM(**SMALL)
    model.build_vocab(LEE)
    model.wv["police"] = np.full(16, 0.1)
    train_on(model, LEE, epochs=5)
    plain = SemRegLBLM(LEE, **SMALL)
    assert model.blend_vectors
    assert model.wv.cosine_similarities(model.wv["said"], [plain.wv["said"]])[0] > 0.9


def test_the_blend_knows_what_precedes_a_word():
    rng = np.random.default_rng(0)
    text = [[f"lead{k}", f"word{k}_{rng.integers(9)}"] for k in rng.integers(8, size=4000)]

    def likeness(**options):
        wv = SemRegLBLM(text, window=1, **SMALL, **options).wv
        return np.mean(
            [wv.most_similar(f"word{k}_0")[0][0].startswith(f"word{k}") for k in range(8)]
        )

    assert likeness() > 0.8 > likeness(blend_vectors=False)


def test_fast_scores_are_calibrated_and_a_small_update_keeps_them_so(monkeypatch):
    def ratio(model):
        return model.perplexity(LEE, normalize=False) / model.perplexity(LEE)

    model = SemRegLBLM(LEE, negative=1, **SMALL)
    first = abs(np.log(ratio(model)))
    train_on(model, [["prime", "minister"]] * 20, epochs=5)
    assert 0.8 < ratio(model) < 1.25
    monkeypatch.setattr(fitting, "calibrate", lambda *_: None)
    assert abs(np.log(ratio(SemRegLBLM(LEE, negative=1, **SMALL)))) > 2 * first


def test_patterns_are_counted_once_when_words_are_added():
    model = SemRegLBLM(TEXT + [["tea", "or", "rum"]] * 3, patterns="english", **SMALL)
    model.build_vocab([["rum"]] * 5, update=True)
    train_on(model, TEXT + [["tea", "or", "rum"]] * 3)
    tea, milk, rum = (model.wv.key_to_index[word] for word in ("tea", "milk", "rum"))
    assert model._state.features.counts.similar[[tea, tea], [milk, rum]].tolist() == [5, 3]


def test_a_saved_models_settings_describe_its_vectors(tmp_path):
    model = SemRegLBLM(TEXT, **SMALL)
    model.thesaurus, model.patterns = THESAURUS, "english"
    model.save(tmp_path / "model")
    loaded = SemRegLBLM.load(tmp_path / "model")
    assert loaded.wv.similarity("hot", "cold") < -0.8
    assert loaded.patterns is None
    loaded.thesaurus = None
    assert_same_weights(loaded, SemRegLBLM(TEXT, **SMALL))


def test_a_setting_is_checked_when_it_is_set():
    model = SemRegLBLM(sg=0, hs=0, cbow_mean=1)
    for name, value in ("alpha", "fast"), ("comment", object()), ("semantic_weight", -1):
        with pytest.raises((TypeError, ValueError), match=name):
            setattr(model, name, value)


def test_a_callback_sees_the_rate_fall():
    seen = []
    SemRegLBLM(TEXT, callbacks=[AfterEpochs(lambda m: seen.append(m.min_alpha_yet_reached))])
    np.testing.assert_allclose(seen, [0.02, 0.015, 0.01, 0.005, 0.0001], atol=1e-4)


def test_other_threads_get_answers_and_change_no_result():
    def trained(readers):
        model, done, errors = SemRegLBLM(TEXT, thesaurus=THESAURUS, **SMALL), threading.Event(), []

        def ask():
            while not done.wait(0.001):
                try:
                    assert abs(model.wv.most_similar("tea")[0][1]) < 1.001
                    model.predict_output_word(["the"]), model.score(TEXT[:2])
                except Exception as error:
                    errors.append(error)

        threads = [threading.Thread(target=ask) for _ in range(readers)]
        for thread in threads:
            thread.start()
        for part in LEE[:100], LEE[100:]:
            model.build_vocab(part, update=True)
            train_on(model, part, epochs=3)
        done.set()
        for thread in threads:
            thread.join()
        assert errors == []
        return model

    assert_same_weights(trained(2), trained(0))


def test_training_on_several_threads_leaves_blas_as_it_was():
    before = threadpool_info()
    threads = [threading.Thread(target=SemRegLBLM, args=[LEE_HELD_OUT]) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert threadpool_info() == before


def test_another_runs_checkpoint_is_kept_and_its_own_is_not(tmp_path):
    models = {name: SemRegLBLM(TEXT, **SMALL) for name in ("theirs", "ours")}
    for name, model in models.items():
        with pytest.raises(KeyboardInterrupt):
            train_on(model, TEXT, 3, callbacks=[AfterEpochs(interrupt)], checkpoint=tmp_path / name)
    with pytest.raises(FileExistsError, match="unfinished run"):
        train_on(model, TEXT, checkpoint=tmp_path / "theirs")
    train_on(model, TEXT, checkpoint=tmp_path / "ours")


def test_no_output_replaces_what_a_model_learned_from(tmp_path):
    corpus = tmp_path / "text.txt"
    corpus.write_text("the cat sat\n" * 9)
    (tmp_path / "link").symlink_to(corpus)
    for given, output in (corpus, tmp_path / "link"), (corpus.as_uri(), corpus), (tmp_path, corpus):
        with pytest.raises(ValueError, match="is an input"):
            SemRegLBLM(given, checkpoint=output)
    with pytest.raises(ValueError, match="is an input"):
        SemRegLBLM(corpus, prose=True).save(corpus)
    assert corpus.read_text() == "the cat sat\n" * 9


def test_save_takes_a_handle(tmp_path):
    model, stream = SemRegLBLM(TEXT, **SMALL), io.BytesIO()
    model.save(stream)
    (tmp_path / "model").write_bytes(stream.getvalue())
    assert_same_weights(SemRegLBLM.load(tmp_path / "model"), model)


@pytest.mark.parametrize("table", ["wv.vectors", "history"])
def test_damage_in_a_mapped_table_is_never_copied(tmp_path, monkeypatch, table):
    monkeypatch.setattr("gensim_semreg._util.archive._LARGEST_CHECKED_WHEN_MAPPED", 10_000)
    model, path = SemRegLBLM(LEE, **SMALL), tmp_path / "model"
    model.save(path)
    row = (model.wv.vectors if table == "wv.vectors" else model._state.weights.history)[9].tobytes()
    path.write_bytes(path.read_bytes().replace(row, bytes(len(row))))
    mapped = SemRegLBLM.load(path, mmap="r")
    copiers = [copy.deepcopy, lambda m: m.save(tmp_path / "copy"), lambda m: train_on(m, LEE)]
    for copier in copiers + [lambda m: m.wv] * (table == "wv.vectors"):
        with pytest.raises(ValueError, match=f"damaged.*{table}"):
            copier(mapped)


def test_a_bug_in_loading_is_not_called_damage(tmp_path, monkeypatch):
    SemRegLBLM(TEXT, **SMALL).save(tmp_path / "model")
    monkeypatch.setattr(storage, "Vocabulary", None)
    with pytest.raises(TypeError, match="not callable"):
        SemRegLBLM.load(tmp_path / "model")


def test_max_vocab_size_bounds_the_counts_and_keeps_them_exact(monkeypatch):
    monkeypatch.setattr(counts, "_FEWEST_KEPT_IN_PRUNING", 50)
    monkeypatch.setattr("gensim_semreg.corpus.shards._TOKENS_PER_SHARD", 200)
    text = [["get", f"id{i}", f"page{i % 10}"] for i in range(3000)]
    model = SemRegLBLM(max_vocab_size=20, min_count=1, **SMALL)
    model.build_vocab(iter(text), keep_raw_vocab=True)
    assert len(model.raw_vocab) < 200
    assert (len(model.wv), model.wv.get_vecattr("page3", "count")) == (11, 300)
    assert train_on(model, iter(text)) == (6000, 9000)


def test_a_tiny_corpus_with_long_vectors_needs_no_square_matrix():
    tracemalloc.start()
    SemRegLBLM(TEXT, vector_size=2048, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2048**2
