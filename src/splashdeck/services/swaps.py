"""Replaces files of a checkout, keeping plain copies of what was there, which no git setting can alter.

Everything here waits for the disk, and belongs in a thread.
"""

import contextlib
import errno
import hashlib
import os
import shutil
import stat
import time
from collections.abc import Container, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import msgspec

from splashdeck.git.diffs import shown_path
from splashdeck.git.stand_ins import MIB
from splashdeck.model.base import Record
from splashdeck.model.diffs import Revert
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.system.paths import write_private

KEPT_DAYS = 30
LARGEST_KEPT = 256 * MIB

_RECORD = "revert.json"
_FORBIDDEN = ("..", ".git", "/")
_WRITERS = 4


class _Place(Record, frozen=True):
    path: bytes
    before: str
    after: str
    """Digests of what was there, and of what took its place."""


class _Record(Record, frozen=True):
    revert: Revert | None
    """None for a rewind's, which its session lists."""
    places: tuple[_Place, ...]
    made: tuple[bytes, ...]
    """Folders that had to be made."""
    modes: dict[bytes, int] = {}  # noqa: RUF012 - msgspec copies it
    """Of the other folders around the places."""


class Reversal(NamedTuple):
    """What it takes to undo a swap by another, which can be undone in its turn."""

    places: dict[Path, bool]
    """Those that are not as they were, each with whether it has been changed again since."""
    made: list[Path]
    modes: dict[Path, int]


class Swap:
    """`folder` is its own, in the data folder. Paths, and `bounds` that they must stay in, are from `top`."""

    def __init__(self, folder: Path, top: Path, bounds: Path) -> None:
        self._folder, self._top, self._bounds = folder, top, bounds
        self.name = folder.name
        self.kept = folder / "kept"
        self.incoming = folder / "incoming"
        """What is to go in is put here, at its path. A place with nothing here is emptied."""
        self._before: dict[Path, str] = {}

    def keep(self, paths: list[Path]) -> list[Path]:
        """Copy all that is in the way of these paths, and return where that is."""
        named = set(paths)
        found = {self.in_the_way(path, named) for path in paths}
        holders = found & folders_of(found)
        places = [path for path in sorted(found) if not holders or holders.isdisjoint(path.parents)]
        for place in places:
            keepable_size(self._top, place)
            _copy(self._top / place, self.kept / place)
            self._before[place] = _digest(self.kept / place)
        return places

    def make(self, revert: Revert) -> None:
        for place in self._before:
            inherit_permissions(self._top / place, self.incoming / place)
        self.record(revert)
        self.put()

    def record(self, revert: Revert | None = None) -> None:
        """From here on it can be undone, however far it gets."""
        for place, before in self._before.items():
            if self.in_the_way(place) != place or _digest(self._top / place) != before:
                raise changed_since_diff(_shown(place))
        places = (_Place(bytes(p), before, _digest(self.incoming / p)) for p, before in self._before.items())
        around = folders_of(self._before)
        made = tuple(bytes(folder) for folder in around if not _is_folder(self._top / folder))
        modes = {bytes(f): stat.S_IMODE((self._top / f).stat().st_mode) for f in around if _is_folder(self._top / f)}
        self._folder.mkdir(parents=True, exist_ok=True)
        write_private(self._folder / _RECORD, msgspec.json.encode(_Record(revert, tuple(places), made, modes)))

    def put(self, spare: Iterable[Path] = (), modes: Mapping[Path, int] | None = None) -> None:
        """`spare` folders go if they are left empty, and those that must be made are given their `modes`."""
        missing = {folder: mode for folder, mode in (modes or {}).items() if not _is_folder(self._top / folder)}
        self._put(self.incoming, list(self._before))
        self._prune(spare)
        for folder, mode in missing.items():
            if _is_folder(self._top / folder) and self._is_plain_way(folder):
                (self._top / folder).chmod(mode)

    def reversal(self) -> Reversal | None:
        """None once the copies have gone."""
        if (record := _read(self._folder)) is None:
            return None
        places = {}
        for place in record.places:
            path = Path(os.fsdecode(place.path))
            now = self._digest_if_keepable(path)
            if now != place.before:
                places[path] = now not in (place.after, _NOTHING)
        # A swap that was killed may have left part of a file.
        partials = {self._partial(Path(os.fsdecode(place.path))) for place in record.places}
        places |= {path: False for path in partials if os.path.lexists(self._top / path)}
        modes = {Path(os.fsdecode(folder)): mode for folder, mode in record.modes.items()}
        return Reversal(places, [Path(os.fsdecode(folder)) for folder in record.made], modes)

    def copy_kept(self, paths: Iterable[Path], into: Path) -> None:
        for path in paths:
            _copy(self.kept / path, into / path)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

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
            if self.in_the_way(path) != path or _digest(self._top / path) not in harmless:
                raise refused(
                    f"{_shown(path)} has changed since it was reverted, and undoing would overwrite that.",
                    f"What was there before is kept in {_shown(self.kept)}.",
                )
        self._put(self.kept, list(places))
        self._prune(Path(os.fsdecode(folder)) for folder in record.made)
        (self._folder / _RECORD).unlink()
        self.tidy()

    def in_the_way(self, path: Path, going: Container[Path] = ()) -> Path:
        """The path itself, or a file that stands where one of its folders should, or a link there that is `going`."""
        parts, bounds = path.parts, self._bounds.parts
        if parts[: len(bounds)] != bounds or parts == bounds or any(part.lower() in _FORBIDDEN for part in parts):
            raise refused(f"{_shown(path)} is outside the session's folder.")
        way = str(self._top)
        for depth, part in enumerate(parts[:-1], 1):
            if (kind := _kind(way := f"{way}/{part}")) == stat.S_IFDIR:
                continue
            folder = Path(*parts[:depth])
            if kind == stat.S_IFLNK and folder not in going:
                raise refused(
                    f"{_shown(path)} lies behind the link {_shown(folder)}, which may leave the session's folder.",
                    "Revert or remove the link first.",
                )
            return folder if kind else path
        return path

    def _is_plain_way(self, path: Path) -> bool:
        """Whether nothing but folders lead to it."""
        try:
            return self.in_the_way(path) == path
        except DeckError:
            return False

    def _digest_if_keepable(self, path: Path) -> str | None:
        if not self._is_plain_way(path):
            return _NOTHING
        try:
            keepable_size(self._top, path)
            return _digest(self._top / path)
        except (DeckError, OSError):
            return None

    def _partial(self, place: Path) -> Path:
        return place.with_name(f".splashdeck-{self.name}-{hashlib.sha256(os.fsencode(place.name)).hexdigest()[:12]}")

    def _prune(self, folders: Iterable[Path]) -> None:
        for folder in sorted(folders, key=lambda folder: -len(folder.parts)):
            if self._is_plain_way(folder):
                with contextlib.suppress(OSError):
                    (self._top / folder).rmdir()

    def _put(self, source: Path, places: list[Path]) -> None:
        def replace(place: Path) -> None:
            target = self._top / place
            partial = self._partial(target)
            try:
                _remove(partial)
                _copy(source / place, partial)
                if _is_folder(target) or _is_folder(partial):
                    _remove(target)
                partial.replace(target)
            except BaseException:
                _remove(partial)
                raise

        coming = {place for place in places if _kind(source / place)}
        # Removals go first: where case is ignored, both names of a rename may be one file.
        for place in places:
            if place not in coming:
                _remove(self._top / place)
        # A file system may make each replacement wait for the disk.
        with ThreadPoolExecutor(_WRITERS) as writers:
            list(writers.map(replace, coming))


def folders_of(paths: Iterable[Path]) -> set[Path]:
    return {folder for parent in {path.parent for path in paths} for folder in (parent, *parent.parents)}


def changed_since_diff(name: str) -> DeckError:
    return refused(f"{name} has changed since this diff was made.", "Nothing was reverted. Look at its present diff.")


def swaps_in(folder: Path) -> tuple[Revert, ...]:
    reverts = (record.revert for record in map(_read, folder.glob("*")) if record and record.revert)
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


def _kind(path: Path | str) -> int:
    """0 where there is nothing."""
    try:
        return stat.S_IFMT(os.lstat(path).st_mode)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            raise
        return 0


def _is_folder(path: Path) -> bool:
    return _kind(path) == stat.S_IFDIR


def all_at(path: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """What is at a path and below it, following no link."""
    try:
        facts = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return
    yield path, facts
    if stat.S_ISDIR(facts.st_mode):
        for child in sorted(path.iterdir()):
            yield from all_at(child)


def keepable_size(top: Path, place: Path) -> int:
    """Refuses what cannot be kept."""
    size, hint = 0, "Nothing was reverted. Remove it yourself, if you mean to."
    for path, facts in all_at(top / place):
        if path.name == ".git" or stat.S_IFMT(facts.st_mode) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK):
            raise refused(f"{_shown(path.relative_to(top))} is in the way, and is no ordinary file.", hint)
        if (size := size + facts.st_size) > LARGEST_KEPT:
            raise refused(f"{_shown(place)} is over {LARGEST_KEPT // MIB} MiB, too large to keep for an undo.", hint)
    return size


_NOTHING = hashlib.sha256().hexdigest()


def _digest(root: Path) -> str:
    """Of names, modes and bytes. A folder's own mode is left out, since its parent can alter that."""
    digest = hashlib.sha256()
    for path, facts in all_at(root):
        if stat.S_ISREG(facts.st_mode):
            with path.open("rb", buffering=0) as file:
                # For a small file, `file_digest` spends most of its time on its buffer.
                inner = hashlib.sha256(file.read()) if facts.st_size < MIB else hashlib.file_digest(file, "sha256")
            content = f"{facts.st_mode} {inner.hexdigest()}"
        else:
            content = f"-> {path.readlink()}" if stat.S_ISLNK(facts.st_mode) else str(stat.S_IFMT(facts.st_mode))
        digest.update(os.fsencode(f"{'.' if path is root else path.relative_to(root)}\0{content}\0"))
    return digest.hexdigest()


def _copy(source: Path, target: Path) -> None:
    """Times are not copied, so that build tools see the change."""
    if kind := _kind(source):
        if not _is_folder(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
        if kind == stat.S_IFDIR:
            shutil.copytree(source, target, symlinks=True, copy_function=shutil.copy)
        else:
            shutil.copy(source, target, follow_symlinks=False)


def _remove(path: Path) -> None:
    if _is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def inherit_permissions(present: Path, incoming: Path) -> None:
    """Git knows only whether a file is executable, and a private file must stay private."""
    if _kind(present) == _kind(incoming) == stat.S_IFREG:
        plain = present.stat().st_mode & 0o666
        incoming.chmod(plain | (plain & 0o444) >> 2 if incoming.stat().st_mode & stat.S_IXUSR else plain)
