import numpy as np
import pytest

from gensim_semreg import Thesaurus, export_solr
from gensim_semreg.vectors.keyed import keyed_vectors

WORDS = [
    "big",
    "large",
    "small",
    "two",
    "three",
    "new_york",
    "nyc",
    "½",
    "half",
    "c++",
    "cpp",
    "far",
]
THESAURUS = Thesaurus(
    [("big", "large"), ("New York", "nyc"), ("½", "half"), ("c++", "cpp"), ("big", "far")],
    [("big", "small")],
)


@pytest.fixture
def alike():
    """All words but the last have nearly one vector, as siblings and opposites do in plain text."""
    rows = 1 + 0.1 * np.random.default_rng(0).normal(size=(len(WORDS), 8)).astype(np.float32)
    rows[-1] *= -1
    return keyed_vectors(WORDS, rows)


def test_only_listed_confirmed_and_analysable_synonyms_make_rules(alike, tmp_path):
    assert export_solr(alike, tmp_path / "s.txt", THESAURUS) == 4
    assert (tmp_path / "s.txt").read_text().splitlines() == [
        "big => big, large", "large => large, big",
        "new york => new york, nyc", "nyc => nyc, new york",
    ]  # fmt: skip


def test_no_rule_holds_two_antonyms(alike, tmp_path):
    export_solr(alike, tmp_path / "s.txt", THESAURUS | Thesaurus([("large", "small")]))
    assert not any(
        "big" in r and "small" in r for r in (tmp_path / "s.txt").read_text().splitlines()
    )


def test_a_reviewed_table_gives_the_same_rules(alike, tmp_path):
    for name, thesaurus in (
        ("a.txt", THESAURUS),
        ("r.csv", THESAURUS),
        ("b.txt", tmp_path / "r.csv"),
    ):
        export_solr(alike, tmp_path / name, thesaurus)
    assert (tmp_path / "a.txt").read_text() == (tmp_path / "b.txt").read_text()


def test_a_thesaurus_is_needed(alike, tmp_path):
    with pytest.raises(ValueError, match="thesaurus="):
        export_solr(alike, tmp_path / "s.txt")
