"""The system's own locks. They bind other processes, and end when their descriptor is closed or its process dies."""

import contextlib
import os
import sys
from pathlib import Path

if sys.platform == "win32":
    from splashdeck.system import win_files

    # Windows keeps readers and writers from a locked byte, so it is one that no file reaches.
    _FAR = 1 << 62

    def _take(descriptor: int, *, shared: bool, wait: bool) -> bool:
        return win_files.lock_byte(descriptor, _FAR, shared=shared, wait=wait)

    def _take_folder(folder: Path, stack: contextlib.ExitStack) -> int | None:
        """A folder cannot be locked, so a byte of one empty file of the user's stands in for each."""
        import hashlib

        import platformdirs

        facts, file = folder.stat(), platformdirs.user_state_path() / "splashdeck-folders.lock"
        byte = int.from_bytes(hashlib.sha256(f"{facts.st_dev} {facts.st_ino}".encode()).digest()[:7])
        stack.callback(os.close, descriptor := win_files.open_file(file, os.O_RDWR | os.O_CREAT))
        return descriptor if win_files.lock_byte(descriptor, byte, shared=False, wait=False) else None

else:
    import fcntl

    def _take(descriptor: int, *, shared: bool, wait: bool) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            return False
        return True

    def _take_folder(folder: Path, stack: contextlib.ExitStack) -> int | None:
        stack.callback(os.close, descriptor := os.open(folder, os.O_DIRECTORY))
        return descriptor if _take(descriptor, shared=False, wait=False) else None


def try_lock(descriptor: int, *, shared: bool = False) -> bool:
    return _take(descriptor, shared=shared, wait=False)


def lock(descriptor: int, *, shared: bool = False) -> None:
    _take(descriptor, shared=shared, wait=True)


def try_lock_folder(folder: Path) -> int | None:
    """The descriptor that holds it, or None if another does. Nothing is written in the folder."""
    with contextlib.ExitStack() as stack:
        if (descriptor := _take_folder(folder, stack)) is not None:
            stack.pop_all()
        return descriptor
