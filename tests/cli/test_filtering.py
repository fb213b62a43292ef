"""`score` on documents, and as a filter."""

import copy
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gensim_semreg._util import archive, files

GOOD = "The Prime Minister said he would not go."
JUNK = "aGVsbG8 d29ybGQ Zm9v YmFy"
KEEP = ("--max-perplexity", 1000, "--fast")
FILES = {  # each line or row, and whether it is to be kept
    "a.txt": [(f"\ufeff{GOOD}\r\n", 1), ("\n", 0), (f"{JUNK}\r", 0), (f"  {GOOD}\t", 1)],
    "a.jsonl": [
        (f'{{"id":1.50,  "text": "{GOOD}\\n{GOOD}", "é": "\\u00e9"}}\r\n', 1),
        (f'{{"text": "{JUNK}"}}\n', 0),
        ('\n{"id": 3}\n', 0),
        (f'{{"text": "{GOOD}"}}\n', 1),
    ],
    "a.csv": [
        ("\ufeffOur crawl\r\nid;Text\r\n", 1),
        (f'1;"{JUNK}\n{JUNK}"\r\n', 0),
        (f'2; "{GOOD}\r\n""{GOOD}"""\r\n', 1),
        ("\r\n3;\r\n", 0),
        (f"4;{GOOD}\r\n", 1),
    ],
}


@pytest.mark.parametrize("piece_bytes", [1, 50, 1 << 16])
@pytest.mark.parametrize("name", FILES)
def test_good_records_pass_through_unchanged(shell, saved, name, piece_bytes, monkeypatch):
    monkeypatch.setattr(files, "_PIECE_BYTES", piece_bytes)
    content = "".join(text for text, _ in FILES[name]).encode()
    Path(name).write_bytes(content)
    options = (*KEEP, *(() if name == "a.txt" else ("--column", "text")))
    expected = "".join(text for text, is_kept in FILES[name] if is_kept)
    assert shell.text("score", saved, name, *options) == expected
    status, out, err = shell.run("score", saved, *options, stdin=content)
    assert (status, out, err) == (0, expected, "kept 2 of 4 records\n")


def test_several_tables_get_one_header_and_whole_lines(shell, saved):
    Path("a.csv").write_text(f"id,text\n1,{GOOD}\n2,{JUNK}\n3,{GOOD}")
    out = shell.text("score", saved, "a.csv", "a.csv", "--column", "text", "--max-unknown", 0.5)
    assert out == "id,text\n" + "\n".join([f"1,{GOOD}", f"3,{GOOD}"] * 2)


def test_the_command_says_what_the_library_says(shell, saved, model):
    texts = [GOOD, "", JUNK]
    lines = "\n".join(texts).encode()
    good, blank, junk = shell.json("score", saved, "--documents", stdin=lines)
    expected = [found._asdict() for found in model.score_documents(texts)]
    assert [good, junk] == [pytest.approx(expected[0]), pytest.approx(expected[2])]
    assert blank == {"perplexity": None, "tokens": 0, "unknown_share": 0}
    table = shell.text("score", saved, "--documents", "--show-text", stdin=lines).splitlines()
    assert table[0].split() == ["perplexity", "tokens", "unknown_share", "text"]
    assert table[3].split()[1:] == ["4", "1.000", *JUNK.split()]
    fragments = shell.json("score", saved, "--no-bos", "--no-eos", stdin=lines)
    assert [row["score"] for row in fragments] == list(model.score(texts, bos=False, eos=False))


@pytest.mark.parametrize("bad", [b'{"text": "cut', b'{"text": "\xff"}', b'{"text": {}}'])
def test_all_before_a_malformed_record_is_written(shell, saved, bad):
    record = json.dumps({"text": GOOD}) + "\n"
    lines = record.encode() * 2000 + bad + b"\n" + record.encode()
    status, out, err = shell.run("score", saved, "--column", "text", *KEEP, stdin=lines)
    assert (status, out) == (1, record * 2000)
    assert "standard input, line 2001" in err
    status, out, _ = shell.run("score", saved, "--column", "text", "--json", "--fast", stdin=lines)
    assert (status, len(json.loads(out))) == (1, 2000)


def test_options_that_do_not_go_together(shell, saved):
    assert "no effect with a threshold" in shell.error("score", saved, *KEEP, "--json")
    assert "--max-unknown" in shell.error("score", saved, "--max-unknown", 20)
    assert "--no-bos has no effect" in shell.error("score", saved, "--documents", "--no-bos")


@pytest.mark.parametrize(
    ("line", "options"),
    [(GOOD, ()), (json.dumps({"text": GOOD}), ("--column", "text", "--max-perplexity", "1000"))],
)
def test_each_line_of_a_pipe_is_answered_before_the_next_comes(saved, line, options):
    with (
        subprocess.Popen(
            [sys.executable, "-m", "gensim_semreg", "score", saved, *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            for _ in range(3):
                print(line, file=process.stdin, flush=True)
                answer = reader.submit(process.stdout.readline).result(timeout=60)
                assert answer == line + "\n" if options else float(answer) < 0
        finally:
            process.stdin.close()


def test_a_damaged_model_scores_nothing(shell, saved, model, monkeypatch):
    monkeypatch.setattr(archive, "_LARGEST_CHECKED_WHEN_MAPPED", 0)
    row = model._state.weights.history[5].tobytes()
    Path("damaged.model").write_bytes(saved.read_bytes().replace(row, bytes(len(row))))
    assert "is damaged" in shell.error("score", "damaged.model", stdin=GOOD.encode())


def test_the_perplexity_of_wrapped_prose_joins_its_lines(shell, model):
    wrapped = copy.deepcopy(model)
    wrapped.wrapped = True
    wrapped.save("wrapped.model")
    lines = GOOD.replace(" he ", "\nhe ").encode()
    found = shell.json("score", "wrapped.model", "--perplexity", stdin=lines)
    assert found["perplexity"] == pytest.approx(model.perplexity([GOOD]))
