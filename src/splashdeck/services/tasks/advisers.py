"""Whom a task that is stuck can turn to: the user, and an analyst in a fresh session."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from splashdeck.git.repository import commit_tree
from splashdeck.model.base import now
from splashdeck.model.changes import Noted
from splashdeck.model.decisions import Advised, Analysis
from splashdeck.model.evidence import Evidence
from splashdeck.model.forms import Reply
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.stages import Hand
from splashdeck.model.steering import GUIDANCE, analysis_in_words, analysis_request, analyst, question
from splashdeck.model.task_rules import WAITING, most_passes
from splashdeck.model.tasks import Progress, Spent
from splashdeck.model.trajectory import Decision, Pass
from splashdeck.model.words import passes
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.queue import TaskQueue
from splashdeck.services.tasks.steps import Steps


@dataclass(frozen=True)
class Advisers:
    core: Core
    projects: Projects
    sessions: Sessions
    router: Router
    queue: TaskQueue
    steps: Steps

    @contextlib.asynccontextmanager
    async def waiting(self) -> AsyncIterator[None]:
        """Meanwhile the task has no place in the queue, and its clock stands. It comes back if it owes a pass."""
        steps = self.steps
        with steps.budget.paused():
            await steps.book.write(replace(steps.task, state="working", progress=Progress(WAITING)))
            self.queue.leave(steps.id)
            yield
            if steps.task.owed and not (admitted := self.queue.come_back(steps.id)).is_set():
                await steps.book.write(replace(steps.task, state="queued"))
                await admitted.wait()

    async def guidance(self, decision: Decision, so_far: Sequence[Pass], policy: Policy) -> str | None:
        """None if the user would have it stop."""
        steps, last = self.steps, so_far[-1]
        asked = question(decision, so_far, passes(most_passes(steps.task) - last.number))
        reply: Reply = "cancelled"
        # An agent's leaving withdraws all of its session's questions, and this one is not the agent's.
        while reply == "cancelled":
            reply = await steps.conversation.questions.ask(asked, policy)
        if isinstance(reply, str):
            return None
        text, by_hand = str(reply.get(GUIDANCE, "")).strip(), await steps.workspace.snapshot() != last.tree
        await steps.book.write(steps.task, Advised(now(), last.number, text, by_hand=by_hand))
        return text

    async def analysis(self, evidence: Sequence[Evidence], so_far: Sequence[Pass]) -> str:
        """Empty if there is none, which ends nothing."""
        steps, writer, last = self.steps, self.steps.conversation.record.session, so_far[-1]
        hand = analyst(steps.contract, writer)
        progress = Progress(f"Getting a fresh analysis, by {hand.agent}", began=steps.budget.began)
        await steps.book.write(replace(steps.task, state="working", progress=progress))
        advised = Advised(now(), last.number, "", hand)

        def note(session: str) -> None:
            nonlocal advised
            advised = replace(advised, session=session)
            steps.conversation.changed(Noted("info", f"The work is stuck. It is analysed in session `{session}`."))

        def count(spent: Spent) -> None:
            nonlocal advised
            advised = replace(advised, seconds=spent.seconds, tokens=spent.tokens, cost=spent.cost)
            advised = replace(advised, currency=spent.currency)
            charge(spent)

        # The stored request, since a secret in it was not meant for this agent's provider.
        text = analysis_request(steps.task.contract.request, evidence, so_far)
        with steps.budget.charging() as charge:
            consulting = asyncio.create_task(self._consult(hand, text, last, note, count))
            try:
                overspent = await steps.budget.watch(consulting)
            finally:
                consulting.cancel()
                await asyncio.wait([consulting])
        match overspent or consulting.result():
            case Problem(message=message):
                advised = replace(advised, problem=message)
            case analysis:
                advised = replace(advised, text=analysis_in_words(analysis))
        await steps.book.write(steps.task, replace(advised, at=now()))
        return advised.text

    async def _consult(
        self, hand: Hand, text: str, last: Pass, on_session: Callable[[str], None], on_spent: Callable[[Spent], None]
    ) -> Analysis | Problem:
        from splashdeck.model.submissions import Kind
        from splashdeck.services.submissions.consulting import consult

        steps, writer = self.steps, self.steps.conversation.record.session
        try:
            channel = await self.router.channel_beside(writer, hand.agent, steps.caller)
            commit = await commit_tree(steps.workspace.git, last.tree, last.found.base, "The work so far\n")
        except DeckError as error:
            return error.problem
        consulted = await consult(
            self.core,
            self.sessions,
            Kind("analysis", Analysis),
            text,
            steps.caller,
            hand=hand,
            folder=self.projects[writer.project].folder,
            commit=commit,
            title=f"Analysis: {steps.task.title}",
            unseen=writer.place.unseen if writer.place else (),
            channel=channel,
            inherited=writer.strangers_head,
            on_session=on_session,
            on_spent=on_spent,
        )
        result = consulted.value or consulted.problem
        assert result
        return result
