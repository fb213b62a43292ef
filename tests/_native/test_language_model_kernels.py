"""Each build of the language-model kernels against the float64 twin."""

from collections import Counter

import lblm_twin as twin
import numpy as np
import pytest
from scipy.special import logsumexp

from gensim_semreg._util.arrays import padded
from gensim_semreg.lblm import ngrams

# size, window, maxent_order, ids in the vocabulary
SHAPES = [(1, 1, 0, 16), (10, 2, 3, 48), (16, 5, 2, 32), (37, 7, 5, 304), (100, 64, 16, 32)]
STEP = 2.0**-14


def random_case(size, window, order, rows, positions, seed=0, long_context=True):
    rng = np.random.default_rng(seed)

    def table(*shape):
        return rng.normal(0, 0.4, shape).astype(np.float32)

    tables = {
        "history": padded(table(rows, size)),
        "prediction": padded(table(rows, size)),
        "bias": table(rows),
        "scales": padded(table(window + 2 * long_context, size)),
        "ngram_slots": np.array([512]),
        "ngram_index": ngrams.empty_index(512),
        "window": np.array(window),
    }
    in_use = rng.random((32, 16)) < rng.choice([0, 0.3, 0.9, 1], (32, 1))
    ngrams.set_flags(tables["ngram_index"], np.packbits(in_use, bitorder="little"))
    tables["ngram_values"] = table(ngrams.kernels.count_slots(tables["ngram_index"]))
    first = max(window, order - 1)
    ids = rng.integers(1, rows, first + positions).astype(np.int32)
    ids[rng.random(len(ids)) < rng.choice([0.02, 0.2, 0.7])] = 0
    return tables, ids, first


def network_of(kernels, tables, size, order):
    *dense, values = (tables[name] for name in twin.TABLES)
    return kernels.Network(
        *dense, tables["ngram_index"], 512, values, size, tables["window"], order
    )


def learn(kernels, tables, size, order, ids, first, runs, **changes):
    """With sums of squares so large that every step is STEP times the gradient."""
    rows = len(tables["bias"])
    arguments = {
        "history_squares": np.full(rows, 2.0**40, np.float32),
        "prediction_squares": np.full(rows, 2.0**40, np.float32),
        "scale_squares": np.full_like(tables["scales"], 2.0**40),
        "locks": np.ones(rows, np.float32),
        "offsets": np.linspace(-1, 1, rows, dtype=np.float32),
        "masks": None,
        "lots": np.zeros(kernels.POOL_STARTS + 16 * kernels.BLOCK_SIZE, np.float32),
        "least_error": 0,
        "maxent_rate": STEP,
        "feature_decay": 0,
        "noise_weight": 0.6,
        "vector_rate": STEP * 2**20,
        "scale_rate": STEP * 2**20,
        "decays": np.zeros(rows, np.float32),
        "lookback": first,
        "copies": np.zeros((0, 0), np.float32),
        "merge_period": 1,
        "seed": 0,
        "wants_loss": True,
    } | changes
    starts = np.arange(first, len(ids), kernels.BLOCK_SIZE)
    blocks = starts, np.minimum(len(ids) - starts, kernels.BLOCK_SIZE)
    network = network_of(kernels, tables, size, order)
    return kernels.learn(
        network, ids, *blocks, np.array([runs] * len(starts), np.int32), **arguments
    ), arguments


@pytest.mark.parametrize(
    ("positions", "long_context", "dtype"),
    [(1, 1, "f4"), (48, 0, "f4"), (131, 1, "f4"), (99, 1, "f2")],
)
@pytest.mark.parametrize(("size", "window", "order", "rows"), SHAPES)
def test_scores_and_normalisers(kernels, size, window, order, rows, positions, long_context, dtype):
    tables, ids, first = random_case(size, window, order, rows, positions, positions, long_context)
    for name in "history", "prediction", "ngram_values":
        tables[name] = tables[name].astype(dtype)
    network = network_of(kernels, tables, size, order)
    expected = np.array([twin.all_scores(tables, order, ids, p) for p in range(first, len(ids))])
    of_targets = expected[np.arange(len(expected)), ids[first:]]
    h, hashes = kernels.encode(network, ids, first)
    close = {"atol": 1e-4, "rtol": 1e-5}
    np.testing.assert_allclose(kernels.raw_scores(network, ids, first), of_targets, **close)
    np.testing.assert_allclose(
        kernels.word_scores(network, h[-1], hashes[-1]), expected[-1], **close
    )
    normalisers = kernels.log_normalisers(network, h, hashes)
    np.testing.assert_allclose(normalisers, logsumexp(expected, axis=1), **close)


@pytest.mark.parametrize("offset", [-500, 500])
def test_normaliser_survives_extreme_scores(kernels, offset):
    tables, ids, first = random_case(8, 2, 3, 32, 5)
    tables["bias"] += offset
    network = network_of(kernels, tables, 8, 3)
    expected = [logsumexp(twin.all_scores(tables, 3, ids, p)) for p in range(first, len(ids))]
    found = kernels.log_normalisers(network, *kernels.encode(network, ids, first))
    np.testing.assert_allclose(found, expected, rtol=1e-5)


@pytest.mark.parametrize(("positions", "mask"), [(3, None), (48, None), (29, 1.5)])
@pytest.mark.parametrize(("size", "window", "order", "rows"), SHAPES)
def test_a_step_follows_the_finite_difference_gradient(
    kernels, size, window, order, rows, positions, mask
):
    tables, ids, first = random_case(size, window, order, rows, positions, positions)
    ids[first - min(window, 2)] = 0  # the gradient stops at the window of a block's first position
    before = tables | {name: tables[name].astype(np.float64) for name in twin.TABLES}
    runs = sorted({0, rows // 16 - 1})
    masks = mask and np.full(kernels.POOL_STARTS + tables["scales"].shape[1], mask, np.float32)
    loss, given = learn(kernels, tables, size, order, ids, first, runs, masks=masks)

    def twin_loss(changed):
        return twin.nce_loss(
            before | changed, order, ids, first, runs, given["offsets"], 0.6, mask or 1
        )

    assert loss == pytest.approx(twin_loss({}), rel=5e-3)
    rng = np.random.default_rng(1)
    for name in twin.TABLES:
        gradient = (before[name] - tables[name]) / STEP
        length = np.linalg.norm(gradient)
        noise = rng.normal(size=gradient.shape) * (before[name] != 0)
        for direction in gradient / (length or 1), noise / np.linalg.norm(noise):
            up, down = (twin_loss({name: before[name] + h * direction}) for h in (1e-5, -1e-5))
            slope = (up - down) / 2e-5
            assert np.vdot(gradient, direction) == pytest.approx(slope, abs=0.02 * length + 1e-3), (
                name
            )
    assert not tables["history"][:, size:].any()
    assert not tables["prediction"][:, size:].any()


def test_errors_that_are_picked_by_lot_give_the_same_step_on_average(kernels):
    def step(**changes):
        tables, ids, first = random_case(20, 3, 3, 64, 41)
        before = np.r_[tables["history"], tables["prediction"]].astype(np.float64)
        learn(kernels, tables, 20, 3, ids, first, [0, 2], **changes)
        return np.r_[tables["history"], tables["prediction"]] - before

    exact, rng = step(), np.random.default_rng(0)
    size = kernels.POOL_STARTS + 16 * kernels.BLOCK_SIZE
    drawn = [step(least_error=0.5, lots=-0.5 * rng.random(size, "f4")) for _ in range(400)]
    of_one, of_mean = (np.linalg.norm(x - exact) for x in (drawn[0], np.mean(drawn, axis=0)))
    assert of_one > 0.05 * np.linalg.norm(exact)
    assert of_mean < 0.1 * of_one


def test_a_feature_decays_each_time_that_its_ngram_occurs(kernels):
    def values_after(decay):
        tables, _, _ = random_case(4, 2, 2, 16, 1)
        tables |= {"ngram_index": ngrams.full_index(512), "ngram_values": np.ones(512, "f4")}
        ids = np.array([0, 7, 9], np.int32)
        learn(
            kernels, tables, 4, 2, ids, 2, [0], maxent_rate=0.5, noise_weight=0, feature_decay=decay
        )
        return tables["ngram_values"]

    (context,) = twin.context_hashes([7], 2)
    expected = 0.5 * 0.1 * (np.arange(512) == (context * 16 + 9) % 512)
    np.testing.assert_allclose(values_after(0) - values_after(0.1), expected, atol=1e-6)


def test_adagrad_decay_and_locks_on_one_position(kernels):
    tables, _, _ = random_case(20, 2, 0, 32, 1, long_context=False)
    ids = np.array([20, 21, 22], np.int32)
    before = tables | {name: tables[name].astype(np.float64) for name in twin.TABLES}
    ones = {name: np.ones(32, np.float32) for name in ("history_squares", "prediction_squares")}
    locks = np.float32(np.arange(32) != 20)
    _, given = learn(
        kernels,
        tables,
        20,
        0,
        ids,
        2,
        [0],
        **ones,
        locks=locks,
        vector_rate=0.5,
        decays=np.full(32, 0.1, np.float32),
    )
    d = twin.all_scores(before, 0, ids, 2) - given["offsets"]
    errors = np.zeros(32)
    errors[:16], errors[22] = -0.6 / (1 + np.exp(-d[:16])), 1 / (1 + np.exp(d[22]))
    h = before["scales"][0] * before["history"][21] + before["scales"][1] * before["history"][20]
    for name, word, gradient in [
        ("history", 21, before["scales"][0] * (errors @ before["prediction"])),
        ("prediction", 22, errors[22] * h),
    ]:
        squares = 1 + gradient @ gradient
        step = 0.5 / np.sqrt(squares)
        assert given[f"{name}_squares"][word] == pytest.approx(squares, rel=1e-4)
        expected = (1 - 0.1 * step) * before[name][word] + step * gradient
        np.testing.assert_allclose(tables[name][word], expected, atol=1e-5)
    np.testing.assert_array_equal(tables["history"][20], before["history"][20])


def test_a_threads_own_rows_merge_into_the_same_result(kernels):
    """Over two jobs, between which another thread changes the shared rows."""
    results = []
    for own_rows in 0, 96:
        tables, ids, first = random_case(20, 3, 3, 304, 48)
        state = {
            name: np.ones(304, np.float32) for name in ("history_squares", "prediction_squares")
        }
        copies = np.zeros((own_rows, kernels.floats_per_own_row(32)), np.float32)
        for _ in range(2):
            learn(
                kernels, tables, 20, 3, ids, first, [0, 5, 6], **state, copies=copies, vector_rate=1
            )
            tables["history"][::2] *= 0.5
        results.append(tables | state)
    for name, table in results[0].items():
        np.testing.assert_allclose(results[1][name], table, rtol=1e-4, atol=1e-4, err_msg=name)


def test_the_ngram_hash_is_pinned(kernels):
    """Saved models depend on these values."""
    tables, _, _ = random_case(4, 2, 3, 16, 1)
    ids = np.array([0, 0, 7, 9, 2], np.int32)
    _, hashes = kernels.encode(network_of(kernels, tables, 4, 3), ids, 2)
    assert (hashes * 16).tolist() == [
        [2452917634603997936, 8101363253639636720],
        [4376969172020682096, 10037443264518087760],
        [16930491064408999488, 16581688660092091472],
    ]


def test_weights_of_mismatched_shapes_are_refused(kernels):
    tables, _, _ = random_case(4, 2, 3, 16, 1)
    for name in "history", "prediction", "bias", "scales", "ngram_index":
        broken = tables[name][:, :2].copy() if tables[name].ndim == 2 else tables[name][:-1]
        with pytest.raises(ValueError, match="not fit"):
            network_of(kernels, tables | {name: broken}, 4, 3)


def test_training_carries_the_long_context_from_block_to_block(kernels):
    tables, ids, first = random_case(20, 2, 3, 32, 150)
    ids[ids == 0], tables["scales"][-1, :20] = 1, 3  # one long sentence, and slow decays
    expected = twin.nce_loss(tables, 3, ids, first, [0], np.linspace(-1, 1, 32), 0.6)
    still = {"vector_rate": 0, "scale_rate": 0, "maxent_rate": 0}
    assert learn(kernels, tables, 20, 3, ids, first, [0], **still)[0] == pytest.approx(
        expected, 1e-4
    )


def test_just_the_repeated_ngrams_are_marked_and_old_values_carry_over(kernels):
    rng = np.random.default_rng(0)
    ids = np.r_[0, 0, rng.integers(0, 40, 700)].astype(np.int32)
    slots, index = 1 << 16, ngrams.empty_index(1 << 16)
    kernels.mark_repeats(index, slots, np.zeros(1 << 14, np.uint64), ids, 2, 2)
    seen = Counter(
        (context, int(ids[p]))
        for p in range(2, len(ids))
        for context in twin.context_hashes(twin.history_of(ids, p), 3)
    )
    repeated = {(context * 16 + word) % slots for (context, word), n in seen.items() if n > 1}
    in_use = twin.slots_in_use({"ngram_index": index, "ngram_slots": [slots]})
    assert set(np.flatnonzero(in_use)) == repeated
    old = rng.random(kernels.count_slots(index), np.float32)
    assert kernels.counts_fit(index, len(old)) and not kernels.counts_fit(index, len(old) + 1)
    new = np.zeros(2 * slots, np.float32)
    kernels.carry_over(index, slots, old, ngrams.full_index(2 * slots), 2 * slots, new)
    np.testing.assert_array_equal(new[np.tile(in_use, 2)], np.tile(old, 2))
    assert np.count_nonzero(new) == 2 * len(old)
