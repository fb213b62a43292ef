"""Small corpora whose structure is known."""

import numpy as np
from gensim.models.callbacks import CallbackAny2Vec
from gensim.test.utils import lee_corpus_list

LEE, LEE_HELD_OUT = lee_corpus_list[:280], lee_corpus_list[280:]
SLOTS = [["the", "a"], ["hot", "cold", "warm"], ["tea", "soup", "milk", "rice"], ["is", "was"]]
SLOTS += [["good", "bad", "fine"]]
# Six tokens a sentence, with its end, and a free choice in each slot.
PLANTED_PERPLEXITY = np.prod([len(slot) for slot in SLOTS]) ** (1 / 6)


def planted(sentences, seed=0):
    rng = np.random.default_rng(seed)
    columns = [rng.choice(slot, sentences).tolist() for slot in SLOTS]
    return [list(row) for row in zip(*columns, strict=True)]


def tables_of(model):
    return model._state.weights.to_arrays("", slim=False) | {"window": np.array(model.window)}


def assert_same_weights(model, other):
    for name, table in tables_of(model).items():
        np.testing.assert_array_equal(table, tables_of(other)[name], err_msg=name)
    np.testing.assert_array_equal(model.wv.vectors, other.wv.vectors)
    assert model.wv.index_to_key == other.wv.index_to_key


def train_on(model, corpus, epochs=1, **options):
    return model.train(corpus, total_examples=model.corpus_count, epochs=epochs, **options)


class AfterEpochs(CallbackAny2Vec):
    def __init__(self, action):
        self.on_epoch_end = action
