"""What a plan would do to the files, for a person to read. The diffs are of the very bytes, not of git's view."""

import asyncio
import os
import stat
from pathlib import Path

from msgspec.structs import replace

from splashdeck.git.diffs import shown_path
from splashdeck.git.modes import EXECUTABLE, LINK, PLAIN
from splashdeck.git.stand_ins import MIB
from splashdeck.model.diffs import Changes, FileDiff, FileStatus, diff_texts
from splashdeck.model.rewinds import FilesPart, LeftAlone
from splashdeck.services.changes.file_views import clipped
from splashdeck.services.rewind.plans import Plan
from splashdeck.services.swaps.trees import all_at
from splashdeck.system.files import is_executable
from splashdeck.system.redaction import Redactor
from splashdeck.system.spellings import git_bytes
from splashdeck.system.threads import scratch_folder

LISTED = 1000
COMPARED = 100
_NAMED = 100
_LARGEST_COMPARED = MIB
_ALL_COMPARED = 8 * MIB


async def described(plan: Plan, redactor: Redactor) -> FilesPart:
    async with scratch_folder("splashdeck-preview-") as folder:
        await plan.stage(plan.paths[:COMPARED], folder)
        shown = await asyncio.to_thread(lambda: clipped(Changes("", "", _changes(plan, folder)), redactor).files)
    changes = (*shown[:COMPARED], *(replace(change, left_out=False, clipped=True) for change in shown[COMPARED:]))
    left = sorted(plan.left_alone.items(), key=lambda item: (len(item[0].parts), item[0]))
    named = tuple(LeftAlone(redactor.text(shown_path(git_bytes(path))), why) for path, why in left[:_NAMED])
    return FilesPart(count=len(plan.paths), changes=changes, left_alone=named, more_left_alone=len(left[_NAMED:]))


def _changes(plan: Plan, staged: Path) -> tuple[FileDiff, ...]:
    changes, room = [], _ALL_COMPARED
    for number, path in enumerate(plan.paths[:LISTED]):
        sides = (None if path in plan.added else plan.top / path, None if path in plan.removed else staged / path)
        status: FileStatus = "deleted" if path in plan.removed else "added" if path in plan.added else "modified"
        change = FileDiff(shown_path(git_bytes(path)), status, "", left_out=True)
        if number < COMPARED:
            found = [next(all_at(side), None) if side else None for side in sides]
            size = sum(side[1].st_size for side in found if side)
            if size <= min(room, _LARGEST_COMPARED) and not any(s and stat.S_ISDIR(s[1].st_mode) for s in found):
                room -= size
                change = _compared(change, *(_read(*side) if side else (None, b"") for side in found))
        changes.append(change)
    return tuple(changes)


def _read(file: Path, facts: os.stat_result) -> tuple[str | None, bytes]:
    if stat.S_ISLNK(facts.st_mode):
        return LINK, bytes(file.readlink())
    return EXECUTABLE if is_executable(facts, in_git=False) else PLAIN, file.read_bytes()


def _compared(change: FileDiff, old: tuple[str | None, bytes], new: tuple[str | None, bytes]) -> FileDiff:
    if b"\0" in old[1] or b"\0" in new[1]:
        diff = replace(change, left_out=False, binary=True)
    else:
        diff = diff_texts(change.path, old[1].decode(errors="replace"), new[1].decode(errors="replace"))
    return replace(diff, status=change.status, old_mode=old[0], mode=new[0])
