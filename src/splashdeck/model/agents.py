"""Agents as data, and what is known about one on this machine."""

import re
from typing import Literal

from splashdeck.model.accounts import Billing
from splashdeck.model.base import Record
from splashdeck.model.extensions import ExtensionSource
from splashdeck.model.loans import OwnInterface
from splashdeck.model.problems import DeckError, Problem, blocked

BUILTIN = "builtin"
HANDOVER = "splashdeck/handover"
"""The key in the `_meta` of `initialize` under which our own agent gets its settings and keys."""
LEAST_COST = "splashdeck/leastCost"
"""In the `_meta` of its `usage_update`, in place of a cost that is not known: the part of it that is."""
RENEW_KEYS = "_splashdeck/auth/renew"
"""Its request for those anew, when a provider has refused a token."""


class AskingEnv(Record, frozen=True, forbid_unknown_fields=True):
    """Variables that make an agent ask, for one that has no such mode.

    They would override the user's own rules, denials too, so they are set only where the user has none.
    """

    env: dict[str, str]
    rules: str
    """A pattern that shows that a settings file has such rules."""
    files: tuple[str, ...]
    """Globs for those files. `$NAME` is a variable; a relative one is tried in the folder and those above it."""
    variables: tuple[str, ...]
    """Variables that hold settings themselves."""


class Agent(Record, frozen=True, forbid_unknown_fields=True):
    """A catalogue entry."""

    id: str
    name: str
    command: tuple[str, ...]
    engine: Literal["acp", "codex"] = "acp"
    protocol: Literal[1, 2] = 1
    """The version of ACP that it is offered."""
    env: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    package: str | None = None
    """A pinned npm package that provides the command, run by `npx` where it is not installed."""
    install: str = ""
    """How to get it, where there is no package."""
    tested: tuple[str, str] | None = None
    """The oldest version that works, and the newest that was tried."""
    node: str | None = None
    """The oldest Node.js that it runs on."""
    needs: dict[str, str] = {}  # noqa: RUF012
    """Other programs that it starts, each with the command that installs it."""
    sign_in: str = ""
    """The command that signs in."""
    sign_in_check: tuple[str, ...] = ()
    """A command that exits with 0 when signed in, and with 1 when not."""
    sign_in_file: str = ""
    """For one with no such command: a file that is there when it is signed in. It is never opened."""
    sign_in_variables: tuple[str, ...] = ()
    """Any of these does in place of that file."""
    asks: bool = True
    """False if it never asks for permission."""
    asking_modes: tuple[str, ...] = ()
    """Modes in which it asks before it acts. One that starts in any other is moved to the first."""
    asking_env: AskingEnv | None = None
    mode: str | None = None
    """The user's own choice of starting mode."""
    modes: tuple[str, ...] = ()
    """All that `mode` may be, where they are known. No other can be stored."""
    usual_mode: str | None = None
    """For an agent whose modes are sandboxes, in which it acts unasked: that of a session, unless a turn needs less."""
    options: dict[str, str] = {}  # noqa: RUF012
    """What other options start as, by their ids."""
    forks_elsewhere: bool = False
    """A fork works in the folder that it is given. Some agents accept one, and go on in the old folder."""
    asides: tuple[str, ...] = ()
    """Patterns of text that it sends as part of its answer, but is not. A group named `mode` gives a new mode."""
    lists_by_folder: bool = False
    """It lists only the conversations of a folder that it is given."""
    markers: tuple[str, ...] = ()
    """Variables that it sets for its own child processes, and that must not reach another agent."""
    signs: tuple[str, ...] = ()
    """Those of its markers that show that it started a command. An editor's terminal has some of the others."""
    paying: tuple[str, ...] = ()
    """Variables that can make it bill a key or a cloud account in place of its login."""
    billing: Literal["subscription", "any"] | None = None
    """The user's own choice, as in `AgentSettings`."""
    state_folders: tuple[str, ...] = ()
    """Where it keeps its settings and history. `${NAME:-default}` follows a variable that moves them."""
    guarded: tuple[str, ...] = ()
    """Parts of those that steer it or run code, and so stay read-only in the sandbox."""
    throwaway: tuple[str, ...] = ()
    """Parts of that kind which it must write. In the sandbox, its changes to them are thrown away."""
    sandboxed_mode: str | None = None
    """The mode that turns its own sandbox off, which cannot always start inside ours."""
    extensions: tuple[ExtensionSource, ...] = ()
    """Where it keeps its skills, commands and MCP servers. Empty if that is not known."""
    own_interface: OwnInterface | None = None
    read_only_mode: str | None = None
    """A mode in which it does not even ask to write. Without one, the first that asks has to do."""
    takes_handover: bool = False
    """It is handed its settings, keys and extensions at its start, and reports a failure as a `Problem`."""
    takes_terms: bool = False
    """A prompt can set its mode and tools, for that turn."""
    ours: bool = False
    """Its command is this very installation, and so nothing for a user to edit."""


def signed_out(agent: Agent, detail: str = "") -> DeckError:
    hint = f"Run: {agent.sign_in}" if agent.sign_in else "Sign in with the agent's own command, then try again."
    message = f"{agent.name} is not signed in."
    return blocked(message, hint, detail, remedy="choose_provider" if agent.takes_handover else None)


def too_old(agent: Agent, version: str | None) -> DeckError | None:
    """A build from source calls itself 0.0.0, and is given a try."""
    if agent.tested and version and (0, 0, 0) < _numbers(version) < _numbers(agent.tested[0]):
        return blocked(f"{agent.name} {version} is too old: {agent.tested[0]} or newer is needed.", _upgrade(agent))
    return None


def untested(agent: Agent, version: str | None) -> str:
    """A caution, if the version is outside the tested range."""
    if not (agent.tested and version) or _numbers(agent.tested[0]) <= _numbers(version) <= _numbers(agent.tested[1]):
        return ""
    oldest, newest = agent.tested
    return f"{agent.name} {version} is outside the tested range, {oldest} to {newest}."


def _upgrade(agent: Agent) -> str:
    return f"Run: npm install -g {agent.package}" if agent.package else f"Upgrade {agent.command[0]}."


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version)[:3]))


class AgentReport(Record, frozen=True):
    id: str
    name: str
    source: Literal["installed", "npx", "missing"]
    command: tuple[str, ...]
    default: bool
    asks: bool
    version: str | None = None
    signed_in: bool | None = None
    """None where the agent cannot say."""
    handshake: bool | None = None
    """None if it was not tried."""
    problem: Problem | None = None
    program: str = ""
    arguments: tuple[str, ...] = ()
    """What follows its own program, even where `npx` starts that."""
    usual_arguments: tuple[str, ...] | None = None
    """The catalogue's, unless the program is the user's own."""
    takes_arguments: bool = True
    package: str | None = None
    """What `npx` downloads if the program is not installed."""
    billing: Billing = "unknown"
    plan: str | None = None
    caution: str = ""
    """What is amiss, though it may work."""
    own_interface: str | None = None
    """The vendor's own terminal program, if it is installed and a new session can begin in it."""


class Finding(Record, frozen=True):
    """One line of `doctor`."""

    subject: str
    status: Literal["ok", "warning", "error"]
    text: str
    hint: str = ""


class Diagnosis(Record, frozen=True):
    findings: tuple[Finding, ...]
    search_path: tuple[str, ...]
    agents: tuple[AgentReport, ...]
