"""A mistake is one line and a non-zero exit, and loses nothing."""

import subprocess
import sys
from pathlib import Path

import pytest

from gensim_semreg.cli.commands import building
from gensim_semreg.cli.parser import COMMANDS


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trian", "invalid choice"),
        ("train NEWS", "--output"),
        ("train NEWS -o m --epochs two", "--epochs"),
        ("train NEWS -o m --vector-size 0", "--vector-size must be"),
        ("train NEWS -o m --min-count 99999", "--min-count 99999"),
        ("train NEWS -o m --patience 2", "--patience needs --validation"),
        ("train NEWS -o m --semantic-weight 2", "without --thesaurus"),
        ("train NEWS -o m --encoding klingon", "klingon"),
        ("train NEWS -o m --language german", "--language takes a code"),
        ("train NEWS -o m --resume", "needs --checkpoint"),
        ("train NEWS -o m --resume --checkpoint c --epochs 9", "--epochs has no effect"),
        ("train NEWS -o m --thesaurus NEWS", "pass --thesaurus-format as"),
        ("train missing.txt -o m", "missing.txt: No such"),
        ("train - -o m", "the corpus is empty"),
        ("train - -o m --validation -", "only one file"),
        ("similar MODEL qqq", "'qqq' is not in the vocabulary"),
        ("similar MODEL good --topn -1", "--topn must be"),
        ("similar NEWS good", "line 1"),
        ("score NEWS", "is not a SemRegLBLM model"),
        ("predict MODEL the --seed 1", "without --generate"),
        ("specialize MODEL -o v.txt", "needs a thesaurus"),
        ("specialize MODEL -o v.xyz --thesaurus wordnet", "pass --output-format as"),
        ("patterns NEWS --beta 2", "without --output"),
        ("evaluate MODEL", "give --opposites"),
        ("evaluate MODEL --analogies NEWS", "line 1: expected four words"),
        ("export MODEL -o -", "must be a file"),
        ("plot axis MODEL -o p.png", "--between"),
        ("plot training MODEL -o p.doc", ".png"),
    ],
)
def test_the_line_names_the_cause(shell, news, saved, command, message):
    arguments = [{"NEWS": news, "MODEL": saved}.get(word, word) for word in command.split()]
    assert message in shell.error(*arguments)
    assert list(Path().iterdir()) == []


def test_undecodable_standard_input_is_named_with_its_line(shell):
    line = shell.error("train", "-", "-o", "m", stdin=b"fine\nsch\xf6n\n")
    assert "error: standard input, line 2" in line
    assert "with --encoding," in line


@pytest.mark.parametrize("output", ["no/folder/m", "."])
def test_an_unwritable_output_is_found_before_training(shell, news, monkeypatch, output):
    monkeypatch.setattr(building, "SemRegLBLM", lambda *_, **__: pytest.fail("training began"))
    assert f"error: {output}: " in shell.error("train", news, "-o", output)


@pytest.mark.parametrize("corpus", ["texts/a.txt", "texts", "texts/../texts/a.txt"])
def test_an_input_is_never_overwritten(shell, corpus):
    text = Path("texts/a.txt")
    text.parent.mkdir()
    text.write_text("a b " * 50)
    assert "is an input" in shell.error("train", corpus, "-o", text)
    assert "is an input" in shell.error("train", corpus, "-o", "m", "--checkpoint", text)
    assert text.read_text() == "a b " * 50


def test_a_pickle_is_opened_only_by_name(shell, saved):
    shell.text("export", saved, "-o", "v.kv")
    assert "--input-format keyedvectors" in shell.error("similar", "v.kv", "good")
    found = shell.json("similar", "v.kv", "good", "--input-format", "keyedvectors")
    assert found == shell.json("similar", saved, "good")


def test_an_unknown_word_is_shown_its_near_spelling(shell):
    Path("v.txt").write_text("new_york 1 0\nparis 0 1\n")
    assert "which has 'new_york'" in shell.error("similar", "v.txt", "New York")


def test_ctrl_c_is_quiet_and_keeps_the_old_model(shell, news, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(building, "SemRegLBLM", interrupt)
    Path("m").write_text("old")
    assert shell.run("train", news, "-o", "m") == (130, "", "gensim-semreg: interrupted\n")
    assert Path("m").read_text() == "old"


def python(*arguments):
    command, pipe = [sys.executable, *map(str, arguments)], subprocess.PIPE
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe otherwise")
def test_a_reader_that_stops_early_causes_no_traceback(shell, saved):
    Path("t.txt").write_text("the end\n" * 50_000)
    with python("-m", "gensim_semreg", "score", saved, "t.txt", "--fast") as process:
        assert float(process.stdout.readline()) < 0
        process.stdout.close()
        assert process.stderr.read() == ""


def test_help_imports_nothing_heavy(shell):
    with python("-X", "importtime", "-m", "gensim_semreg", "train", "--help") as process:
        out, imports = process.communicate()
    assert "--thesaurus" in out
    modules = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "argparse" in modules
    assert not modules & {"gensim", "numpy", "scipy", "smart_open"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(shell, command):
    assert command in shell.text()
    assert "--json" in shell.text(command, "--help")
