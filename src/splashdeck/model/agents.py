"""Agents as data, and what is known about one on this machine."""

from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem


class Agent(Record, frozen=True, forbid_unknown_fields=True):
    """A catalogue entry."""

    id: str
    name: str
    command: tuple[str, ...]
    engine: Literal["acp"] = "acp"
    env: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    package: str | None = None
    """A pinned npm package that provides the command, run by `npx` where it is not installed."""
    install: str = ""
    """How to get it, where there is no package."""
    node: str | None = None
    """The oldest Node.js that it runs on."""
    needs: tuple[str, ...] = ()
    """Other programs that it starts."""
    sign_in: str = ""
    """The command that signs in."""
    sign_in_check: tuple[str, ...] = ()
    """A command that exits with 0 when signed in, and with 1 when not."""
    asks: bool = True
    """False if it never asks for permission."""
    asking_modes: tuple[str, ...] = ()
    """Modes in which it asks before it acts. One that starts in any other is moved to the first."""
    mode: str | None = None
    """The user's own choice of starting mode."""
    asides: tuple[str, ...] = ()
    """Patterns of text that it sends as part of its answer, but is not. A group named `mode` gives a new mode."""
    markers: tuple[str, ...] = ()
    """Variables that it sets for its own child processes, and that must not reach another agent."""
    state_folders: tuple[str, ...] = ()
    """Where it keeps its settings and history."""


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
