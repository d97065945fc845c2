"""What setup has put where, so that only that is ever replaced or removed. It is saved before each change."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from splashdeck.installation.files import Content, read_file
from splashdeck.installation.pieces import Piece
from splashdeck.model.base import Record, new_id, now
from splashdeck.model.problems import blocked, failed, usage
from splashdeck.system.locks import try_lock
from splashdeck.system.paths import DataFolder, open_private, write_private

FOLDER = "setup"
_NO_BACKUP = "none"


class Claim(Record, frozen=True):
    """Hosts that share a file each have a claim on its piece, which stays until the last is gone."""

    host: str
    home: str
    piece: Piece


class Receipts(Record, frozen=True):
    claims: tuple[Claim, ...] = ()
    """During a change, both the old and the new version of a piece."""
    originals: dict[str, str | None] = {}  # noqa: RUF012
    """For each file, the name of its backup from before setup. None if setup made the file."""
    folders: tuple[str, ...] = ()
    """Those that setup made."""


class ReceiptBook:
    def __init__(self, data: DataFolder) -> None:
        self._data = data
        self.folder = data.root / FOLDER
        self.backups = self.folder / "backups"
        self._file = self.folder / "receipts.json"

    def read(self) -> Receipts:
        try:
            return _followed(msgspec.json.decode(read_file(self._file).data or b"{}", type=Receipts))
        except msgspec.DecodeError as error:
            raise usage(f"{self._file} is damaged: {error}.", "Remove it, and run: splashdeck setup") from None

    def save(self, receipts: Receipts) -> None:
        self._write(self._file, msgspec.json.encode(receipts))

    def back_up(self, path: Path, data: bytes) -> str:
        name = f"{now():%Y%m%d-%H%M%S}-{new_id()[:6]}-{path.name.lstrip('.')}"
        self._write(self.backups / name, data)
        return name

    def original(self, receipts: Receipts, file: str) -> Content | None:
        """None if its backup is gone, which is no sign that setup made the file."""
        if name := receipts.originals.get(file):
            backup = read_file(self.backups / name)
            return None if backup.data is None else backup
        return Content(None)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        self._data.prepare()
        descriptor = open_private(self._data.subfolder(FOLDER) / "lock", os.O_RDWR)
        try:
            if not try_lock(descriptor):
                raise blocked("Another setup or uninstall is at work.", "Run this again when it has ended.")
            yield
        finally:
            os.close(descriptor)

    def _write(self, path: Path, data: bytes) -> None:
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            write_private(path, data)
        except OSError as error:
            raise failed(f"Cannot write {path}: {error.strerror}.", "Check the free disk space.") from None


def _followed(receipts: Receipts) -> Receipts:
    """A file or a folder may since have gone into the user's dotfiles, and left a link in its place."""
    real = os.path.realpath
    claims = (replace(claim, piece=replace(claim.piece, file=real(claim.piece.file))) for claim in receipts.claims)
    # Though setup made the file, deleting it now would leave the user's link dangling.
    originals = {
        real(file): name or (_NO_BACKUP if os.path.islink(file) else None)  # noqa: PTH114 - it raises nothing
        for file, name in receipts.originals.items()
    }
    return Receipts(tuple(claims), originals, receipts.folders)
