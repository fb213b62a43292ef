"""Each feature of the library beside its peer, with a small and a large model."""

import heapq
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import kenlm
import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from threadpoolctl import threadpool_limits

import gensim_semreg as semreg
from gensim_semreg import SemRegLBLM

from .harness import Race, duration, sentences_of, table
from .language_model import KneserNey
from .workspace import Workspace

Contests = dict[tuple[str, str], tuple[Callable[[], Any], Callable[[], Any]]]


def measure(space: Workspace) -> Iterator[str]:
    small = space.first_lines(space.parts()[6], 45_000)
    test, cells = sentences_of(space.held_out()), {}
    for corpus, model, text in [
        (small, SemRegLBLM(small, thesaurus="wordnet"), small),
        (space.english(), space.model(), space.parts()[6]),
    ]:
        model.workers = 1
        peer = KneserNey(space, corpus, 5, 5).model
        contests = _scoring(model, peer, test) | _vectors(model, text, test, space.work)
        with threadpool_limits(1):
            for labels, pair in contests.items():
                race = Race(dict(enumerate(pair)))
                cells.setdefault(labels, [])
                cells[labels] += [duration(race.seconds(0)), f"{race.speedup(0, 1):.2f}"]
    method = (
        "One thread. Small is the model of a million words, and that text; large is the model of "
        "76 million, and a text of 9 million. Scores are of the 250,000 test words, with "
        "`normalize=False`, beside a probing 5-gram. "
        "Our `save` writes over twice the bytes, with checksums, and waits for the disk."
    )
    header = ["", "Peer", "Small", "Times as fast", "Large", "Times as fast"]
    yield table("Features", method, header, ([*labels, *row] for labels, row in cells.items()))


def _scoring(ours: SemRegLBLM, peer: Any, test: list[list[str]]) -> Contests:
    lines, sample, words = list(map(" ".join, test)), test[:100], ours.wv.index_to_key
    h = np.ones((sum(len(sentence) + 1 for sentence in sample), ours.vector_size), np.float32)
    prediction = ours.syn1neg.copy()

    def bare_product() -> None:
        for part in np.array_split(h, len(h) // 256):
            part @ prediction.T

    def our_steps() -> None:
        for sentence in test:
            state = ours.begin()
            for word in sentence:
                _, state = ours.advance(state, word)

    def their_steps(text: list[list[str]] = test) -> Any:
        state, after = kenlm.State(), kenlm.State()
        for sentence in text:
            peer.BeginSentenceWrite(state)
            for word in sentence:
                peer.BaseScore(state, word, after)
                state, after = after, state
        return state

    def their_top_ten() -> list[str]:
        state, after = their_steps([["the", "united"]]), kenlm.State()
        return heapq.nlargest(10, words, key=lambda word: peer.BaseScore(state, word, after))

    return {
        ("`score`, in one call", "KenLM's `score`"): (
            lambda: ours.score(test, normalize=False),
            lambda: [peer.score(line) for line in lines],
        ),
        ("`score`, a sentence a call", "KenLM's `score`"): (
            lambda: [ours.score([sentence], normalize=False) for sentence in test],
            lambda: [peer.score(line) for line in lines],
        ),
        ("`score_documents`", "KenLM's `perplexity`"): (
            lambda: list(ours.score_documents(test, normalize=False)),
            lambda: [peer.perplexity(line) for line in lines],
        ),
        ("`advance`", "KenLM's `BaseScore`"): (our_steps, their_steps),
        ("`predict_output_word`", "`BaseScore` of each word"): (
            lambda: ours.predict_output_word(["the", "united"]),
            their_top_ten,
        ),
        (f"Exact scores of {len(h):,} tokens", "NumPy's bare product"): (
            lambda: ours.score(sample),
            bare_product,
        ),
    }


def _vectors(ours: SemRegLBLM, text: Path, test: list[list[str]], work: Path) -> Contests:
    wv, saved, exported = ours.wv, work / "feature.model", str(work / "feature.txt")
    theirs, their_file = Word2Vec(workers=1), str(work / "feature.word2vec")
    theirs.build_vocab_from_freq({word: wv.get_vecattr(word, "count") for word in wv.index_to_key})
    first_words = wv.vectors_for_all(wv.index_to_key[:40_000])
    patterns = semreg.PatternVectors(text)
    asked = [word for word in patterns.index_to_key[:1000:20] if word in wv]
    return {
        ("`save`", "`Word2Vec.save`"): (lambda: ours.save(saved), lambda: theirs.save(their_file)),
        ("A mapped `load` and a query", "`Word2Vec.load`"): (
            lambda: SemRegLBLM.load(saved, mmap="r").wv.most_similar("good"),
            lambda: Word2Vec.load(their_file, mmap="r").wv.most_similar("good"),
        ),
        ("`export_vectors`, up to 40,000", "`save_word2vec_format`"): (
            lambda: semreg.export_vectors(first_words, exported),
            lambda: first_words.save_word2vec_format(exported),
        ),
        ("`load_vectors` of those", "`load_word2vec_format`"): (
            lambda: semreg.load_vectors(exported),
            lambda: KeyedVectors.load_word2vec_format(exported),
        ),
        ("`sentence_vectors` of the test text", "`get_mean_vector`"): (
            lambda: semreg.sentence_vectors(wv, test),
            lambda: [wv.get_mean_vector(sentence) for sentence in test],
        ),
        ("`scan_vocab`", "gensim's"): (
            lambda: SemRegLBLM(workers=1).scan_vocab(text),
            lambda: Word2Vec().scan_vocab(corpus_file=str(text)),
        ),
        ("Building `PatternVectors`", "gensim's `scan_vocab`"): (
            lambda: semreg.PatternVectors(text, workers=1),
            lambda: Word2Vec().scan_vocab(corpus_file=str(text)),
        ),
        ("Their `most_similar`, 50 times", "gensim's"): (
            lambda: list(map(patterns.most_similar, asked)),
            lambda: list(map(wv.most_similar, asked)),
        ),
    }
