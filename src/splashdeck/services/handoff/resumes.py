"""Has sessions that stopped at a usage limit go on at the time that the user chose."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.brief import resume_prompt
from splashdeck.model.changes import Noted
from splashdeck.model.limit_rules import resume_time
from splashdeck.model.limits import UsageLimit
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import is_cut_off
from splashdeck.model.transcript import Entry, Message
from splashdeck.services.core import Core
from splashdeck.services.faults import problem_from
from splashdeck.services.landing.landing import Landing
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.link import STOPPED_AT_START
from splashdeck.services.sessions.recalling import standing_entries
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks

GLANCE_SECONDS = 60.0
"""Timers stand still while a machine sleeps, so the wall clock is read again this often."""


class Resumes:
    """A resume is part of `Session.limit`, which the start of any turn clears and stores. So none fires twice."""

    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks, landing: Landing) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._landing = landing
        self._waits: dict[str, asyncio.Task[None]] = {}
        self._closed = False

    @property
    def are_scheduled(self) -> bool:
        return any(self._scheduled(id) for id in self._waits)

    def recover(self) -> None:
        for id in self._sessions.records:
            self._watch(id)

    def close(self) -> None:
        """What is scheduled stays stored, for the next daemon."""
        self._closed = True
        for wait in self._waits.values():
            wait.cancel()

    async def schedule(self, id: str, at: datetime | None, caller: CallerEnv) -> Session:
        record = (await self._sessions.open(id)).record
        if (limit := record.session.limit) is None:
            hint = f"To go on now, run: splashdeck exec --resume {record.session.id} PROMPT"
            raise usage("This session is not stopped at a usage limit.", hint)
        saved = record.update(limit=replace(limit, resume=resume_time(limit, at, now())))
        self._core.environments.remember(record.session.id, caller)
        self._watch(record.session.id)
        await saved
        return record.session

    async def cancel(self, id: str) -> bool:
        id = self._sessions.find(id).id
        if limit := self._scheduled(id):
            await self._sessions.records[id].update(limit=replace(limit, resume=None))
        return limit is not None

    def _scheduled(self, id: str) -> UsageLimit | None:
        record = self._sessions.records.get(id)
        return limit if record and (limit := record.session.limit) and limit.resume else None

    def _watch(self, id: str) -> None:
        if earlier := self._waits.pop(id, None):
            earlier.cancel()
        if self._scheduled(id) and not self._closed:
            self._waits[id] = self._core.background.start(self._wait(id))

    async def _wait(self, id: str) -> None:
        while (limit := self._scheduled(id)) and limit.resume:
            if (left := (limit.resume - now()).total_seconds()) <= 0:
                # A new time must not cut off a prompt that is half sent.
                await asyncio.shield(self._core.background.start(self._fire(id, limit)))
                left = 1
            await asyncio.sleep(min(left, GLANCE_SECONDS))

    async def _fire(self, id: str, limit: UsageLimit) -> None:
        conversation = await self._sessions.open(id)
        try:
            if self._is_due(conversation, limit):
                await self._go_on(conversation, limit)
        except Exception as error:
            problem = problem_from(error, f"The resume of session {id}")
            if not self._is_due(conversation, limit):
                return
            if problem == STOPPED_AT_START:
                await self.cancel(id)
            else:
                conversation.changed(Noted("warning", f"The work could not be resumed. {problem.message}"))
                await conversation.record.update(limit=None, state="failed", problem=problem)

    async def _go_on(self, conversation: Conversation, limit: UsageLimit) -> None:
        session = conversation.record.session
        if session.task and is_cut_off(task := self._tasks.book[session.task]):
            entries = await standing_entries(self._core.store, session)
            # Once the user has gone on by hand, the turn that stopped is theirs.
            if task.entry == _last_prompt(entries) and self._is_due(conversation, limit):
                resumed = await self._tasks.again.resume(task.id, None)
                if not resumed.plan:
                    self._landing.as_asked(resumed, None)
                # It may have to queue, and must not be resumed again meanwhile.
                await self.cancel(session.id)
                return
        await conversation.link.connect(None)
        text = resume_prompt(await standing_entries(self._core.store, conversation.record.session))
        # Starting the agent takes seconds, in which the user may have cancelled, or gone on by themselves.
        if self._is_due(conversation, limit):
            self._tasks.require_unreserved(conversation.record.session.id)
            await conversation.prompt(text, limit.policy, None, origin="splashdeck")
            if limit.holds_queue:
                conversation.queue.release()

    def _is_due(self, conversation: Conversation, limit: UsageLimit) -> bool:
        return self._scheduled(conversation.record.session.id) is limit and not (conversation.in_turn or self._closed)


def _last_prompt(entries: Sequence[Entry]) -> int | None:
    return max((entry.id for entry in entries if isinstance(entry, Message) and entry.role == "user"), default=None)
