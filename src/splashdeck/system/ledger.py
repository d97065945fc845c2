"""A record of running children, for the case that a keeper is killed along with the daemon."""

import contextlib
from collections.abc import Collection
from pathlib import Path

import psutil

from splashdeck.system.paths import write_private

OWNER_VARIABLE = "SPLASHDECK_OWNER"
_SUFFIX = ".splashdeck-child"


class Ledger:
    """One file per child, named by the random mark in its environment, holding its process id and start time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, owner: str, pid: int) -> None:
        try:
            started = psutil.Process(pid).create_time()
        except psutil.NoSuchProcess:
            started = 0
        write_private(self._file(owner), f"{pid} {started!r}".encode())

    def remove(self, owner: str) -> None:
        self._file(owner).unlink(missing_ok=True)

    def reap_all(self) -> None:
        """End what an earlier daemon left behind."""
        if owners := [file.stem for file in self._folder.glob(f"*{_SUFFIX}")]:
            self.reap(owners)
        for owner in owners:
            self.remove(owner)

    def reap(self, owners: Collection[str]) -> None:
        killed: set[psutil.Process] = set()
        # Again and again, since a process may fork between the listing and the signal.
        while survivors := self._survivors(owners) - killed:
            for process in survivors:
                with contextlib.suppress(psutil.NoSuchProcess, psutil.AccessDenied):
                    process.kill()
            killed |= survivors

    def _survivors(self, owners: Collection[str]) -> set[psutil.Process]:
        found = {process for owner in owners if (process := self._recorded(owner))}
        for process in psutil.process_iter(["environ"]):
            if (process.info["environ"] or {}).get(OWNER_VARIABLE) in owners:
                found.add(process)
        for survivor in list(found):
            with contextlib.suppress(psutil.Error):
                found.update(survivor.children(recursive=True))
        return found

    def _file(self, owner: str) -> Path:
        return self._folder / f"{owner}{_SUFFIX}"

    def _recorded(self, owner: str) -> psutil.Process | None:
        """Process ids are reused, so the start time must match too."""
        try:
            pid, started = self._file(owner).read_text().split()
            process = psutil.Process(int(pid))
            return process if process.create_time() == float(started) else None
        except (OSError, ValueError, psutil.Error):
            return None
