import random
from itertools import chain

import planted_patterns as planted
import pytest
from gensim.test.utils import common_texts, datapath

from gensim_semreg import PatternVectors, discover_patterns


@pytest.fixture(scope="module")
def found():
    return {str(pattern): pattern for pattern in discover_patterns(planted.sentences())}


def test_the_symmetric_patterns_are_found_in_order_and_the_one_way_pattern_is_not(found):
    assert [text for text in found if text != "X to Y"] == ["from X to Y", "X and Y", "X or Y"]
    assert found["from X to Y"].antonym and not found["X and Y"].antonym


def test_symmetry_count_and_examples_follow_their_definitions(found):
    corpus = planted.sentences()
    instances = [(s[0], s[2]) for s in corpus if s[1] == "and"]
    pairs = set(instances)
    pattern = found["X and Y"]
    # The most frequent few words fill no slot.
    assert 0.9 * len(instances) < pattern.count <= len(instances)
    symmetry = sum((y, x) in pairs for x, y in pairs) / len(pairs)
    assert pattern.symmetry == pytest.approx(symmetry, abs=0.01)
    assert len(pattern.examples) == 5
    assert all((x, y) in pairs and (y, x) in pairs for x, y in pattern.examples)


def test_another_language_in_mixed_case():
    corpus = planted.sentences(foreign=True)
    mixed = [[w.upper() for w in s] if n % 3 == 0 else s for n, s in enumerate(corpus)]
    texts = [str(pattern) for pattern in discover_patterns(mixed)]
    assert {"X и Y", "X или Y"} <= set(texts)
    assert "X для Y" not in texts


def test_auto_builds_vectors_from_what_it_finds():
    sp = PatternVectors(planted.sentences(foreign=True), "auto")
    assert {planted.kind_of(word) for word, _ in sp.most_similar("k3w9")} == {3}


def test_topn_keeps_the_best(found):
    assert discover_patterns(planted.sentences(), topn=2) == list(found.values())[:2]


def shuffled_words():
    words = list(chain.from_iterable(planted.sentences()))
    random.Random(0).shuffle(words)
    return [words]


@pytest.mark.parametrize(
    "corpus",
    [[], [["a"]], common_texts, datapath("lee_background.cor"), shuffled_words()],
    ids=["empty", "one word", "toy", "news", "shuffled"],
)
def test_a_corpus_without_evidence_gets_a_message_and_no_junk(corpus):
    with pytest.raises(ValueError, match="too small"):
        discover_patterns(corpus)


def test_a_vocabulary_in_which_every_word_is_frequent():
    rng = random.Random(0)
    pairs = ((rng.randrange(4), rng.sample(range(8), 2)) for _ in range(2000))
    corpus = [[planted.word(kind, x), "and", planted.word(kind, y)] for kind, (x, y) in pairs]
    assert list(map(str, discover_patterns(corpus))) == ["X and Y"]
