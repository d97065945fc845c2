"""What differs in a daemon that systemd or launchd has started."""

import os
import signal
import sys
import time

from splashdeck.system import instance
from splashdeck.system.paths import DataFolder, open_private
from splashdeck.system.worker_access import BY_HOST_VARIABLE


def take_over(data: DataFolder) -> None:
    """Wait for the lock. To fail would be a loop of restarts, and to stop its holder would cut work short."""
    # launchd starts again what a signal has killed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    os.dup2(open_private(data.log, os.O_WRONLY | os.O_APPEND), 2)
    # Like a host, a manager passes on few variables.
    os.environ[BY_HOST_VARIABLE] = "1"
    while not instance.claim(data):
        time.sleep(1)
