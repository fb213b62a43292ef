"""The sparse steps, each against a dense float64 twin."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg._native.sparse_products import (
    Rows,
    largest_products,
    product_norms,
    row_products,
    weighted_sum,
)
from gensim_semreg._util.arrays import unit_rows
from gensim_semreg.patterns import dense, smoothing, sparse, weighting

SEEDS, SIZES = st.integers(0, 10_000), st.integers(1, 30)


def scattered(rng, *shape):
    return rng.standard_normal(shape) * (rng.random(shape) < 0.3)


@given(SEEDS, SIZES, SIZES)
def test_products_with_a_vector(seed, height, width):
    rng = np.random.default_rng(seed)
    matrix, left, right = scattered(rng, height, width), scattered(rng, height), rng.random(width)
    rows = Rows(sparse.compact(matrix))
    assert weighted_sum(left.astype(np.float32), rows) == pytest.approx(left @ matrix, abs=1e-5)
    assert row_products(rows, right.astype(np.float32)) == pytest.approx(matrix @ right, abs=1e-5)


@given(SEEDS, SIZES, SIZES, SIZES)
def test_product_norms(seed, height, inner, width):
    rng = np.random.default_rng(seed)
    left, right = scattered(rng, height, inner), scattered(rng, inner, width)
    norms = product_norms(Rows(sparse.compact(left)), Rows(sparse.compact(right)))
    assert norms == pytest.approx(np.linalg.norm(left @ right, axis=1), abs=1e-5)


@given(SEEDS, SIZES, SIZES, SIZES)
def test_largest_products(seed, height, width, count):
    rng = np.random.default_rng(seed)
    left, right = scattered(rng, height, 12), scattered(rng, 12, width)
    skipped = rng.integers(-1, width, height, np.int32)
    operands = Rows(sparse.compact(left)), Rows(sparse.compact(right))
    columns, values = largest_products(*operands, skipped, count)
    product = np.pad(np.maximum(left @ right, 0), ((0, 0), (0, count)))
    product[np.arange(height), skipped] = 0
    assert values == pytest.approx(-np.sort(-product)[:, :count], abs=1e-5)
    at_columns = np.take_along_axis(product, columns, axis=1)
    assert at_columns[values > 0] == pytest.approx(values[values > 0], abs=1e-5)


@given(SEEDS, SIZES)
def test_shifted_ppmi(seed, size):
    counts = np.random.default_rng(seed).poisson(0.5, (size, size)) + np.eye(size)
    seen = counts > 0
    ratio = counts * counts.sum() / np.outer(counts.sum(axis=1), counts.sum(axis=0))
    pmi = np.log(ratio, where=seen, out=np.zeros_like(ratio))
    shift = weighting._SHIFT_IN_MEAN_PMIS * max(pmi[seen].mean(), 0)
    ours = weighting.ppmi(sparse.compact(counts)).toarray()
    assert ours == pytest.approx(np.maximum(pmi - shift, 0), abs=1e-5)


@pytest.mark.parametrize(("count", "alpha"), [(0, 0.0), (1, 1.0), (7, 3.0)])
def test_smoothing(count, alpha):
    rng = np.random.default_rng(count)
    rows = rng.random((300, 300)) * (rng.random((300, 300)) < np.linspace(0.05, 0.3, 300)[:, None])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    partners = np.count_nonzero(rows, axis=1)
    cosines = rows @ rows.T * (partners >= smoothing._MIN_PARTNERS_OF_A_NEIGHBOUR)
    np.fill_diagonal(cosines, 0)
    expected = rows.copy()
    for word, nearest in enumerate(np.argsort(-cosines)[:, :count] if count else []):
        trust = partners[word] / (partners[word] + smoothing._PARTNERS_FOR_HALF_SMOOTHING)
        expected[word] += alpha * trust * np.average(rows[nearest], 0, cosines[word, nearest])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)

    stored = sparse.compact(rows)
    neighbours = smoothing.Neighbours.find(stored, np.arange(300, dtype=np.int32), count, 2)
    mixture = neighbours.mixture(stored, count, alpha, 2)
    assert mixture.nnz <= 300 * (count + 1)
    np.testing.assert_allclose(mixture @ rows, expected, atol=1e-5)


@given(SEEDS, st.floats(0, 0.99))
def test_pushing_a_lone_pair_apart_reaches_the_sparse_similarity(seed, opposition):
    vectors = unit_rows(np.random.default_rng(seed).standard_normal((3, 8), np.float32))
    opposed = sparse.compact(opposition * np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]))
    pushed, cosine = dense.pushed_apart(vectors, opposed), vectors[0] @ vectors[1]
    assert pushed[0] @ pushed[1] == pytest.approx(cosine - opposition * (cosine + 1), abs=1e-4)
    assert pushed[2] == pytest.approx(vectors[2], abs=1e-6)
