import csv
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus

TABLE = "big,large,synonym\nbig,small,antonym,0.5\n"
MYTHES = "UTF-8\nbig|2\n(adj)|large|small (antonym)\n(adj)|size (generic term)|huge (slang)\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("formats")


@pytest.fixture(scope="module")
def read(folder):
    def read(name, text, saved_as="utf-8", **options):
        path = folder / name
        path.write_bytes(text.encode(saved_as))
        if path.suffix == ".list":
            return Thesaurus.from_lists(path, **options)
        return Thesaurus.load(path, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " ; ").replace(".", ","),
        "\ufeff" + TABLE.replace("\n", "\r\n\r\n,,,\r\n"),
        TABLE.replace("synonym", "Synonym").replace("antonym", "ANT"),
        "# a remark\n" + TABLE,
        "My thesaurus\n\nWord 1,Word 2,Relation,Weight\n" + TABLE,
        "weight,type,word1,note,word2\n,syn,big,x,large\n0.5,antonym,big,,small\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read("t.csv", text).related("big") == {"large": 1, "small": -0.5}


@pytest.mark.parametrize(
    "text",
    [
        "big\tlarge\thuge\n",
        "big large \nbig huge \nbig large \n",
        '"big", "large", "huge"\n\n,,\n',
        "sep=;\nbig;large;\nbig;huge;\n",
        "My list\nWord,Synonyms\nbig,large,huge\n",
        "origin\nbig large huge\n\x1c \x12\n",
        'adjective,synonyms\nbig,"large, huge"\n',
        ",word,synonym,pos\n0,big,large,adj\n1,big,huge,adj\n2,,,\n",
        "big\tlarge\t1.0\nbig\thuge\t1.0\n",
        "word1\tword2\nbig\tlarge\nhuge\tbig\n",
    ],
)
def test_a_list_as_people_save_it(read, text):
    thesaurus = read("t.list", text)
    assert thesaurus.related("big") == {"large": 1, "huge": 1}
    assert len(thesaurus) == 3


def test_a_list_of_antonyms_alone(tmp_path):
    (tmp_path / "a.txt").write_text("hot\tcold\tice cold\n")
    thesaurus = Thesaurus.from_lists(antonyms=tmp_path / "a.txt")
    assert thesaurus.antonyms("hot") == {"cold", "ice cold"}
    assert not thesaurus.synonyms("cold")


def test_mythes_notes_mark_relations(read):
    expected = {"large": 1, "small": -1, "huge": 1, "size": 0.2}
    assert read("t.dat", MYTHES).related("big") == pytest.approx(expected)


def test_mythes_names_its_own_encoding(read):
    thesaurus = read("t.dat", "ISO8859-1\ngröße|1\n-|Größe|Maß\n", "latin-1")
    assert thesaurus.synonyms("Maß") == {"Größe"}


def test_solr_groups_rules_and_escapes(read):
    thesaurus = read("t.txt", "# remark\ntv, telly, tv set\na\\,b, c\\=>d => e, f\n")
    assert thesaurus.synonyms("telly") == {"tv", "tv set"}
    assert thesaurus.synonyms("a,b") == thesaurus.synonyms("c=>d") == {"e", "f"}


def test_a_compressed_file_keeps_its_format(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(TABLE.encode()))
    assert Thesaurus.load(tmp_path / "t.csv.gz").antonyms("big") == {"small"}


def test_another_encoding_must_be_named(read):
    text = TABLE + "größer,kleiner,antonym\n"
    with pytest.raises(ValueError, match=r"line 3.*encoding="):
        read("t.csv", text, "latin-1")
    assert read("t.csv", text, "latin-1", encoding="latin-1").antonyms("größer") == {"kleiner"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.csv", TABLE + "a,b,cousin\n", "line 3: the relation is 'cousin'"),
        ("t.csv", TABLE + "a,b\n", "line 3: expected word, word, relation"),
        ("t.csv", TABLE + "a,b,synonym,much\n", "line 3: the weight must be a number"),
        ("t.csv", TABLE + 'a,b,synonym,"1,000"\n', "line 3: .* ambiguous"),
        ("t.csv", "word1,word2,relation\n", "no synonyms or antonyms"),
        ("t.list", "big\nlarge\nalone\n", "line 1: expected a word and its related words"),
        ("t.list", "big: large, huge\n", "line 1: .*only commas or tabs"),
        ("t.list", "hot - cold\nwet - dry\n", "line 1: .*only commas or tabs"),
        ("t.list", "word,antonym\nhot,cold\n", "line 1: the header says antonyms, not synonyms"),
        ("t.list", "0,big,large\n1,small,tiny\n", "line 1: the rows are numbered"),
        ("t.list", TABLE, "line 1: .*Thesaurus.load"),
        ("t.list", "word1,word2,relation\n" + TABLE, "line 1: .*Thesaurus.load"),
        ("t.dat", "no such encoding\n", "line 1: expected an encoding"),
        ("t.dat", MYTHES + "hot|2\n-|warm\n", "line 5: the file ends"),
        ("t.dat", "UTF-8\nhot\n", "line 2: expected headword"),
        ("t.txt", "a, b\na => b => c\n", "line 2: a rule has one =>"),
        ("t.txt", TABLE, 'line 2: .*format="csv"'),
        ("t.doc", TABLE, "pass format="),
    ],
)
def test_a_malformed_file_is_named_with_its_line(read, name, text, cause):
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        read(name, text)


PIECES = [*'ab ,;|\t\n\r"\\#()=>1\0', "synonym", "antonym", "group", "word1", "relation", "=>"]


@pytest.mark.parametrize("name", ["f.csv", "f.list", "f.txt", "f.dat"])
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30), valid_start=st.booleans())
def test_any_text_is_read_or_refused_by_name(read, name, pieces, valid_start):
    start = {"f.csv": TABLE, "f.dat": MYTHES}.get(name, "a,b\n") if valid_start else ""
    try:
        thesaurus = read(name, start + "".join(pieces))
    except ValueError as error:
        assert name in str(error)
    else:
        assert all(word.strip() and thesaurus.related(word) for word in thesaurus.words)


words = st.text("ab =+-@#'\",;|\t\\>é", min_size=1, max_size=5).filter(lambda w: w == w.strip())
pairs = st.tuples(words, words).filter(lambda pair: pair[0] != pair[1])


@pytest.mark.parametrize("name", ["s.csv", "s.tsv", "s.txt"])
@given(pairs=st.lists(pairs, min_size=1, max_size=4))
def test_any_words_survive_saving(folder, name, pairs):
    saved = Thesaurus(pairs)
    saved.save(folder / name)
    loaded = Thesaurus.load(folder / name)
    assert {w: loaded.related(w) for w in loaded.words} == {
        w: saved.related(w) for w in saved.words
    }


def test_a_saved_table_holds_no_formula(tmp_path):
    Thesaurus([("=1+1", "@x", 0.1)], [("-ish", "+1")]).save(tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as stream:
        assert not any(cell[0] in "=+-@" for row in csv.reader(stream) for cell in row)
    assert Thesaurus.load(tmp_path / "t.csv").related("=1+1") == pytest.approx({"@x": 0.1})


def test_antonyms_are_not_silently_lost_in_solr(tmp_path):
    thesaurus = Thesaurus([("big", "large")], [("big", "small")])
    with pytest.raises(ValueError, match="no antonyms"):
        thesaurus.save(tmp_path / "t.txt")
    thesaurus.save(tmp_path / "t.txt", format="solr")
    assert (tmp_path / "t.txt").read_text() == "big, large\n"
