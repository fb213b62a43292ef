"""The habits of published thesauri."""

import pytest

from gensim_semreg import Thesaurus


@pytest.fixture
def load(tmp_path):
    def load(name, text, **how):
        (tmp_path / name).write_text(text, "utf-8")
        return Thesaurus.load(tmp_path / name, **how)

    return load


@pytest.mark.parametrize(("meaning", "weight"), [
    ("(антоним)|b", -1), ("[ant]|b", -1), ("|b (andheiti)", -1), ("|b (protipomenka)", -1),
    ("-|b (Antï¿½nimo)", -1), ("-|b (antònim)", -1), ("-|b (ant)", 1), ("[n]|b", 1),
    ("(связанный термин)|b", 0.4), ("|b (yfirheiti)", 0.2), ("(noun)|b\nstray", 1),
])  # fmt: skip
def test_libreoffices_marks(load, meaning, weight):
    assert load("t.dat", f"UTF-8\na|1\n{meaning}\n").related("a") == {"b": pytest.approx(weight)}


def test_a_number_is_a_term_in_a_meaning(load):
    assert load("t.dat", "UTF-8\nten|1\n(noun)|10\n").related("ten") == {"10": 1}


def test_solr_weights(load):
    related = load("s.txt", "sofa => couch|0.5, settee | 2\n").related("sofa")
    assert related == {"couch": 0.5, "settee": 1}


@pytest.mark.parametrize(
    "text", ["swift rapid\n", "Rad;Drahtesel\n", "a\tb\n", "hot,cold,opposite\n", "s(1,'a',n).\n"]
)
def test_another_kind_of_txt_is_refused(load, text):
    with pytest.raises(ValueError, match="line 1: not Solr's"):
        load("t.txt", text)


def test_an_extension_adds_a_sense_in_lmf(load):
    text = """<?xml version="1.0" encoding="utf8"?><LexicalResource><Lexicon>
    <LexicalEntry id="a"><Lemma writtenForm="café"/><Sense id="a1" synset="1" n="1"/></LexicalEntry>
    <LexicalEntry id="b"><Lemma writtenForm="bistro"/></LexicalEntry></Lexicon><LexiconExtension>
    <ExternalLexicalEntry id="b"><Sense id="b1" synset="1"/></ExternalLexicalEntry>
    </LexiconExtension></LexicalResource>"""
    assert list(load("t.xml", text).synonyms("café")) == ["bistro"]
