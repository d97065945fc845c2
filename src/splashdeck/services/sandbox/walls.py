"""What holds for everything that is confined: the sandbox in use, what is hidden, and the user's additions."""

import dataclasses
import os
from pathlib import Path

from splashdeck.model.agents import Agent
from splashdeck.model.sandbox import Isolation, Walls
from splashdeck.model.settings import SandboxSettings
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.surroundings import DEPTH_VARIABLE, Surroundings
from splashdeck.system.config import Config
from splashdeck.system.paths import DataFolder, config_file
from splashdeck.system.places import places
from splashdeck.system.sandbox.confinement import Confinement
from splashdeck.system.sandbox.sandbox import NoSandbox, Sandbox, find_sandbox
from splashdeck.system.sandbox.walls import common_walls, state_places


def settings_for(around: Surroundings) -> SandboxSettings:
    """A command that an agent started may name a config.toml of the agent's making."""
    return (Config(config_file(os.environ)) if DEPTH_VARIABLE in around.env else around.config).settings.sandbox


async def sandbox_for(isolation: Isolation, around: Surroundings, data: DataFolder) -> Sandbox | NoSandbox:
    if not (isolation.sandbox and settings_for(around).enabled):
        return NoSandbox("The sandbox is turned off.", "Leave out --no-sandbox, and `enabled = false` in [sandbox].")
    return await find_sandbox(around.env, data.subfolder("sandboxes"))


def walls(around: Surroundings, data: DataFolder, private: Path, worker: Agent | None = None) -> Confinement:
    """With no network, and nothing writable but what the user added. A `worker` keeps sight of its own state."""
    env, agents = around.env, catalogue(around.config).values()
    return common_walls(
        env,
        settings_for(around),
        around.config.path,
        data,
        private,
        logins=[path for agent in agents for path in state_places(agent.state_folders, env, agent.env)],
        own=places((*worker.state_folders, *worker.guarded), {**env, **worker.env}) if worker else (),
        search_path=around.search_path,
    )


def walls_for_checks(around: Surroundings, data: DataFolder, isolation: Isolation) -> Confinement:
    usual = walls(around, data, data.subfolder("checkouts"))
    return dataclasses.replace(usual, hidden=(*usual.hidden, *map(Path, isolation.unseen)))


def walls_to_hand(around: Surroundings, data: DataFolder, session: str) -> Walls:
    """For our own agent, which confines its commands itself."""
    rules = walls(around, data, data.root)
    writable, readable, hidden = (tuple(map(str, each)) for each in (rules.writable, rules.readable, rules.hidden))
    return Walls(settings_for(around).enabled, writable, readable, hidden, str(data.root), str(data.handed(session)))
