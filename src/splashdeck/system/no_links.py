"""Reaching a checked path one folder at a time. No link is followed, so none can be swapped in after the check."""

import contextlib
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from splashdeck.system import files

if sys.platform == "win32":
    from splashdeck.system import win_files

    @dataclass(frozen=True)
    class Folder:
        """Windows opens nothing from a folder's descriptor. But a path holds while all of its folders are pinned."""

        path: Path
        handle: int

        def stat(self, name: str) -> os.stat_result:
            return (self.path / name).lstat()

        def open(self, name: str, flags: int = os.O_RDONLY, mode: int = 0o666) -> int:
            with contextlib.ExitStack() as undo:
                undo.callback(os.close, descriptor := files.open_plain(self.path / name, flags))
                win_files.require_within(descriptor, self.handle)
                undo.pop_all()
            return descriptor

        def may_write(self, name: str) -> bool:
            return os.access(self.path / name, os.W_OK)

        def replace(self, source: str, target: str) -> None:
            files.replace_file(self.path / source, self.path / target)

        def unlink(self, name: str) -> None:
            (self.path / name).unlink()

        @contextlib.contextmanager
        def scan(self, name: str) -> Iterator[Iterator[os.DirEntry[str]]]:
            with win_files.pinned(self.path / name), os.scandir(self.path / name) as entries:
                yield entries

    @contextlib.contextmanager
    def parent_of(real: Path, *, make: bool = False) -> Iterator[Folder]:
        with contextlib.ExitStack() as stack:
            for path in reversed(real.parents or [real]):
                if make and not os.path.lexists(path):
                    path.mkdir(exist_ok=True)
                handle = stack.enter_context(win_files.pinned(path))
            yield Folder(real.parent, handle)

else:
    # O_PATH passes through a folder that may be entered but not listed.
    _PASSING = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW

    @dataclass(frozen=True)
    class Folder:
        """Each name is one of its own entries. An empty one, which is the root's, means the folder itself."""

        descriptor: int

        def stat(self, name: str) -> os.stat_result:
            return os.stat(name or ".", dir_fd=self.descriptor, follow_symlinks=False)

        def open(self, name: str, flags: int = os.O_RDONLY, mode: int = 0o666) -> int:
            return os.open(name or ".", flags | os.O_NOFOLLOW | files.NOT_WAITING, mode, dir_fd=self.descriptor)

        def may_write(self, name: str) -> bool:
            return os.access(name, os.W_OK, dir_fd=self.descriptor)

        def replace(self, source: str, target: str) -> None:
            os.replace(source, target, src_dir_fd=self.descriptor, dst_dir_fd=self.descriptor)

        def unlink(self, name: str) -> None:
            os.unlink(name, dir_fd=self.descriptor)

        @contextlib.contextmanager
        def scan(self, name: str) -> Iterator[Iterator[os.DirEntry[str]]]:
            with contextlib.ExitStack() as stack:
                stack.callback(os.close, folder := self.open(name, os.O_DIRECTORY))
                yield stack.enter_context(os.scandir(folder))

    @contextlib.contextmanager
    def parent_of(real: Path, *, make: bool = False) -> Iterator[Folder]:
        """The folder that holds a path whose links are resolved. `make` makes the missing folders."""
        folder = os.open(real.anchor, _PASSING)
        try:
            for name in real.parts[1:-1]:
                if make and not os.access(name, os.F_OK, dir_fd=folder):
                    with contextlib.suppress(FileExistsError):
                        os.mkdir(name, dir_fd=folder)
                above, folder = folder, os.open(name, _PASSING, dir_fd=folder)
                os.close(above)
            yield Folder(folder)
        finally:
            os.close(folder)


def read_start(real: Path, size: int) -> bytes:
    with parent_of(real) as folder:
        opened = folder.open(real.name)
    with os.fdopen(opened, "rb") as file:
        return file.read(size) or b""
