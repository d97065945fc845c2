"""A session that is open in the daemon: one turn at a time, from prompt to outcome."""

import asyncio
import contextlib
import time
from dataclasses import dataclass, field

from msgspec.structs import replace

from splashdeck.engines.base import Engine
from splashdeck.model.changes import Change, CommandsChanged, Noted, OptionsChanged, Titled, ToolChanged, UsageChanged
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import AGENT_TITLE_CHARS, state_after, title_from
from splashdeck.model.transcript import Choice, Outcome, ToolCall, TurnEnd
from splashdeck.model.turns import Turn, checked_prompt, denial, judge_turn
from splashdeck.services.core import Core
from splashdeck.services.sessions.approvals import Approvals
from splashdeck.services.sessions.folding import Folding
from splashdeck.services.sessions.link import Link
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.transcript import Transcript
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import require_folder

CANCEL_SECONDS = 3.0
"""How long an agent has to honour a cancel. With a second between SIGTERM and SIGKILL, Stop takes under five."""

Ending = tuple[Outcome, Problem | None]


@dataclass
class _Running:
    """The turn under way."""

    policy: Policy
    over: asyncio.Event = field(default_factory=asyncio.Event)
    stopped_as: Ending | None = None
    commands: list[int] = field(default_factory=list)
    """The commands that were running when it was stopped."""


class Conversation:
    def __init__(self, core: Core, record: SessionRecord, last_entry: int) -> None:
        self._core = core
        self.record = record
        self.transcript = Transcript(core, record.session.id, last_entry)
        self.approvals = Approvals(self.transcript, core.redactor, self._show_waiting)
        self.link = Link(core, record, self)
        self._folding = Folding(self.transcript, core.redactor, record.session.folder)
        self._running: _Running | None = None

    @property
    def in_turn(self) -> bool:
        return self._running is not None

    def require_idle(self) -> None:
        if self._running:
            raise usage(
                "The agent is still in a turn.", f"Wait for it, or run: splashdeck cancel {self.record.session.id}"
            )

    async def prompt(
        self, text: str, policy: Policy, caller: CallerEnv, *, fresh: bool = False
    ) -> tuple[int, asyncio.Task[Turn]]:
        """Start a turn. Returns once the prompt is stored, with its entry's id and the turn to come."""
        checked_prompt(text)
        self.require_idle()
        running = self._running = _Running(policy)
        try:
            require_folder(self.record.session)
            if self.link.engine is None:
                self.record.update(draft=text)
            engine = await self.link.connect(caller, fresh=fresh)
            entry = self._folding.begin_turn(text)
            self.approvals.begin_turn(policy)
            title = self.record.session.title or title_from(entry.text)
            self.record.update(
                active=True,
                state="working",
                title=title,
                draft="",
                problem=None,
                agent_session=self.link.agent_session,
                opening=self.record.session.opening or entry.id,
            )
            await self.transcript.save()
        except BaseException:
            self._running = None
            running.over.set()
            state = self.record.session.state
            self.record.update(draft=text, state="idle" if state in ("working", "stopping") else state)
            raise
        return entry.id, self._core.background.start(self._play(running, engine, text))

    async def stop(self, outcome: Outcome = "cancelled", problem: Problem | None = None) -> None:
        """Cancel the turn, by force if need be. Returns once it is over."""
        running, engine = self._running, self.link.engine
        if engine is None:
            await self.link.close(gently=False)
        if running is None:
            self.approvals.end_turn()
            return
        if engine and running.stopped_as is None:
            running.stopped_as = outcome, problem
            asking = {permission.tool.id for permission in self.approvals.pending}
            tools = self._folding.open_tools()
            running.commands = [tool.id for tool in tools if tool.kind == "execute" and tool.id not in asking]
            self.record.update(state="stopping")
            engine.cancel()
            self.approvals.cancel_all()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(running.over.wait(), CANCEL_SECONDS)
            if not running.over.is_set() and self.link.engine:
                await self._end_by_force("The agent did not stop when asked, so its processes were ended.")
        await running.over.wait()

    async def disconnect(self) -> None:
        await self.link.close()
        # A new turn may have begun while the last agent was leaving.
        if self._running is None:
            self._settle()
            self._folding = Folding(self.transcript, self._core.redactor, self.record.session.folder)
            await self.transcript.rest()

    async def _play(self, running: _Running, engine: Engine, text: str) -> Turn:
        started = time.monotonic()
        try:
            try:
                stop = "cancelled" if running.stopped_as else await engine.prompt(text)
                await self._end_commands(running)
                answer = self._settle()
                ending = judge_turn(stop, answer, used_tools=self._folding.used_tools, output=engine.diagnostics())
            except DeckError as error:
                answer, ending = self._settle(), ("failed", error.problem)
            # Some agents report a cancelled turn as finished, and one a refused edit as a cancelled turn.
            outcome, problem = running.stopped_as or ending
            denied = tuple(self.approvals.denied)
            if denied and outcome in ("completed", "cancelled") and not running.stopped_as:
                problem = denial(denied, running.policy)
            problem = self._core.redactor.record(problem)
            self.transcript.add(lambda id: TurnEnd(id, outcome, round(time.monotonic() - started, 1), problem))
            state = state_after(outcome)
            fields = {"state": state, "outcome": outcome, "problem": None if state == "idle" else problem}
            saved = asyncio.gather(self.transcript.save(), self.record.update(active=True, **fields))
        finally:
            self._running = None
            running.over.set()
        await saved
        return Turn(outcome, answer, problem, self.approvals.granted, denied)

    async def _end_commands(self, running: _Running) -> None:
        """Agents show a cancelled command as completed, as failed, or as still running, which it then is."""
        commands = [tool for id in running.commands if isinstance(tool := self.transcript.live.get(id), ToolCall)]
        for command in commands:
            self.transcript.put(replace(command, status="cancelled"))
        if any(command.is_open for command in commands):
            await self._end_by_force("A command was still running after Stop, so the agent's processes were ended.")

    async def _end_by_force(self, why: str) -> None:
        self.changed(Noted("warning", why))
        await self.link.close(gently=False)

    def _settle(self) -> str:
        self.approvals.end_turn()
        return self._folding.end_turn()

    def _show_waiting(self) -> None:
        state = "waiting" if self.approvals.pending else "working" if self._running else "idle"
        if self.record.session.state in ("working", "waiting", "idle") and state != self.record.session.state:
            self.record.update(state=state)

    # What the engine reports

    def changed(self, change: Change) -> None:
        match change:
            case OptionsChanged(options):
                self.record.update_controls(options=options)
            case CommandsChanged(commands):
                self.record.update_controls(commands=commands)
            case UsageChanged(figures):
                self.record.update_usage(figures)
            case Titled(title):
                if not self.record.session.own_title:
                    self.record.update(title=title_from(self._core.redactor.text(title), AGENT_TITLE_CHARS))
            case _:
                self._folding.fold(change)

    async def permit(self, tool: ToolChanged, choices: tuple[Choice, ...]) -> str | None:
        call = self._folding.tool(tool)
        choice = await self.approvals.request(self.record.session, call, self._folding.paths_of(call), choices)
        return choice.id if choice else None

    def lost(self, error: DeckError) -> None:
        was_idle = self.link.engine is not None and self._running is None
        self.link.lose(error)
        if was_idle:
            self._settle()
            self.record.update(state="failed", problem=error.problem)
        self.record.update(connected=False)
