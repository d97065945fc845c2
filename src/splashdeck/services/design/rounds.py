"""One round of work on a plan: a draft, if one is wanted, and then its critique."""

import asyncio
from collections.abc import Collection, Coroutine
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from splashdeck.git.repository import resolve
from splashdeck.model.base import now
from splashdeck.model.designing import critique_of, critique_request, drafting_request, plan_of
from splashdeck.model.forms import shown_value
from splashdeck.model.plans import Critique, Revision
from splashdeck.model.problems import DeckError, Problem, failed, usage
from splashdeck.model.spending import together
from splashdeck.model.stages import Hand
from splashdeck.model.submissions import STOPPED
from splashdeck.model.tasks import Spent
from splashdeck.model.transcript import Message, Question
from splashdeck.services.core import Core
from splashdeck.services.design.following import after_round
from splashdeck.services.faults import problem_from
from splashdeck.services.plans.book import PlanBook
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.recalling import standing_entries
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.submissions.asking import READING, ask_typed, require_seen
from splashdeck.services.submissions.consulting import SECONDS, consult, metered
from splashdeck.services.surroundings import CallerEnv
from splashdeck.store.database import saved_later


@dataclass
class Round:
    core: Core
    sessions: Sessions
    book: PlanBook
    id: str
    caller: CallerEnv
    seconds: float | None
    """For the drafter, and again for the critic."""
    _stopped: Problem | None = None
    _working: asyncio.Task[None] | None = field(default=None, repr=False)

    def stop(self, problem: Problem) -> None:
        if self._stopped is None:
            self._stopped = problem
            if self._working:
                self._working.cancel()

    async def play(self, work: Coroutine[Any, Any, None]) -> None:
        problem = None
        try:
            self._working = asyncio.create_task(work)
            if self._stopped:
                self._working.cancel()
            await self._working
        except asyncio.CancelledError:
            problem = self._stopped or STOPPED
        except Exception as error:
            problem = problem_from(error, f"Plan {self.id}") if self.id in self.book else None
        if self.id in self.book:
            with saved_later():
                await self.book.change(self.id, **after_round(self.book[self.id], problem, by_user=problem == STOPPED))

    async def draft(self, conversation: Conversation, note: str, agents: Collection[str], *, attended: bool) -> None:
        plan, record = self.book.given(self.id), conversation.record
        if not plan.revisions:
            # Until there is a revision to hold them, the words of a first try would be lost with it.
            note = "\n\n".join(filter(None, (plan.request, note)))
            await self.book.change(self.id, request=note)
        if plan.critic.model and not plan.revisions and plan.critic != Hand(record.session.agent, record.session.model):
            await conversation.link.try_model(plan.critic, self.caller)
        kind, asked = plan_of(agents, plan.checks), drafting_request(self.book[self.id], note)
        # A person may take any time to answer a question.
        seconds, policy = self.seconds or (None if attended else SECONDS), replace(READING, ask=attended)
        was_connected, record.on_errand = conversation.link.engine is not None, True
        with metered(conversation) as (meter, spent):
            try:
                async with asyncio.timeout(seconds):
                    blueprint, _ = await ask_typed(conversation, kind, asked, self.caller, policy=policy, meter=meter)
            except TimeoutError:
                raise failed(f"{record.session.agent_name} gave no plan within {seconds:g} s.") from None
            finally:
                self._count(used := spent())
                record.on_errand = False
                if not (was_connected or conversation.in_turn):
                    await asyncio.shield(self.core.background.start(conversation.disconnect()))
        revisions, enforced = self.book[self.id].revisions, conversation.link.enforced
        revision = Revision(
            len(revisions) + 1, now(), blueprint, record.session.agent, used, note=note, enforced=enforced
        )
        await self.book.change(self.id, state="critiquing", revisions=(*revisions, revision))
        await self.critique()

    async def critique(self) -> None:
        plan = self.book[self.id]
        design = self.sessions.find(plan.design) if plan.design else None
        git = (await self.core.environments.of(self.caller, plan.project)).git(plan.folder)
        if not (commit := design.base if design else await resolve(git, "HEAD")):
            raise usage(f"{plan.folder} has no commit for a critic to read.", "Make a first commit.")
        said = list(map(_from_user, await standing_entries(self.core.store, design))) if design else []
        totals = [Spent()]
        try:
            answer = await consult(
                self.core,
                self.sessions,
                critique_of(plan.blueprint),
                critique_request(plan, said),
                self.caller,
                hand=plan.critic,
                folder=plan.folder,
                commit=commit,
                title=f"Critique: {plan.blueprint.title}",
                seconds=self.seconds or SECONDS,
                on_session=lambda id: self.book.put(replace(self.book.given(self.id), critic_session=id)),
                on_spent=totals.append,
            )
        finally:
            self._count(totals[-1])
        if self.id not in self.book:
            return
        if (found := answer.value) is None:
            assert answer.problem
            cause = answer.problem
            raise DeckError(
                cause if cause == STOPPED else replace(cause, message=f"The critic failed. {cause.message}")
            )
        if not found.concerns:
            require_seen("The critic", answer.denied)
        critique = Critique(answer.agent, found.summary, found.concerns, answer.spent, answer.session, answer.enforced)
        *earlier, last = self.book[self.id].revisions
        await self.book.change(self.id, revisions=(*earlier, replace(last, critique=critique)))

    def _count(self, more: Spent) -> None:
        if self.id in self.book:
            plan = self.book.given(self.id)
            total = together(plan.designing, more, seconds=plan.designing.seconds + more.seconds)
            self.book.put(replace(plan, designing=total))


def _from_user(entry: object) -> str:
    if isinstance(entry, Question) and entry.state == "answered":
        answers = (f"{each.label}: {shown_value(each)}" for each in entry.fields if each.value is not None)
        return "\n".join((f"In answer to: {entry.text}", *answers))
    return entry.text if isinstance(entry, Message) and entry.role == "user" and entry.origin != "splashdeck" else ""
