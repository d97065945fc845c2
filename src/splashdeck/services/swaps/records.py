"""What is stored of a swap, and for how long. It blocks."""

import contextlib
import time
from pathlib import Path

import msgspec

from splashdeck.model.base import Record
from splashdeck.model.diffs import Revert
from splashdeck.system.files import remove_tree
from splashdeck.system.paths import DataFolder

KEPT_DAYS = 30
RECORD = "revert.json"
_FOLDER = "reverts"


class Place(Record, frozen=True):
    path: bytes
    before: str
    after: str
    """Digests of what was there, and of what took its place."""


class SwapRecord(Record, frozen=True):
    revert: Revert | None
    """None for a rewind's, which its session lists."""
    places: tuple[Place, ...]
    made: tuple[bytes, ...]
    """Folders that had to be made."""
    modes: dict[bytes, int] = {}  # noqa: RUF012 - msgspec copies it
    """Of the other folders around the places."""


def swaps_folder(data: DataFolder, session: str) -> Path:
    return data.root / _FOLDER / session


def swaps_in(folder: Path) -> tuple[Revert, ...]:
    reverts = (record.revert for record in map(read_record, folder.glob("*")) if record and record.revert)
    return tuple(sorted(reverts, key=lambda revert: revert.at, reverse=True))


def clear_expired(data: DataFolder) -> None:
    for folder in list(data.subfolder(_FOLDER).glob("*/*")):
        with contextlib.suppress(FileNotFoundError):  # another session's swap has just been undone
            if time.time() - folder.lstat().st_mtime > KEPT_DAYS * 86_400:
                remove_tree(folder)


def read_record(folder: Path) -> SwapRecord | None:
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=SwapRecord)
    except (OSError, msgspec.DecodeError):
        return None
