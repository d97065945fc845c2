"""The one loop: attempt, snapshot, verify, decide."""

import asyncio
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.model.checks import Verification
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.repair import reason_for_giving_up
from splashdeck.model.task_rules import cancellation, giving_up, interruption, seen_as
from splashdeck.model.tasks import Spent, TaskState
from splashdeck.model.turns import Turn
from splashdeck.services.faults import problem_from
from splashdeck.services.tasks.deciding import Decider
from splashdeck.services.tasks.steps import Attempts, Overspent, Steps
from splashdeck.system.space import problem_of

_SAVING_SECONDS = 30


class Halt(NamedTuple):
    state: TaskState
    problem: Problem
    by_agent: bool = False


class TaskRun:
    """One run of the loop. Without `attempts`, it only checks the work that is there."""

    def __init__(
        self, steps: Steps, decider: Decider, attempts: Attempts | None, admitted: asyncio.Event | None
    ) -> None:
        self._steps = steps
        self._decider = decider
        self.attempts = attempts
        self._admitted = admitted
        self._halt: Halt | None = None
        self.done = asyncio.create_task(self._run())

    @property
    def spent(self) -> Spent:
        return self._steps.budget.spent

    def charge(self, more: Spent) -> None:
        """For work that its agent has delegated."""
        self._steps.budget.meter.add(more)
        self._steps.budget.review()

    async def stop(self, *, by_user: bool) -> None:
        id = self._steps.id
        halt = Halt("cancelled", cancellation(id)) if by_user else Halt("interrupted", interruption(self._steps.task))
        self._halt = self._halt or halt
        self._steps.budget.cut_short()
        await asyncio.wait([self.done])

    async def _run(self) -> None:
        steps, saving = self._steps, asyncio.create_task(self._keep_saving())
        try:
            async with steps.budget.holding():
                await self._begin()
                halt = await self._passes()
        except TimeoutError:
            halt = self._halt or self._ran_out(steps.budget.late, in_turn=steps.conversation.in_turn)
        except Overspent as error:
            halt = self._halt or self._ran_out(error.problem, in_turn=True)
        except Exception as error:
            stopped = _stopped_by(problem_from(error, f"Task {steps.id}"))
            halt = self._halt or stopped
        finally:
            saving.cancel()
        try:
            await self._wind_up(halt)
        except (DeckError, OSError) as error:
            halt = halt or Halt("failed", problem_of(error))
        finally:
            steps.conversation.watchers.discard(steps.budget.count)
            if halt := halt or self._halt:
                await steps.book.halt(steps.id, halt.state, halt.problem, by_agent=halt.by_agent)
            else:
                await steps.book.conclude(replace(steps.task, state="finished"))

    def _ran_out(self, problem: Problem, *, in_turn: bool) -> Halt:
        """A worker that took over had only what was left, and one that never got its prompt had nothing."""
        task = self._steps.task
        return Halt("failed", problem, by_agent=in_turn and task.entry is not None and not task.former)

    async def _keep_saving(self) -> None:
        """So that a crash forgets little of what a long turn has used."""
        while self._admitted and await self._admitted.wait():
            await asyncio.sleep(_SAVING_SECONDS)
            self._steps.book.put(self._steps.task)

    async def _begin(self) -> None:
        if self._admitted:
            await self._admitted.wait()
        if self._halt:
            raise DeckError(self._halt.problem)
        self._steps.budget.begin()
        if tenancy := self._steps.tenancy:
            await tenancy.take_up(self._steps.id, self._steps.conversation.record, self._steps.workspace)
        if self.attempts and self.attempts.prompt:
            self._steps.set_up()
            if not self._steps.task.passes:
                await self._steps.try_models()

    async def _wind_up(self, halt: Halt | None) -> None:
        steps = self._steps
        if not steps.budget.has_begun:
            return
        await self._decider.settled()
        if self.attempts:
            match halt:
                case Halt("cancelled"):
                    await steps.conversation.stop()
                case Halt(state, problem) if state != "gave_up":
                    await steps.conversation.stop("interrupted" if state == "interrupted" else "failed", problem)
            await steps.conversation.disconnect()
            await steps.account()
        if steps.task.verification:
            # An agent may go on editing after its turn.
            tree = await steps.workspace.snapshot()
            await steps.book.write(seen_as(steps.task, tree))
        if steps.tenancy:
            await steps.tenancy.hand_back(steps.id, steps.conversation.record, steps.workspace)

    async def _passes(self) -> Halt | None:
        steps, attempts = self._steps, self.attempts
        if attempts is None:
            await steps.verify(await steps.workspace.snapshot(), None)
            return None
        # The files that a pass of the present worker began with, once this run has checked them.
        found: Verification | None = None
        while True:
            turn, worker = None, steps.task.session
            began = await steps.workspace.snapshot() if attempts.prompt and steps.task.passes > 1 else ""
            if attempts.prompt:
                # A pass that was cut off goes on under its number.
                turn = await steps.attempt(attempts, replace(steps.task, passes=steps.task.passes or 1))
            ending: Halt | str | None = await self._after_turn(turn, attempts) if turn else None
            if ending is None:
                tree = await steps.written(attempts)
                if not (found and found.tree == tree):
                    found = await steps.verify(tree, turn)
                ending = await self._decider.after(found, turn, attempts.policy, began)
            if not isinstance(ending, str):
                return ending
            found = steps.task.verification if steps.task.session == worker else None
            attempts = Attempts(attempts.policy, ending)

    async def _after_turn(self, turn: Turn, attempts: Attempts) -> Halt | str | None:
        """None where its files are to be checked, and a brief where the task has gone to another worker."""
        steps, escalation = self._steps, self._decider.escalation
        if turn.is_cut:
            problem = turn.problem or Problem("failed", "The agent failed.")
            if not (limit := steps.conversation.record.session.limit):
                return self._halt or _stopped_by(problem, by_agent=turn.outcome == "failed")
            brief = await escalation.after_turn("limit", "ran out of credit" if limit.unpaid else "")
            return brief or _stopped_by(escalation.explained(problem))
        if reason := reason_for_giving_up(turn.text, attempts.prompt):
            brief = await escalation.after_turn("gave_up", reason)
            return brief or Halt("gave_up", escalation.explained(giving_up(steps.id, reason)))
        return None


def _stopped_by(problem: Problem, *, by_agent: bool = False) -> Halt:
    return Halt("blocked", problem) if problem.kind == "blocked" else Halt("failed", problem, by_agent)
