from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import planted_patterns as planted
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import PatternVectors
from gensim_semreg.corpus import FIRST_WORD, Source, Spool, Vocabulary
from gensim_semreg.patterns import Pattern, matching
from gensim_semreg.patterns.pattern import ENGLISH_PATTERNS

PATTERNS = [*ENGLISH_PATTERNS, Pattern("X and Y too"), Pattern("X a Y")]
TOKENS = st.sampled_from("a b c d and And or OR the from to either too".split())  # noqa: SIM905


def plain_instances(corpus, fills_slot):
    found = Counter()
    for sentence in corpus:
        for number, pattern in enumerate(PATTERNS):
            for start in range(len(sentence) - len(pattern.tokens) + 1):
                aligned = list(zip(pattern.tokens, sentence[start:], strict=False))
                x, y = dict(aligned)["X"], dict(aligned)["Y"]
                framed = all(ours in ("X", "Y", theirs.lower()) for ours, theirs in aligned)
                if framed and x != y and {x, y} <= fills_slot:
                    found[number, x, y] += 1
    return found


def compiled_instances(corpus, fills_slot):
    with Spool(Source.of(corpus), 1) as spool:
        vocabulary = Vocabulary.select(spool.counts, 1)
        words = vocabulary.words
        slots = [i if word in fills_slot else matching.NO_SLOT for i, word in enumerate(words)]
        slots = np.array([matching.NO_SLOT] * FIRST_WORD + slots, np.int32)
        numbering = vocabulary.numbering(spool.counts)
        found = matching.count_instances(spool, PATTERNS, numbering, slots, 1)
    rows = zip(found.pattern, found.x, found.y, found.counts, strict=True)
    return {(pattern, words[x], words[y]): count for pattern, x, y, count in rows}


@given(st.lists(st.lists(TOKENS, min_size=1, max_size=40), min_size=1), st.integers(1, 50))
def test_the_kernel_matches_a_plain_twin_wherever_jobs_are_cut(corpus, job_size):
    fills_slot = {"a", "b", "c", "too"}
    with patch.object(matching, "_TOKENS_PER_JOB", job_size):
        assert compiled_instances(corpus, fills_slot) == plain_instances(corpus, fills_slot)


def test_text_that_is_all_instances_outgrows_the_first_batch():
    corpus = [["b", "and", "c", "or"] * 500 + ["from", "b", "to", "c"]]
    assert compiled_instances(corpus, {"b", "c"}) == plain_instances(corpus, {"b", "c"})


def test_punctuation_numbers_and_sentence_ends_fill_no_slot():
    corpus = ["cats and dogs", "cats and ,", "3 and dogs", "mice and", "rats"]
    sp = PatternVectors([line.split() for line in corpus], min_count=1)
    assert sorted(sp) == ["cats", "dogs"]


def test_a_pattern_matches_though_its_words_are_rarer_than_min_count():
    corpus = [["tea", "nor", "coffee"]] + [["tea"], ["coffee"]] * 5
    assert sorted(PatternVectors(corpus)) == ["coffee", "tea"]


@pytest.mark.parametrize("how", ["file", "generator", "threads", "executor"])
def test_every_route_gives_the_same_vectors(sp, how, tmp_path, monkeypatch):
    monkeypatch.setattr(matching, "_TOKENS_PER_JOB", 5000)
    corpus = planted.sentences()
    with ThreadPoolExecutor(2) as pool:
        arguments = {
            "file": {"corpus_file": planted.write(tmp_path / "corpus.txt", corpus)},
            "generator": {"corpus": iter(corpus)},
            "threads": {"corpus": corpus, "workers": 3},
            "executor": {"corpus": corpus, "executor": pool},
        }
        other = PatternVectors(**arguments[how])
    assert other.index_to_key == sp.index_to_key
    assert np.array_equal(other.similarities_to(7), sp.similarities_to(7))
