import io
import json
import sys
from typing import NamedTuple

import pytest
from gensim.test.utils import datapath

from gensim_semreg import SemRegLBLM, Thesaurus
from gensim_semreg.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Shell:
    """Runs the command in this process."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def run(self, *arguments, stdin=b""):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *self.capsys.readouterr())

    def text(self, *arguments, **how):
        status, out, err = self.run(*arguments, **how)
        assert status == 0, err
        return out

    def json(self, *arguments, **how):
        return json.loads(self.text(*arguments, "--json", **how))

    def error(self, *arguments, **how):
        status, out, err = self.run(*arguments, **how)
        assert status != 0
        assert out == ""
        (line,) = err.splitlines()
        assert line.startswith("gensim-semreg: error: ")
        return line


@pytest.fixture
def shell(capsys, monkeypatch):
    return Shell(capsys, monkeypatch)


@pytest.fixture(scope="session")
def news():
    return datapath("lee_background.cor")


@pytest.fixture(scope="session")
def model(news):
    thesaurus = Thesaurus([("good", "great"), ("bad", "poor")], [("good", "bad"), ("up", "down")])
    settings = {"vector_size": 16, "epochs": 2, "workers": 1, "compute_loss": True}
    return SemRegLBLM(news, prose=True, thesaurus=thesaurus, min_count=2, **settings)


@pytest.fixture(scope="session")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("cli") / "news.model"
    model.save(path)
    return path
