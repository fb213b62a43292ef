import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus
from gensim_semreg.thesaurus.wordnet import SHIPPED_TABLE, Wordnet, shipped_offsets

# The same small wordnet in both forms.
PRINCETON = {
    "data.adj": "  1 a licence line\n"
    "001 00 a 02 hot 0 heated(p) 0 002 ! 002 a 0101 & 003 s 0000 | of heat\n"
    "002 00 a 01 cold 0 001 ! 001 a 0101 | of no heat\n"
    "003 00 s 01 boiling 0 001 & 001 a 0000 | very hot\n",
    "data.noun": "001 00 n 01 heat 0 002 + 001 a 0101 @ 002 n 0000 | warmth\n"
    "002 00 n 01 energy 0 000 | a power\n",
    "index.adj": "hot a 1 1 ! 1 0 001\n",
}
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "missing.dtd">
<LexicalResource><Lexicon>
<LexicalEntry><Lemma writtenForm="hot"/><Sense id="hot" synset="a1">
  <SenseRelation relType="antonym" target="cold"/>
  <SenseRelation relType="antonym" target="in-another-file"/></Sense></LexicalEntry>
<LexicalEntry><Lemma writtenForm="heated"/><Sense id="heated" synset="a1"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="cold"/><Sense id="cold" synset="a2"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="boiling"/><Sense id="boiling" synset="a3"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="heat"/><Sense id="heat" synset="n1">
  <SenseRelation relType="derivation" target="hot"/></Sense></LexicalEntry>
<LexicalEntry><Lemma writtenForm="energy"/><Sense id="energy" synset="n2"/></LexicalEntry>
<Synset id="a1"><SynsetRelation relType="similar" target="a3"/></Synset>
<Synset id="n2"><SynsetRelation relType="hyponym" target="n1"/></Synset>
</Lexicon></LexicalResource>
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("wordnets")


def read_princeton(folder, changed=()):
    files = PRINCETON | dict(changed)
    for part in "noun", "verb", "adj", "adv":
        for name in f"data.{part}", f"index.{part}":
            (folder / name).write_text(files.get(name, ""))
    return Thesaurus.load(folder)


def read_lmf(folder, text=LMF):
    (folder / "net.xml").write_text(text)
    return Thesaurus.load(folder / "net.xml")


def test_both_forms_expand_alike(folder):
    princeton, lmf = read_princeton(folder), read_lmf(folder)
    assert princeton.words == lmf.words
    for word in lmf.words:
        assert princeton.related(word) == lmf.related(word)


def test_antonymy_spreads_with_lower_weights(folder):
    thesaurus = read_lmf(folder)
    assert thesaurus.synonyms("hot") == {"heated", "boiling", "heat"}
    assert thesaurus.antonyms("cold") == {"hot", "heated", "boiling", "heat"}
    cold = thesaurus.related("cold")
    assert cold["hot"] < min(cold["heated"], cold["boiling"], cold["heat"])
    assert thesaurus.synonyms("energy") == {"heat"}


def test_a_huge_synset_does_not_cost_its_square(folder):
    entry = '<LexicalEntry><Lemma writtenForm="w{0}"/><Sense id="w{0}" synset="a1"/></LexicalEntry>'
    entries = "".join(entry.format(i) for i in range(3000))
    thesaurus = read_lmf(folder, LMF.replace("</Lexicon>", entries + "</Lexicon>"))
    assert {"hot", "w1", "w2998"} <= thesaurus.synonyms("w2999")
    assert len(thesaurus.graph.pairs) < 3000


def test_a_wordnet_that_would_expand_without_bound_is_refused(folder, monkeypatch):
    monkeypatch.setattr("gensim_semreg.thesaurus.expansion.MAX_PAIRS", 1)
    with pytest.raises(ValueError, match="over 1 pairs"):
        read_lmf(folder)


def test_the_shipped_table(tmp_path):
    thesaurus = Thesaurus.wordnet()
    assert next(iter(thesaurus.antonyms("pleasant"))) == "unpleasant"
    assert "large" in thesaurus.synonyms("big")
    assert SHIPPED_TABLE.stat().st_size <= 4_000_000
    Wordnet.shipped().save(tmp_path / "table.npz", shipped_offsets())
    assert (tmp_path / "table.npz").stat().st_size <= 4_000_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LMF.replace("</Sense>", "", 1), "line 6: not well-formed"),
        (LMF.replace(' synset="a2"', ""), "line 8: .*lacks its attribute 'synset'"),
        ("<html/>", "line 1: not WN-LMF"),
        ('<!DOCTYPE x [<!ENTITY a "b">]><LexicalResource/>', "line 1: .*entity"),
        ("<LexicalResource>" + "<a>" * 200, "line 1: .*nested"),
        ("<LexicalResource/>", "no synonyms or antonyms"),
    ],
)
def test_malformed_xml_is_named_with_its_line(folder, text, cause):
    with pytest.raises(ValueError, match=f"net.xml.*{cause}"):
        read_lmf(folder, text)


def test_a_malformed_synset_is_named_with_its_line(folder):
    with pytest.raises(ValueError, match=r"data\.verb, line 1: not a WordNet synset"):
        read_princeton(folder, {"data.verb": "001 00 v 02 run 0\n"})


@given(st.floats(0, 1), st.integers(0, 12), st.text('<>"/ 0f-!\n', max_size=3), st.booleans())
def test_damage_is_survived_or_refused_by_name(folder, where, length, inserted, xml):
    text = LMF if xml else PRINCETON["data.adj"]
    start = int(where * len(text))
    text = text[:start] + inserted + text[start + length :]
    try:
        thesaurus = read_lmf(folder, text) if xml else read_princeton(folder, {"data.adj": text})
    except ValueError as error:
        assert str(folder) in str(error)
    else:
        assert all(thesaurus.related(word) for word in thesaurus.words)


@pytest.fixture(scope="module")
def wordnet():
    return Thesaurus.wordnet()


@pytest.mark.parametrize("pair", ["man woman", "husband wife", "uncle aunt", "seven ordinal"])
def test_counterparts_and_large_classes_are_not_opposites(wordnet, pair):
    word, other = pair.split()
    assert other not in wordnet.antonyms(word)


def test_slurs_and_stereotypes_are_near_no_ordinary_word(wordnet):
    net = Wordnet.shipped()
    senses = np.bincount(net.sense_words)
    marked = np.bincount(net.sense_words, np.isin(net.sense_synsets, net.offensive))
    slurs = {net.words[word] for word in np.flatnonzero((marked == senses) & (senses > 0))}
    related = {wordnet.graph.words[word] for word in np.unique(wordnet.graph.pairs)}
    assert len(slurs) > 100
    assert not slurs & related
    assert not wordnet.synonyms("woman") & {"dominatrix", "jezebel", "vamp"}


def test_common_senses_weigh_more(wordnet):
    dog = wordnet.related("dog")
    assert dog["domestic_dog"] > 1.5 * dog["frankfurter"]


def test_forms_and_definitions_are_no_synonyms_but_are_saved(tmp_path):
    (tmp_path / "a.csv").write_text("go,leave,synonym\nwent,go,form\ngo,move,definition\n")
    first = Thesaurus.load(tmp_path / "a.csv")
    assert first.synonyms("go") == {"leave"}
    first.save(tmp_path / "b.csv")
    assert {"went,go,form,", "go,move,definition,"} < set((tmp_path / "b.csv").read_text().split())


# Princeton's offsets and the interlingual index numbers of hot, cold and a synset similar to hot.
ITALIAN = [("01247240-a", "caldo"), ("01251128-a", "freddo"), ("01247975-s", "rovente")]


def test_a_tab_file_borrows_the_english_links(tmp_path):
    rows = [f"{synset}\tita:lemma\t{word}" for synset, word in ITALIAN]
    rows += ["01247240-a\tita:def\t0\tche ha calore", "", "01251128-a\tita:lemma\tGAP!"]
    (tmp_path / "wn-data-ita.tab").write_text("\n".join(["# Italian\tita\turl\tCC BY", *rows]))
    thesaurus = Thesaurus.load(tmp_path / "wn-data-ita.tab")
    assert list(thesaurus.antonyms("freddo")) == ["caldo", "rovente"]
    assert thesaurus.synonyms("caldo") == {"rovente"}


def test_an_lmf_file_with_index_numbers_alone_borrows_them_too(folder):
    offsets = shipped_offsets().tolist()
    body = "".join(
        f'<LexicalEntry><Lemma writtenForm="{word}"/><Sense id="{word}" synset="s{word}"/>'
        f'</LexicalEntry><Synset id="s{word}" ili="i{offsets.index(int(synset[:8])) + 1}"/>'
        for synset, word in ITALIAN
    )
    thesaurus = read_lmf(folder, f"<LexicalResource><Lexicon>{body}</Lexicon></LexicalResource>")
    assert list(thesaurus.antonyms("freddo")) == ["caldo", "rovente"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("caldo\tfreddo\n", "line 1: expected a synset"), ("00000001-n\tlemma\tx\n", "WordNet 3.0")],
)
def test_a_tab_file_that_does_not_fit_is_refused(tmp_path, text, cause):
    (tmp_path / "words.tab").write_text(text)
    with pytest.raises(ValueError, match=cause):
        Thesaurus.load(tmp_path / "words.tab")
