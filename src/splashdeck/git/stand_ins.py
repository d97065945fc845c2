"""Keeps large files out of the snapshots that are only for looking.

Such a file is entered as a submodule, the one kind of entry whose object need not exist. Its made-up id holds its size
and a digest of its times, so that two snapshots still differ where it has changed, and nothing is read or stored.
"""

import hashlib
import os
import stat
from collections.abc import Container, Mapping

from splashdeck.git.command import Git
from splashdeck.git.indexes import OPTIONS
from splashdeck.git.modes import SUBMODULE

MIB = 1024 * 1024
LARGEST_TRACKED = 8 * MIB
LARGEST_UNTRACKED = 2 * MIB
ALL_UNTRACKED = 64 * MIB
"""Git reads untracked files anew for each snapshot. Past this much, the largest are left out."""

_MARK = "5b1a5bdec0ff"
_SIZE_DIGITS = 12


def size_stood_for(id: str) -> int | None:
    """None for the id of a real object."""
    return int(id[len(_MARK) :][:_SIZE_DIGITS], 16) if id.startswith(_MARK) else None


async def stand_in(scratch: Git, large: Mapping[bytes, os.stat_result]) -> None:
    """Enter them in a scratch index. `scratch` is at the top."""
    digits = 64 if await scratch.text("rev-parse", "--show-object-format") == "sha256" else 40
    entries = b"".join(f"{SUBMODULE} {_id(facts)[:digits]}\t".encode() + path + b"\0" for path, facts in large.items())
    await scratch.raw(*OPTIONS, "update-index", "--replace", "-z", "--index-info", stdin=entries)


def large_files(changed: Mapping[bytes, os.stat_result], untracked: Container[bytes]) -> dict[bytes, os.stat_result]:
    large, room = {}, ALL_UNTRACKED
    for path, facts in sorted(changed.items(), key=lambda file: file[1].st_size):
        if not stat.S_ISREG(facts.st_mode):
            continue
        if facts.st_size > (min(LARGEST_UNTRACKED, room) if path in untracked else LARGEST_TRACKED):
            large[path] = facts
        elif path in untracked:
            room -= facts.st_size
    return large


def _id(facts: os.stat_result) -> str:
    times = hashlib.sha256(f"{facts.st_ino} {facts.st_mtime_ns} {facts.st_ctime_ns}".encode()).hexdigest()
    return f"{_MARK}{facts.st_size:0{_SIZE_DIGITS}x}{times}"
