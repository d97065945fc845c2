"""Which files a rewind or its undoing would touch, and which it must leave alone."""

import asyncio
import hashlib
import os
import stat
import tempfile
from collections.abc import Awaitable, Callable, Collection, Container
from dataclasses import dataclass, field
from pathlib import Path

from splashdeck.git.blobs import TreeFile, tree_files
from splashdeck.git.command import Git
from splashdeck.git.diffs import tree_changes
from splashdeck.git.exact import Form, Wanted, write_files
from splashdeck.git.layout import own_folder
from splashdeck.git.modes import NO_MODE, SUBMODULE
from splashdeck.git.stand_ins import MIB, size_stood_for
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.rewinds import Reason
from splashdeck.services.rewind.checkpoints import Look
from splashdeck.services.swaps.records import KEPT_DAYS
from splashdeck.services.swaps.swap import Swap
from splashdeck.services.swaps.trees import LARGEST_KEPT, all_at, folders_of, inherit_permissions, keepable_size
from splashdeck.system.files import changed_ns
from splashdeck.system.git_marks import has_repository
from splashdeck.system.spellings import git_bytes

ALL_KEPT = 1024 * MIB
"""Of what one rewind replaces or removes. Past this much, the largest files are left alone."""

Stage = Callable[[Collection[Path], Path], Awaitable[None]]


@dataclass
class Plan:
    """Paths are from the top of the checkout."""

    top: Path
    stage: Stage
    """Writes what is to take the place of some of the paths below another folder."""
    paths: list[Path] = field(default_factory=list)
    added: set[Path] = field(default_factory=set)
    removed: set[Path] = field(default_factory=set)
    """The other paths are changed."""
    left_alone: dict[Path, Reason] = field(default_factory=dict)
    changed_again: list[Path] = field(default_factory=list)
    spare: set[Path] = field(default_factory=set)
    """Folders that go if they are left empty."""
    modes: dict[Path, int] = field(default_factory=dict)

    def state(self) -> str:
        """Differs as soon as anything is written at one of the paths."""
        facts = [
            (path, [(f.st_mode, f.st_size, f.st_mtime_ns, changed_ns(file, f)) for file, f in all_at(self.top / path)])
            for path in self.paths
        ]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


async def plan_rewind(git: Git, bounds: Path, swap: Swap, then: Look, now: Look, kept: Path) -> Plan:
    """`git` is at the top."""
    wanted: dict[Path, Wanted | None] = {}

    async def stage(paths: Collection[Path], into: Path) -> None:
        files = {path: file for path in paths if (file := wanted[path])}
        await write_files(git, then.tree, {git_bytes(path): file for path, file in files.items()}, kept, into)
        usual = [path for path, file in files.items() if not file.form.private]
        await asyncio.to_thread(_inherit, git.folder, usual, into)

    plan, held = Plan(git.folder, stage), dict(await tree_files(git, then.tree))
    ends = {
        change.raw_path: (change.old_mode, change.old_id) for change in await tree_changes(git, now.tree, then.tree)
    }
    absent = (NO_MODE, "")
    for name in then.exact.forms.keys() | now.exact.forms.keys():
        ends.setdefault(name, held.get(name, absent))
    seen = {name for name, (mode, _) in ends.items() if mode != NO_MODE}
    for name, present in ends.items():
        old, new = _file(then, name, held.get(name, absent)), _file(now, name, present)
        if _essence(old) == _essence(new) or bounds not in (path := _path(name)).parents:
            continue
        if any(file and file.form.mode == SUBMODULE and size_stood_for(file.blob) is None for file in (old, new)):
            plan.left_alone[path] = "another repository"
        elif old and old.form.mode == SUBMODULE:
            plan.left_alone[path] = "too large to record then"
        else:
            wanted[path] = old
    unseen = set(map(_path, then.unseen))
    added = [path for path, file in wanted.items() if file is None]
    hidden = {path for path in added if unseen and not unseen.isdisjoint((path, *path.parents))}
    plan.left_alone |= dict.fromkeys(hidden | await _ignored_by(git, then, held, added, kept), "ignored then")
    await asyncio.to_thread(_settle, plan, swap, wanted, set(map(_path, seen)))
    for path in set(map(_path, now.unseen)) - unseen:
        if bounds in path.parents:
            is_repository = has_repository(git.folder / path)
            plan.left_alone.setdefault(path, "another repository" if is_repository else "ignored now")
    return plan


def plan_undo(top: Path, earlier: Swap) -> Plan:
    """It waits for the disk."""

    async def stage(paths: Collection[Path], into: Path) -> None:
        await asyncio.to_thread(earlier.copy_kept, paths, into)

    if (reversal := earlier.reversal()) is None:
        raise usage(f"The copies that would undo it have gone. They are kept for {KEPT_DAYS} days.")
    plan = Plan(top, stage, spare=set(reversal.made), modes=reversal.modes)
    emptied = {path for path in reversal.places if not os.path.lexists(earlier.kept / path)}
    present = {path for path in reversal.places if _has_way(earlier, path, ()) and os.path.lexists(top / path)}
    _drop_unkeepable(plan, present)
    going = plan.removed = emptied - plan.left_alone.keys()
    plan.added = reversal.places.keys() - present
    for path, again in sorted(reversal.places.items()):
        if path not in plan.left_alone and not _has_way(earlier, path, going):
            plan.left_alone[path] = "something that stays is in its way"
        if path not in plan.left_alone:
            plan.paths.append(path)
            plan.changed_again += [path] * again
    return plan


def _settle(plan: Plan, swap: Swap, wanted: dict[Path, Wanted | None], seen: set[Path]) -> None:
    """Hold what the trees say against what is on the disk."""
    top, left = plan.top, plan.left_alone
    folders = folders_of(wanted) - {Path()}
    repositories = {folder for folder in folders if has_repository(top / folder)}
    paths = []
    present: dict[Path, bool] = {}
    """With whether it is a file."""
    for path in sorted(wanted.keys() - left.keys()):
        facts = next((facts for _, facts in all_at(top / path)), None) if _has_way(swap, path, ()) else None
        if repositories and not repositories.isdisjoint(path.parents):
            left[path] = "another repository"
        elif facts and path not in seen and not stat.S_ISDIR(facts.st_mode):
            left[path] = "ignored now"
        # What git has and the disk lacks is outside a sparse checkout.
        elif facts or path not in seen:
            paths.append(path)
            present |= {path: not stat.S_ISDIR(facts.st_mode)} if facts else {}
    _drop_unkeepable(plan, present)
    going = {path for path in paths if wanted[path] is None and path not in left}
    for path in (path for path in paths if path not in left):
        if (
            wanted[path] is None
            or present.get(path)
            or (_has_way(swap, path, going) and _is_emptied(swap, top, path, going))
        ):
            plan.paths.append(path)
        else:
            left[path] = "something that stays is in its way"
    plan.added, plan.removed = wanted.keys() - seen, going
    plan.spare = folders_of(going)


def _inherit(top: Path, paths: list[Path], staged: Path) -> None:
    for path in paths:
        inherit_permissions(top / path, staged / path)


def _has_way(swap: Swap, path: Path, going: Container[Path]) -> bool:
    try:
        return (way := swap.in_the_way(path, going)) == path or way in going
    except DeckError:
        return False


def _is_emptied(swap: Swap, top: Path, path: Path, going: set[Path]) -> bool:
    """Whether a folder that stands where a file should holds only what is to go."""
    if not _has_way(swap, path, ()):
        return True
    inside = (file for file, facts in all_at(top / path) if not stat.S_ISDIR(facts.st_mode))
    return all(file == top / path or file.relative_to(top) in going for file in inside)


def _drop_unkeepable(plan: Plan, paths: Collection[Path]) -> None:
    sizes, room = {}, ALL_KEPT
    for path in paths:
        try:
            sizes[path] = keepable_size(plan.top, path)
        except DeckError:
            is_large = sum(facts.st_size for _, facts in all_at(plan.top / path)) > LARGEST_KEPT
            plan.left_alone[path] = "too large to keep" if is_large else "no ordinary file"
    for path in sorted(sizes, key=sizes.__getitem__):
        if (room := room - sizes[path]) < 0:
            plan.left_alone[path] = "too large to keep"


async def _ignored_by(git: Git, then: Look, held: dict[bytes, TreeFile], paths: list[Path], kept: Path) -> set[Path]:
    """Those that the rules in a snapshot ignore."""
    if not paths:
        return set()
    names = (name for name in held if name.rpartition(b"/")[2] == b".gitignore")
    rules = {name: file for name in names if (file := _file(then, name, held[name])) and file.form.mode != SUBMODULE}
    store = str(await own_folder(git))
    with tempfile.TemporaryDirectory(prefix="splashdeck-rules-") as folder:
        await write_files(git, then.tree, rules, kept, Path(folder))
        there = git.at(folder).setting(GIT_DIR=store, GIT_WORK_TREE=folder, GIT_LITERAL_PATHSPECS="0")
        command = ("check-ignore", "--no-index", "-z", "--stdin")
        reply = await there.attempt(*command, stdin=b"".join(b"./" + git_bytes(path) + b"\0" for path in paths))
    if reply.code > 1:
        raise git.error(command, reply)
    return set(map(_path, reply.output.split(b"\0")[:-1]))


def _file(look: Look, name: bytes, entry: tuple[str, str]) -> Wanted | None:
    mode, blob = entry
    return None if mode == NO_MODE else Wanted(blob, look.exact.forms.get(name) or Form(mode, "blob", blob))


def _essence(file: Wanted | None) -> tuple[str, str] | None:
    return (file.form.mode, file.form.id or file.blob) if file else None


def _path(name: bytes) -> Path:
    return Path(os.fsdecode(name))
