"""The environment and settings under which something is started for a caller."""

import asyncio
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from splashdeck.git.command import LOCATING_VARIABLES, Git
from splashdeck.model.problems import DeckError, Problem, ProblemKind, blocked
from splashdeck.system.catalogue import built_in
from splashdeck.system.config import Config
from splashdeck.system.executables import variables
from splashdeck.system.login_shell import login_path, shell_of
from splashdeck.system.paths import config_file
from splashdeck.system.processes import Supervisor
from splashdeck.system.redaction import Redactor
from splashdeck.system.worker_access import BY_HOST_VARIABLE, WORKER_VARIABLE

DEPTH_VARIABLE = "SPLASHDECK_DEPTH"

CallerEnv = Mapping[str, str] | None
"""A command line sends its environment. A browser has none."""


@dataclass(frozen=True)
class Surroundings:
    env: Mapping[str, str]
    """For git and checks."""
    search_path: tuple[str, ...]
    """Where agents are looked for."""
    login_path: tuple[str, ...] | None
    """The login shell's PATH. None if it gave none, and empty if it was not asked."""
    config: Config

    @property
    def agent_env(self) -> dict[str, str]:
        """An agent finds its interpreter where it was found itself."""
        return {**self.env, "PATH": os.pathsep.join(dict.fromkeys((*self.search_path, *_folders(self.env["PATH"]))))}

    def git(self, folder: Path | str) -> Git:
        return Git(Path(folder), self.env)


class Environments:
    def __init__(self, supervisor: Supervisor, redactor: Redactor) -> None:
        self._supervisor = supervisor
        self._redactor = redactor
        self.own = {name: value for name, value in os.environ.items() if name != DEPTH_VARIABLE}
        self._is_a_hosts = self.own.pop(BY_HOST_VARIABLE, None) is not None
        self._users: CallerEnv = None
        self._remembered: dict[str, Mapping[str, str]] = {}
        self._login_paths: dict[tuple[str, str | None], asyncio.Task[list[str] | None]] = {}
        redactor.learn(self.own)

    def remember(self, id: str, caller: CallerEnv) -> None:
        """For a browser's work in the session that a command began, or in the project that it opened."""
        if caller is not None and DEPTH_VARIABLE not in caller:
            self._remembered[id] = caller

    def meet(self, caller: CallerEnv) -> None:
        """A host passes on few variables. For a browser, those of the user's first command take their place."""
        if self._is_a_hosts and self._users is None and caller and not agent_sign(caller):
            self._users = {name: value for name, value in caller.items() if name != "SPLASHDECK_CONFIG_DIR"}

    def for_scoped(self, sent: CallerEnv) -> Mapping[str, str]:
        """In place of what a scoped client sent, where PATH, HOME or git's variables could undo any of its limits."""
        return {**self.own, DEPTH_VARIABLE: str(depth_in(sent or {}))}

    def ask_shells_again(self) -> None:
        self._login_paths.clear()

    def config(self, caller: CallerEnv) -> Config:
        """Read anew each time, so that an edit needs no restart."""
        return Config(config_file(caller if caller and "SPLASHDECK_CONFIG_DIR" in caller else self.own))

    async def of(self, caller: CallerEnv, *ids: str) -> Surroundings:
        """A browser gets the environment remembered for the first of `ids` that has one, or else the daemon's."""
        if caller is None:
            caller = next((self._remembered[id] for id in ids if id in self._remembered), self._users)
        config = self.config(caller)
        markers = (marker for agent in built_in().values() for marker in agent.markers)
        inherited = {*LOCATING_VARIABLES, WORKER_VARIABLE, *markers}
        given = variables(self.own if caller is None else caller)
        env = {name: value for name, value in given.items() if name not in inherited}
        for each in (env, *(agent.env or {} for agent in config.settings.agents.values())):
            self._redactor.learn(each)
        own_path = _folders(env.setdefault("PATH", os.defpath))
        login: tuple[str, ...] | None = ()
        if "SPLASHDECK_PATH" in env:
            search = _folders(env["SPLASHDECK_PATH"])
        else:
            login = await self._login_path(env)
            # A command line's PATH is the user's present choice, such as a virtual environment. A service's is not.
            search = (*(login or ()), *own_path) if caller is None else (*own_path, *(login or ()))
            env["PATH"] = os.pathsep.join(dict.fromkeys(search))
        return Surroundings(env, tuple(dict.fromkeys(search)), login, config)

    async def _login_path(self, env: Mapping[str, str]) -> tuple[str, ...] | None:
        key = (shell_of(env), env.get("HOME"))
        if key not in self._login_paths:
            # From a bare PATH, or the answer would carry one caller's virtual environment to the next.
            bare = {**env, "PATH": f"/usr/local/bin{os.pathsep}{os.defpath}"}
            self._login_paths[key] = asyncio.create_task(login_path(self._supervisor, bare))
        found = await asyncio.shield(self._login_paths[key])
        return None if found is None else _folders(os.pathsep.join(found))


def agent_sign(caller: CallerEnv) -> str | None:
    """The variable that shows that an agent started this command, whether or not Splashdeck started the agent."""
    signs = (DEPTH_VARIABLE, *(sign for agent in built_in().values() for sign in agent.signs))
    return next((sign for sign in signs if caller and sign in caller), None)


def require_person(caller: CallerEnv, act: str, *, asked: bool = True, kind: ProblemKind = "refused") -> None:
    """Keeps out the agents that Splashdeck started. One that the user runs may do this at their word."""
    if asked and caller and DEPTH_VARIABLE in caller:
        message = f"A command that an agent started cannot {act}."
        raise DeckError(Problem(kind, message, "Run it yourself, or use the browser."))


def require_no_agent(caller: CallerEnv, act: str) -> None:
    """Keeps out any agent, for what decides on money, on keys or on other machines."""
    if sign := agent_sign(caller):
        hint = f"Run it in a terminal of your own, where {sign} is not set."
        raise blocked(f"A command that an agent started cannot {act}.", hint)


def with_users_config(caller: CallerEnv) -> CallerEnv:
    """For what decides on money. A command that an agent started may name a config.toml of the agent's making."""
    if not (caller and agent_sign(caller)):
        return caller
    own = {name: value for name, value in os.environ.items() if name == "SPLASHDECK_CONFIG_DIR"}
    return {name: value for name, value in caller.items() if name != "SPLASHDECK_CONFIG_DIR"} | own


def depth_in(env: Mapping[str, str]) -> int:
    """How many agents stand between this environment and the user, by their own word."""
    return int(text) if (text := env.get(DEPTH_VARIABLE, "")).isdecimal() else 0


def _folders(path: str) -> tuple[str, ...]:
    # A relative entry would find programs in whichever repository an agent works in.
    return tuple(folder for folder in path.split(os.pathsep) if Path(folder).is_absolute())
