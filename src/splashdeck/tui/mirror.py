"""The projects, sessions, tasks and plans at hand, as the daemon last told of them."""

from collections.abc import Callable

from splashdeck.api.commands.library import GetShelf
from splashdeck.api.commands.projects import ListProjects
from splashdeck.api.events import (
    Event,
    PlanChanged,
    PlanDeleted,
    ProjectChanged,
    SessionChanged,
    SessionDeleted,
    TaskChanged,
)
from splashdeck.model.landing_rules import rivals_of
from splashdeck.model.plans import WorkPlan
from splashdeck.model.sessions import Project, Session
from splashdeck.model.standings import TaskStanding, task_standing
from splashdeck.model.tasks import Task
from splashdeck.tui.link import Link

RECENT = 8


class Mirror:
    """It listens first, so any other listener finds it up to date."""

    def __init__(self, link: Link, folder: str) -> None:
        self._link, self._folder = link, folder
        self.projects: dict[str, Project] = {}
        self.sessions: dict[str, Session] = {}
        self.tasks: dict[str, Task] = {}
        self.plans: dict[str, WorkPlan] = {}
        self.listeners: list[Callable[[], None]] = []
        self.on_need: list[Callable[[Session], None]] = []
        """Told once of each new item of attention."""
        link.listeners.append(self._on_event)
        link.on_connect.append(self._load)

    def project_at(self, folder: str) -> Project | None:
        """None until the folder has had a session."""
        return next((project for project in self.projects.values() if project.folder == folder), None)

    def task_of(self, session: Session) -> Task | None:
        return self.tasks.get(session.task or "")

    def plan_of(self, session: Session) -> WorkPlan | None:
        """The one that it works on, or the newest that was drafted in it."""
        if session.worktree and session.worktree.plan:
            return self.plans.get(session.worktree.plan)
        drafted = (plan for plan in self.plans.values() if plan.design == session.id)
        return max(drafted, key=lambda plan: plan.created, default=None)

    def standing_of(self, task: Task, session: Session) -> TaskStanding:
        return task_standing(task, session, self.plans.get(task.plan or ""), rivals_of(task, self.tasks.values()))

    def is_part(self, session: Session) -> bool:
        """Whether it does one task of a plan, which stands for it in a list."""
        return bool(session.worktree and session.worktree.joins)

    def is_whole(self, session: Session) -> bool:
        """Whether it holds the whole of a plan, whose id its task has."""
        return bool(session.task and session.worktree and session.worktree.plan == session.task)

    def is_at_work(self, session: Session) -> bool:
        task = self.task_of(session)
        return session.is_busy or bool(task and task.is_running)

    def latest(self) -> list[Session]:
        return sorted((s for s in self.sessions.values() if not s.archived), key=lambda s: s.updated, reverse=True)

    def in_need(self) -> list[Session]:
        """Those whose agent waits for an answer come first, and then the oldest."""
        items = [(s.attention.entry is None, s.attention.since, s.id) for s in self.sessions.values() if s.attention]
        return [self.sessions[id] for *_, id in sorted(items)]

    async def hold(self, id: str) -> None:
        """Fetch an older session, with its tasks and its plans."""
        if id not in self.sessions:
            shelf = await self._link.call(GetShelf((id,)))
            # What an event has brought meanwhile is newer.
            self.sessions = {session.id: session for session in shelf.sessions} | self.sessions
            self.tasks = {task.id: task for task in shelf.tasks} | self.tasks
            self.plans = {plan.id: plan for plan in shelf.plans} | self.plans

    async def _load(self) -> None:
        self.projects = {project.id: project for project in await self._link.call(ListProjects())}
        project = self.project_at(self._folder)
        shelf = await self._link.call(
            GetShelf(tuple(self.sessions), RECENT if project else 0, project.id if project else None)
        )
        self.sessions = {session.id: session for session in shelf.sessions}
        self.tasks = {task.id: task for task in shelf.tasks}
        self.plans = {plan.id: plan for plan in shelf.plans}
        self.tell()

    def _on_event(self, event: Event) -> None:
        match event:
            case SessionChanged(session):
                before, self.sessions[session.id] = self.sessions.get(session.id), session
                seen = before.attention.since if before and before.attention else None
                if session.attention and session.attention.since != seen:
                    for listener in self.on_need:
                        listener(session)
            case SessionDeleted(id):
                self.sessions.pop(id, None)
                self.tasks = {task.id: task for task in self.tasks.values() if task.session != id}
            case TaskChanged(task):
                self.tasks[task.id] = task
            case PlanChanged(plan):
                self.plans[plan.id] = plan
            case PlanDeleted(id):
                self.plans.pop(id, None)
            case ProjectChanged(project):
                self.projects[project.id] = project
            case _:
                return
        self.tell()

    def tell(self) -> None:
        for listener in tuple(self.listeners):
            listener()
