"""Reads and replaces a file at a path that has been checked. All of it blocks, and raises `OSError`."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from splashdeck.system.files import copy_access, is_link
from splashdeck.system.no_links import Folder, parent_of

MAX_BYTES = 10 << 20


class Changed(Exception):
    """The file is no longer what the change was made for."""


def load(path: Path) -> bytes:
    with parent_of(path) as folder, _opened(folder, path.name) as file:
        return file.read(MAX_BYTES)


def entries(path: Path) -> list[str]:
    """A folder's, with a slash after those that are folders."""
    with parent_of(path) as parent, parent.scan(path.name) as found:
        return sorted(entry.name + "/" * entry.is_dir(follow_symlinks=False) for entry in found)


def store(path: Path, old: bytes | None, new: bytes) -> None:
    """All or nothing, and only over `old`, which is None for a file that was not there."""
    with parent_of(path, make=old is None) as folder, contextlib.ExitStack() as stack:
        if old is not None and _now(folder, path.name) != old:
            raise Changed
        original = None if old is None else stack.enter_context(_opened(folder, path.name))
        if original and not folder.may_write(path.name):
            raise OSError(errno.EACCES, "it is read-only")
        partial = f".splashdeck-{os.urandom(5).hex()}.tmp"
        made = folder.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if original else 0o666)
        try:
            with os.fdopen(made, "wb") as file:
                file.write(new)
                file.flush()
                if original:
                    copy_access(original.fileno(), made)
                os.fsync(made)
            if _now(folder, path.name) != old:
                raise Changed
            stack.close()  # Windows replaces no open file
            folder.replace(partial, path.name)
        except BaseException:
            folder.unlink(partial)
            raise


@contextlib.contextmanager
def _opened(folder: Folder, name: str) -> Iterator[BinaryIO]:
    # Merely opening a device can act on it, and opening a pipe wakes its writer.
    _require_plain(folder.stat(name))
    with os.fdopen(folder.open(name), "rb") as file:
        _require_plain(os.fstat(file.fileno()))
        yield file


def _require_plain(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise OSError(errno.EISDIR, "it is a folder")
    if is_link(status):
        raise OSError(errno.ELOOP, "it is a link that loops, or has just been put there")
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is a pipe, a socket or a device")
    if status.st_size > MAX_BYTES:
        raise OSError(errno.EFBIG, f"it is larger than {MAX_BYTES >> 20} MiB. Use bash on it, as with sed -n or grep")


def _now(folder: Folder, name: str) -> bytes | None:
    try:
        with _opened(folder, name) as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return None
