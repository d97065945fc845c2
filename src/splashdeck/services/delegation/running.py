"""Delegations under way: their jobs, how they follow their tasks, and what a restart leaves of them."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import timedelta

from splashdeck.api.events import Event, SessionDeleted, TaskChanged
from splashdeck.model import delegation_rules as rules
from splashdeck.model.base import now
from splashdeck.model.delegations import Delegation
from splashdeck.model.problems import DeckError
from splashdeck.model.tasks import Limits, Task
from splashdeck.services.core import Core
from splashdeck.services.delegation.book import DelegationBook
from splashdeck.services.delegation.jobs import Halt, Job
from splashdeck.services.delegation.offspring import Offspring
from splashdeck.services.faults import stopping
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workers.tokens import Holder

KEPT_WITHOUT_SESSION = timedelta(days=30)
_CANCEL: Halt = ("cancelled", rules.CANCELLED)


class Running:
    def __init__(
        self, core: Core, book: DelegationBook, sessions: Sessions, tasks: Tasks, offspring: Offspring
    ) -> None:
        self._core = core
        self._book = book
        self._sessions = sessions
        self._tasks = tasks
        self._offspring = offspring
        self._jobs: dict[str, Job] = {}
        self._running: set[str] = set()
        """The handles whose tasks were running when last heard of."""
        self._closing = False
        core.bus.listeners.add(self._on_event)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def share(self, limits: Limits, worker: Holder | None) -> Limits:
        if self._closing:
            raise stopping()
        return self._offspring.share_of(self._book.parent_for(worker), limits) if worker else limits

    def start(self, id: str, caller: CallerEnv, limits: Limits, work: Callable[[Job], Awaitable[None]]) -> None:
        def ended(_: object) -> None:
            if self._jobs.get(id) is job:
                del self._jobs[id]

        job = self._jobs[id] = Job(self._book, id, caller, limits, work)
        job.done.add_done_callback(ended)

    async def stop(self, id: str) -> tuple[Delegation | None, bool]:
        """If `id` names one, end its routing or its review, and say whether there was any. Its task is not stopped."""
        try:
            id = self._book.find(id, None).id
        except DeckError:
            return None, False
        if job := self._jobs.get(id):
            job.stop(_CANCEL)
            await asyncio.wait([job.done])
        return self._book.get(id), job is not None

    async def recover(self) -> None:
        """After the tasks have. What is left without a session has nothing else that would ever delete it."""
        for one in self._book.all():
            task = self._book.task_of(one.id)
            if task and task.session != one.session:
                await self._book.write(one.id, state="working", session=task.session)
            elif one.state == "routing" or (one.state == "working" and not task):
                if one.state == "working" and one.session:
                    await self._sessions.throw_away(one.session, None)
                await self._book.write(one.id, state="interrupted", problem=rules.INTERRUPTED)
            elif one.session is None and one.created < now() - KEPT_WITHOUT_SESSION:
                await self._book.forget(one.id)

    async def close(self) -> None:
        """Before the tasks do, since one may be starting."""
        self._closing = True
        for job in (jobs := tuple(self._jobs.values())):
            job.stop(("interrupted", rules.INTERRUPTED))
        await asyncio.gather(*(job.done for job in jobs), return_exceptions=True)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, TaskChanged):
            self._note(event.task)
        elif isinstance(event, SessionDeleted):
            for one in self._book.all():
                if one.session == event.session:
                    if job := self._jobs.get(one.id):
                        job.stop(_CANCEL)
                    self._book.forget(one.id)

    def _note(self, task: Task) -> None:
        if task.id in self._book:
            one, was_running = self._book[task.id], task.id in self._running
            (self._running.add if task.is_running else self._running.discard)(task.id)
            if task.is_running and not was_running:
                # The user may have resumed it, or had it checked again.
                round = one.round + (one.state != "routing")
                self._book.update(task.id, state="working", session=task.session, problem=None, round=round)
            elif task.is_running != was_running or one.session != task.session:
                self._book.update(task.id, session=task.session, updated=now())
            self._book.announce()
            self._offspring.charge(task.id)
        if not (task.is_running or self._closing):
            for id in self._offspring.running_for(task.id):
                self._core.background.start(self._end(id))

    async def _end(self, id: str) -> None:
        await self.stop(id)
        if self._book.task_of(id):
            await self._tasks.cancel(id)
