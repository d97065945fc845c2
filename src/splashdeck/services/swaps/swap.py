"""Replaces files of a checkout, keeping plain copies of what was there, which no git setting can alter.

Everything here waits for the disk, and belongs in a thread.
"""

import contextlib
import hashlib
import os
import stat
from collections.abc import Container, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import msgspec

from splashdeck.model.diffs import Revert
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.services.swaps.records import KEPT_DAYS, RECORD, Place, SwapRecord, read_record
from splashdeck.services.swaps.trees import (
    NOTHING,
    copy,
    digest_of,
    folders_of,
    inherit_permissions,
    is_folder,
    keepable_size,
    kind_at,
    remove,
    shown,
)
from splashdeck.system.files import remove_tree, replace_file
from splashdeck.system.paths import write_private

_FORBIDDEN = ("..", ".git", "/")
_WRITERS = 4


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
            copy(self._top / place, self.kept / place)
            self._before[place] = digest_of(self.kept / place)
        return places

    def make(self, revert: Revert) -> None:
        for place in self._before:
            inherit_permissions(self._top / place, self.incoming / place)
        self.record(revert)
        self.put()

    def record(self, revert: Revert | None = None) -> None:
        """From here on it can be undone, however far it gets."""
        for place, before in self._before.items():
            if self.in_the_way(place) != place or digest_of(self._top / place) != before:
                raise changed_since_diff(shown(place))
        places = (Place(bytes(p), before, digest_of(self.incoming / p)) for p, before in self._before.items())
        around = folders_of(self._before)
        made = tuple(bytes(folder) for folder in around if not is_folder(self._top / folder))
        modes = {bytes(f): stat.S_IMODE((self._top / f).stat().st_mode) for f in around if is_folder(self._top / f)}
        self._folder.mkdir(parents=True, exist_ok=True)
        write_private(self._folder / RECORD, msgspec.json.encode(SwapRecord(revert, tuple(places), made, modes)))

    def put(self, spare: Iterable[Path] = (), modes: Mapping[Path, int] | None = None) -> None:
        """`spare` folders go if they are left empty, and those that must be made are given their `modes`."""
        missing = {folder: mode for folder, mode in (modes or {}).items() if not is_folder(self._top / folder)}
        self._put(self.incoming, list(self._before))
        self._prune(spare)
        for folder, mode in missing.items():
            if is_folder(self._top / folder) and self._is_plain_way(folder):
                (self._top / folder).chmod(mode)

    def reversal(self) -> Reversal | None:
        """None once the copies have gone."""
        if (record := read_record(self._folder)) is None:
            return None
        places = {}
        for place in record.places:
            path = Path(os.fsdecode(place.path))
            now = self._digest_if_keepable(path)
            if now != place.before:
                places[path] = now not in (place.after, NOTHING)
        # A swap that was killed may have left part of a file.
        partials = {self._partial(Path(os.fsdecode(place.path))) for place in record.places}
        places |= {path: False for path in partials if os.path.lexists(self._top / path)}
        modes = {Path(os.fsdecode(folder)): mode for folder, mode in record.modes.items()}
        return Reversal(places, [Path(os.fsdecode(folder)) for folder in record.made], modes)

    def copy_kept(self, paths: Iterable[Path], into: Path) -> None:
        for path in paths:
            copy(self.kept / path, into / path)

    def discard(self) -> None:
        remove_tree(self._folder)

    def tidy(self) -> None:
        """Once it is recorded, the copies stay, even if it failed half way."""
        remove_tree(self.incoming if (self._folder / RECORD).exists() else self._folder)

    def undo(self) -> None:
        record = read_record(self._folder)
        if record is None:
            raise usage(f"That revert has been undone already, or is more than {KEPT_DAYS} days old.")
        places = {Path(os.fsdecode(place.path)): place for place in record.places}
        for path, place in places.items():
            # Nothing, or what was there before, is left by a swap that was cut off. No work is lost by replacing it.
            harmless = (place.after, place.before, NOTHING)
            if self.in_the_way(path) != path or digest_of(self._top / path) not in harmless:
                raise refused(
                    f"{shown(path)} has changed since it was reverted, and undoing would overwrite that.",
                    f"What was there before is kept in {shown(self.kept)}.",
                )
        self._put(self.kept, list(places))
        self._prune(Path(os.fsdecode(folder)) for folder in record.made)
        (self._folder / RECORD).unlink()
        self.tidy()

    def in_the_way(self, path: Path, going: Container[Path] = ()) -> Path:
        """The path itself, or a file that stands where one of its folders should, or a link there that is `going`."""
        parts, bounds = path.parts, self._bounds.parts
        if parts[: len(bounds)] != bounds or parts == bounds or any(part.lower() in _FORBIDDEN for part in parts):
            raise refused(f"{shown(path)} is outside the session's folder.")
        way = str(self._top)
        for depth, part in enumerate(parts[:-1], 1):
            if (kind := kind_at(way := f"{way}/{part}")) == stat.S_IFDIR:
                continue
            folder = Path(*parts[:depth])
            if kind == stat.S_IFLNK and folder not in going:
                raise refused(
                    f"{shown(path)} lies behind the link {shown(folder)}, which may leave the session's folder.",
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
            return NOTHING
        try:
            keepable_size(self._top, path)
            return digest_of(self._top / path)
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
                remove(partial)
                copy(source / place, partial)
                if is_folder(target) or is_folder(partial):
                    remove(target)
                replace_file(partial, target)
            except BaseException:
                remove(partial)
                raise

        coming = {place for place in places if kind_at(source / place)}
        # Removals go first: where case is ignored, both names of a rename may be one file.
        for place in places:
            if place not in coming:
                remove(self._top / place)
        # A file system may make each replacement wait for the disk.
        with ThreadPoolExecutor(_WRITERS) as writers:
            list(writers.map(replace, coming))


def changed_since_diff(name: str) -> DeckError:
    return refused(f"{name} has changed since this diff was made.", "Nothing was reverted. Look at its present diff.")
