"""Allows a call, asks about it, or refuses it.

A policy such as `--allow all` answers with the choice whose kind is `allow_once`. A request that would lift any part
of the sandbox has no choice of that kind, so only a person can grant it.
"""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from splashdeck.agent.client import Call
from splashdeck.agent.context import Context
from splashdeck.agent.safety import commands
from splashdeck.agent.safety.bounds import Bounds
from splashdeck.agent.safety.grants import add_grant, grants_in
from splashdeck.agent.safety.shell import Leave, Shell
from splashdeck.agent.tools.base import Action, Tool, ToolError
from splashdeck.model.controls import OptionValue
from splashdeck.model.problems import DeckError
from splashdeck.model.sandbox import GrantKind
from splashdeck.model.tools import TOOLS, TurnTerms, is_enabled, require_known
from splashdeck.model.transcript import Choice
from splashdeck.system.paths import DataFolder
from splashdeck.system.sandbox.confinement import HAS_A_SANDBOX

_MODES = (
    OptionValue("read-only", "Read-only", "Reads, and runs commands that can change nothing"),
    OptionValue("ask", "Ask", "Asks before each edit and command"),
    OptionValue("auto", "Auto", "Edits, and runs sandboxed commands, without asking"),
)
_UNSAFE = OptionValue("unsafe", "Unsafe", "No sandbox, no limit on paths, and no asking")
_READ_ONLY = "The mode is read-only, so this is refused. Say what you would do; the user can change the mode."
_SANDBOX = (
    "Commands run in a sandbox, with no network and no credentials. They can write in a temporary folder, which is "
    "for commands alone, and {}."
)
_LIFTING = "A command that needs more (an install, {}) can set network or elevated, which the user must then allow."
_NO_SANDBOX = "There is no sandbox here, so the user must allow each command. Use the other tools where they will do."
_LABEL_CHARS = 60


@dataclass(frozen=True)
class _Request:
    why: str = ""
    kind: GrantKind | None = None
    """None if it can be granted only once."""
    subjects: Sequence[str] = ()
    lifts: bool = False
    """It would lift the sandbox, or a part of it."""


class Gate:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.bounds = Bounds(context)
        self.shell = Shell(context, self.bounds)
        self.modes = (*_MODES, _UNSAFE) if context.unsafe else _MODES
        self.mode: str = _UNSAFE.id if context.unsafe else context.handed.settings.builtin.mode
        """The session's own."""
        self._terms, self._turn_mode = TurnTerms(), ""
        self._granted: set[tuple[GrantKind, str]] = set()

    @property
    def is_unsafe(self) -> bool:
        return self.mode_now == _UNSAFE.id

    @property
    def mode_now(self) -> str:
        return self._turn_mode or self.mode

    def choose(self, mode: str) -> None:
        """It holds at once, whatever the flags of the turn under way."""
        self.mode, self._turn_mode = mode, ""

    def begin_turn(self, terms: TurnTerms) -> None:
        self._terms, self._turn_mode = terms, _UNSAFE.id if terms.unsafe else terms.tools.mode or ""
        if terms.unsafe:
            self._context.client.notice("warning", "This turn is unsafe: it has no sandbox, and asks nothing.")

    def require_known(self, tools: Sequence[Tool]) -> None:
        require_known(self._terms.tools, dict.fromkeys((*TOOLS, *(tool.name for tool in tools))))

    def offered(self, tools: list[Tool]) -> list[Tool]:
        """Those that the model is told of."""
        return [tool for tool in tools if is_enabled(tool.name, self._terms.tools, self.mode_now)]

    def listing(self, tools: list[Tool]) -> str:
        """In Markdown."""
        on = {tool.name for tool in self.offered(tools)}
        rows = (f"- `{tool.name}`{'' if tool.name in on else ' (off)'}" for tool in tools)
        return "\n".join((f"The mode is {self.mode_now}. The tools are:\n", *rows))

    def instructions(self) -> str:
        """For the system prompt."""
        if self.is_unsafe:
            return "There is no sandbox, and nothing is asked: take care."
        if not (HAS_A_SANDBOX and self.bounds.walls.enabled) and not self._context.handed.confined:
            lead = "The mode is read-only: look and explain, and change nothing. " * (self.mode_now == "read-only")
            return lead + _NO_SANDBOX
        if self.mode_now == "read-only":
            return f"The mode is read-only: look and explain, and change nothing. {_SANDBOX.format('nowhere else')}"
        if self._context.handed.confined:
            return f"{_SANDBOX.format('the working folder')} {_LIFTING.format('a download')}"
        return f"{_SANDBOX.format('the working folders, but not in .git')} {_LIFTING.format('git add or commit')}"

    def require_writable(self, path: Path) -> None:
        if self.mode_now == "read-only":
            raise ToolError(_READ_ONLY)
        if not self.is_unsafe:
            self.bounds.require_writable(path)

    def leave(self, *, network: bool, elevated: bool) -> Leave:
        """For a command that has just passed `check`."""
        return Leave(self.mode_now != "read-only", network, elevated or self.is_unsafe)

    async def check(self, call: Call) -> None:
        """Raises `ToolError`."""
        if (request := await self._judge(call)) and not await self._is_granted(request):
            await self._ask(call, request)
            await self._judge(call)  # the mode may have been narrowed meanwhile

    async def _judge(self, call: Call) -> _Request | None:
        """What must be granted first, if anything."""
        action = call.action
        if self.is_unsafe:
            return None
        missing = await self.shell.why_unconfined() if action.effect == "shell" else None
        if self.mode_now == "read-only" and (
            action.effect in ("write", "outside") or action.network or action.elevated
        ):
            raise ToolError(_READ_ONLY)
        for path in action.paths:
            self.require_writable(path) if action.effect == "write" else self.bounds.require_readable(path)
        match action.effect:
            case "shell":
                return self._judge_command(action, missing)
            case "outside":
                return _Request("", "tool", [call.tool])
            case _ if action.network or action.elevated:
                return _Request("It needs the network" if action.network else "It is not confined", lifts=True)
            case "write":
                return None if self.mode_now == "auto" else _Request("", "edit", ["edits"])
            case "read" if outside := [path for path in action.paths if self.bounds.place(path) == "outside"]:
                return _Request("It is outside the working folders", "read", list(map(str, outside)))
            case _:
                return None

    def _judge_command(self, action: Action, missing: str | None) -> _Request | None:
        danger = commands.danger(action.command)
        if missing is not None:
            return _Request(f"There is no sandbox for it. {missing.rstrip('.')}", lifts=self.mode_now == "read-only")
        if action.elevated:
            # Never for longer: the model could change the script that such a grant names.
            return _Request("It would run outside the sandbox, with your files, logins and network", lifts=True)
        if action.network:
            if danger:
                return _Request(f"{danger}, and would have the network", lifts=True)
            return _Request("It would have the network", "network", [commands.exactly(action.command)], lifts=True)
        if self.mode_now == "read-only":
            return None
        if danger:
            return _Request(danger)
        return None if self.mode_now == "auto" else _Request("", "command", commands.subjects(action.command))

    async def _is_granted(self, request: _Request) -> bool:
        if request.kind is None:
            return False
        handed = self._context.handed
        # Read anew each time, so that a revocation holds at once.
        stored = (
            handed.grants if handed.confined else await asyncio.to_thread(grants_in, self._data, self.bounds.project)
        )
        known = self._granted | {(grant.kind, grant.subject) for grant in stored}

        def covering(subject: str) -> list[str]:
            return [subject, *(map(str, Path(subject).parents) if request.kind == "read" else ())]

        return all(any((request.kind, each) in known for each in covering(subject)) for subject in request.subjects)

    async def _ask(self, call: Call, request: _Request) -> None:
        action, handed = call.action, self._context.handed
        choices = [Choice("once", "Allow once", "allow_always" if request.lifts else "allow_once")]
        if request.kind:
            choices.append(Choice("session", f"Allow {self._named(request)} for this session", "allow_always"))
            if request.kind != "edit" and handed.keeps and not handed.confined:
                choices.append(
                    Choice("project", f"Always allow {self._named(request)} in this project", "allow_always")
                )
        title = f"{action.title}\n{request.why}." if request.why else None
        choice = await self._context.client.permit(call, [*choices, Choice("no", "Deny", "reject_once")], title)
        if not (choice and choice.allows):
            raise ToolError(
                "The user did not allow this. Do not try it another way: go on without it, or say what you need."
            )
        if request.kind and choice.id == "session":
            self._granted |= {(request.kind, subject) for subject in request.subjects}
        elif request.kind and choice.id == "project":
            try:
                for subject in request.subjects:
                    add_grant(self._data, self.bounds.project, request.kind, subject)
            except (OSError, DeckError, UnicodeError) as error:
                self._context.client.notice("warning", f"The grant could not be saved, so it holds only once: {error}")

    def _named(self, request: _Request) -> str:
        if request.kind == "edit":
            return "edits"
        if request.kind == "read":
            return f"reading this {'folder' if all(map(os.path.isdir, request.subjects)) else 'file'}"
        names = ", ".join(f"“{subject}”" for subject in request.subjects)
        if len(names) > _LABEL_CHARS or "\n" in names:
            is_exact = not any(subject.endswith(" …") for subject in request.subjects)
            names = "this command" if is_exact and not request.subjects[1:] else "each of these commands"
        return f"{names} with the network" if request.kind == "network" else names

    @property
    def _data(self) -> DataFolder:
        return DataFolder(Path(self.bounds.walls.data))
