"""One daemon per data folder. An OS lock proves that it is alive; a process id alone proves nothing."""

import os
import sys
import time

import msgspec

from splashdeck.model.base import Record
from splashdeck.system.files import open_plain
from splashdeck.system.locks import try_lock
from splashdeck.system.paths import DataFolder, open_private, write_private

_claims: dict[DataFolder, int] = {}


class Address(Record, frozen=True):
    """Clients of every version read this, so fields are only ever added."""

    pid: int
    port: int
    version: str
    stop_event: str | None = None
    """Takes the place of SIGTERM on Windows."""

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def claim(data: DataFolder) -> bool:
    """Take the lock for the life of this process. False if another daemon holds it."""
    descriptor = open_private(data.lock, os.O_RDWR)
    # A client that is only looking holds it shared, and for an instant.
    while not try_lock(descriptor):
        if is_claimed(data):
            os.close(descriptor)
            return False
        time.sleep(0.01)
    _claims[data] = descriptor
    data.address.unlink(missing_ok=True)
    return True


def make_lock_removable(data: DataFolder) -> None:
    """Windows may keep a removed file's name, and so its folder, until it is closed. So there our claim ends here."""
    if sys.platform == "win32" and data in _claims:
        os.close(_claims.pop(data))


def is_claimed(data: DataFolder) -> bool:
    if not data.lock.exists():
        return False
    descriptor = open_private(data.lock, os.O_RDWR)
    try:
        return not try_lock(descriptor, shared=True)
    finally:
        os.close(descriptor)


def publish(data: DataFolder, address: Address) -> None:
    write_private(data.address, msgspec.json.encode(address))


def running(data: DataFolder) -> Address | None:
    """The address of the live daemon. None if there is none, or it is starting or leaving."""
    if not is_claimed(data):
        return None
    try:
        # On Windows, any other way of opening it would keep the daemon from removing it.
        with os.fdopen(open_plain(data.address), "rb") as file:
            return msgspec.json.decode(file.read(), type=Address)
    except (FileNotFoundError, PermissionError):  # the second is Windows' word for a file that is being removed
        return None
