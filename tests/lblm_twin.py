"""The language model in plain float64 NumPy, one position at a time."""

import numpy as np
from scipy.special import expit, logsumexp

TABLES = ("history", "prediction", "bias", "scales", "ngram_values")
MASK = 2**64 - 1
MAX_DECAY = 0.98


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
        yield digest


def slots_in_use(tables):
    """A flag for each slot. Each row of the index has a count, and then eight bytes of flags."""
    flags = np.unpackbits(
        np.ascontiguousarray(tables["ngram_index"][:, 1:]).view(np.uint8), bitorder="little"
    )
    return flags[: tables["ngram_slots"][0]].astype(bool)


def all_scores(tables, order, ids, position, mask=1):
    history, prediction, bias, scales, values = (tables[n].astype(np.float64) for n in TABLES)
    words, window = history_of(ids, position), tables["window"]
    h = sum(scale * history[word] for scale, word in zip(scales[:window], words, strict=False))
    if len(scales) > window:
        decays = MAX_DECAY * expit(scales[-1])
        h = h + scales[window] * sum(decays**i * history[word] for i, word in enumerate(words))
    scores = prediction @ (mask * h) + bias
    in_use = slots_in_use(tables)
    table, live = np.zeros(len(in_use)), np.ones(len(bias), bool)
    table[in_use] = values
    for context in context_hashes(words, order):
        slots = (context * 16 % len(table) + np.arange(len(bias))) % len(table)
        live &= in_use[slots]
        scores += live * table[slots]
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
