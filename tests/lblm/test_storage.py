"""The model file: whole after any failure, refused when damaged, and the same from anywhere."""

import functools
import http.server
import mmap
import os
import pickle
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lblm_samples import LEE, assert_same_weights, planted, train_on

from gensim_semreg import SemRegLBLM, Thesaurus
from gensim_semreg._util.archive import Archive, read_archive, write_archive
from gensim_semreg.lblm.storage import FORMAT_VERSION, KIND

TEXT = planted(60) + [["hot", "and", "cold"], ["tea", "or", "milk"]] * 5
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def small_model():
    thesaurus = Thesaurus([("good", "fine"), ("good", "splendid")], [("hot", "cold")])
    return SemRegLBLM(
        TEXT, vector_size=6, maxent_size=256, thesaurus=thesaurus, keep_thesaurus_words=True,
        patterns="english", comment="tea", validation=TEXT, workers=1,
    )  # fmt: skip


@pytest.fixture(scope="module")
def model():
    return small_model()


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("storage") / "model"
    model.save(path)
    return path


@pytest.mark.parametrize(("name", "mmap"), [("m", None), ("m", "r"), ("m.gz", None)])
def test_a_loaded_model_is_whole_and_trains_on(tmp_path, name, mmap):
    model = small_model()
    model.save(tmp_path / name)
    content = (tmp_path / name).read_bytes()
    loaded = SemRegLBLM.load(tmp_path / name, mmap=mmap)
    assert vars(loaded).keys() == vars(model).keys()
    assert (loaded.history, loaded.comment) == (model.history, "tea")
    np.testing.assert_array_equal(loaded.score(TEXT), model.score(TEXT))
    for each in model, loaded:
        train_on(each, TEXT[::-1])
    assert_same_weights(loaded, model)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


DATA = Path(__file__).with_name("data")
SAMPLE_SCORES = {"1": ([-8.6272, -18.4129], -0.9930), "2": ([-8.4452, -17.2964], -0.9933)}


@pytest.mark.parametrize("mmap", [None, "r"])
@pytest.mark.parametrize("name", ["1", "1-slim", "2", "2-slim"])
def test_files_of_each_released_format_open(name, mmap):
    model, (scores, cosine) = (
        SemRegLBLM.load(DATA / f"format-{name}.model", mmap),
        SAMPLE_SCORES[name[0]],
    )
    found = model.score([["the", "hot", "tea", "is", "good"], ["good", "zxqv"]])
    np.testing.assert_allclose(found, scores, rtol=1e-3)
    assert model.most_opposite("hot", 1) == [("cold", pytest.approx(cosine, abs=1e-4))]
    assert model.long_context == name.startswith("2")
    assert (model.comment, len(model.history)) == ("tea", 5)
    assert "splendid" in model.wv and "splendid" in model.thesaurus
    if "slim" not in name:
        assert not np.any(model._state.published.edits())
        train_on(model, TEXT)
        assert model.most_opposite("hot")[0][0] == "cold"


def test_an_unfinished_checkpoint_of_format_1_resumes(tmp_path):
    path = Path(shutil.copy(DATA / "format-1-unfinished.model", tmp_path))
    stopped = SemRegLBLM.load(path)
    assert stopped.perplexity(TEXT, unknown="class") == pytest.approx(
        stopped.history[-1].perplexity, 1e-5
    )
    with pytest.raises(FileExistsError):
        SemRegLBLM(TEXT, checkpoint=path)
    resumed = SemRegLBLM.resume(path, TEXT)
    assert (len(stopped.history), len(resumed.history)) == (2, 5)
    assert resumed.perplexity(TEXT) < stopped.perplexity(TEXT)


def test_a_mapped_slim_model_unpacks_nothing(tmp_path):
    SemRegLBLM(LEE, vector_size=8).save(tmp_path / "slim", slim=True)
    weights = SemRegLBLM.load(tmp_path / "slim", mmap="r")._state.weights
    for table in weights.history, weights.prediction, weights.ngrams.index, weights.ngrams.values:
        assert isinstance(table.base, mmap.mmap)


def test_a_model_without_words_and_raw_counts_are_saved(tmp_path):
    model = SemRegLBLM(vector_size=7)
    model.scan_vocab(TEXT)
    model.save(tmp_path / "model")
    loaded = SemRegLBLM.load(tmp_path / "model")
    assert dict(loaded.raw_vocab) == dict(model.raw_vocab)
    loaded.prepare_vocab()
    assert loaded.wv["tea"].shape == (7,)


def test_a_slim_file_is_smaller_and_scores_alike(tmp_path):
    model = SemRegLBLM(LEE)
    model.save(tmp_path / "whole")
    model.save(tmp_path / "slim", slim=True)
    assert (tmp_path / "slim").stat().st_size < 0.75 * (tmp_path / "whole").stat().st_size
    slim = SemRegLBLM.load(tmp_path / "slim", mmap="r")
    np.testing.assert_array_equal(slim.wv.vectors, model.wv.vectors)
    np.testing.assert_allclose(slim.score(LEE[:9]), model.score(LEE[:9]), rtol=1e-3)
    with pytest.raises(RuntimeError, match="slim"):
        train_on(slim, LEE)


def test_saving_over_a_mapped_file(model, tmp_path):
    model.save(tmp_path / "model")
    mapped = SemRegLBLM.load(tmp_path / "model", mmap="r")
    mapped.save(tmp_path / "model")
    SemRegLBLM(LEE, vector_size=4).save(tmp_path / "model")
    assert_same_weights(mapped, model)


def test_files_that_are_not_models(tmp_path, saved):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for content in pickle.dumps(Trap()), b"", saved.read_bytes()[:-1]:
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(ValueError, match="not a SemRegLBLM model"):
            SemRegLBLM.load(tmp_path / "file")
    assert not (tmp_path / "ran").exists()
    write_archive(tmp_path / "file", KIND, Archive(FORMAT_VERSION + 1, {}, {"a": np.zeros(1)}))
    with pytest.raises(ValueError, match="upgrade"):
        SemRegLBLM.load(tmp_path / "file")


@settings(max_examples=200)
@given(
    place=st.randoms(use_true_random=True), bit=st.integers(0, 7), mmap=st.sampled_from([None, "r"])
)
def test_a_flipped_bit_is_caught(saved, place, bit, mmap):
    content = bytearray(saved.read_bytes())
    content[place.randrange(len(content))] ^= 1 << bit
    path = saved.with_name("flipped")
    path.unlink(missing_ok=True)
    path.write_bytes(content)
    with pytest.raises(ValueError, match="flipped"):
        SemRegLBLM.load(path, mmap=mmap)


JUNK = [None, -1, 0, 3, 1e30, "x", [], [[]], {}, {"a": 1}, True]
ARRAY_DAMAGE = [
    lambda a: a[:-1],
    lambda a: a[:0],
    lambda a: a[::-1],
    lambda a: a.ravel(),
    lambda a: a.astype(np.float64),
    lambda a: np.full_like(a, 127),
    lambda a: np.full(a.shape, -1).astype(a.dtype),
    np.zeros_like,
]


def forgeries(archive):
    """Each fact and each array in turn, missing or wrong."""
    for name, array in archive.arrays.items():
        yield name, archive.facts, {n: a for n, a in archive.arrays.items() if n != name}
        for damage in ARRAY_DAMAGE:
            yield name, archive.facts, archive.arrays | {name: damage(array)}
    for name, fact in archive.facts.items():
        for number, junk in enumerate(JUNK):
            yield name, archive.facts | {name: junk}, archive.arrays
            for inner in list(fact)[number % 3 :: 3] if isinstance(fact, dict) else ():
                yield inner, archive.facts | {name: fact | {inner: junk}}, archive.arrays


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_forged_file_is_refused_or_works(saved, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    path, refused = saved.with_name("forged"), 0
    with read_archive(saved, KIND, FORMAT_VERSION) as archive:
        cases = list(forgeries(archive))
    for name, facts, arrays in cases:
        write_archive(path, KIND, Archive(FORMAT_VERSION, facts, arrays))
        try:
            forged = SemRegLBLM.load(path)
        except ValueError as error:
            assert "is damaged" in str(error) or "upgrade" in str(error), name
            refused += 1
        else:
            assert len(forged.score(TEXT[:3])) == 3, name
            try:
                assert train_on(forged, TEXT[:3])[1] > 0, name
            except ValueError as error:  # faults that a user can save too
                assert "vectors_lockf" in str(error) or "thesaurus" in str(error), name
    assert refused > len(cases) / 2


def in_child(program, *arguments):
    preamble = f"import sys; sys.path[:] = {sys.path!r}; from test_storage import *; "
    command = [sys.executable, "-c", preamble + program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=200).stdout


def kill_saves(path):
    models = [SemRegLBLM(TEXT, maxent_size=1 << 19, seed=seed, workers=1) for seed in (1, 2)]
    models[0].save(path)
    for delay in np.random.default_rng(0).uniform(0, 0.04, 50):
        if not (child := os.fork()):
            while True:
                models[1].save(path)
                models[0].save(path)
        time.sleep(delay)
        os.kill(child, 9)
        os.waitpid(child, 0)
        loaded = SemRegLBLM.load(path)
        assert_same_weights(loaded, models[loaded.seed - 1])
        print("whole")


@posix_only
def test_a_save_killed_at_any_moment_leaves_a_whole_model(tmp_path):
    assert in_child("kill_saves(sys.argv[1])", tmp_path / "model").count("whole") == 50


def fill_the_disk(path):
    import resource

    model = SemRegLBLM(LEE, workers=1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
    with pytest.raises(OSError, match="cannot write"):
        model.save(path)
    with pytest.raises(OSError, match="TMPDIR"):
        SemRegLBLM(LEE * 50)
    print("refused")


@posix_only
def test_a_full_disk_is_an_error_that_leaves_the_old_file(model, tmp_path):
    model.save(tmp_path / "model")
    assert "refused" in in_child("fill_the_disk(sys.argv[1])", tmp_path / "model")
    assert os.listdir(tmp_path) == ["model"]  # noqa: PTH208
    assert_same_weights(SemRegLBLM.load(tmp_path / "model"), model)


def test_http(model, saved, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    saved.with_name("text.txt").write_text("\n".join(map(" ".join, TEXT)))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=saved.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        assert_same_weights(SemRegLBLM.load(f"{url}/model"), model)
        assert model.perplexity(f"{url}/text.txt") == model.perplexity(TEXT)
        with pytest.raises(OSError, match="404"):
            SemRegLBLM.load(f"{url}/missing")
        server.shutdown()


def test_s3(model, monkeypatch):
    import boto3
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.get_host_and_port()[1]}",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)
    try:
        client = boto3.client("s3")
        client.create_bucket(Bucket="models")
        client.put_object(Bucket="models", Key="text", Body="\n".join(map(" ".join, TEXT)))
        assert SemRegLBLM("s3://models/text").corpus_count == len(TEXT)
        for url in "s3://models/model", "s3://models/model.gz":
            model.save(url)
            assert_same_weights(SemRegLBLM.load(url), model)
    finally:
        server.stop()


def test_attributes_of_the_users_own_are_saved(tmp_path, caplog):
    model = SemRegLBLM([["a", "b"]] * 5, vector_size=4)
    model.labels, model.scratch, model.hook = {"a": [1, 2.5]}, "left out", print
    model.save(tmp_path / "m", ignore=["scratch"])
    loaded = SemRegLBLM.load(tmp_path / "m")
    assert loaded.labels == model.labels
    assert not hasattr(loaded, "scratch")
    assert "model.hook is not saved" in caplog.text
