"""A column of a table gives what the same text in a plain file does."""

import csv
import gzip
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import SemRegLBLM
from gensim_semreg.corpus import count_words
from gensim_semreg.corpus.tables import file_cells

TEXTS = ['the cat , "sat"', "", "# a dog\nran", "the end"]
COUNTS = dict(count_words([text.split() for text in TEXTS]))
QUICK = {"min_count": 1, "vector_size": 8, "workers": 1}


def delimited(separator, texts=TEXTS):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("id", "Text"), *enumerate(texts)])
    return stream.getvalue()


FILES = {
    "a.csv": delimited(","),
    "excel.csv": "\ufeffsep=;\n" + delimited(";"),
    "titled.csv": "Reviews, 2020\n\n" + delimited(","),
    "a.tsv": delimited("\t"),
    "misnamed.txt": delimited(","),
    "a.jsonl": "".join(json.dumps({"text": text or None}) + "\n" for text in TEXTS),
}


@pytest.mark.parametrize("name", FILES)
def test_a_column_of_a_packed_file(tmp_path, name):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(FILES[name].encode()))
    assert dict(count_words(path, column="text")) == COUNTS


@given(texts=st.lists(st.text('a,;"\n\t#é'), max_size=6), separator=st.sampled_from(",;\t"))
def test_any_cells_come_back(tmp_path_factory, texts, separator):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(delimited(separator, texts).encode())
    assert list(file_cells(path, "Text", "utf-8")) == texts


def test_a_tsv_with_no_header_and_no_quoting(tmp_path):
    (path := tmp_path / "a.tsv").write_text('pos\t"Fine" he said\nneg\t"no\npos\tyes\n')
    assert list(file_cells(path, 1, "utf-8")) == ['"Fine" he said', '"no', "yes"]


@pytest.mark.parametrize(("name", "text", "column", "message"), [
    ("a.csv", "id,body\n1,a\n", None, "column=: 'id', 'body'"),
    ("a.csv", "id,body\n1,a\n", "text", "no column 'text'.*'id', 'body'"),
    ("a.jsonl", '{"body": "a"}\n', "text", "no column 'text'.*'body'"),
    ("a.txt", '{"body": "a"}\n', None, "it is a table.*'body'"),
    ("a.json", '[\n{"text": "a"}]\n', "text", "line 1: expected JSON Lines"),
    ("a.csv", "id,text\n1,a\n2,b, c\n", "text", "line 3: 3 cells"),
    ("a.csv", 'id,text\n1,"a\n2,b\n', "text", "line 2: .*quote"),
    ("a.csv", 'text,"id\n', "text", "line 1: .*quote"),
    ("a.txt", "a\0 \0b\0", None, "not text"),
])  # fmt: skip
def test_a_refusal_names_its_cause(tmp_path, name, text, column, message):
    (tmp_path / name).write_text(text)
    for prose in False, True:
        with pytest.raises(ValueError, match=message):
            SemRegLBLM(tmp_path / name, column=column, prose=prose, **QUICK)


def test_data_frames():
    frame = pd.DataFrame({"text": [t or np.nan for t in TEXTS], "list": map(str.split, TEXTS)})
    for corpus, column in (frame, "text"), (frame, "list"), (frame.text, None):
        assert dict(count_words(corpus, column=column)) == COUNTS
    with pytest.raises(ValueError, match="'text', 'list'"):
        count_words(frame)


@pytest.mark.parametrize("prose", [False, True])
def test_a_saved_model_scores_each_row_of_tables_and_plain_files(tmp_path, prose):
    table, plain = tmp_path / "a.csv", tmp_path / "a.txt"
    texts = [text.replace("\n", " ") for text in TEXTS]
    table.write_text(delimited(",", texts))
    plain.write_text("\n".join(texts))
    SemRegLBLM(table, column="text", prose=prose, validation=plain, **QUICK).save(tmp_path / "m")
    model, expected = SemRegLBLM.load(tmp_path / "m"), SemRegLBLM(plain, prose=prose, **QUICK)
    for corpus in table, plain, pd.DataFrame({"text": texts}):
        assert model.score(corpus).tolist() == expected.score(plain).tolist()
