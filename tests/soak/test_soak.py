import os
import subprocess
import sys

import pytest

from tests.soak.disks import CHECKOUT, apart


@pytest.mark.timeout(600)
def test_random_work_and_faults_lose_nothing():
    """A failure prints the seed and every operation. Their timing varies, so it may take several runs to meet again."""
    command = [sys.executable, "-m", "tests.soak", "1", "--operations", "80"]
    assert subprocess.call(command, cwd=CHECKOUT) == 0


def test_a_disk_that_fills_at_the_worst_moment(tmp_path):
    arguments = ("-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/soak/on_full_disks.py")
    assert subprocess.call(apart(tmp_path, *arguments), env=os.environ | {"SOAK_DISKS": str(tmp_path)}) == 0
