"""Runs the manual: each page's examples in order, in an empty folder."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import types
from pathlib import Path

import pytest

import gensim_semreg
from gensim_semreg.cli import main
from gensim_semreg.cli.parser import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Other pages' shell examples need data that is not in the repository.
PAGES_WITH_SHELL_EXAMPLES = {"README.md", "getting-started.md", "command-line.md", "recipes.md"}
BLOCK = re.compile(r"^( *)```(\w+)\n(.*?)^\1```", re.S | re.M)


def examples(page):
    """(language, code). Blank lines before the code make tracebacks give the page's line."""
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        indent, language, code = block.groups()
        is_shell = language == "sh" and page.name in PAGES_WITH_SHELL_EXAMPLES
        if language == "python" or (is_shell and "pip install" not in code):
            lines_before = "\n" * text.count("\n", 0, block.start(3))
            yield language, lines_before + re.sub(f"(?m)^{indent}", "", code)


def run_shell(code):
    lines = [line for line in code.replace("\\\n", "").splitlines() if line]
    if all(re.fullmatch(r"gensim-semreg [^|<>$*]*", line) for line in lines):
        for line in lines:  # in this process, which saves importing gensim for each
            assert main(shlex.split(line, comments=True)[1:]) == 0, line
        return
    if sys.platform == "win32" or not shutil.which("bash"):
        pytest.skip("the example needs bash")
    command = f'gensim-semreg() {{ {shlex.quote(sys.executable)} -m gensim_semreg "$@"; }}\n'
    environment = os.environ | {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
    }
    subprocess.run(["bash", "-euo", "pipefail", "-c", command + code], check=True, env=environment)


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_examples_run(page, monkeypatch):
    script = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, str(page), "exec"), vars(script))
        else:
            run_shell(code)


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md"], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_reference_has_every_public_name():
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [
        name for name in gensim_semreg.__all__ if f"::: gensim_semreg.{name}\n" not in text
    ] == []


def test_every_command_has_a_section():
    headings = re.findall(r"(?m)^## (.*)", (ROOT / "docs/command-line.md").read_text("utf-8"))
    assert set(COMMANDS) <= set(", ".join(headings).split(", "))
