"""The kernel against its objective, written out in float64."""

import numpy as np
import pytest
from scipy import sparse

from gensim_semreg._util.arrays import padded, unit_rows

WORDS, REPULSION = 12, 1.5


def unit(x):
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


class Problem:
    def __init__(self, kernels, size, margin):
        random = np.random.default_rng(size)
        half = np.triu(
            random.normal(size=(WORDS, WORDS)) * (random.random((WORDS, WORDS)) < 0.5), 1
        )
        self.weights = (half + half.T).astype(np.float32)
        self.table = padded(random.normal(size=(WORDS, size)) * random.uniform(0.1, 5, (WORDS, 1)))
        self.anchors = padded(unit_rows(random.normal(size=(WORDS - 2, size))))
        self.holds = random.random(WORDS - 2).astype(np.float32)
        self.rivals = random.integers(WORDS, size=kernels.RIVAL_COUNT, dtype=np.int32)
        self.targets = (margin * random.random((WORDS, WORDS))).astype(np.float32)
        self.levelling, matrix = kernels.GAIN_LEVELLING, sparse.csr_array(self.weights)
        self.relations = kernels.Relations(
            matrix.indptr, matrix.indices, matrix.data, self.targets[self.weights != 0], REPULSION
        )

    def visited(self, words, step):
        table, steps = padded(self.table), np.full(len(words), step, np.float32)
        words = np.array(words, np.int32)
        self.relations.visit(words, steps, self.rivals, table, self.anchors, self.holds)
        return table

    def shortfalls(self, word, x, rows):
        return self.targets[word] - np.sign(self.weights[word]) * (unit(rows) @ unit(x))

    def pulls(self, word, rows):
        slopes = np.clip(self.shortfalls(word, rows[word], rows) / self.levelling, 0, 1)
        return self.weights[word] * slopes

    def objective(self, word, x, rows):
        shortfalls = np.maximum(self.shortfalls(word, x, rows), 0)
        curved = np.minimum(shortfalls, self.levelling)
        gains = -(curved**2 / (2 * self.levelling) + shortfalls - curved)
        cosines = unit(rows[self.rivals]) @ unit(x)
        strain = np.abs(self.pulls(word, rows)).sum()
        held = self.holds[word] * self.anchors[word] @ unit(x) if word < len(self.holds) else 0
        return (
            np.abs(self.weights[word]) @ gains + held - REPULSION * strain * (cosines**2).mean() / 2
        )

    def twin(self, words, step):
        rows = self.table.astype(np.float64)
        rivals = unit(rows[self.rivals])
        for word in words:
            u, pulls = unit(rows[word]), self.pulls(word, rows)
            cosines = rivals @ u
            force = pulls @ unit(rows) - REPULSION * np.abs(pulls).sum() * cosines @ rivals / len(
                rivals
            )
            if word < len(self.holds):
                force += self.holds[word] * self.anchors[word]
            rows[word] = unit(u + step * (force - (force @ u) * u)) * np.linalg.norm(rows[word])
        return rows


@pytest.fixture(params=[(2, 1.0), (16, 0.3), (37, 0.1), (100, 2.0)], ids=str)
def problem(request, kernels):
    return Problem(kernels, *request.param)


def test_visits_match_the_twin(problem):
    words = [*range(WORDS), 3, 0]
    np.testing.assert_allclose(problem.visited(words, 0.2), problem.twin(words, 0.2), atol=2e-4)


@pytest.mark.parametrize("word", [0, 5, WORDS - 1])
def test_a_step_is_the_gradient_of_the_objective(problem, word):
    rows = problem.table.astype(np.float64)
    before, after = unit(rows[word]), unit(problem.visited([word], 0.1)[word].astype(np.float64))
    nudges = 1e-6 * np.eye(len(before))
    rises = [
        problem.objective(word, before + d, rows) - problem.objective(word, before - d, rows)
        for d in nudges
    ]
    np.testing.assert_allclose(
        (after / (after @ before) - before) / 0.1, np.divide(rises, 2e-6), atol=1e-4
    )


def test_rows_of_zeros_stay_finite(problem):
    problem.table[:] = 0
    problem.holds[:] = 0
    assert not problem.visited(range(WORDS), 1).any()


def test_a_table_of_the_wrong_shape_is_refused(problem):
    problem.table = problem.table[:-1]
    with pytest.raises(ValueError, match="do not fit"):
        problem.visited([0], 1)


def test_pair_dots(kernels):
    random = np.random.default_rng(0)
    table = padded(random.normal(size=(9, 21)))
    first, second = random.integers(9, size=(40, 2), dtype=np.int32).T
    expected = (table[first].astype(np.float64) * table[second]).sum(axis=1)
    np.testing.assert_allclose(kernels.pair_dots(table, first, second), expected, atol=1e-5)
