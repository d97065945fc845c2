"""Which projects belong to which repositories on github.com: by their remotes, and by hand."""

import asyncio

from splashdeck.git.remotes import hosted_remotes
from splashdeck.model.github.access import GITHUB
from splashdeck.model.github.remotes import HostedRemote, owner_and_name
from splashdeck.model.github.repositories import ProjectLink
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Project
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.surroundings import CallerEnv
from splashdeck.store import github as stored

_REMOTES_SECONDS = 30


class Links:
    def __init__(self, core: Core, projects: Projects) -> None:
        self._core = core
        self._projects = projects
        self.parents: dict[str, str] = {}
        """Of the forks that a catalogue has listed, in lower case."""
        self._remotes: dict[str, tuple[float, list[HostedRemote]]] = {}
        self._reading = asyncio.Lock()

    async def all(self, caller: CallerEnv, login: str | None, *, fresh: bool = False) -> tuple[ProjectLink, ...]:
        """One for each pair, remotes first. Links by hand need the `login`. GitHub is asked nothing."""
        projects = {project.id: project for project in self._projects.all() if not project.removed}
        async with self._reading:
            direct = [
                ProjectLink(remote.repository.lower(), id, "remote", remote.name)
                for id, project in projects.items()
                for remote in await self._remotes_of(project, caller, fresh=fresh)
            ]
        forks = [link for link in direct if link.repository in self.parents]
        links = direct + [ProjectLink(self.parents[f.repository], f.project, "parent", f.remote) for f in forks]
        by_hand = await stored.links(self._core.store.database, login) if login else []
        links += [ProjectLink(repository, id, "hand") for repository, id in by_hand if id in projects]
        distinct: dict[tuple[str, str], ProjectLink] = {}
        for link in links:
            distinct.setdefault((link.repository, link.project), link)
        return tuple(distinct.values())

    async def of(self, repository: str, caller: CallerEnv, login: str | None) -> tuple[ProjectLink, ...]:
        return tuple(link for link in await self.all(caller, login) if link.repository == repository.lower())

    async def set(self, caller: CallerEnv, login: str, repository: str, project: str, *, linked: bool) -> None:
        owner_and_name(repository)
        found = self._projects.find(project)
        if linked and found.removed:
            raise usage(f"{found.name} has been removed.", "Add its folder again, then link it.")
        await stored.set_link(self._core.store.database, login, repository.lower(), found.id, linked=linked)
        for link in () if linked else await self.of(repository, caller, login):
            if link.project == found.id:
                raise usage(f"{found.name} is linked by its remote {link.remote}.", "Remove that remote to unlink it.")

    async def _remotes_of(self, project: Project, caller: CallerEnv, *, fresh: bool) -> list[HostedRemote]:
        at = asyncio.get_running_loop().time()
        if fresh or project.id not in self._remotes or at - self._remotes[project.id][0] > _REMOTES_SECONDS:
            try:
                remotes = await hosted_remotes(
                    (await self._core.environments.of(caller, project.id)).git(project.folder)
                )
            except DeckError:
                # Its folder is gone, or is no checkout.
                remotes = []
            self._remotes[project.id] = at, [remote for remote in remotes if remote.host == GITHUB]
        return self._remotes[project.id][1]
