"""From a catalogue entry to a command line and an environment."""

import contextlib
import dataclasses
import glob
import os
import re
import string
from collections.abc import Iterator, Mapping
from pathlib import Path

from splashdeck.engines.base import Launch
from splashdeck.model.agents import BUILTIN, Agent, AskingEnv
from splashdeck.model.problems import DeckError, blocked
from splashdeck.services.agents.catalogue import catalogue, named, require_usable
from splashdeck.services.surroundings import DEPTH_VARIABLE, Surroundings, depth_in
from splashdeck.system.documents import MAX_SETTINGS_BYTES, read_bytes
from splashdeck.system.executables import npx_shell, variables, which

MAX_DEPTH = 3
FETCH_SECONDS = 600
"""For an agent to answer, where npx may have to download it first."""
_ENTER = 'unset npm_config_package npm_config_yes; cd "$0" && exec "$@"'


def find_program(name: str, around: Surroundings) -> str | None:
    path = Path(_at_home(name, around.env))
    if (os.sep in name or "/" in name) and not path.is_absolute():
        path = around.config.path.parent / path
    return which(str(path), os.pathsep.join(around.search_path))


def is_installed(agent: Agent, around: Surroundings) -> bool:
    return find_program(agent.command[0], around) is not None


def choose_agent(id: str | None, around: Surroundings) -> Agent:
    """The one named, else the configured default, else the first vendor's that is installed, else ours or the first."""
    agents = catalogue(around.config)
    if id := id or around.config.settings.default_agent:
        return named(agents, id)
    first = next(iter(agents.values()))
    for agent in (agent for agent in agents.values() if agent.id != BUILTIN):
        # Someone who has the vendor's CLI wants that agent, even if its adapter must be fetched.
        if any(find_program(program, around) for program in (agent.command[0], *agent.sign_in_check[:1])):
            return agent
    is_set_up = around.config.settings.builtin.model is not None
    return agents[BUILTIN] if is_set_up or not find_program("npx", around) else first


def command_line(agent: Agent, around: Surroundings) -> tuple[str, ...]:
    """An installed program is preferred to `npx`."""
    require_usable(agent, around.config)
    if program := find_program(agent.command[0], around):
        argv = (program, *agent.command[1:])
    elif agent.package and (npx := find_program("npx", around)):
        argv = (npx, "--yes", f"--package={agent.package}", "--", *agent.command)
    else:
        raise not_installed(agent)
    for name, install in agent.needs.items():
        if not find_program(name, around):
            raise blocked(f"{agent.name} needs the program {name}, which was not found.", f"Run: {install}")
    return argv


def launch_for(agent: Agent, around: Surroundings, folder: Path) -> Launch:
    argv, env = command_line(agent, around), around.agent_env
    depth = depth_in(env)
    if depth >= MAX_DEPTH:
        raise blocked(f"Agents may start agents only {MAX_DEPTH} deep.", "Start this one from your own terminal.")
    # A program that only the login shell knows, as under nvm, needs that shell's interpreter too.
    home = str(Path(argv[0]).parent)
    if home in (around.login_path or ()) and which("node", home):
        env["PATH"] = f"{home}{os.pathsep}{env['PATH']}"
    env |= variables(agent.env)
    if agent.asking_env and not _has_own_rules(agent.asking_env, env, folder):
        env = agent.asking_env.env | env
    env[DEPTH_VARIABLE] = str(depth + 1)
    if agent.billing == "subscription":
        env = _keyless(agent, env)
    if is_installed(agent, around):
        return Launch(agent, argv, folder, folder, env, config=around.config if agent.takes_handover else None)
    # In the repository, npx would obey its .npmrc and prefer its node_modules, and so run whatever it names.
    npx = argv[: -len(agent.command)]
    return Launch(
        agent,
        (*npx[:1], *npx_shell(env), *npx[1:], "sh", "-c", _ENTER, str(folder), *agent.command),
        folder,
        Path(os.sep),
        env,
    )


def paying_variables(agent: Agent, env: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(name for name in agent.paying if env.get(name))


def on_login(launch: Launch) -> Launch:
    """Without the variables that the agent would prefer to its login."""
    return dataclasses.replace(launch, env=_keyless(launch.agent, launch.env))


def _keyless(agent: Agent, env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name not in agent.paying}


def not_installed(agent: Agent) -> DeckError:
    if install := f"npm install -g {agent.package}" if agent.package else agent.install:
        hint = f"Run: {install}"
    else:
        hint = f"Install it, or give its path as command under [agents.{agent.id}] in config.toml."
    return blocked(f"{agent.name} is not installed: {agent.command[0]} was not found.", hint)


def _at_home(path: str, env: Mapping[str, str]) -> str:
    return env.get("HOME", "~") + path[1:] if path.startswith("~/") else path


def _has_own_rules(asking: AskingEnv, env: Mapping[str, str], folder: Path) -> bool:
    texts = [env.get(name, "") for name in asking.variables]
    for file in _settings_files(asking, env, folder):
        with contextlib.suppress(DeckError):
            texts.append((read_bytes(file, MAX_SETTINGS_BYTES) or b"").decode(errors="replace"))
    return any(re.search(asking.rules, text) for text in texts)


def _settings_files(asking: AskingEnv, env: Mapping[str, str], folder: Path) -> Iterator[Path]:
    literal = {name: glob.escape(value) for name, value in env.items()}
    for template in asking.files:
        pattern = string.Template(_at_home(template, literal)).safe_substitute(literal)
        for root in (folder,) if Path(pattern).is_absolute() else (folder, *folder.parents):
            yield from (root / name for name in glob.glob(pattern, root_dir=root))  # noqa: PTH207
