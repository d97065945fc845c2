"""Git under a keeper, for a command that may wait on the network, a filter, a hook or a person, and so be ended."""

import asyncio

from splashdeck.git.command import QUIET_OPTIONS, Git
from splashdeck.system.executables import which
from splashdeck.system.processes import Finished, Supervisor

_UNASKED = {"GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true", "LANGUAGE": "en"}


async def kept(git: Git, supervisor: Supervisor, *args: str, seconds: float, hooks: bool = False) -> Finished:
    """With `hooks` it runs as the user's own command would, but asks nothing."""
    argv = (which("git", git.env.get("PATH")) or "git", *(() if hooks else QUIET_OPTIONS), *args)
    env = {**git.env, **_UNASKED} if hooks else git.variables
    return await supervisor.run(argv, git.folder, env, until=asyncio.get_running_loop().time() + seconds)
