"""The sandbox for the hooks of a landing that an agent asked for. They may run its code, or be its own."""

import contextlib
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.landing.hooks import Confine
from splashdeck.model.sandbox import Isolation
from splashdeck.services.core import Core
from splashdeck.services.landing.jobs import Job
from splashdeck.services.sandbox.own_git import git_rules
from splashdeck.services.sandbox.terms import require_confinement
from splashdeck.services.sandbox.walls import sandbox_for, walls
from splashdeck.services.surroundings import agent_sign
from splashdeck.system.files import remove_tree
from splashdeck.system.sandbox.sandbox import NoSandbox
from splashdeck.system.threads import whole


async def confinement_for(core: Core, job: Job) -> Confine | None:
    """None where they run as the user, who has asked for this landing or has allowed that."""
    if job.worktree.purpose != "delegation" or not agent_sign(job.caller):
        return None
    around = await core.environments.of(job.caller)
    sandbox = await sandbox_for(Isolation(), around, core.data)
    if isinstance(sandbox, NoSandbox):
        await require_confinement(core, Isolation(), job.caller)
        return None

    @contextlib.asynccontextmanager
    async def confine(
        git: Git, argv: Sequence[str], env: Mapping[str, str], messages: Path
    ) -> AsyncIterator[Sequence[str]]:
        private = git.folder.with_name(f"{git.folder.name}-private")
        try:
            own = await git_rules(git, private if sandbox.has_mounts else None)
            usual = walls(around, core.data, private)
            confinement = replace(
                usual,
                writable=(*usual.writable, git.folder, messages, *own.writable),
                readable=(*usual.readable, job.git.folder, *own.readable),
                mounts=own.mounts,
                network=around.config.settings.checks.network,
                variables={"GIT_INDEX_FILE": str(own.writable[0] / "index")} if own.writable else {},
            )
            yield await whole(sandbox.wrap, confinement, argv, git.folder, env)
        finally:
            await whole(remove_tree, private)

    return confine
