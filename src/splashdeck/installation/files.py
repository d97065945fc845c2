"""Reads and replaces a file of the user's, keeping all about it but the text."""

import codecs
import contextlib
import errno
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from splashdeck.model.problems import failed, usage
from splashdeck.system import files

MAX_BYTES = 64 * 1024**2
_LOCK_SECONDS = 15


@dataclass(frozen=True)
class Content:
    data: bytes | None
    """None if there is no such file."""

    @property
    def text(self) -> str:
        return (self.data or b"").decode("utf-8-sig")

    def with_text(self, text: str) -> "Content":
        return Content(text.encode("utf-8-sig" if (self.data or b"").startswith(codecs.BOM_UTF8) else "utf-8"))


def line_end(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def read_file(path: Path) -> Content:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise usage(f"{path} is not an ordinary file.", "Put a file in its place, or remove it.")
        if status.st_size > MAX_BYTES:
            raise usage(f"{path} is larger than {MAX_BYTES >> 20} MiB.", "Check that it is the right file.")
        data = path.read_bytes()
        data.decode()
    except FileNotFoundError:
        return Content(None)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise usage(f"{path}, line {line}: the file is not UTF-8.", "Save it again as UTF-8.") from None
    except OSError as error:
        raise usage(f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions.") from None
    return Content(data)


def require_writable(path: Path) -> None:
    """A rename would get round a file's own mode, and root gets round any."""
    folder = next(folder for folder in path.parents if folder.exists())
    for place in (path, folder) if path.exists() else (folder,):
        if not (os.access(place, os.W_OK) and place.stat().st_mode & 0o222):
            raise usage(f"{place} is read-only.", "Make it writable, and run this again.")


def missing_folders(path: Path) -> list[str]:
    return [str(folder) for folder in path.parents if not folder.exists()]


def replace_file(path: Path, old: Content, new: Content, *, locked: bool = False) -> None:
    """All at once, and only if it still holds `old`. `path` has no link in it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _hosts_lock(path) if locked else contextlib.nullcontext():
            if read_file(path) != old:
                raise failed(f"{path} was changed by another program just now.", "Run this again.")
            if new.data is None:
                path.unlink()
            # A rename would part it from its other names.
            elif (path.exists() and path.stat().st_nlink > 1) or not _swap(path, new.data):
                _overwrite(path, old.data or b"", new.data)
    except OSError as error:
        raise failed(f"Cannot write {path}: {error.strerror}.", "Check its owner, and the free disk space.") from None


def _swap(path: Path, data: bytes) -> bool:
    """False if the file is a mount, as in a container, or has an owner that we cannot give to another."""
    descriptor, name = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            if path.exists():
                with path.open("rb") as original:
                    files.copy_access(original.fileno(), descriptor)
                status = path.stat()
                if ((made := os.fstat(descriptor)).st_uid, made.st_gid) != (status.st_uid, status.st_gid):
                    return False
            os.fsync(descriptor)
        files.replace_file(Path(name), path)
    except OSError as error:
        if error.errno in (errno.EBUSY, errno.EPERM) and path.exists():
            return False
        raise
    finally:
        Path(name).unlink(missing_ok=True)
    return True


def _overwrite(path: Path, old: bytes, new: bytes) -> None:
    """It is never emptied first, so the old text still has its room if the new one finds none."""

    def put(data: bytes) -> None:
        with path.open("r+b") as file:
            file.write(data)
            file.truncate()
            os.fsync(file.fileno())

    try:
        put(new)
    except BaseException:
        put(old)
        raise


@contextlib.contextmanager
def _hosts_lock(path: Path) -> Iterator[None]:
    lock, deadline = path.with_name(f"{path.name}.lock"), time.monotonic() + _LOCK_SECONDS
    while True:
        with contextlib.suppress(FileExistsError):
            lock.mkdir()
            break
        if time.monotonic() > deadline:
            raise failed(f"{path} is locked by its agent.", f"Close the agent. If none is running, remove {lock}.")
        time.sleep(0.05)
    try:
        yield
    finally:
        lock.rmdir()
