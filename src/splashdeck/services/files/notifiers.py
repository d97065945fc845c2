"""The system's word that something in a folder has changed."""

import asyncio
import ctypes
import errno
import os
import struct
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

Heard = Callable[[Path | None, bool], None]
"""Takes what changed, or None if events were lost, and whether it came or went."""


class Notifier(Protocol):
    def add(self, folder: Path) -> None:
        """Hear of a folder's own entries. May be called from any thread."""

    def drop(self, folder: Path) -> None: ...

    def close(self) -> None: ...


def notifier_for(trees: Iterable[Path], heard: Heard) -> Notifier:
    """`trees` hold every folder that will be added."""
    return Inotify(heard) if sys.platform == "linux" else WholeTrees(trees, heard)


class Inotify:
    """On Linux watchfiles cannot add a folder once started, wakes on a timer, and dies at a name that is not UTF-8."""

    _EVENT = struct.Struct("iIII")
    _EDITED = 0x2 | 0x4  # IN_MODIFY, IN_ATTRIB
    _CAME_OR_WENT = 0x40 | 0x80 | 0x100 | 0x200 | 0x400 | 0x800  # IN_MOVE, IN_CREATE, IN_DELETE, and those of itself
    _OPTIONS = 0x1000000 | 0x2000000 | 0x4000000  # IN_ONLYDIR, IN_DONT_FOLLOW, IN_EXCL_UNLINK
    _OVERFLOW = 0x4000
    _FLAGS = 0x800 | 0x80000  # IN_NONBLOCK, IN_CLOEXEC

    def __init__(self, heard: Heard) -> None:
        self._heard = heard
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._descriptor = _checked(self._libc.inotify_init1(self._FLAGS))
        self._folders: dict[int, Path] = {}
        self._numbers: dict[Path, int] = {}
        asyncio.get_running_loop().add_reader(self._descriptor, self._read)

    def add(self, folder: Path) -> None:
        mask = self._EDITED | self._CAME_OR_WENT | self._OPTIONS
        number = _checked(self._libc.inotify_add_watch(self._descriptor, os.fsencode(folder), mask))
        self._folders[number], self._numbers[folder] = folder, number

    def drop(self, folder: Path) -> None:
        # A folder that has moved keeps its number, and may have been added again under its new name.
        if self._folders.get(number := self._numbers.pop(folder, -1)) == folder:
            del self._folders[number]
            self._libc.inotify_rm_watch(self._descriptor, number)

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._descriptor)
        os.close(self._descriptor)
        self._descriptor = -1

    def _read(self) -> None:
        data, offset = os.read(self._descriptor, 65536), 0
        while offset < len(data):
            number, mask, _, length = self._EVENT.unpack_from(data, offset)
            offset += self._EVENT.size + length
            if mask & self._OVERFLOW:
                self._heard(None, True)
            elif folder := self._folders.get(number):
                name = os.fsdecode(data[offset - length : offset].rstrip(b"\0"))
                self._heard(folder / name, bool(mask & self._CAME_OR_WENT))


class WholeTrees:
    """For macOS and Windows, where a whole tree costs no more to watch than one folder."""

    _RETRY_SECONDS = 5

    def __init__(self, trees: Iterable[Path], heard: Heard) -> None:
        self._folders: set[Path] = set()
        self._stop = asyncio.Event()
        self._task = asyncio.create_task(self._listen(list(trees), heard))

    def add(self, folder: Path) -> None:
        self._folders.add(folder)

    def drop(self, folder: Path) -> None:
        self._folders.discard(folder)

    def close(self) -> None:
        self._stop.set()

    async def _listen(self, trees: list[Path], heard: Heard) -> None:
        from watchfiles import Change, awatch

        try:
            # Left to decide on polling, it would first ask WMI whether this is WSL.
            bursts = awatch(
                *trees, watch_filter=None, step=100, debounce=500, stop_event=self._stop, force_polling=False
            )
            async for changes in bursts:
                for change, name in changes:
                    path, came_or_went = Path(name), change != Change.modified
                    # Windows calls a folder modified too, whenever one of its entries is.
                    if path.parent in self._folders and (came_or_went or path not in self._folders):
                        heard(path, came_or_went)
        except (OSError, RuntimeError):
            await asyncio.sleep(self._RETRY_SECONDS)
            heard(None, True)


def _checked(result: int) -> int:
    if result >= 0:
        return result
    code = ctypes.get_errno()
    limits = {errno.ENOSPC: "fs.inotify.max_user_watches", errno.EMFILE: "fs.inotify.max_user_instances"}
    raise OSError(code, f"the system's limit {limits[code]} is used up" if code in limits else os.strerror(code))
