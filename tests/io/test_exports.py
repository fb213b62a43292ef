import numpy as np
import pytest
from gensim.models import KeyedVectors

from gensim_semreg import export_vectors, load_vectors


def vectors_of(words, rows=None):
    rows = np.random.default_rng(0).normal(size=(len(words), 5)) if rows is None else rows
    keyed = KeyedVectors(len(rows[0]))
    keyed.add_vectors(words, np.array(rows, np.float32))
    return keyed


@pytest.mark.parametrize("name", ["v.txt", "v.vec.gz", "v.bin", "v.bin.bz2", "v.kv", "v.kv.gz"])
def test_gensim_and_we_read_an_export_back_exactly(tmp_path, name):
    keyed, path = vectors_of(["größe", "%s", "12", "猫"]), str(tmp_path / name)
    assert export_vectors(keyed, path) == 4
    if ".kv" in name:
        copies = KeyedVectors.load(path), load_vectors(path, "keyedvectors")
    else:
        copies = KeyedVectors.load_word2vec_format(path, binary=".bin" in name), load_vectors(path)
    for copy in copies:
        assert copy.index_to_key == keyed.index_to_key
        assert np.array_equal(copy.vectors, keyed.vectors)
    assert [file.name for file in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("word", ["new york", "new\nyork"])
def test_white_space_is_refused_or_replaced_aloud(tmp_path, caplog, word):
    keyed, path = vectors_of(["a", word]), tmp_path / "v.txt"
    path.write_text("old")
    with pytest.raises(ValueError, match="replace_spaces"):
        export_vectors(keyed, path)
    assert path.read_text() == "old"
    export_vectors(keyed, path, replace_spaces="_")
    assert "replaces the white space" in caplog.text
    assert load_vectors(path).index_to_key == ["a", "new_york"]
    assert word in keyed


def test_a_replacement_may_not_merge_two_words(tmp_path):
    with pytest.raises(ValueError, match="the same or empty: 'a_b'"):
        export_vectors(vectors_of(["a b", "a_b"]), tmp_path / "v.bin", replace_spaces="_")
