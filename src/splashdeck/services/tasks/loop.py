"""The one loop: attempt, snapshot, verify, decide."""

import asyncio
import logging

from msgspec.structs import replace

from splashdeck.git.repository import pin
from splashdeck.model.base import now
from splashdeck.model.problems import DeckError, Problem, failed
from splashdeck.model.task_rules import interruption, repair_prompt, seen_as
from splashdeck.model.tasks import Attempted, Contract, Limits, Task, TaskState
from splashdeck.model.transcript import Origin
from splashdeck.model.turns import Turn, denial
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.workspace import Workspace
from splashdeck.verify.bench import Subject
from splashdeck.verify.verifier import Verifier

_RECORDING_SECONDS = 5

_log = logging.getLogger(__name__)


class TaskRun:
    """One run of the loop. With no request to send, it only checks the work that is there."""

    def __init__(
        self,
        id: str,
        contract: Contract,
        book: TaskBook,
        conversation: Conversation,
        workspace: Workspace,
        verifier: Verifier,
        caller: CallerEnv,
        *,
        attempts: bool,
    ) -> None:
        self._id = id
        self._contract = contract
        """As it was given. The book's copy is redacted."""
        self._book = book
        self._conversation = conversation
        self._workspace = workspace
        self._verifier = verifier
        self._caller = caller
        self.attempts = attempts
        # A limit that the agent used up must not keep its work from ever being checked.
        seconds = contract.limits.seconds if attempts else max(contract.limits.seconds, Limits().seconds)
        hint = "Raise --timeout." if attempts else ""
        self._until = asyncio.get_running_loop().time() + seconds
        self._late = Problem("failed", f"The task ran out of time after {seconds:g} s.", hint)
        self._deadline: asyncio.Timeout | None = None
        self._halt: tuple[TaskState, Problem] | None = None
        self.done = asyncio.create_task(self._run())

    @property
    def _task(self) -> Task:
        return self._book[self._id]

    async def stop(self, *, by_user: bool) -> None:
        cancelled = Problem("failed", "It was cancelled.", f"To check what is there, run: splashdeck verify {self._id}")
        self._halt = self._halt or (("cancelled", cancelled) if by_user else ("interrupted", interruption(self._id)))
        self._move_deadline(0)
        await asyncio.wait([self.done])

    def _move_deadline(self, when: float) -> None:
        if self._deadline and not self._deadline.expired():
            self._deadline.reschedule(0 if self._halt else when)

    async def _run(self) -> None:
        halt = None
        try:
            async with asyncio.timeout_at(0 if self._halt else self._until) as self._deadline:
                await self._passes()
        except TimeoutError:
            halt = self._halt or ("failed", self._late)
        except DeckError as error:
            halt = self._halt or ("blocked" if error.problem.kind == "blocked" else "failed", error.problem)
        except Exception as error:
            _log.exception("Task %s failed", self._id)
            halt = "failed", Problem("failed", f"Internal error: {type(error).__name__}.", "See daemon.log.")
        self._deadline = None
        try:
            await self._wind_up(halt)
        except DeckError as error:
            halt = halt or ("failed", error.problem)
        finally:
            halt = halt or self._halt
            await (
                self._book.halt(self._id, *halt) if halt else self._book.write(replace(self._task, state="finished"))
            )

    async def _wind_up(self, halt: tuple[TaskState, Problem] | None) -> None:
        if self.attempts:
            match halt:
                case ("cancelled", _):
                    await self._conversation.stop()
                case (state, problem):
                    await self._conversation.stop("interrupted" if state == "interrupted" else "failed", problem)
            await self._conversation.disconnect()
        if self._task.verification:
            # An agent may go on editing after its turn.
            await self._book.write(seen_as(self._task, await self._workspace.snapshot()))

    async def _passes(self) -> None:
        prompt = self._contract.request if self.attempts else None
        turn, checked = None, None
        while True:
            if prompt:
                turn = await self._attempt(prompt)
            tree = await self._workspace.snapshot()
            if tree == checked:
                return
            await self._verify(checked := tree, turn)
            if not (self.attempts and (prompt := repair_prompt(self._task))):
                return

    async def _attempt(self, prompt: str) -> Turn:
        await self._book.write(replace(self._task, state="working", passes=self._task.passes + 1))
        origin: Origin = "turn" if prompt is self._contract.request else "splashdeck"
        _, playing = await self._conversation.prompt(prompt, self._contract.policy, self._caller, origin=origin)
        turn = await asyncio.shield(playing)
        await self._book.write(
            replace(self._task, denied=(*self._task.denied, *turn.denied)),
            Attempted(now(), self._task.passes, turn.outcome, turn.granted, turn.denied),
        )
        if turn.outcome in ("failed", "interrupted"):
            raise DeckError(turn.problem) if turn.problem else failed("The agent failed.")
        return turn

    async def _verify(self, tree: str, turn: Turn | None) -> None:
        await self._book.write(replace(self._task, state="verifying"))
        workspace = self._workspace
        base = await workspace.base() or self._contract.base
        subject = Subject(workspace.original, workspace.subfolder, base, tree, await workspace.left_out(), self._until)
        await pin(workspace.git, f"{self._id}/{tree}", tree)
        # The verifier ends a late check itself, and needs a moment more to record what it printed.
        self._move_deadline(self._until + _RECORDING_SECONDS)
        found = await self._verifier.verify(subject, self._contract.checks)
        if not found.changed and turn and turn.outcome == "empty":
            found = replace(found, reason="The agent ended its turn with no output, and changed nothing.")
        await self._book.write(seen_as(replace(self._task, verification=found), tree), found)
        if any(result.timed_out for result in (*found.results, *found.base_results)):
            raise DeckError(self._late)
        self._move_deadline(self._until)
        if found.problem:
            raise DeckError(found.problem)
        if not found.changed and turn and turn.denied:
            raise DeckError(denial(turn.denied, self._contract.policy))
