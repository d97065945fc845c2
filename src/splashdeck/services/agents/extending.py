"""What a session's agent gets at its start: ours its extensions, and any other the MCP servers of config.toml."""

import asyncio
import dataclasses
import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from splashdeck.agent.additions import additions_for
from splashdeck.engines.base import Launch
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Session
from splashdeck.providers.access import Access
from splashdeck.services.core import Core
from splashdeck.system.config import Config
from splashdeck.system.mcp_servers import configured_servers, ready, secrets_of
from splashdeck.system.redaction import Redactor

_VENDORS_KEYS = ("ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CODEX_API_KEY")


async def extended(launch: Launch, session: Session, config: Config, core: Core, warn: Callable[[str], None]) -> Launch:
    tree = session.worktree
    worker = session.is_workers
    if not launch.agent.takes_handover:
        return _with_servers(launch, config, core.redactor, warn, worker=worker)
    # Never the worktree's copy, which an agent may have edited.
    project = Path(tree.repository, Path(session.folder).relative_to(tree.root)) if tree else launch.folder
    additions = await asyncio.to_thread(additions_for, config, launch.env, project, core.data.root, worker=worker)
    return dataclasses.replace(launch, additions=additions, readable=additions.extensions.folders)


def _with_servers(
    launch: Launch, config: Config, redactor: Redactor, warn: Callable[[str], None], *, worker: bool
) -> Launch:
    keys = {*Access(config.settings, launch.env).key_variables, *_VENDORS_KEYS} & launch.env.keys()
    env = {name: value for name, value in launch.env.items() if name not in keys}
    servers = []
    for server in configured_servers(config, launch.agent.id, worker=worker):
        try:
            if server.enabled:
                if not re.fullmatch(r"[A-Za-z0-9_-]+", server.name):
                    raise usage("Not every agent takes such a name.", "Use letters, digits, - and _.")
                server = ready(server, env, config.path.parent)
                redactor.learn(secrets_of(server))
                # An agent passes on its own variables, unless they are given other values.
                servers.append(replace(server, env=dict.fromkeys(sorted(keys), "") | server.env))
        except DeckError as error:
            warn(f"The MCP server {server.name} is left out. {error.problem.message} {error.problem.hint}")
    return dataclasses.replace(launch, servers=tuple(servers))
