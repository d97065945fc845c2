"""The one rule of file access: inside the session's folders, and never Splashdeck's own data. All of it blocks."""

import contextlib
import errno
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from splashdeck.git.diffs import shown_path
from splashdeck.model.problems import DeckError, blocked, usage
from splashdeck.model.sessions import Session
from splashdeck.system.files import has_link_at, is_link
from splashdeck.system.no_links import Folder, parent_of
from splashdeck.system.paths import DataFolder
from splashdeck.system.spellings import slashed, why_unfit

_ESCAPED_BYTE = re.compile(r"\\x([89a-f][0-9a-f])")


def roots_of(session: Session) -> tuple[Path, ...]:
    """They were resolved when the session began. Resolving them again would follow a link put in the place of one."""
    return tuple(map(Path, (session.worktree.root if session.worktree else session.folder, *session.extra_folders)))


def confined(session: Session, data: DataFolder, path: str) -> Path:
    """Where a path leads, with every link resolved. It need not exist. To read it, use `opened`."""
    if "\0" in path:
        raise usage("A path cannot hold a NUL character.")
    if why := why_unfit(path, roots_of(session)):
        raise usage(f"{path} cannot be used as a path: {why}.")
    real = Path(os.path.realpath(_spelled_on_disk(Path(session.folder, path))))
    roots = [root for root in roots_of(session) if real.is_relative_to(root)]
    if not roots:
        raise blocked(f"{path} leads outside the session's folders.", "Add its folder with --add-dir in a new session.")
    in_worktree = any(data.root / "worktrees" in root.parents for root in roots)
    # By identity, since on some disks one folder has many spellings.
    if not in_worktree and any(_is_same(place, data.root) for place in (real, *real.parents)):
        raise blocked(f"{path} is in Splashdeck's own data folder, which no session may read.")
    # At a loop, realpath gives up and leaves the rest of the path as it is.
    if any(map(has_link_at, (real, *real.parents))):
        raise usage(f"{path} leads through a loop of links.")
    return real


@contextlib.contextmanager
def opened(session: Session, data: DataFolder, path: str) -> Iterator[int]:
    """The descriptor of a regular file."""
    with _reached(session, data, path, folder=False) as (parent, name), contextlib.ExitStack() as stack:
        stack.callback(os.close, descriptor := parent.open(name))
        _require_kind(os.fstat(descriptor), path, folder=False)
        yield descriptor


@contextlib.contextmanager
def scanned(session: Session, data: DataFolder, path: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    with _reached(session, data, path, folder=True) as (parent, name), parent.scan(name) as entries:
        yield entries


@contextlib.contextmanager
def _reached(session: Session, data: DataFolder, path: str, *, folder: bool) -> Iterator[tuple[Folder, str]]:
    """No link is followed, so none can be swapped in after the check."""
    real = confined(session, data, path)
    try:
        with parent_of(real) as parent:
            # Merely opening a device can act on it, and opening a pipe wakes its writer.
            _require_kind(parent.stat(real.name), path, folder)
            yield parent, real.name
    except OSError as error:
        raise _unreadable(path or session.folder, error) from None


def shown(path: Path | str) -> str:
    return shown_path(os.fsencode(slashed(path)))


def _spelled_on_disk(path: Path) -> Path:
    """Undoes `shown`, except for a name that really holds such a backslash."""
    found = Path()
    for name in path.parts:
        raw = _ESCAPED_BYTE.sub(lambda match: chr(0xDC00 + int(match[1], 16)), name)
        found /= name if raw == name or os.path.lexists(found / name) else raw
    return found


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def _require_kind(status: os.stat_result, path: str, folder: bool) -> None:
    if is_link(status):
        raise usage(f"{path} has just been replaced by a link.")
    if stat.S_ISDIR(status.st_mode) != folder:
        raise usage(f"{path} is not a folder." if folder else f"{path} is a folder, not a file.")
    if not folder and not stat.S_ISREG(status.st_mode):
        raise usage(f"{path} is a pipe, socket or device. Only regular files can be read.")


def _unreadable(path: str, error: OSError) -> DeckError:
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return usage(f"{path} does not exist.", "It may have been moved or deleted.")
    return usage(f"Cannot read {path}: {error.strerror}.")
