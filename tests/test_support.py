"""What other tests rely on to tell the truth."""

import subprocess

from tests.support.world import GONE, SAY_WHO, from_outside

APART = ("bwrap", "--dev-bind", "/", "/", "--proc", "/proc", "--unshare-pid", "sh", "-c")


def test_a_confined_process_that_has_gone_is_not_mistaken_for_a_later_one_with_its_numbers():
    earlier, _, started = subprocess.check_output([*APART, f"{SAY_WHO}; sleep 0.02"], text=True).split()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*APART, f"{SAY_WHO}; read line"], **pipes) as later:
        pid, space, since = later.stdout.readline().split()
        assert pid == earlier
        assert from_outside(int(pid), space, since) != GONE
        assert from_outside(int(pid), space, started) == GONE
