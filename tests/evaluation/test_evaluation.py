import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus, evaluate_opposites, evaluate_separation
from gensim_semreg.evaluation.opposites import Question, area_under_curve, read_questions


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("evaluation") / "questions.txt"


@pytest.fixture
def vectors():
    rows = {"hot": [2, 0], "warm": [1, 1], "cold": [-3, 0], "blue": [0, 1]}
    vectors = KeyedVectors(2)
    vectors.add_vectors(list(rows), np.array(list(rows.values()), np.float32))
    return vectors


def test_unknown_targets_and_choices_are_skipped(vectors, path):
    path.write_text(
        "HOT: warm unknown Cold :: cold\n"  # right
        "hot: warm blue frigid :: frigid\n"  # wrong: the answer is unknown
        "unknown: warm cold :: cold\n"
        "hot: frigid icy :: icy\n"
    )
    score = evaluate_opposites(vectors, path)
    assert (score.correct, score.answered, score.total) == (1, 2, 4)
    assert (score.precision, score.recall, score.f1) == pytest.approx((1 / 2, 1 / 4, 1 / 3))


def test_no_answer_scores_zero(vectors, path):
    path.write_text("up: down left :: down\n")
    score = evaluate_opposites(vectors, path)
    assert (score.precision, score.recall, score.f1, score.answered) == (0, 0, 0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "hot: warm cold :: cold",
        "\ufeff# remark\r\n\r\n hot : warm,cold::COLD \r\n",
        "hot:\twarm\tcold\t::\tcold\n",
        "hot:\twarm cold\t::\tcold\n",
        "hot: warm; cold :: cold\n",
    ],
)
def test_questions_as_people_type_them(path, text):
    path.write_bytes(text.encode())
    assert read_questions(path) == [Question("hot", ["warm", "cold"], "cold")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nhot warm cold\n", "line 2: expected target"),
        ("hot: cold :: cold\n", "line 1: expected target"),
        ("hot: warm cold :: icy\n", "line 1: the answer 'icy' is not among"),
        ("\n", "no questions"),
    ],
)
def test_a_malformed_question_is_named_with_its_line(vectors, path, text, cause):
    path.write_text(text)
    with pytest.raises(ValueError, match=f"questions.txt.*{cause}"):
        evaluate_opposites(vectors, path)


@given(st.lists(st.sampled_from(["a: ", "a", "b ", " ", ",", ":", " :: a", "\n", "\t"])))
def test_any_text_is_read_or_refused_by_name(path, pieces):
    path.write_text("".join(pieces))
    try:
        questions = read_questions(path)
    except ValueError as error:
        assert path.name in str(error)
    else:
        assert all(question.answer in question.choices for question in questions)


def test_separation_reports_the_cosines_of_known_pairs(vectors):
    thesaurus = Thesaurus([("hot", "warm"), ("hot", "unknown")], [("Hot", "cold")])
    report = evaluate_separation(vectors, thesaurus)
    assert report.synonyms == pytest.approx([0.5**0.5])
    assert report.antonyms == pytest.approx([-1])
    assert report.auc == 1
    assert report.random.max() < 0.8
    assert "1 antonym pairs: mean cosine -1.00" in str(report)


def test_separation_with_one_kind_of_pair_or_none(vectors):
    report = evaluate_separation(vectors, Thesaurus([("hot", "warm")]))
    assert np.isnan(report.auc)
    assert "antonym" not in str(report)
    with pytest.raises(ValueError, match="no pair of the thesaurus"):
        evaluate_separation(vectors, Thesaurus([("hot", "unknown")]))


@given(*[st.lists(st.integers(0, 5), min_size=1).map(np.array)] * 2)
def test_the_area_counts_pairs_in_order(higher, lower):
    expected = (np.sign(higher[:, None] - lower).mean() + 1) / 2
    assert area_under_curve(higher, lower) == pytest.approx(expected)
