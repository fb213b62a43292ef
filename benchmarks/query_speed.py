"""Scoring, prediction and loading beside KenLM, NumPy and gensim."""

import heapq
from collections.abc import Iterator

import kenlm
import numpy as np
from gensim.models import Word2Vec
from threadpoolctl import threadpool_limits

from gensim_semreg import SemRegLBLM

from .harness import Race, sentences_of, table
from .language_model import KneserNey
from .workspace import Workspace


def measure(space: Workspace) -> Iterator[str]:
    ours, peer = SemRegLBLM.load(space.plain_model()), KneserNey(space, space.english(), 5, 5).model
    ours.workers = 1
    test = sentences_of(space.held_out())
    lines, sample, words = list(map(" ".join, test)), test[:200], ours.wv.index_to_key
    h = np.ones((512, ours.vector_size), np.float32)
    prediction, products = ours.syn1neg.copy(), np.empty((len(h), len(words)), np.float32)
    positions = sum(len(sentence) + 1 for sentence in sample)

    def bare_product() -> None:
        for start in range(0, positions, len(h)):
            count = min(len(h), positions - start)
            np.matmul(h[:count], prediction.T, out=products[:count])

    def kenlm_top_ten() -> list[str]:
        state, after = kenlm.State(), kenlm.State()
        peer.BeginSentenceWrite(state)
        for word in "the", "united":
            peer.BaseScore(state, word, after)
            state, after = after, state
        return heapq.nlargest(10, words, key=lambda word: peer.BaseScore(state, word, after))

    gensim_path = space.work / "word2vec.model"
    gensim_model = Word2Vec()
    gensim_model.build_vocab(corpus_file=str(space.english()))
    gensim_model.save(str(gensim_path))
    contests = {
        ("`score(normalize=False)`, the test file in one call", "`kenlm.Model.score`"): (
            lambda: ours.score(test, normalize=False),
            lambda: [peer.score(line) for line in lines],
        ),
        ("The same, one call for each sentence", "`kenlm.Model.score`"): (
            lambda: [ours.score([sentence], normalize=False) for sentence in test],
            lambda: [peer.score(line) for line in lines],
        ),
        (f"Exact `perplexity` of {positions:,} tokens", "NumPy's bare product"): (
            lambda: ours.perplexity(sample),
            bare_product,
        ),
        ("The ten likeliest next words", "`kenlm` over the vocabulary"): (
            lambda: ours.predict_output_word(["the", "united"]),
            kenlm_top_ten,
        ),
        ("A mapped load and `most_similar`", "`Word2Vec.load`"): (
            lambda: SemRegLBLM.load(space.plain_model(), mmap="r").wv.most_similar("good"),
            lambda: Word2Vec.load(str(gensim_path), mmap="r").wv.most_similar("good"),
        ),
    }
    with threadpool_limits(1):
        rows = [
            [*labels, *Race(dict(enumerate(pair)), rounds=7).cells(0, 1)]
            for labels, pair in contests.items()
        ]
    method = "One thread; models of the whole English corpus, KenLM's a probing 5-gram."
    yield "## Query speed"
    yield table("Beside peers", method, ["", "Peer", "Ours", "Theirs", "Times as fast"], rows)
