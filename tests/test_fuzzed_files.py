"""A damaged file is read, or refused with a ValueError that names it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import Thesaurus
from gensim_semreg.corpus import count_words

SAMPLES = {
    "corpus.csv": 'id,text\n1,"a, b"\n2,c\n',
    "corpus.tsv": "id\ttext\n1\ta b\n",
    "corpus.jsonl": '{"text": "a b"}\n{"text": ["c"]}\n',
    "t.csv": "word1,word2,relation,weight\na,b,antonym,1\n",
    "t.txt": "a, b|0.5\nc => d, e\n",
    "t.dat": "UTF-8\na|2\n(x)|b|c (antonym)\n[ant]|d\n",
    "t.xml": '<?xml version="1.0" encoding="utf8"?><LexicalResource><LexicalEntry id="a">'
    '<Lemma writtenForm="a"/><Sense id="s" synset="1" n="2"/></LexicalEntry></LexicalResource>',
}
EDITS = st.tuples(
    st.integers(0, 200), st.integers(0, 4), st.text('\0\n\r\t ,;|"\\=>{[(.9é', max_size=3)
)


@pytest.mark.parametrize("name", SAMPLES)
@given(edits=st.lists(EDITS, max_size=4))
def test_a_damaged_file(tmp_path_factory, name, edits):
    text, path = SAMPLES[name], tmp_path_factory.getbasetemp() / name
    for place, removed, inserted in edits:
        place %= len(text) + 1
        text = text[:place] + inserted + text[place + removed :]
    path.write_bytes(text.encode())
    try:
        words = count_words(path, column="text") if "corpus" in name else Thesaurus.load(path).words
    except ValueError as error:
        assert name in str(error)
    else:
        assert all(word.strip() for word in words)
