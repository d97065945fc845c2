"""A session's temporary folder: its commands' /tmp and caches, and their long output."""

import asyncio
import contextlib
import os
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from splashdeck.system.files import is_link, is_own, remove_tree, temporary_folder
from splashdeck.system.locks import try_lock_folder
from splashdeck.system.spellings import is_full

_PREFIX = "splashdeck-agent-"
_YOUNG_SECONDS = 60


class Scratch:
    """Made when it is first needed. It is locked while in use, so a later agent can remove one that was left."""

    def __init__(self, env: Mapping[str, str]) -> None:
        given = env.get("TMPDIR", "")
        self._parent = Path(os.path.realpath(given if is_full(given) and Path(given).is_dir() else temporary_folder()))
        self.root: Path | None = None
        self._lock: int | None = None

    def folder(self, name: str) -> Path:
        if self.root is None or not self.root.is_dir():  # the system may clear away what is old
            self.root = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self._parent))
            with contextlib.suppress(OSError):
                self._lock = try_lock_folder(self.root)
        (folder := self.root / name).mkdir(mode=0o700, exist_ok=True)
        return folder

    def outputs(self) -> Path:
        return self.folder("output")

    def is_output(self, path: Path) -> bool:
        return self.root is not None and path.is_relative_to(self.root / "output")

    async def close(self) -> None:
        if root := self.root:
            self.root = None
            await asyncio.to_thread(remove_tree, root)
            if self._lock is not None:
                os.close(self._lock)
                self._lock = None

    def sweep(self) -> None:
        for other in self._parent.glob(f"{_PREFIX}*"):
            with contextlib.suppress(OSError):
                status = other.lstat()
                is_ours = is_own(status) and not is_link(status) and (other / "output").is_dir()
                is_old = status.st_mtime < time.time() - _YOUNG_SECONDS
                if is_ours and is_old and (held := try_lock_folder(other)) is not None:
                    remove_tree(other)
                    os.close(held)
