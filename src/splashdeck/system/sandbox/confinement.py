"""What a confined program may do."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Mount:
    """One path shown at another, where `Sandbox.has_mounts`."""

    source: Path
    target: Path
    writable: bool = False
    overlay: bool = False
    """It can be written, but the writes go to the private folder. Needs `Sandbox.has_overlays`."""


@dataclass(frozen=True)
class Confinement:
    """All that is not named is read-only, and the host's sockets and processes are out of reach.

    The deepest rule for a path holds. Of two for one path, a mount wins, then `hidden`, then `readable`. A path that
    does not exist is passed over.
    """

    private: Path
    """Holds its temporary files and tool caches, which programs given the same folder share. `discard` it after."""
    writable: tuple[Path, ...] = ()
    readable: tuple[Path, ...] = ()
    """Read-only, though it lies in something writable or hidden."""
    hidden: tuple[Path, ...] = ()
    mounts: tuple[Mount, ...] = ()
    copied: tuple[Path, ...] = ()
    """Files of which it gets a copy to change. Without mounts they are read-only."""
    shadowed: tuple[Path, ...] = ()
    """Folders that take new entries, which are thrown away. Without mounts they are read-only."""
    network: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    """Set inside alone. They show on the command line, so they hold no secret."""


def real(paths: Iterable[Path]) -> list[Path]:
    """The kernel judges a path by where its links lead."""
    return list(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))


def discard(private: Path) -> None:
    """Overlays and Go's module cache leave folders that even their owner cannot empty as they are."""
    shutil.rmtree(private, ignore_errors=True)
    for parent, folders, _ in os.walk(private):
        for folder in (Path(parent, name) for name in folders):
            with contextlib.suppress(OSError):
                if not folder.is_symlink():
                    folder.chmod(0o700)
    shutil.rmtree(private, ignore_errors=True)
