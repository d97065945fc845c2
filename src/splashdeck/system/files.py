"""What is done to files in another way on Windows: opening, keeping private, replacing, removing and linking."""

import contextlib
import os
import shutil
import stat
import sys
import time
from collections.abc import Iterator
from pathlib import Path

if sys.platform == "win32":
    import _winapi

    from splashdeck.system import win_files

    NOT_WAITING = os.O_BINARY
    TEMPORARY_VARIABLES = ("TMPDIR", "TEMP", "TMP")
    _PAUSES = (0.005, 0.02, 0.05, 0.1, 0.3, 0.5, 1)

    def is_link(status: os.stat_result) -> bool:
        return bool(status.st_reparse_tag & win_files.NAMES_ANOTHER)

    def is_linked(entry: os.DirEntry[str]) -> bool:
        return is_link(entry.stat(follow_symlinks=False))

    def is_own(status: os.stat_result) -> bool:
        """Windows' status names no owner. There, temporary folders are each user's own."""
        return True

    def changed_ns(path: Path | str | bytes, status: os.stat_result) -> int:
        """Python's `st_ctime` is the time of creation here. NTFS keeps the other too; FAT gives none."""
        with contextlib.suppress(OSError):
            if (changed := win_files.changed_ns(Path(os.fsdecode(path)))) > 0:
                return changed
        return status.st_mtime_ns

    def is_executable(status: os.stat_result, *, in_git: bool) -> bool:
        """There is no such bit: Python makes one up from the name's ending."""
        return in_git

    def open_plain(path: Path, flags: int = os.O_RDONLY) -> int:
        return win_files.open_file(path, flags)

    def open_for_owner(path: Path, flags: int) -> int:
        return win_files.open_file(path, flags | os.O_CREAT, private=True)

    def make_private(folder: Path) -> None:
        win_files.make_private(folder)

    def copy_access(source: int, descriptor: int) -> None:
        """A new file has its folder's access list, and there is no mode."""

    def set_mode(descriptor: int, mode: int) -> None:
        """There is none."""

    def temporary_folder() -> str:
        import tempfile

        return tempfile.gettempdir()

    def sync_folder(folder: Path) -> None:
        """NTFS keeps a journal of names by itself."""

    def replace_file(source: Path, target: Path) -> None:
        """Windows refuses over a read-only file, and while a reader or a virus scanner has either open."""
        with contextlib.ExitStack() as undo:
            with contextlib.suppress(FileNotFoundError):
                if target.lstat().st_file_attributes & stat.FILE_ATTRIBUTE_READONLY:
                    target.chmod(stat.S_IWRITE)
                    undo.callback(target.chmod, stat.S_IREAD)
            for pause in (*_PAUSES, None):
                try:
                    source.replace(target)
                    break
                except PermissionError:
                    if pause is None:
                        raise
                    time.sleep(pause)
            undo.pop_all()

    def link_to(link: Path, target: Path) -> None:
        """Few users may make symbolic links. So a folder gets a junction, and a file is copied."""
        if (target := link.parent / target).is_dir():
            _winapi.CreateJunction(str(target.resolve()), str(link))
        elif target.exists():
            shutil.copy2(target, link)

    def write_link(link: Path, target: bytes) -> None:
        """As git does: where no link may be made, a file that holds its text."""
        try:
            link.symlink_to(os.fsdecode(target))
        except OSError:
            link.write_bytes(target)

    def _free(entry: os.DirEntry[str]) -> None:
        """Git's objects are read-only, and Windows removes no such file."""
        if entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_READONLY:
            Path(entry).chmod(stat.S_IWRITE)

else:
    TEMPORARY_VARIABLES = ("TMPDIR",)
    NOT_WAITING = os.O_NONBLOCK | os.O_NOCTTY
    """For opening what may turn out to be a pipe or a terminal."""

    def is_link(status: os.stat_result) -> bool:
        """By its `lstat`. On Windows a junction is one too, though Python calls it a folder."""
        return stat.S_ISLNK(status.st_mode)

    def is_linked(entry: os.DirEntry[str]) -> bool:
        return entry.is_symlink()

    def is_own(status: os.stat_result) -> bool:
        return status.st_uid == os.getuid()

    def changed_ns(path: Path | str | bytes, status: os.stat_result) -> int:
        """When anything of it last changed. Unlike the time of writing, tools do not set this back."""
        return status.st_ctime_ns

    def is_executable(status: os.stat_result, *, in_git: bool) -> bool:
        return bool(status.st_mode & stat.S_IXUSR)

    def open_plain(path: Path, flags: int = os.O_RDONLY) -> int:
        """A link in its place is refused, and a pipe is not waited for."""
        return os.open(path, flags | os.O_NOFOLLOW | NOT_WAITING, 0o666)

    def open_for_owner(path: Path, flags: int) -> int:
        descriptor = os.open(path, flags | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        os.fchmod(descriptor, 0o600)
        return descriptor

    def make_private(folder: Path) -> None:
        folder.chmod(0o700)

    def copy_access(source: int, descriptor: int) -> None:
        """Gives a new file the mode, the owner and the access list of the one that it replaces, as far as allowed."""
        status = os.fstat(source)
        for owner in (status.st_uid, -1):  # only root can give a file away, but a member can keep its group
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, status.st_gid)
                break
        os.fchmod(descriptor, stat.S_IMODE(status.st_mode))
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                for name in os.listxattr(source):
                    with contextlib.suppress(OSError):
                        os.setxattr(descriptor, name, os.getxattr(source, name))

    def set_mode(descriptor: int, mode: int) -> None:
        os.fchmod(descriptor, mode)

    def temporary_folder() -> str:
        """Where no TMPDIR is given."""
        return "/tmp"

    def sync_folder(folder: Path) -> None:
        """So that a name which was just given in it outlasts a power cut."""
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    def replace_file(source: Path, target: Path) -> None:
        source.replace(target)

    def link_to(link: Path, target: Path) -> None:
        link.symlink_to(target)

    def write_link(link: Path, target: bytes) -> None:
        link.symlink_to(os.fsdecode(target))

    def _free(entry: os.DirEntry[str]) -> None:
        """Build tools and overlays leave folders that even their owner cannot empty as they are."""
        if entry.is_dir(follow_symlinks=False):
            Path(entry).chmod(0o700)


def has_link_at(path: Path) -> bool:
    try:
        return is_link(path.lstat())
    except OSError:
        return False


@contextlib.contextmanager
def passing_file(data: bytes) -> Iterator[Path]:
    """For another program to read. On Windows none could open a NamedTemporaryFile."""
    import tempfile

    with tempfile.TemporaryDirectory(prefix="splashdeck-", ignore_cleanup_errors=True) as folder:
        (file := Path(folder, "text")).write_bytes(data)
        yield file


def remove_tree(folder: Path) -> None:
    """As much as can be removed, read-only or not. No link is followed."""
    shutil.rmtree(folder, ignore_errors=True)
    if has_link_at(folder) or not os.path.lexists(folder):
        return
    with contextlib.suppress(OSError):
        folder.chmod(0o700)
    left = [str(folder)]
    while left:
        with contextlib.suppress(OSError), os.scandir(left.pop()) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if not is_linked(entry):
                        _free(entry)
                        left += [entry.path] * entry.is_dir(follow_symlinks=False)
    shutil.rmtree(folder, ignore_errors=True)


def write_durably(file: Path, data: bytes) -> None:
    """It is on the disk before anything that it describes is done."""
    with (partial := file.with_suffix(".new")).open("wb") as opened:
        opened.write(data)
        opened.flush()
        os.fsync(opened.fileno())
    replace_file(partial, file)
    sync_folder(file.parent)
