"""The language model in plain float64 NumPy, one position at a time."""

import numpy as np
from scipy.special import logsumexp

TABLES = ("history", "prediction", "bias", "scales", "maxent")
MASK = 2**64 - 1


def mix(x):
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB & MASK
    return x ^ (x >> 31)


def history_of(ids, position):
    """Most recent first, up to and including the boundary that opens the sentence."""
    before = [int(word) for word in ids[:position][::-1]]
    return before[: before.index(0) + 1] if 0 in before else before


def context_hashes(history, order):
    digest = 0
    for n in range(order - 1):
        digest = mix((digest + 0x9E3779B97F4A7C15 + history[min(n, len(history) - 1)]) & MASK)
        yield digest * 16 & MASK


def all_scores(tables, order, ids, position, mask=1):
    history, prediction, bias, scales, maxent = (tables[n].astype(np.float64) for n in TABLES)
    words = history_of(ids, position)
    h = mask * sum(scale * history[word] for scale, word in zip(scales, words, strict=False))
    scores = prediction @ h + bias
    for context in context_hashes(words, order):
        scores += maxent[(context % len(maxent) + np.arange(len(bias))) % len(maxent)]
    return scores


def log_probabilities(tables, order, ids, first):
    rows = [all_scores(tables, order, ids, p) for p in range(first, len(ids))]
    return np.array(
        [row[word] - logsumexp(row) for row, word in zip(rows, ids[first:], strict=True)]
    )


def nce_loss(tables, order, ids, first, runs, offsets, noise_weight, mask=1):
    noise = np.concatenate([np.arange(16 * run, 16 * run + 16) for run in runs])
    loss = 0.0
    for position in range(first, len(ids)):
        d = all_scores(tables, order, ids, position, mask) - offsets
        loss += np.logaddexp(0, -d[ids[position]]) + noise_weight * np.logaddexp(0, d[noise]).sum()
    return loss
