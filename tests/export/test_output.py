import os
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from crawlpolicy.export.output import Output
from tests.harness import ROOT


@pytest.mark.parametrize(
    ("text", "path", "format_"),
    [
        ("a.CSV", Path("a.CSV"), "csv"),
        ("a.txt:csv", Path("a.txt"), "csv"),
        ("12:30.csv", Path("12:30.csv"), "csv"),
        ("file:///data/a.csv", Path("/data/a.csv"), "csv"),
        ("-:csv", None, "csv"),
    ],
)
def test_names(text, path, format_):
    assert Output.parse(text, ["csv"]) == (path, format_)


@pytest.mark.parametrize("text", ["", "-", "csv", "a.xlsx", "s3://bucket/a.csv"])
def test_wrong_names(text):
    with pytest.raises(ValueError, match="must"):
        Output.parse(text, ["csv"])


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("old")
    with pytest.raises(OSError, match=r"a\.csv'"), Output(path, "csv").open() as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_link_and_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "a.csv"
    target.touch(0o600)
    link.symlink_to(target)
    with Output(link, "csv").open() as file:
        file.write(b"new")
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "a.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with Output(pipe, "csv").open() as file:
            file.write(b"new")
        assert reader.read() == b"new"


def test_a_killed_writers_draft_is_removed_and_a_live_ones_is_not(tmp_path):
    script = """
import pathlib, sys
from crawlpolicy.export.output import Output
with Output(pathlib.Path(sys.argv[1]), "").open():
    print(flush=True)
    sys.stdin.read()
"""
    (tmp_path / ".mine.part").touch()
    words, pipes = [sys.executable, "-c", script], {"stdin": PIPE, "stdout": PIPE, "cwd": ROOT}
    with (
        Popen([*words, tmp_path / "live"], **pipes) as live,
        Popen([*words, tmp_path / "killed"], **pipes) as killed,
    ):
        assert live.stdout.readline() and killed.stdout.readline()
        killed.kill()
        killed.wait()
        assert len(list(tmp_path.glob(".*.part"))) == 3
        with Output(tmp_path / "next", "").open():
            pass
        live.stdin.close()
    assert sorted(each.name for each in tmp_path.iterdir()) == [".mine.part", "live", "next"]
