"""The folders that the user has added."""

from msgspec.structs import replace

from splashdeck.api.events import ProjectChanged
from splashdeck.git.repository import top_of
from splashdeck.model.base import new_id
from splashdeck.model.problems import DeckError
from splashdeck.model.sessions import Project
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv
from splashdeck.system.paths import existing_folder


class Projects:
    def __init__(self, core: Core, saved: list[Project]) -> None:
        self._core = core
        self._projects = {project.id: project for project in saved}

    def all(self) -> tuple[Project, ...]:
        return tuple(self._projects.values())

    def get(self, id: str) -> Project:
        return self._projects[id]

    async def add(self, path: str, caller: CallerEnv) -> Project:
        folder = existing_folder(path)
        around = await self._core.environments.of(caller)
        try:
            top = await top_of(around.git(folder))
        except DeckError:
            # An agent can work in place all the same. Asking for a worktree gives git's objection.
            top = None
        known = next((project for project in self._projects.values() if project.folder == str(folder)), None)
        project = known or Project(new_id(), folder.name or str(folder), str(folder), None)
        project = replace(project, repository=str(top) if top else None)
        self._core.environments.remember(project.id, caller)
        await self._save(project)
        return project

    async def remember_checks(self, id: str, checks: tuple[str, ...]) -> None:
        if checks:
            await self._save(replace(self._projects[id], checks=self._core.redactor.record(checks)))

    async def _save(self, project: Project) -> None:
        if self._projects.get(project.id) != project:
            self._projects[project.id] = project
            self._core.bus.publish(ProjectChanged(project))
            await self._core.store.save_project(project)
