"""A machine of its own for a run: no network, no other processes, and two small disks that can really be filled."""

import contextlib
import os
import shutil
import sys
from pathlib import Path

from tests.support import preloaded
from tests.support.world import World

CHECKOUT = Path(__file__).parents[2]
DISK_BYTES = 96 << 20
PAGE = 4096
NAMES = ("data", "repository")


def apart(root, *arguments):
    """The command that runs Python there, with the disks below `root`."""
    mounts = [word for name in NAMES for word in ("--size", DISK_BYTES, "--tmpfs", root / f"{name}-disk")]
    return list(map(str, (CHECKOUT / "scripts/offline", *mounts, "--chdir", CHECKOUT, sys.executable, *arguments)))


class Disk:
    def __init__(self, folder):
        assert folder.is_mount(), f"{folder} is no disk of its own, and must not be filled."
        self.folder, self._filler = folder, folder / "filler"

    @property
    def is_filled(self):
        return self._filler.exists()

    def fill(self, spare_pages=0):
        with self._filler.open("ab") as file:
            while (more := shutil.disk_usage(self.folder).free - spare_pages * PAGE) > 0:
                with contextlib.suppress(OSError):  # another writer was quicker
                    os.posix_fallocate(file.fileno(), self._filler.stat().st_size, more)

    def free(self):
        self._filler.unlink(missing_ok=True)


class SmallWorld(World):
    """Its data folder is on one disk, and its repository on the other."""

    def __init__(self, root, name="world"):
        self.disks = {each: Disk(root / f"{each}-disk") for each in NAMES}
        (root / name).mkdir()
        data, repo = (disk.folder / name for disk in self.disks.values())
        super().__init__(root / name, preloaded.start, data=data, repo=repo)
        self.configure("[tasks]\nat_once = 3", strict=True)

    def free(self):
        for disk in self.disks.values():
            disk.free()
