from itertools import product

import numpy as np
import pytest

from gensim_semreg import PatternVectors
from gensim_semreg.patterns import sparse
from gensim_semreg.patterns.weighting import _without_false_forms, related_forms

STEMS = ["".join(letters) + "a" for letters in product("bdfgklmnpr", "aeiou", "stvz")]
WORDS = STEMS + [stem + "ki" for stem in STEMS]


def linked(words):
    return {(words[i], words[j]) for i, j in zip(*related_forms(words).nonzero(), strict=True)}


def test_endings_are_learned_from_the_vocabulary():
    assert {("basa", "basaki"), ("basaki", "basa")} <= linked(WORDS)
    assert not linked(["basa", "basaki"])


def test_prefixes_and_rare_endings_are_not_pooled():
    others = [f"{stem}{ending}x{ending}" for stem in STEMS for ending in "bcd"]
    links = linked([*WORDS, *others, *("un" + stem for stem in STEMS), "basaless", "dosaless"])
    assert not links & {("basa", "unbasa"), ("basa", "basaless")}


def test_letter_case_is_a_form():
    assert linked(["tree", "Tree", "Oak"]) == {("tree", "Tree"), ("Tree", "tree")}


@pytest.mark.parametrize(("second_partners", "kept"), [(slice(2, 90), 2), (slice(100, 190), 0)])
def test_well_attested_forms_must_share_partners(second_partners, kept):
    counts, forms = np.zeros((2, 400, 400))
    counts[0, 2:90] = counts[1, second_partners] = counts[399, 200:399] = 1
    forms[0, 1] = forms[1, 0] = 1
    assert _without_false_forms(sparse.compact(forms), sparse.compact(counts)).nnz == kept


def test_forms_pool_their_partners_unless_told_not_to():
    corpus = [WORDS, ["basaki", "and", "dosa"], ["fisa", "and", "dosa"], ["basa", "or", "gusa"]]
    corpus += [["lesa", "and", "mesa"]] * 20
    similarity = {
        pool: PatternVectors(corpus, min_count=1, pool_forms=pool).similarity("basa", "fisa")
        for pool in (True, False)
    }
    assert similarity[False] == 0 < similarity[True]
