import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg.vectors.scored_pairs import scored_pairs

PAIRS = [("old", "new", 1.5), ("café", "nan", 9.0)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "pairs.txt"

    def reader(text):
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return scored_pairs(path)

    return reader


@pytest.mark.parametrize(
    "text",
    [
        "old\tnew\t1.5\ncafé\tnan\t9\n",
        "\ufeffold,new,1.5\r\n\r\n,,\r\ncafé,nan,9",
        "My ratings\n\nWord 1;Word 2;Score\nold;new;1,5\ncafé;nan;9,0\n",
        '# comment\n"old", "new", "1.5"\n"café", "nan", "9"\n',
        "old-j   new-j 1.5\ncafé-n nan-n 9\n",
        "word1\tword2\tPOS\tSimLex999\tconc\nold\tnew\tA\t1.5\t2\ncafé\tnan\tN\t9\t4\n",
        "id,word1,word2,mean\n1,old,new,1.5\n2,café,nan,9\n",
        "Similarity\nA,B,Sim Lex,SD\n,,-,-\nold,new,1.5,1\ncafé,nan,９,1\n",
        "w1,w2,gold\nold,new,1.5\ncafé,nan,9\n",
        "score|a|b\n1.5|old|new\n9|café|nan\n",
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line holds two words and a score"),
        ("a\tb\t1\nc\td\n", "line 2: expected two words"),
        ("a\tb\t1\n\nc\td\thigh\n", "line 3: expected two words"),
        ("a,b,n/a\nc,d,1\n", "line 1: expected two words"),
        ("a,,2\nc,d,1\n", "line 1: expected two words"),
        ("w1,w2,score\na,b,high\nc,d,1\n", "line 2: expected two words"),
        ("a\tb\t1\t2\n", "line 1: several columns hold numbers"),
        (b"a\tb\t1\ncaf\xe9\tb\t2\n", "line 2: the text is not valid utf-8"),
    ],
)
def test_a_fault_is_named_with_its_line(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_too_many_lines(read, monkeypatch):
    monkeypatch.setattr("gensim_semreg.vectors.scored_pairs.MAX_PAIRS", 2)
    with pytest.raises(ValueError, match="over 2 lines"):
        read("a b 1\n" * 3)


@pytest.mark.parametrize(("name", "count"), [("simlex999.txt", 999), ("wordsim353.tsv", 353)])
def test_the_files_inside_gensim(name, count):
    assert len(scored_pairs(datapath(name))) == count


@given(st.lists(st.sampled_from([*'\t\n\r ,;|"#\0', "a", "b-n", "1", "2.5", "score", "word1"])))
def test_any_text_gives_pairs_or_names_the_file(read, pieces):
    try:
        pairs = read("".join(pieces))
    except ValueError as error:
        assert "pairs.txt" in str(error)
    else:
        assert pairs and all(first and second for first, second, _ in pairs)
