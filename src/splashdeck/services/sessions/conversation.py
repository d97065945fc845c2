"""A session that is open in the daemon: one turn at a time, from prompt to outcome."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from msgspec.structs import replace

from splashdeck.engines.base import Engine
from splashdeck.model.attachments import Attachment, sightless
from splashdeck.model.changes import (
    AbilitiesChanged,
    Asked,
    Change,
    CommandsChanged,
    Exchanged,
    Forkable,
    Noted,
    OptionsChanged,
    Titled,
    ToolChanged,
    UsageChanged,
)
from splashdeck.model.forms import Reply
from splashdeck.model.loan_rules import require_not_lent
from splashdeck.model.permissions import Policy, choose, for_reading
from splashdeck.model.problems import DeckError, Problem, failed, usage
from splashdeck.model.prompts import Prompt
from splashdeck.model.recap import without_prefaces
from splashdeck.model.sessions import AGENT_TITLE_CHARS, state_after
from splashdeck.model.submissions import is_submission
from splashdeck.model.tools import ToolTerms, TurnTerms
from splashdeck.model.transcript import Choice, Origin, Outcome, Request, TurnEnd
from splashdeck.model.turns import Turn, checked_prompt
from splashdeck.model.words import title_from
from splashdeck.services.agents.tool_terms import require_terms, takes_terms
from splashdeck.services.core import Core
from splashdeck.services.sessions.approvals import Approvals
from splashdeck.services.sessions.attachments import Attachments
from splashdeck.services.sessions.dispatch import Dispatch
from splashdeck.services.sessions.folding import Folding
from splashdeck.services.sessions.link import Link
from splashdeck.services.sessions.memory import AgentMemory
from splashdeck.services.sessions.questions import Questions
from splashdeck.services.sessions.queue import PromptQueue
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.running import Running
from splashdeck.services.sessions.transcript import Transcript
from splashdeck.services.sessions.turn_trees import TurnSnapshots
from splashdeck.services.sessions.wire_log import RESTING_BYTES, WireLog
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import require_folder
from splashdeck.store.database import Unsaved, saved_later

_STEER_SECONDS = 30


class Conversation:
    def __init__(self, core: Core, record: SessionRecord, last_entry: int) -> None:
        self._core = core
        self.record = record
        self.transcript = Transcript(core, record.session.id, last_entry, lambda: record.watchers > 0)
        self.approvals = Approvals(self.transcript, core.redactor, self._show_waiting)
        self.link = Link(core, record, self)
        self.questions = Questions(self.transcript, core.redactor, self._show_waiting)
        self.attachments = Attachments(core, record)
        self.queue = PromptQueue(record, core.redactor)
        self.dispatch = Dispatch(self, core.background)
        self.memory = AgentMemory(core, self)
        self.log = WireLog(core.redactor)
        self.snapshots = TurnSnapshots(core, record)
        self.folding = self._new_folding()
        self.watchers: set[Callable[[Change], None]] = set()
        self._running: Running | None = None
        self._pause = asyncio.Lock()
        self._pauser: object = None

    @property
    def pending(self) -> tuple[Request, ...]:
        """What waits for the user, oldest first."""
        requests: tuple[Request, ...] = (*self.approvals.pending, *self.questions.pending)
        return tuple(sorted(requests, key=lambda request: request.id))

    @property
    def in_turn(self) -> bool:
        return self._running is not None

    def require_idle(self) -> None:
        require_not_lent(self.record.session)
        if self._running:
            raise usage(
                "The agent is still in a turn.", f"Wait for it, or run: splashdeck cancel {self.record.session.id}"
            )

    @contextlib.asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Refuses in a turn, and makes a prompt that comes meanwhile wait. A task may enter it again."""
        if self._pauser is asyncio.current_task():
            yield
            return
        self.require_idle()
        async with self._pause:
            self._pauser = asyncio.current_task()
            try:
                yield
            finally:
                self._pauser = None

    async def prompt(
        self,
        text: str,
        policy: Policy,
        caller: CallerEnv,
        *,
        fresh: bool = False,
        unsafe: bool = False,
        attachments: tuple[Attachment, ...] = (),
        needs_sight: bool = False,
        origin: Origin = "turn",
        notes: tuple[str, ...] = (),
        on_stored: Callable[[], Awaitable[None]] | None = None,
    ) -> tuple[int, asyncio.Task[Turn]]:
        """Start a turn. Returns once the prompt is stored, with its entry's id and the turn to come.

        A prompt from the queue gives `on_stored`, which takes it out of there before the agent is sent it.
        An agent that takes no images is given them as files, unless the prompt `needs_sight`.
        """
        checked_prompt(text, attached=bool(attachments))
        self.require_idle()
        self.record.require_no_rewind()
        if (session := self.record.session).in_place and session.in_place.left:
            message = "This session is a task's, in your own folder. Outside the task, its edits would pass for yours."
            raise usage(message, f"Run: splashdeck resume {session.task} PROMPT")
        if self.record.session.is_read_only:
            policy = for_reading(policy, takes_terms=takes_terms(session.agent))
        running = self._running = Running(self, policy, caller)
        draft, entry = self.record.session.draft if on_stored else text, None
        try:
            async with self._pause:
                require_folder(self.record.session)
            if (terms := TurnTerms(policy.tools or ToolTerms(), unsafe)) != TurnTerms():
                require_terms(terms, self.record.session.agent, await self._core.environments.of(caller))
            if self.link.engine is None:
                self.record.update(draft=draft)
            self.approvals.begin_turn(policy)
            engine = await self.link.connect(caller, fresh=fresh)
            self.approvals.confined(self.link.is_confined)
            await self.link.fit(engine, policy)
            if needs_sight and any(one.image for one in attachments) and not self.record.controls.abilities.images:
                raise DeckError(sightless(self.record.session.agent_name))
            # A check's output is no place to look for mentions.
            prompt = await self.attachments.prompt(text, attachments, mentioning=origin != "splashdeck")
            entry = self.folding.begin_turn(text, attachments, origin)
            self._note_unseen(attachments)
            title = self.record.session.title or title_from(entry.text) or attachments[0].name
            self.record.update(
                active=True,
                state="stopping" if running.stopped_as else "working",
                last_turn=None,
                reviewed=None,
                title=title,
                draft="",
                problem=None,
                opening=self.record.session.opening or entry.id,
            )
            await self.transcript.save()
            if on_stored:
                await on_stored()
        except BaseException as error:
            if entry and isinstance(error, Unsaved):
                # It will be stored once there is room, and must not look as if the agent had it.
                unsent = replace(error.problem, message=f"The prompt was not sent. {error.problem.message}")
                self.transcript.add(lambda id: TurnEnd(id, "failed", problem=unsent))
            self._end_requests()
            self.queue.hold("A prompt could not be sent.")
            self._running = None
            running.over.set()
            state = self.record.session.state
            self.record.update(draft=draft, state="idle" if state in ("working", "stopping") else state)
            raise
        prompt = replace(prompt, notes=notes, terms=terms)
        playing = self._core.background.start(self._play(running, engine, prompt, entry.id))
        # Whoever waits for the turn is told if its end is not stored yet. Most turns have nobody.
        playing.add_done_callback(_unless_unsaved)
        return entry.id, playing

    async def steer(self, text: str, attachments: tuple[Attachment, ...]) -> int | None:
        """Add a prompt to the turn under way, and return its entry. None if no turn can take it."""
        prompt = await self.attachments.prompt(text, attachments)
        running, engine = self._running, self.link.engine
        if not (running and engine and running.sent) or running.stopped_as:
            return None
        try:
            async with asyncio.timeout(_STEER_SECONDS):
                if not await engine.steer(prompt):
                    return None
        except TimeoutError:
            name = self.record.session.agent_name
            raise failed(f"{name} did not say whether it took the prompt.", "Watch what it does next.") from None
        entry = self.folding.add_prompt(text, attachments, "steer")
        self._note_unseen(attachments)
        # The agent has it, so an error would have it sent twice.
        with saved_later():
            await self.transcript.save()
        return entry.id

    async def stop(self, outcome: Outcome = "cancelled", problem: Problem | None = None) -> None:
        """Cancel the turn, by force if need be. Returns once it is over."""
        running, engine = self._running, self.link.engine
        self.queue.hold(problem.message if problem else "You stopped the agent.")
        if engine is None:
            await self.link.close(gently=False)
        if running is None:
            self._end_requests()
            return
        if engine and running.stopped_as is None:
            await running.stop(engine, outcome, problem)
        await running.over.wait()

    async def disconnect(self) -> None:
        await self.link.close()
        # A new turn may have begun while the last agent was leaving.
        if self._running is None:
            self.settle()
            self.folding = self._new_folding()
            self.attachments.take_back()
            self.log.trim(RESTING_BYTES)
            await self.transcript.rest()

    async def _play(self, running: Running, engine: Engine, prompt: Prompt, entry: int) -> Turn:
        started = time.monotonic()
        try:
            turn = await running.play(engine, prompt, entry)
            outcome, problem = turn.outcome, self._core.redactor.record(turn.problem)
            self.transcript.add(lambda id: TurnEnd(id, outcome, round(time.monotonic() - started, 1), problem))
            state = state_after(outcome)
            fields = {"state": state, "outcome": outcome, "problem": None if state == "idle" else problem}
            saved = asyncio.gather(
                self.transcript.save(), self.record.update(active=True, limit=running.limit, **fields)
            )
        finally:
            self._running = None
            running.over.set()
        self.snapshots.after(running.caller)
        if outcome != "completed":
            self.queue.hold("The last turn did not finish.")
        self.dispatch.go_on()
        await saved
        return replace(turn, problem=problem)

    def settle(self) -> str:
        """End what is still open, and return the agent's answer."""
        self._end_requests()
        return self.folding.end_turn()

    def _end_requests(self) -> None:
        self.approvals.end_turn()
        self.questions.cancel_all()

    def _new_folding(self) -> Folding:
        return Folding(self.transcript, self._core.redactor, self.record.session.folder, self.attachments.keep_image)

    def _note_unseen(self, attachments: tuple[Attachment, ...]) -> None:
        if any(attachment.image for attachment in attachments) and not self.record.controls.abilities.images:
            self.changed(Noted("warning", f"{self.record.session.agent_name} takes no images, so it was given a file."))

    def _show_waiting(self) -> None:
        self.record.note_request(next(iter(self.pending), None))
        state = "waiting" if self.pending else "working" if self._running else "idle"
        if self.record.session.state in ("working", "waiting", "idle") and state != self.record.session.state:
            self.record.update(state=state)

    # What the engine reports

    def changed(self, change: Change) -> None:
        for watch in self.watchers:
            watch(change)
        match change:
            case Exchanged():
                self.log.add(change)
            case AbilitiesChanged(abilities):
                self.record.update_controls(abilities=abilities)
            case OptionsChanged(options):
                self.record.update_controls(options=options)
            case CommandsChanged(commands):
                self.record.update_controls(commands=commands)
            case UsageChanged(figures):
                self.record.update_usage(figures)
            case Forkable():
                self.memory.reached(change)
            case Titled(title):
                if not self.record.session.own_title and (title := without_prefaces(title)):
                    self.record.update(title=title_from(self._core.redactor.text(title), AGENT_TITLE_CHARS))
            case _:
                self.folding.fold(change)

    async def permit(self, tool: ToolChanged, choices: tuple[Choice, ...]) -> str | None:
        call = self.folding.tool(tool)
        if self.link.desk and is_submission(call, tool.key) and (once := choose(choices, allow=True)):
            return once.id
        choice = await self.approvals.request(self.record.session, call, self.folding.paths_of(call), choices)
        return choice.id if choice else None

    async def ask(self, question: Asked) -> Reply:
        return await self.questions.ask(question, self.approvals.policy)

    def lost(self, error: DeckError) -> None:
        was_idle = self.link.engine is not None and self._running is None
        self.link.lose(error)
        if was_idle:
            self.settle()
            self.record.update(state="failed", problem=error.problem)
        self.record.update(connected=False)


def _unless_unsaved(playing: asyncio.Task[Turn]) -> None:
    with contextlib.suppress(Unsaved, asyncio.CancelledError):
        playing.result()
