"""The folders that the user has added."""

import os

from msgspec.structs import replace

from splashdeck.api.events import ProjectChanged
from splashdeck.git.branches import branches
from splashdeck.git.diffs import shown_path
from splashdeck.git.repository import count_uncommitted, current_branch, resolve, top_of
from splashdeck.model.base import new_id
from splashdeck.model.places import Branch, Checkout
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import Project
from splashdeck.services.core import Core
from splashdeck.services.projects.project_files import ProjectFiles
from splashdeck.services.surroundings import CallerEnv, agent_sign
from splashdeck.system import space
from splashdeck.system.paths import existing_folder


class Projects:
    def __init__(self, core: Core, saved: list[Project]) -> None:
        self._core = core
        self.files = ProjectFiles(core)
        self._projects = {project.id: project for project in saved}

    def __getitem__(self, id: str) -> Project:
        return self._projects[id]

    def all(self) -> tuple[Project, ...]:
        return tuple(self._projects.values())

    def named(self, name: str) -> list[Project]:
        """By id, name or folder."""
        if found := [project for project in self.all() if name in (project.id, project.name, project.folder)]:
            return found
        known = ", ".join(sorted({project.name for project in self.all() if not project.removed})) or "none yet"
        raise usage(f"There is no project {name}.", f"Give its folder, or its name: {known}.")

    def find(self, name: str) -> Project:
        named = self.named(name)
        first, *others = [project for project in named if not project.removed] or named[:1]
        if others:
            folders = ", ".join(project.folder for project in (first, *others))
            raise usage(f"Several projects are named {name}.", f"Give its folder: {folders}.")
        return first

    async def mark(self, id: str, *, removed: bool) -> Project:
        project = self._projects[id]
        return await self._save(replace(project, removed=removed, added=project.added and not removed))

    async def add(self, path: str, caller: CallerEnv) -> Project:
        project = await self.save(await self.describe(path, caller))
        if not agent_sign(caller):
            project = await self._save(replace(project, added=True))
        self._core.environments.remember(project.id, caller)
        return project

    async def describe(self, path: str, caller: CallerEnv) -> Project:
        """The project that a folder is, or would be once saved."""
        folder = existing_folder(path)
        around = await self._core.environments.of(caller)
        try:
            top = await top_of(around.git(folder))
        except DeckError:
            # An agent can work in place all the same. Asking for a worktree gives git's objection.
            top = None
        project = self._at(str(folder)) or Project(new_id(), folder.name or str(folder), str(folder), None)
        return replace(project, repository=str(top) if top else None)

    async def branches(self, path: str, caller: CallerEnv) -> tuple[Branch, ...]:
        project = await self.describe(path, caller)
        git = (await self._core.environments.of(caller, project.id)).git(project.folder)
        return tuple(await branches(git)) if project.repository else ()

    async def checkout(self, path: str, caller: CallerEnv, *owners: str) -> Checkout | None:
        git = (await self._core.environments.of(caller, *owners)).git(existing_folder(path))
        if await top_of(git) is None:
            return None
        branch = await current_branch(git) or (await resolve(git, "HEAD") or "")[:8]
        return Checkout(shown_path(os.fsencode(branch)), await count_uncommitted(git))

    async def remember_checks(self, id: str, checks: tuple[str, ...]) -> None:
        if checks:
            await self._save(replace(self._projects[id], checks=self._core.redactor.record(checks)))

    def explained(self, problem: Problem) -> Problem:
        """With a full disk named as its cause, if it is."""
        return space.explained(problem, [self._core.data.root, *(project.folder for project in self.all())])

    async def save(self, project: Project) -> Project:
        # Another caller may have saved the same folder since it was described.
        project = replace(self._at(project.folder) or project, repository=project.repository, removed=False)
        return await self._save(project)

    async def _save(self, project: Project) -> Project:
        if self._projects.get(project.id) != project:
            self._projects[project.id] = project
            self._core.bus.publish(ProjectChanged(project))
            await self._core.store.save_project(project)
        return project

    def _at(self, folder: str) -> Project | None:
        return next((project for project in self._projects.values() if project.folder == folder), None)
