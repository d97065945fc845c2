"""Moves a task to a new session of the next worker, in the same worktree."""

import asyncio
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.brief import REQUEST_CHARS
from splashdeck.model.changes import Noted
from splashdeck.model.checks import Verification
from splashdeck.model.escalation import brief_for, may_leave, moved, named_heir, why_leaving
from splashdeck.model.evidence import Escalated
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.route_words import nobody
from splashdeck.model.routes import Cause, Former
from splashdeck.model.sessions import Handed, Parent
from splashdeck.model.stages import Hand
from splashdeck.model.workers import Channel
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.router import Router
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import with_users_config
from splashdeck.services.tasks.book import TaskBook
from splashdeck.services.tasks.steps import Steps
from splashdeck.store.removal import remove_session
from splashdeck.system.redaction import MASK


class Heir(NamedTuple):
    hand: Hand
    channel: Channel | None


class Escalation:
    """Of one run."""

    def __init__(self, core: Core, projects: Projects, sessions: Sessions, router: Router, steps: Steps) -> None:
        self._core = core
        self._projects = projects
        self._sessions = sessions
        self._router = router
        self._steps = steps
        self._moving: asyncio.Task[None] | None = None
        self.obstacles = ""
        """Why nobody could take over, when it was last asked."""

    async def after_turn(self, cause: Cause, said: str) -> str | None:
        """For a worker that gave up or reached a limit. Gives the next one's brief, if there is such a worker."""
        steps = self._steps
        self.obstacles = ""
        heir = may_leave(steps.task, steps.conversation.record.session, cause) and await self.heir()
        return await self.hand_on(heir, cause, why_leaving(steps.task, cause, said)) if heir else None

    async def heir(self) -> Heir | None:
        steps, task, session = self._steps, self._steps.task, self._steps.conversation.record.session
        self.obstacles = ""
        if MASK in steps.contract.request:
            self.obstacles = "Its request held a secret, which was not stored."
            return None
        if hand := named_heir(task, session):
            return Heir(hand, None)
        steps.show("Looking for another worker")
        # The user's own checkout, since a worker can edit the policy in its worktree.
        folder, tried = self._projects[session.project].folder, [*(each.agent for each in task.former), task.agent]
        try:
            route = await self._router.route(folder, steps.caller, without=tried)
        except DeckError as error:
            self._note(error)
            return None
        await steps.book.write(steps.task, route)
        if route.chosen is None:
            self.obstacles = nobody(route).hint
            return None
        return Heir(Hand(route.chosen.agent), route.chosen.channel)

    async def hand_on(self, heir: Heir, cause: Cause, reason: str) -> str | None:
        """Gives the brief that the next worker is owed, unless that could not be started."""
        steps, task = self._steps, self._steps.task
        left, evidence = (
            Former(task.agent, task.session, now(), cause, reason),
            await self._core.store.evidence(task.id),
        )
        last = task.verification or next((each for each in reversed(evidence) if isinstance(each, Verification)), None)
        brief = brief_for(steps.contract.request, (*task.former, left), evidence, last)
        # A cancel must find the task wholly in one session or the other.
        self._moving = asyncio.create_task(self._move(left, heir, brief))
        try:
            await asyncio.shield(self._moving)
        except DeckError as error:
            self._note(error)
            return None
        return brief

    def _note(self, error: DeckError) -> None:
        self.obstacles = error.problem.message
        self._steps.conversation.changed(Noted("warning", f"The task could not go to another worker. {self.obstacles}"))

    def explained(self, problem: Problem) -> Problem:
        if not self.obstacles:
            return problem
        return replace(problem, detail=f"{problem.detail}\nNo other worker could take over.\n{self.obstacles}".strip())

    async def settled(self) -> None:
        if self._moving:
            await asyncio.gather(self._moving, return_exceptions=True)

    async def _move(self, left: Former, worker: Heir, brief: str) -> None:
        """Three writes, of which the task's decides. `mend` clears up after a crash between them."""
        steps, old = self._steps, self._steps.conversation
        # An agent may go on editing after its turn.
        await old.disconnect()
        session, task, caller = old.record.session, steps.task, steps.caller
        caller = with_users_config(caller) if task.contract.routed else caller
        heir = await self._sessions.beside(
            session,
            worker.hand.agent,
            caller,
            parent=Parent(session.id, "handoff"),
            handed=Handed(task.contract.request[:REQUEST_CHARS], task.contract.checks),
            title=session.title or task.title,
            own_title=True,
            task=task.id,
            channel=worker.channel,
            model=worker.hand.model,
        )
        new = heir.record.session
        old.watchers.discard(steps.budget.count)
        steps.budget.meter.change_agent()
        steps.conversation, steps.caller, left = heir, caller, replace(left, at=now())
        task = moved(steps.task, left, new.agent, new.id, brief)
        saved = [
            steps.book.put(task, Escalated(left.at, left, new.agent, new.id, task.spent, worker.hand.model)),
            old.record.leave_task(),
        ]
        to = _with_model(new.agent_name, model := worker.hand.model)
        source = _with_model(session.agent_name, session.model if model else "")
        old.queue.hold(f"The task went to {to}.")
        old.changed(Noted("info", f"The task went to {to}, session `{new.id}`."))
        heir.changed(Noted("info", f"{to} took over from {source}, session `{session.id}`, with this brief."))
        await asyncio.gather(*filter(None, saved), old.transcript.save())


def _with_model(agent: str, model: str | None) -> str:
    return f"{agent} ({model})" if model else agent


async def mend(core: Core, sessions: Sessions, book: TaskBook) -> None:
    """A task belongs to one session: not to the one that it left, nor to one that it never reached."""
    for session in sessions.all():
        if (heading := book.headings.get(session.task or "")) and heading.session != session.id:
            task = book[heading.id]
            if session.id in heading.formers:
                await sessions.records[session.id].leave_task()
            elif session.parent and (task.contract.routed or task.contract.pipeline) and session.opening is None:
                sessions.forget(session.id)
                await remove_session(core.store.database, session.id)
