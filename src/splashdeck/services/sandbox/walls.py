"""What holds for everything that is confined: the sandbox in use, what is hidden, and the user's additions."""

import os
from collections.abc import Mapping
from pathlib import Path

from splashdeck.model.agents import Agent
from splashdeck.model.sandbox import Isolation
from splashdeck.model.settings import SandboxSettings
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.agents.places import places
from splashdeck.services.surroundings import DEPTH_VARIABLE, Surroundings
from splashdeck.system.config import Config
from splashdeck.system.paths import DataFolder, config_file
from splashdeck.system.sandbox.confinement import Confinement, real
from splashdeck.system.sandbox.credentials import credential_paths, home_of
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox, find_sandbox


def settings_for(around: Surroundings) -> SandboxSettings:
    """A command that an agent started may name a config.toml of the agent's making."""
    return (Config(config_file(os.environ)) if DEPTH_VARIABLE in around.env else around.config).settings.sandbox


async def sandbox_for(isolation: Isolation, around: Surroundings, data: DataFolder) -> Sandbox | NoSandbox:
    if not (isolation.sandbox and settings_for(around).enabled):
        return NoSandbox("The sandbox is turned off.", "Leave out --no-sandbox, and `enabled = false` in [sandbox].")
    return await find_sandbox(around.env, data.subfolder("sandboxes"))


def walls(around: Surroundings, data: DataFolder, private: Path, worker: Agent | None = None) -> Confinement:
    """With no network, and nothing writable but what the user added. A `worker` keeps sight of its own state."""
    env, settings = around.env, settings_for(around)
    writable, readable = places(settings.writable, env), places(settings.readable, env)
    logins = [path for agent in catalogue(around.config).values() for path in _state_of(agent, env)]
    own = places((*worker.state_folders, *worker.guarded), {**env, **worker.env}) if worker else ()
    shown = real((home_of(env), *home_of(env).parents, *writable, *readable, *own))
    secret = [path for path in (*credential_paths(env), *logins) if real([path])[0] not in shown]
    # A program that is installed in an agent's folder is no login.
    programs = [Path(folder) for folder in around.search_path if Path(folder).parent in secret]
    usual = (DataFolder.find().root, config_file({}).parent)
    config = around.config.path
    # The user may have put the settings in any folder, such as their home.
    ours = (data.root, *usual, config.parent if config.parent.name == "splashdeck" else config, config)
    hidden = dict.fromkeys((*secret, *ours, *places(settings.hidden, env)))
    return Confinement(private, writable, (*readable, *programs), tuple(hidden))


def _state_of(agent: Agent, env: Mapping[str, str]) -> tuple[Path, ...]:
    """Where it is, and where it would be had no variable moved it."""
    usual = places(agent.state_folders, {"HOME": str(home_of(env))})
    return (*places(agent.state_folders, {**env, **agent.env}), *usual)
