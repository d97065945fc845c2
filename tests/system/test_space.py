import shutil

import pytest

from splashdeck.model.problems import Problem
from splashdeck.system.space import WAY_OUT, explained

FULL = "The disk that holds /shop is full. "


@pytest.mark.parametrize(
    ("free", "detail", "cause"),
    [
        (0, "fatal: unable to write loose object file: No space left on device", FULL),
        (0, "error: couldn't write '/shop/.git/refs/heads/main.lock'", FULL),
        (0, "disk I/O error", FULL),
        (0, "fatal: not a git repository", ""),
        (1 << 40, "Disk quota exceeded", "A disk was full, or your quota on it. "),
        (1 << 40, "fatal: Unable to write new index file", "A disk was full, or is failing. "),
        (1 << 40, "fatal: could not create work tree dir: Permission denied", ""),
    ],
)
def test_a_full_disk_is_named_once_and_only_where_it_is_the_cause(monkeypatch, free, detail, cause):
    def usage(place):
        return shutil._ntuple_diskusage(0, 0, free if place == "/shop" else 1 << 40)

    monkeypatch.setattr(shutil, "disk_usage", usage)
    problem = Problem("failed", "git failed.", "Check its owner.\nRun: splashdeck resume 1", detail)
    named = Problem("failed", f"{cause}git failed.", f"{WAY_OUT}\nRun: splashdeck resume 1", detail)
    assert explained(explained(problem, ["/data", "/shop"]), ["/shop"]) == (named if cause else problem)
