"""One vector for a word from its two.

A history vector knows what follows its word, and a prediction vector what precedes it. Each
table is centred and half whitened, and the second is then rotated onto the first and added.
"""

import numpy as np
from scipy.linalg import orthogonal_procrustes

from .._util.arrays import Floats
from .._util.parallel import single_threaded_blas

_PREDICTION_SHARE = 0.8
_ROWS_AT_ONCE = 4096
_WHITENING = 0.5
_GUIDE_WORDS = 20_000  # the commonest, whose vectors are the best trained


def blended(history: Floats, prediction: Floats) -> Floats:
    with single_threaded_blas():
        if 2 * len(history) >= history.shape[1]:
            return _blended(history, prediction)
        # A few words span few dimensions, and the work grows with the cube of those.
        basis = np.linalg.qr(np.r_[history, prediction].T)[0]
        return _blended(history @ basis, prediction @ basis) @ basis.T


def _blended(history: Floats, prediction: Floats) -> Floats:
    guides = slice(max(min(len(history) // 2, _GUIDE_WORDS), 1))
    history_mean, history_map = _evening_out(history[guides])
    prediction_mean, prediction_map = _evening_out(prediction[guides])
    rotation, _ = orthogonal_procrustes(
        (prediction[guides] - prediction_mean) @ prediction_map,
        (history[guides] - history_mean) @ history_map,
    )
    prediction_map = _PREDICTION_SHARE * prediction_map @ rotation
    vectors = history @ history_map
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        vectors[rows] += prediction[rows] @ prediction_map
    vectors -= history_mean @ history_map + prediction_mean @ prediction_map
    return vectors


def _evening_out(vectors: Floats) -> tuple[Floats, Floats]:
    """(mean, map), both drawn toward doing nothing when there are few words to go by."""
    count, size = vectors.shape
    mean = vectors.sum(axis=0) / (count + size)
    variances, axes = np.linalg.eigh((vectors - mean).T @ (vectors - mean))
    variances = variances + variances.sum() / count + 1e-12
    scales = (variances / variances.mean()) ** (-_WHITENING / 2)
    return mean, (axes * scales) @ axes.T
