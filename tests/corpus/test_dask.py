"""Work sent to a real Dask cluster on loopback gives what a local run gives."""

import os
import pickle
from concurrent.futures import Executor

import numpy as np
import planted_patterns as planted
import pytest
from distributed import Client, LocalCluster

from gensim_semreg import PatternVectors, SemRegLBLM, discover_patterns
from gensim_semreg.corpus import count_words
from gensim_semreg.lblm import scoring
from gensim_semreg.patterns import matching

PARTS = 6


class WorkerKiller(Executor):
    """Kills the worker that is given the chosen job, while the job is on it."""

    def __init__(self, executor, mark):
        self.executor, self.mark, self.submitted, self.fatal_job = executor, mark, 0, 3

    def submit(self, work, /, *arguments):
        def die_once(mark, *arguments):
            if not mark.exists():
                mark.touch()
                os._exit(1)
            return work(*arguments)

        self.submitted += 1
        if self.submitted == self.fatal_job:
            return self.executor.submit(die_once, self.mark, *arguments)
        return self.executor.submit(work, *arguments)


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as connected:
        yield connected


@pytest.fixture(params=["healthy", "a worker killed"])
def executor(request, client, tmp_path):
    if request.param == "healthy":
        yield client.get_executor(pure=False)
    else:
        yield WorkerKiller(client.get_executor(pure=False), tmp_path / "killed")
        assert (tmp_path / "killed").exists()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus")
    for part in range(PARTS):
        planted.write(path / f"part-{part}.txt", planted.sentences()[part::PARTS])
    return path


@pytest.fixture(autouse=True)
def small_jobs(monkeypatch):
    monkeypatch.setattr(matching, "_TOKENS_PER_JOB", 1 << 14)
    monkeypatch.setattr(scoring.Scorer, "_job_size", lambda _: 1 << 10)


def test_word_counts(folder, executor):
    ours, local = count_words(folder, executor=executor), count_words(folder, workers=1)
    assert list(ours.items()) == list(local.items())


def test_pattern_counts(executor):
    # Token lists are numbered locally, so every job here counts patterns.
    ours = PatternVectors(planted.sentences(), executor=executor)
    local = PatternVectors(planted.sentences(), workers=1)
    assert ours.index_to_key == local.index_to_key
    for name, array in local.counts.packed().items():
        assert np.array_equal(ours.counts.packed()[name], array)


def test_discovery(folder, client):
    ours = discover_patterns(folder, executor=client.get_executor())
    assert list(map(vars, ours)) == list(map(vars, discover_patterns(folder, workers=1)))


@pytest.fixture(scope="module")
def model():
    return SemRegLBLM(planted.sentences()[:5000], vector_size=64, epochs=1, workers=1)


def test_scores(model, executor):
    sentences = planted.sentences()[5000:7000]
    assert np.array_equal(model.score(sentences, executor=executor), model.score(sentences))


class Weighing(Executor):
    """Counts the jobs that carry weights. For workers that are `remote`, hides our files."""

    def __init__(self, executor, remote):
        self.executor, self.remote, self.jobs, self.heavy_jobs = executor, remote, 0, 0

    def submit(self, call, errand, ids):
        if self.remote:
            errand.path.unlink(missing_ok=True)
        self.jobs += 1
        self.heavy_jobs += len(pickle.dumps(errand)) > 10_000
        return self.executor.submit(call, errand, ids)


@pytest.mark.parametrize("remote", [False, True])
def test_a_worker_gets_the_model_once(model, executor, remote):
    documents, weighing = planted.sentences() * 2, Weighing(executor, remote)
    found = list(model.score_documents(documents, executor=weighing))
    assert found == list(model.score_documents(documents))
    assert weighing.jobs > 100
    assert 1 <= weighing.heavy_jobs <= 12 if remote else not weighing.heavy_jobs


def test_workers_score_with_the_model_as_it_now_is(client):
    model = SemRegLBLM(planted.sentences()[:500], vector_size=8, epochs=1, workers=1)
    sentences = planted.sentences()[:500] * 4
    for _ in range(2):
        found = model.score(sentences, executor=client.get_executor())
        assert np.array_equal(found, model.score(sentences))
        model.train(sentences, total_examples=2000, epochs=1)
