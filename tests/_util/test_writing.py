"""A file is replaced whole or not at all, and nothing is left beside it."""

import gzip
import os
import signal
import subprocess
import sys

import pytest

from gensim_semreg._util.writing import check_output, replacing, writing_text

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and /dev")

WRITER = """
import sys, time
from gensim_semreg._util.writing import replacing
with replacing(sys.argv[1]) as draft:
    draft.write_text("half")
    print(flush=True)
    time.sleep(60)
"""


def writer(path):
    process = subprocess.Popen([sys.executable, "-c", WRITER, path], stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_a_terminated_write_cleans_up(tmp_path):
    with writer(tmp_path / "file") as process:
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (-signal.SIGTERM, [])


def test_the_next_write_removes_a_killed_ones_draft_but_not_a_live_ones(tmp_path):
    with writer(tmp_path / "file") as process:
        check_output(tmp_path / "file")
        assert len(list(tmp_path.iterdir())) == 1
        process.kill()
    with writing_text(tmp_path / "file") as stream:
        stream.write("whole")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_log_that_standard_output_goes_to_is_kept(tmp_path):
    (tmp_path / "log").write_text("old")
    with (tmp_path / "log").open("a") as log:
        command = [sys.executable, "-c", WRITER, "/dev/stdout"]
        done = subprocess.run(command, stdout=log, stderr=subprocess.PIPE, text=True, timeout=50)
    assert "standard output" in done.stderr
    assert (tmp_path / "log").read_text() == "old"


def test_a_compressed_file_records_its_own_name(tmp_path):
    with replacing(tmp_path / "words.txt.gz") as draft:
        draft.write_text("text")
    content = (tmp_path / "words.txt.gz").read_bytes()
    assert gzip.decompress(content) == b"text"
    assert b"unfinished" not in content


def test_a_missing_codec_is_found_beforehand(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "bz2", None)
    with pytest.raises(ImportError, match="codec"):
        check_output(tmp_path / "model.bz2")
