"""One vector for a word from its two.

A history vector knows what follows its word, and a prediction vector what precedes it. Each
table is centred and half whitened, and the second is then rotated onto the first and added.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from .._arrays import Floats

_PREDICTION_SHARE = 0.5
_WHITENING = 0.5
_GUIDE_WORDS = 20_000  # the commonest, whose vectors are the best trained


def blended(history: Floats, prediction: Floats) -> Floats:
    with threadpool_limits(1):  # BLAS rounds differently on different numbers of threads
        return _blended(history, prediction)


def _blended(history: Floats, prediction: Floats) -> Floats:
    guides = slice(max(min(len(history) // 2, _GUIDE_WORDS), 1))
    history_mean, history_map = _evening_out(history[guides])
    prediction_mean, prediction_map = _evening_out(prediction[guides])
    covariance = (prediction[guides] - prediction_mean).T @ (history[guides] - history_mean)
    left, _, right = np.linalg.svd(prediction_map.T @ covariance @ history_map)
    prediction_map = _PREDICTION_SHARE * prediction_map @ left @ right
    vectors = history @ history_map
    vectors += prediction @ prediction_map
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
