"""Starts and stops a data folder's daemon through its service, where it has one."""

import time

from splashdeck.model.problems import DeckError
from splashdeck.system import instance
from splashdeck.system.paths import DataFolder
from splashdeck.system.program import lasting_command
from splashdeck.system.service import installed_for
from splashdeck.system.service.manager import Manager

_START_SECONDS = 30


def start_service(data: DataFolder) -> bool:
    """False if no daemon came of it. The caller then starts its own, which can say what is wrong."""
    # That of another installation could be of another version, which `stop` would then never be rid of.
    manager = installed_for(data)
    if not (manager and manager.runs(lasting_command()) and (job := manager.own_job()) and job.is_enabled):
        return False
    try:
        return start_and_wait(manager)
    except DeckError:
        return False


def start_and_wait(manager: Manager) -> bool:
    """Whether the data folder now has a daemon."""
    manager.start()
    deadline = time.monotonic() + _START_SECONDS
    while not instance.running(manager.data):
        time.sleep(0.1)
        if time.monotonic() > deadline or not ((job := manager.own_job()) and job.pid):
            return False
    return True


def stop_service(data: DataFolder) -> None:
    """Also one that waits for its turn, or is about to be restarted, and so would take the place of the next."""
    if (manager := installed_for(data)) and (job := manager.own_job()) and (job.pid or job.has_failed):
        manager.stop()
