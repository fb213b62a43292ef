import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg.patterns import Pattern, checked_patterns
from gensim_semreg.patterns.pattern import ENGLISH_PATTERNS, MAX_PATTERNS, chosen_patterns


def test_the_english_set_has_eleven_patterns_of_which_two_join_opposites():
    assert len(set(ENGLISH_PATTERNS)) == 11
    assert {str(p) for p in ENGLISH_PATTERNS if p.antonym} == {"from X to Y", "either X or Y"}


@pytest.mark.parametrize(
    ("typed", "text", "antonym"),
    [
        ("  X \t AND Y\n", "X and Y", False),
        ("Y or X", "X or Y", False),
        ("From X to Y", "from X to Y", True),
        ("Antonym: weder X noch Y", "weder X noch Y", True),
        ("similar:from X to Y", "from X to Y", False),
    ],
)
def test_spelling_is_normalised(typed, text, antonym):
    pattern = Pattern(typed)
    assert (str(pattern), pattern.antonym) == (text, antonym)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (["x and y"], "one X and one Y"),
        (["X and X"], "one X and one Y"),
        (["X, Y"], "set off by spaces"),
        (["both X Y"], "a word between"),
        (["X" + " and" * 11 + " Y"], "over 12 tokens"),
        ("german", '"english", "auto" or a list'),
        ([], "from 1 to"),
        ([f"X w{n} Y" for n in range(MAX_PATTERNS + 1)], "from 1 to 2,000"),
        (["X or Y", "antonym: X or Y"], "both as an antonym pattern"),
    ],
)
def test_a_malformed_choice_names_its_fault(choice, message):
    with pytest.raises(ValueError, match=message):
        checked_patterns(choice)


@pytest.mark.parametrize("choice", [3, True, [3], [["X", "and", "Y"]], b"english"])
def test_a_choice_of_the_wrong_type(choice):
    with pytest.raises(TypeError, match="pattern"):
        checked_patterns(choice)


def test_names_stay_names():
    assert [checked_patterns(name) for name in ("English", "auto ")] == ["english", "auto"]


@given(
    st.lists(st.sampled_from(["X", "Y", "and", "antonym:", "similar:"]) | st.text(max_size=3)),
    st.sampled_from([None, True, False]),
)
def test_any_text_is_refused_or_survives_json_and_pickle(tokens, antonym):
    try:
        pattern = Pattern(" ".join([*tokens[:2], "X", *tokens[2:4], "Y"]), antonym)
    except ValueError as error:
        assert "the pattern" in str(error)
        return
    checked = json.loads(json.dumps(checked_patterns([pattern])))
    assert checked_patterns(checked) == checked
    assert chosen_patterns(checked) == (pickle.loads(pickle.dumps(pattern)),)
