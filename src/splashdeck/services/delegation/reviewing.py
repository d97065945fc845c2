"""A delegated review, from the copy to the findings."""

import asyncio
from dataclasses import dataclass

from msgspec.structs import replace

from splashdeck.api.commands.delegations import DelegateReview
from splashdeck.api.commands.sessions import CreateSession
from splashdeck.model.changes import Change, ToolChanged, UsageChanged
from splashdeck.model.delegation_rules import CANCELLED
from splashdeck.model.delegations import Opinion
from splashdeck.model.findings import findings_in, findings_request
from splashdeck.model.problems import DeckError, failed
from splashdeck.model.sandbox import Isolation
from splashdeck.model.spending import Meter, used_up
from splashdeck.model.submissions import STOPPED
from splashdeck.model.turns import Turn
from splashdeck.model.words import title_from
from splashdeck.model.workers import Profile
from splashdeck.services.core import Core
from splashdeck.services.delegation.book import DelegationBook
from splashdeck.services.delegation.copies import Material, material_for
from splashdeck.services.delegation.jobs import Job
from splashdeck.services.delegation.starting import Starting
from splashdeck.services.sandbox.terms import require_confinement
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.submissions.asking import ask_typed, require_seen
from splashdeck.services.tasks.reports import Reports
from splashdeck.services.tasks.tasks import Tasks

_GRACE_SECONDS = 1
"""A figure often comes just before a turn ends by itself."""
_SHOWN_CHARS = 2000


@dataclass(frozen=True)
class Reviewing:
    core: Core
    book: DelegationBook
    sessions: Sessions
    tasks: Tasks
    reports: Reports
    starting: Starting

    async def review(self, job: Job, request: DelegateReview, earlier: Opinion | None) -> None:
        delegation, queue = self.book[job.id], self.tasks.queue
        try:
            async with job.stoppable():
                material = await material_for(self.core, self.tasks.book, self.reports, delegation, request, job.caller)
                await require_confinement(self.core, Isolation(), job.caller)
                _, worker = await self.starting.choose(job, request.agent, material.author)
                await self.book.write(job.id, state="working")
                if delegation.parent:
                    queue.guests.add(job.id)
                await queue.enter(job.id, self.core.environments.config(job.caller).settings.tasks.at_once).wait()
            conversation = await self._open(job, worker, material)
            try:
                prompt = findings_request(material.base, request.request, material.task, earlier)
                opinion = await self._within_limits(job, conversation, prompt)
            finally:
                await self._close(job, conversation)
        finally:
            queue.leave(job.id)
        await self.book.write(job.id, state="finished", opinion=opinion)

    async def _open(self, job: Job, worker: Profile, material: Material) -> Conversation:
        delegation = self.book[job.id]
        wanted = CreateSession(delegation.folder, worker.agent, True, title=title_from(f"Review: {delegation.title}"))
        session = await self.sessions.create(
            wanted, job.caller, at=material.commit, prepare=False, channel=worker.channel, inherited=material.inherited
        )
        assert session.worktree
        tree = replace(session.worktree, target=None, sandboxed=True, purpose="review")
        self.sessions.records[session.id].update(worktree=tree, base=material.base or material.commit)
        await self.book.write(job.id, session=session.id)
        return await self.sessions.open(session.id)

    async def _stop(self, job: Job, conversation: Conversation) -> None:
        if job.halt and job.halt[0] != "cancelled":
            await conversation.stop("interrupted" if job.halt[0] == "interrupted" else "failed", job.halt[1])
        elif conversation.in_turn:
            await conversation.stop()

    async def _close(self, job: Job, conversation: Conversation) -> None:
        await self._stop(job, conversation)
        await conversation.disconnect()
        await self.sessions.throw_away(conversation.record.session.id, job.caller)

    async def _within_limits(self, job: Job, conversation: Conversation, prompt: str) -> Opinion:
        loop, limits, before = asyncio.get_running_loop(), job.limits, self.book[job.id].spent
        meter, zero = Meter(before, conversation.record.controls.usage), loop.time() - before.seconds
        late = failed(f"The review ran out of time after {limits.seconds:g} s.", "Ask again, with more time.")
        timers = [loop.call_at(zero + limits.seconds, job.stop, ("failed", late.problem))]

        def stop_if_overspent() -> None:
            del timers[1:]
            if problem := used_up(meter.spent(0), limits):
                job.stop(("failed", replace(problem, hint="")))

        def count(change: Change) -> None:
            meter.see(change)
            if isinstance(change, UsageChanged | ToolChanged) and not timers[1:] and used_up(meter.spent(0), limits):
                timers.append(loop.call_later(_GRACE_SECONDS, stop_if_overspent))

        conversation.watchers.add(count)
        try:
            async with job.stoppable():
                return await self._ask(job, conversation, prompt, meter)
        finally:
            for timer in timers:
                timer.cancel()
            conversation.watchers.discard(count)
            self.book.update(job.id, spent=meter.spent(loop.time() - zero))

    async def _ask(self, job: Job, conversation: Conversation, prompt: str, meter: Meter) -> Opinion:
        tree = conversation.record.session.worktree
        assert tree

        def require_budget(turns: list[Turn]) -> None:
            if turns and (problem := used_up(meter.spent(0), job.limits)):
                raise DeckError(replace(problem, hint="", detail=turns[-1].text[-_SHOWN_CHARS:]))

        try:
            opinion, turns = await ask_typed(
                conversation,
                findings_in(tree.root),
                prompt,
                job.caller,
                meter=meter,
                before_turn=require_budget,
                stop=lambda: self._stop(job, conversation),
            )
        except DeckError as error:
            if error.problem != STOPPED:
                raise
            job.stop(("cancelled", CANCELLED))
            raise DeckError(CANCELLED) from None
        if not opinion.findings:
            require_seen("The reviewer", [title for turn in turns for title in turn.denied])
        return opinion
