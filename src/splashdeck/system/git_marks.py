"""A folder's `.git`. An empty one is no repository: it keeps the place, so that a sandboxed command cannot make one."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from splashdeck.system.files import open_plain
from splashdeck.system.locks import lock, try_lock


def has_repository(folder: Path) -> bool:
    return os.path.lexists(folder / ".git") and not is_place_kept(folder)


def is_place_kept(folder: Path) -> bool:
    with contextlib.suppress(OSError), os.scandir(folder / ".git") as entries:
        return next(entries, None) is None and not (folder / ".git").is_symlink()
    return False


@contextlib.contextmanager
def keeping_place(folder: Path) -> Iterator[None]:
    """Makes an empty `.git`, for a mount to cover. Its removal undoes all such mounts, so the last one does it."""
    mark = folder / ".git"
    while True:
        with contextlib.suppress(OSError):
            mark.mkdir()
        if not is_place_kept(folder):
            yield
            return
        with contextlib.ExitStack() as stack:
            try:
                stack.callback(os.close, held := open_plain(mark))
                lock(held, shared=True)
                if not os.path.samestat(os.fstat(held), mark.stat()):
                    continue
            except FileNotFoundError:  # another has just left
                continue
            stack.callback(_remove_if_last, mark, held)
            yield
            return


def _remove_if_last(mark: Path, held: int) -> None:
    with contextlib.suppress(OSError):
        if try_lock(held) and os.path.samestat(os.fstat(held), mark.stat()):
            mark.rmdir()
