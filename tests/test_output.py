"""Files appear whole or not at all, and only the harness's own are replaced."""

import subprocess
import sys

import pytest

from harness import HarnessError
from harness.output import LEDGER, publish


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_publishing_again_drops_its_own_stale_files_and_nothing_else(tmp_path, write):
    publish(tmp_path, {"a": "1", "pages/b": "1", "c": "1"}, owner="report")
    write({"c": "edited", "mine": "mine"})
    publish(tmp_path, {"a": "2"}, owner="report")
    assert contents(tmp_path) == {"a": "2", "c": "edited", "mine": "mine"}


def test_nothing_is_written_if_one_file_is_a_strangers(tmp_path, write):
    write({"b": "mine"})
    with pytest.raises(HarnessError, match="--force"):
        publish(tmp_path, {"a": "1", "b": "1"}, owner="report")
    assert contents(tmp_path) == {"b": "mine"}
    publish(tmp_path, {"a": "1", "b": "1"}, owner="report", force=True)
    assert contents(tmp_path) == {"a": "1", "b": "1"}


KILLED = """
import os, pathlib, sys
from harness.output import publish
steps = iter(range(int(sys.argv[2]), -1, -1))
events = ("open", "os.link", "os.rename", "os.remove")
sys.addaudithook(lambda event, _: event in events and not next(steps) and os._exit(9))
publish(pathlib.Path(sys.argv[1]), {"a": "new" * 9999, "d/b": "new" * 9999}, owner="report")
"""


def test_a_kill_at_any_step_leaves_whole_files_and_the_next_try_succeeds(tmp_path):
    old, new = "old" * 9999, "new" * 9999
    for step in range(99):
        folder = tmp_path / str(step)
        publish(folder, {"a": old, "d/b": old, "c": old}, owner="report")
        code = subprocess.run([sys.executable, "-c", KILLED, folder, str(step)], check=False).returncode
        left = contents(folder)
        assert {left["a"], left["d/b"]} <= {old, new}
        assert all(text in (old, new) or text.endswith("}") for text in left.values())
        publish(folder, {"a": "last"}, owner="report")
        assert contents(folder) == {"a": "last"}
        if code == 0:
            break
    assert 5 < step < 98
