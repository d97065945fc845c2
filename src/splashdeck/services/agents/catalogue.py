"""The built-in agents, with the user's additions and overrides."""

import difflib
import re
from pathlib import Path

from msgspec.structs import replace

from splashdeck.model.agents import Agent
from splashdeck.model.problems import usage
from splashdeck.model.settings import full_access
from splashdeck.system.catalogue import built_in
from splashdeck.system.config import Config


def catalogue(config: Config) -> dict[str, Agent]:
    agents, codex = dict(built_in()), config.settings.codex
    options = {"approval_policy": codex.approval_policy}
    agents["codex"] = replace(agents["codex"], usual_mode=codex.sandbox, options=options)
    agents["builtin"] = replace(agents["builtin"], usual_mode=config.settings.builtin.mode)
    for id, own in config.settings.agents.items():
        key = ("agents", id)
        if not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", id):
            raise config.error(key, f"{id!r} cannot be an agent's id.", "Use lower-case letters, digits and dashes.")
        if id not in agents and not own.command:
            hint = f'Add command = ["{id}", "--acp"] below it. {_suggestion(id, agents)}'.strip()
            raise config.error(key, f"the new agent {id} has no command.", hint)
        agent = agents.get(id) or Agent(id, id, ())
        if agent.engine == "codex" and own.command and _is_adapter(own.command):
            agent = replace(built_in()["codex-acp"], id=id, name=agent.name, markers=agent.markers)
        if own.command and own.command[0] not in agent.command[:1]:
            # What is known of the catalogue's program says nothing of the user's. What it must speak stays.
            agent = replace(agent, package=None, install="", node=None, needs={}, ours=False)
            agent = replace(agent, sign_in_check=(), sign_in_file="")
        env = {**agent.env, **(own.env or {})}
        agents[id] = replace(
            agent,
            command=own.command or agent.command,
            name=own.name or agent.name,
            env=env,
            mode=own.mode,
            billing=own.billing,
            protocol=own.protocol or agent.protocol,
            state_folders=(*agent.state_folders, *own.state_folders),
        )
    if (default := config.settings.default_agent) is not None and default not in agents:
        hint = _suggestion(default, agents) or "Use an id that `splashdeck agents` lists, such as claude."
        raise config.error(("default_agent",), f"there is no agent {default!r}.", hint)
    return agents


def require_usable(agent: Agent, config: Config) -> None:
    """Mistakes in one agent's table, which leave the other agents working."""
    if agent.modes and agent.mode not in (None, *agent.modes):
        key = f"agents.{agent.id}.mode"
        message = full_access(key) if "full-access" in str(agent.mode) else f"{agent.name} has no mode {agent.mode!r}."
        choices = " or ".join(f'"{mode}"' for mode in agent.modes)
        raise config.error(("agents", agent.id, "mode"), message, f"Set it to {choices}, or remove it.")
    if agent.engine == "codex" and "app-server" not in agent.command:
        hint = f'Write it as command = ["{agent.command[0]}", "app-server"].'
        raise config.error(("agents", agent.id, "command"), f"the command of {agent.id} lacks app-server.", hint)


def _is_adapter(command: tuple[str, ...]) -> bool:
    return "app-server" not in command and Path(command[0]).name != "codex"


def named(agents: dict[str, Agent], id: str) -> Agent:
    if agent := agents.get(id.lower()):
        return agent
    raise usage(f"There is no agent {id!r}.", _suggestion(id, agents) or "Run: splashdeck agents")


def _suggestion(id: str, agents: dict[str, Agent]) -> str:
    close = difflib.get_close_matches(id.lower(), agents, n=1)
    return f"Did you mean {close[0]}?" if close else ""
