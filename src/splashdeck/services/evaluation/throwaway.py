"""Repositories of our own making, for a task that measures an agent."""

import os
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.system.files import remove_tree
from splashdeck.system.paths import DataFolder

FIRST_COMMIT = ("commit", "--allow-empty", "-m", "Begin")


async def new_repository(git: Git) -> Git:
    """Gives git without the user's own settings, which could ask for a signature, or ignore or convert the files."""
    git.folder.mkdir(parents=True)
    bare = {name: value for name, value in git.env.items() if not name.startswith("GIT_")}
    git = Git(git.folder, bare).setting(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    await git.raw("init", "--initial-branch=main")
    settings = {"core.excludesFile": os.devnull, "user.name": "Splashdeck", "user.email": "splashdeck@localhost"}
    for name, value in settings.items():
        await git.raw("config", name, value)
    return git


def clear(data: DataFolder, repository: Path, *by_session: Path) -> None:
    """With its worktrees. Git registers one under its folder's name, which is its session's id."""
    for session in (registration.name for registration in repository.glob(".git/worktrees/*")):
        for parent in (data.root / "worktrees", data.handed(session).parent, *by_session):
            remove_tree(parent / session)
    remove_tree(repository)


def clear_exams(data: DataFolder) -> None:
    """Those that a killed daemon left."""
    for repository in list(data.subfolder("exams").iterdir()):
        clear(data, repository)
