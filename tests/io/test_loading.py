import pickle

import pytest
from gensim.models import Word2Vec
from gensim.test.utils import common_texts
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import SemRegLBLM, load_vectors


@pytest.mark.parametrize(
    "text",
    [
        "2 2\nhot 1 0.5\ncold -1 0\n",
        "hot 1 0.5\ncold -1 0",
        "\ufeff2 2\r\nhot 1 5e-1 \r\n\r\ncold\t-1\t0\r\n",
        "hot 1 0.5\ncold -1 0\nhot 9 9\n",
    ],
)
def test_text_vectors_as_other_tools_write_them(tmp_path, text):
    (tmp_path / "v").write_bytes(text.encode())
    keyed = load_vectors(tmp_path / "v")
    assert keyed.index_to_key == ["hot", "cold"]
    assert keyed.vectors.tolist() == [[1, 0.5], [-1, 0]]


def test_words_with_spaces_as_in_glove_and_fasttext(tmp_path):
    (tmp_path / "v").write_text("a 1 2\n. . . 3 4\n\u00a0 5 6\n", encoding="utf-8")
    assert load_vectors(tmp_path / "v").index_to_key == ["a", ". . .", "\u00a0"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v", b"", "no vectors"),
        ("v", b"3 2\na 1 2\n", "promises 3"),
        ("v", b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("v", b"a 1 2\nb 1 2 3\n", "line 2: expected a word and 2 numbers"),
        ("v", b"a 1 2\nb 1 x\n", "line 2: 'x' is not a number"),
        ("v", b"a 1 2\nb 1 1e99\n", "line 2: the vector holds NaN or infinity"),
        ("v", b"a 1 2\n\xff 1 2\n", "line 2: the text is not valid"),
        ("v.bin", b"2 2\na 1234", "not a whole word2vec binary file"),
        ("v.bin", b"2 2\na 1.0 2.0\nb 3.0 4.0\n", "is a text file"),
        ("v", b"\x20" + bytes(7) + b"{", "is damaged"),
    ],
)
def test_faults_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_vectors(tmp_path / name)


@given(st.text("ab 12.-e\t\r\n\x00", max_size=30))
def test_any_text_gives_whole_vectors_or_an_error_that_names_the_file(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed.txt"
    path.write_bytes(text.encode())
    try:
        keyed = load_vectors(path)
    except ValueError as error:
        assert str(path) in str(error)
    else:
        assert keyed.vectors.shape == (len(keyed), keyed.vector_size)
        assert keyed.vectors.size


@pytest.mark.parametrize("protocol", [0, 2, 5])
@pytest.mark.parametrize("name", ["v.kv", "v.bin", "v.txt"])
def test_a_pickle_is_not_run_unless_asked_for(tmp_path, name, protocol):
    class MakesAFolder:
        def __reduce__(self):
            return (tmp_path / "ran").mkdir, ()

    (tmp_path / name).write_bytes(pickle.dumps(MakesAFolder(), protocol))
    with pytest.raises(ValueError, match=name):
        load_vectors(tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_a_gensim_model_gives_its_vectors(tmp_path):
    model = Word2Vec(common_texts, min_count=1, vector_size=4, workers=1)
    model.save(str(tmp_path / "m"), separately=[])
    assert (load_vectors(tmp_path / "m", "keyedvectors").vectors == model.wv.vectors).all()


@pytest.mark.parametrize("name", ["m.bin", "m.txt", "m.gz"])
def test_our_model_is_known_by_its_contents(tmp_path, name):
    model = SemRegLBLM(common_texts, min_count=1, vector_size=4, workers=1)
    model.save(tmp_path / name)
    assert load_vectors(tmp_path / name).perplexity(common_texts) == model.perplexity(common_texts)
