"""What a confined program may do."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

HAS_A_SANDBOX = sys.platform != "win32"
"""Whether this kind of system can have one at all."""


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
    """Holds its temporary files and tool caches, which programs given the same folder share. Remove it after."""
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
