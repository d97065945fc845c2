"""The tasks' stored facts. Each change is redacted, saved and announced here, and nowhere else."""

import contextlib
import time
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from splashdeck.api.events import TaskChanged
from splashdeck.model.abridging import abridged
from splashdeck.model.base import now
from splashdeck.model.evidence import Evidence, Halted
from splashdeck.model.headings import Heading, heading_of
from splashdeck.model.ids import complete
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import Session
from splashdeck.model.task_rules import seen_as, settled
from splashdeck.model.tasks import Progress, Task, TaskState
from splashdeck.services.core import Core
from splashdeck.services.packing import Packing
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.store.database import saved_later
from splashdeck.store.store import Written

WHOLE_SECONDS = 600
"""How long an archived session's task stays whole, for the faces that may still be showing it."""


class TaskBook:
    """It holds the tasks of archived sessions abridged and packed. Whoever shows their output first calls `recall`."""

    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions
        self._packing = Packing(Task)
        self._tasks: dict[str, Task | bytes] = {}
        self.headings: dict[str, Heading] = {}
        """Of all, oldest first."""
        self._whole: dict[str, float] = {}
        """When each that is not abridged was last changed or recalled."""
        self.leaders: dict[str, str] = {}
        """For each race, the task that its id stands for."""
        self.handles: set[str] = set()
        """Of delegations, which need not have a task."""

    async def load(self) -> None:
        def hold(task: Task) -> None:
            if not ((record := self._sessions.records.get(task.session)) and record.session.archived):
                self._whole[task.id] = time.monotonic()
            self._hold(task)

        await self._core.store.read_tasks(hold)

    def _hold(self, task: Task) -> None:
        self.headings[task.id] = heading_of(task)
        self._tasks[task.id] = task if task.id in self._whole else self._packing.pack(abridged(task))

    async def recall(self, id: str) -> Task:
        """The task, whole."""
        if id not in self._whole:
            await self._read_whole(id)
        return self.require(id)[1]

    async def recall_all(self, tasks: Iterable[Task]) -> bool:
        """Gives whether any had to be read."""
        wanted = [task.id for task in tasks if task.id not in self._whole]
        for id in wanted:
            await self._read_whole(id)
        return bool(wanted)

    async def _read_whole(self, id: str) -> None:
        stored = await self._core.store.task(id)
        if id in self and id not in self._whole:
            self._whole[id] = time.monotonic()
            self._hold(replace(self[id], verification=(stored or self[id]).verification))

    def abridge_old(self) -> None:
        for id, used in list(self._whole.items()):
            if time.monotonic() - used >= WHOLE_SECONDS and self._sessions.find(self[id].session).archived:
                del self._whole[id]
                self._hold(self[id])

    def __contains__(self, id: str | None) -> bool:
        return id in self._tasks

    def __getitem__(self, id: str) -> Task:
        return self._packing.unpack(self._tasks[id])

    def get(self, id: str) -> Task | None:
        return self[id] if id in self._tasks else None

    def where(self, wanted: Callable[[Heading], object]) -> Iterator[Task]:
        """Newest first. Each is given as it is when its turn comes, unless it has been deleted by then."""
        ids = [one.id for one in reversed(self.headings.values()) if wanted(one)]
        return (self[id] for id in ids if id in self)

    def active(self) -> list[Task]:
        return list(self.where(lambda one: one.is_active))

    def of(self, session: str) -> list[Task]:
        """Oldest first."""
        return [self[one.id] for one in self.headings.values() if one.session == session]

    def parts_of(self, plan: str) -> list[Task]:
        """Oldest first."""
        return [self[one.id] for one in self.headings.values() if one.plan == plan != one.id]

    def in_race(self, race: str | None) -> Iterator[Task]:
        return self.where(lambda one: race and one.race == race)

    def complete(self, id: str) -> str:
        id = self._completed(id)
        return self.leaders.get(id, id)

    def race_named(self, id: str) -> str | None:
        with contextlib.suppress(DeckError):
            return whole if (whole := self._completed(id)) in self.leaders else None
        return None

    def _completed(self, id: str) -> str:
        if id in self._tasks or id in self._sessions.records:
            return id
        known = dict.fromkeys((*self._tasks, *self._sessions.records, *self.leaders, *self.handles))
        return complete(id, known, "task or session", "splashdeck status")

    def find(self, id: str) -> tuple[Session, Task | None]:
        """A task with its session, or a session with its latest task."""
        id = self.complete(id)
        if task := self.get(id):
            return self._sessions.find(task.session), task
        if id in self.handles:
            message = f"{id} is a review, or work that no worker has begun, so it has nothing to check or land."
            raise usage(message, f"Run: splashdeck status {id}")
        session = self._sessions.find(id)
        return session, self[session.task] if session.task else None

    def require(self, id: str) -> tuple[Session, Task]:
        session, task = self.find(id)
        if task is None:
            self.require_not_gone(session.id)
            hint = f"Run: splashdeck verify {session.id} --verify CMD"
            raise usage(f"Session {session.id} has not been checked.", hint)
        return session, task

    def gone_from(self, session: str) -> Task | None:
        """The task that a session had until it went to another worker."""
        return next(self.where(lambda one: session in one.formers), None)

    def require_not_gone(self, session: str) -> None:
        if task := self.gone_from(session):
            message = f"The task of session {session} went to {task.agent}, so use the task's own id."
            raise usage(message, f"Run: splashdeck status {task.id}")

    def left_behind(self, session: Session) -> list[Session]:
        """The sessions that its task came from or that helped it, if not archived and with nothing done since."""
        own = self.of(session.id)
        formers = [(each.session, each.at) for task in own for each in task.former]
        formers += [(each.session, each.at) for task in own for each in task.helpers]
        found = ((record.session, at) for id, at in formers if (record := self._sessions.records.get(id)))
        return [old for old, at in found if old.updated <= at and not (old.archived or old.task or old.pinned)]

    async def write(self, task: Task, evidence: Evidence | None = None) -> Task:
        saved, task = self.put(task, evidence), self[task.id]
        if saved:
            await saved
        return task

    async def conclude(self, task: Task, evidence: Evidence | None = None) -> None:
        """As `write`, for an ending, which stands even if it must wait for room on the disk."""
        with saved_later():
            await self.write(task, evidence)

    def put(self, task: Task, evidence: Evidence | None = None, key: str | None = None) -> Written | None:
        """It holds at once, and is stored soon."""
        if task.problem:
            task = replace(task, problem=self._sessions.projects.explained(task.problem))
        before, is_abridged = self.get(task.id), False
        # The caller's copy may date from before a recall.
        if before and task.verification == abridged(before).verification:
            task, is_abridged = replace(task, verification=before.verification), task.id not in self._whole
        redacted, evidence = self._core.redactor.record((settled(task), evidence))
        # A secret that is learnt later must not change what the digest was made of.
        contract = task.contract if task.digest else redacted.contract
        task = replace(redacted, contract=contract, progress=redacted.progress if task.is_running else None)
        if evidence or task != before:
            if not is_abridged:
                self._whole[task.id] = time.monotonic()
            self._hold(task)
            self._core.bus.publish(TaskChanged(task))
            self._sessions.records[task.session].note_task(before, task)
            return self._core.store.save_task(task, evidence, key, is_abridged=is_abridged)
        return None

    def show(self, id: str, progress: Progress) -> None:
        """Announced, but not worth a write."""
        task = replace(self[id], progress=self._core.redactor.record(progress))
        if task.is_running and task != self[id]:
            self._hold(task)
            self._core.bus.publish(TaskChanged(task))

    def forget(self, session: str) -> None:
        """Once the store has dropped the session's tasks."""
        for task in self.of(session):
            del self._tasks[task.id], self.headings[task.id]
            self._whole.pop(task.id, None)

    async def observe(self, id: str, tree: str) -> Task:
        """Take note of what the task's folder holds now."""
        return self[id] if self[id].is_running else await self.write(seen_as(self[id], tree))

    async def halt(self, id: str, state: TaskState, problem: Problem, *, by_agent: bool = False) -> None:
        stages = tuple(replace(run, state="stopped") if run.state == "running" else run for run in self[id].stages)
        problem = self._sessions.projects.explained(problem)
        await self.conclude(
            replace(self[id], state=state, problem=problem, stages=stages),
            Halted(now(), state, problem.message, by_agent),
        )
