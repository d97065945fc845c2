import subprocess
from subprocess import PIPE

import psutil

from splashdeck.system.ledger import OWNER_VARIABLE, Ledger


def test_a_process_that_starts_between_the_listing_and_the_signal_is_ended_too(tmp_path, monkeypatch):
    def start():
        started.append(subprocess.Popen(["/bin/sh", "-c", "echo; read _"], stdin=PIPE, stdout=PIPE, env=mark))
        started[-1].stdout.readline()

    def kill(process, really=psutil.Process.kill):
        if len(started) == 1:
            start()
        really(process)

    started, mark = [], {OWNER_VARIABLE: str(tmp_path)}
    start()
    monkeypatch.setattr(psutil.Process, "kill", kill)
    Ledger(tmp_path).reap([str(tmp_path)])
    for process in started:
        process.communicate()
    assert [process.returncode for process in started] == [-9, -9]
