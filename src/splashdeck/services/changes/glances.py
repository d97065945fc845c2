"""What a session has changed, in each scope, from snapshots that are only for looking."""

import asyncio
from pathlib import Path

from splashdeck.git import repository
from splashdeck.git.command import Git
from splashdeck.git.diffs import file_counts, file_diffs
from splashdeck.model.diffs import FileDiff, Scope
from splashdeck.model.problems import usage
from splashdeck.model.sessions import TurnTrees
from splashdeck.services.workspace import Workspace

_Place = tuple[Path, Path]
_latest: dict[_Place, asyncio.Task[str]] = {}
_waiting: set[asyncio.Task[str]] = set()


async def glance(workspace: Workspace) -> str:
    """A snapshot with stand-ins for large files. Never check it out, commit it or verify it.

    A folder has one under way at a time. That may have passed a file already, so all who ask meanwhile share the next.
    """
    place = (workspace.git.folder, workspace.subfolder)
    task = _latest.get(place)
    if task is None or task not in _waiting:
        task = _latest[place] = asyncio.create_task(_glance_after(task, workspace, place))
        _waiting.add(task)
        # All who asked may have left by the time that it fails.
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
    return await asyncio.shield(task)


async def _glance_after(earlier: asyncio.Task[str] | None, workspace: Workspace, place: _Place) -> str:
    own = _latest[place]
    try:
        if earlier:
            await asyncio.wait([earlier])
        _waiting.discard(own)
        return await workspace.snapshot(capped=True)
    finally:
        _waiting.discard(own)
        if _latest.get(place) is own:
            del _latest[place]


async def ends_of(scope: Scope, workspace: Workspace, turn: TurnTrees | None, present: str) -> tuple[str, str]:
    """What a scope is measured from, and to."""
    git = workspace.git
    if scope != "turn":
        base = await (workspace.base() if scope == "branch" else repository.resolve(git, "HEAD"))
        return base or await repository.empty_tree(git), present
    if turn is None:
        raise usage("No turn has been recorded in this session yet.")
    await require_trees(git, turn.base, turn.tree or present)
    return turn.base, turn.tree or present


async def require_trees(git: Git, *trees: str) -> None:
    for tree in trees:
        if not await repository.resolve(git, f"{tree}^{{tree}}"):
            raise usage(
                "Git has cleared away the snapshots that this diff is between.",
                "Your files are untouched. Look at the uncommitted changes, or at the whole branch.",
            )


async def files_between(git: Git, base: str, tree: str, patches: bool) -> tuple[FileDiff, ...]:
    return tuple(await (file_diffs if patches else file_counts)(git, base, tree))
