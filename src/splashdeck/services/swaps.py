"""Replaces files of a checkout, keeping plain copies of what was there, which no git setting can alter.

Everything here waits for the disk, and belongs in a thread.
"""

import contextlib
import hashlib
import os
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec

from splashdeck.git.diffs import shown_path
from splashdeck.git.stand_ins import MIB
from splashdeck.model.base import Record, new_id
from splashdeck.model.diffs import Revert
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.system.paths import write_private

KEPT_DAYS = 30
LARGEST_KEPT = 256 * MIB

_RECORD = "revert.json"


class _Place(Record, frozen=True):
    path: bytes
    before: str
    after: str
    """Digests of what was there, and of what took its place."""


class _Record(Record, frozen=True):
    revert: Revert
    places: tuple[_Place, ...]
    made: tuple[bytes, ...]
    """Folders that had to be made, innermost first."""


class Swap:
    """`folder` is its own, in the data folder. Paths, and `bounds` that they must stay in, are from `top`."""

    def __init__(self, folder: Path, top: Path, bounds: Path) -> None:
        self._folder, self._top, self._bounds = folder, top, bounds
        self._kept = folder / "kept"
        self.incoming = folder / "incoming"
        """What is to go in is put here, at its path. A place with nothing here is emptied."""
        self._before: dict[Path, str] = {}

    def keep(self, paths: list[Path]) -> list[Path]:
        """Copy all that is in the way of these paths, and return where that is."""
        found = {self._in_the_way(path) for path in paths}
        places = [path for path in sorted(found) if found.isdisjoint(path.parents)]
        for place in places:
            _require_keepable(self._top, place)
            _copy(self._top / place, self._kept / place)
            self._before[place] = _digest(self._kept / place)
        return places

    def make(self, revert: Revert) -> None:
        for place, before in self._before.items():
            if self._in_the_way(place) != place or _digest(self._top / place) != before:
                raise changed_since_diff(_shown(place))
            _inherit_permissions(self._top / place, self.incoming / place)
        places = (_Place(bytes(p), before, _digest(self.incoming / p)) for p, before in self._before.items())
        made = (bytes(folder) for p in self._before for folder in p.parents if not (self._top / folder).exists())
        write_private(self._folder / _RECORD, msgspec.json.encode(_Record(revert, tuple(places), tuple(made))))
        self._put(self.incoming, list(self._before))

    def tidy(self) -> None:
        """Once it is recorded, the copies stay, even if it failed half way."""
        shutil.rmtree(self.incoming if (self._folder / _RECORD).exists() else self._folder, ignore_errors=True)

    def undo(self) -> None:
        record = _read(self._folder)
        if record is None:
            raise usage(f"That revert has been undone already, or is more than {KEPT_DAYS} days old.")
        places = {Path(os.fsdecode(place.path)): place for place in record.places}
        for path, place in places.items():
            # Nothing, or what was there before, is left by a swap that was cut off. No work is lost by replacing it.
            harmless = (place.after, place.before, _NOTHING)
            if self._in_the_way(path) != path or _digest(self._top / path) not in harmless:
                raise refused(
                    f"{_shown(path)} has changed since it was reverted, and undoing would overwrite that.",
                    f"What was there before is kept in {_shown(self._kept)}.",
                )
        self._put(self._kept, list(places))
        for folder in record.made:
            with contextlib.suppress(OSError):
                (self._top / os.fsdecode(folder)).rmdir()
        (self._folder / _RECORD).unlink()
        self.tidy()

    def _in_the_way(self, path: Path) -> Path:
        """The path itself, or a file that stands where one of its folders should."""
        if self._bounds not in path.parents or {"..", ".git"} & {part.lower() for part in path.parts}:
            raise refused(f"{_shown(path)} is outside the session's folder.")
        for folder in reversed(path.parents):
            if (self._top / folder).is_symlink():
                raise refused(
                    f"{_shown(path)} lies behind the link {_shown(folder)}, which may leave the session's folder.",
                    "Revert or remove the link first.",
                )
            if (self._top / folder).is_file():
                return folder
        return path

    def _put(self, source: Path, places: list[Path]) -> None:
        # Removals go first: where case is ignored, both names of a rename may be one file.
        for place in sorted(places, key=lambda place: os.path.lexists(source / place)):
            target = self._top / place
            if not os.path.lexists(source / place):
                _remove(target)
                continue
            partial = target.with_name(f".splashdeck-{new_id()}")
            try:
                _copy(source / place, partial)
                if _is_folder(target) or _is_folder(partial):
                    _remove(target)
                partial.replace(target)
            finally:
                _remove(partial)


def changed_since_diff(name: str) -> DeckError:
    return refused(f"{name} has changed since this diff was made.", "Nothing was reverted. Look at its present diff.")


def swaps_in(folder: Path) -> tuple[Revert, ...]:
    reverts = (record.revert for record in map(_read, folder.glob("*")) if record)
    return tuple(sorted(reverts, key=lambda revert: revert.at, reverse=True))


def clear_expired(root: Path) -> None:
    for folder in root.glob("*/*"):
        if time.time() - folder.lstat().st_mtime > KEPT_DAYS * 86_400:
            shutil.rmtree(folder, ignore_errors=True)


def _read(folder: Path) -> _Record | None:
    try:
        return msgspec.json.decode((folder / _RECORD).read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return None


def _shown(path: Path) -> str:
    return shown_path(bytes(path))


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _walk(path: Path) -> Iterator[tuple[Path, os.stat_result]]:
    if os.path.lexists(path):
        yield path, path.lstat()
        if _is_folder(path):
            for child in sorted(path.iterdir()):
                yield from _walk(child)


def _require_keepable(top: Path, place: Path) -> None:
    size, hint = 0, "Nothing was reverted. Remove it yourself, if you mean to."
    for path, facts in _walk(top / place):
        if path.name == ".git" or stat.S_IFMT(facts.st_mode) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK):
            raise refused(f"{_shown(path.relative_to(top))} is in the way, and is no ordinary file.", hint)
        if (size := size + facts.st_size) > LARGEST_KEPT:
            raise refused(f"{_shown(place)} is over {LARGEST_KEPT // MIB} MiB, too large to keep for an undo.", hint)


_NOTHING = hashlib.sha256().hexdigest()


def _digest(root: Path) -> str:
    """Of names, modes and bytes. A folder's own mode is left out, since its parent can alter that."""
    digest = hashlib.sha256()
    for path, facts in _walk(root):
        if stat.S_ISREG(facts.st_mode):
            with path.open("rb") as file:
                content = f"{facts.st_mode} {hashlib.file_digest(file, 'sha256').hexdigest()}"
        else:
            content = f"-> {path.readlink()}" if stat.S_ISLNK(facts.st_mode) else str(stat.S_IFMT(facts.st_mode))
        digest.update(os.fsencode(f"{path.relative_to(root)}\0{content}\0"))
    return digest.hexdigest()


def _copy(source: Path, target: Path) -> None:
    """Times are not copied, so that build tools see the change."""
    if os.path.lexists(source):
        target.parent.mkdir(parents=True, exist_ok=True)
        if _is_folder(source):
            shutil.copytree(source, target, symlinks=True, copy_function=shutil.copy)
        else:
            shutil.copy(source, target, follow_symlinks=False)


def _remove(path: Path) -> None:
    if _is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _inherit_permissions(present: Path, incoming: Path) -> None:
    """Git knows only whether a file is executable, and a private file must stay private."""
    if all(path.is_file() and not path.is_symlink() for path in (present, incoming)):
        plain = present.stat().st_mode & 0o666
        incoming.chmod(plain | (plain & 0o444) >> 2 if incoming.stat().st_mode & stat.S_IXUSR else plain)
