"""Opens the terminal interface. The plainest commands come here without the argument parser."""

import gc
import os
from pathlib import Path

from splashdeck.cli import output
from splashdeck.model.problems import DeckError, usage
from splashdeck.system.console import is_terminal
from splashdeck.system.far import daemons_path, far, require_here
from splashdeck.system.paths import DataFolder, existing_folder, full_path


def open_interface(
    path: Path | None = None,
    agent: str | None = None,
    *,
    resume: str | None = None,
    worktree: bool = False,
    no_history: bool = False,
    json: bool = False,
) -> int:
    try:
        if no_history:
            require_here("--no-history", "Leave one of the two out.")
        folder = "" if far.name else str(existing_folder(full_path(path or Path())))
        if json:
            raise usage("The terminal interface prints no JSON.", "Put --json after a command, or add --doctor.")
        if resume is not None and (agent is not None or worktree or no_history):
            hint = "Leave out --agent, --worktree and --no-history."
            raise usage("--resume opens a saved session as it is.", hint)
        if not all(map(is_terminal, range(3))) or os.environ.get("TERM") == "dumb":
            hint = "Without one, use `splashdeck exec PROMPT`, `splashdeck run PROMPT` or `splashdeck web`."
            raise usage("The terminal interface needs a terminal.", f"{hint} Run: splashdeck --help")
        if far.name:
            folder = _folder_there(path, is_needed=agent is not None or worktree)
        # Collections would be a quarter of the start, and find nothing. `launch` turns them on again.
        gc.disable()
        from splashdeck.tui.launch import launch

        return launch(DataFolder.find(), folder, agent, resume=resume, worktree=worktree, no_history=no_history)
    except DeckError as error:
        return output.report(error.problem, {} if json else None)


def _folder_there(path: Path | None, *, is_needed: bool) -> str:
    """With no path, that of the project where the host last worked."""
    import asyncio

    from splashdeck.api.client import open_client
    from splashdeck.api.commands.library import GetShelf
    from splashdeck.api.commands.projects import BrowseFolder, ListProjects

    async def ask() -> str:
        async with open_client(DataFolder.find(), remote=far.name) as client:
            if path or is_needed:
                return (await client.call(BrowseFolder(daemons_path(path or Path())))).folder
            folders = {
                project.id: project.folder for project in await client.call(ListProjects()) if not project.removed
            }
            latest = (folders.get(session.project) for session in (await client.call(GetShelf(latest=1))).sessions)
            return next(filter(None, (*latest, *folders.values())), client.server.home)

    return asyncio.run(ask())
