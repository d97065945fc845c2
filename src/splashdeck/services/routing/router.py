"""Chooses the worker for a folder."""

import asyncio
from collections.abc import Sequence

from splashdeck.model.agents import Agent
from splashdeck.model.base import now
from splashdeck.model.policy import InForce
from splashdeck.model.route_words import require_choice
from splashdeck.model.routes import Considered, Route
from splashdeck.model.routing import rank
from splashdeck.model.sessions import Session
from splashdeck.model.track_records import record_of
from splashdeck.model.workers import Channel, Profile
from splashdeck.services.agents.catalogue import catalogue, named
from splashdeck.services.agents.launching import is_installed
from splashdeck.services.core import Core
from splashdeck.services.projects.project_files import policy_of
from splashdeck.services.projects.projects import Projects
from splashdeck.services.routing.records import TrackRecords
from splashdeck.services.surroundings import CallerEnv, with_users_config
from splashdeck.services.workers.workers import Workers


class Router:
    def __init__(self, core: Core, projects: Projects, workers: Workers, records: TrackRecords) -> None:
        self._core = core
        self._projects = projects
        self._workers = workers
        self.records = records

    async def policy(self, folder: str | None, caller: CallerEnv) -> InForce:
        """Without a folder, the user's own."""
        project = await self._projects.describe(folder, caller) if folder else None
        return policy_of(self._core.environments.config(with_users_config(caller)), project)

    async def route(
        self, folder: str | None, caller: CallerEnv, *, only: str | None = None, without: Sequence[str] = ()
    ) -> Route:
        """Each worker is checked afresh. One that was asked for, as `only`, is never replaced by another."""
        project = await self._projects.describe(folder, caller) if folder else None
        caller = with_users_config(caller)
        around = await self._core.environments.of(caller)
        policy, agents = policy_of(around.config, project), catalogue(around.config)
        listed = policy.routing.workers
        present = [named(agents, only).id] if only else [id for id in agents if is_installed(agents[id], around)]
        out = {id: _unlisted(agents[id], policy) for id in present if listed is not None and id not in listed}
        out |= {id: _tried(agents[id]) for id in without if id in agents}
        # A project's list may name an agent that only some of its people have.
        out |= {id: _unknown(id) for id in listed or () if id not in agents and not only}
        names = present if only or listed is None else listed
        # With nothing to narrow it, an agent that the user may have counted on is explained too, installed or not.
        wanted = [id for id in names if id not in out] if only or out or listed is not None else None
        profiles, history = await asyncio.gather(self._profiles(wanted, policy, caller), self.records.history())
        ranked = rank(profiles, history, project.id if project else None, trials=not without)
        rest = (
            Considered(profile, False, profile.reason, profile.fix, record_of(history.results.get(id, ())))
            for id, profile in out.items()
        )
        escalations = 0 if only else policy.routing.escalations
        return self._core.redactor.record(Route(now(), (*ranked, *rest), escalations, policy.routing.escalate_after))

    async def channel_beside(self, worker: Session, agent: str, caller: CallerEnv) -> Channel | None:
        """Where Splashdeck or an agent chose the worker, any other must be eligible too, and is held to its channel."""
        if not worker.channel:
            return None
        return require_choice(await self.route(self._projects[worker.project].folder, caller, only=agent)).channel

    async def _profiles(self, ids: list[str] | None, policy: InForce, caller: CallerEnv) -> tuple[Profile, ...]:
        return () if ids == [] else await self._workers.profiles(caller, ids or (), reserve=policy.routing.reserve)


def _unlisted(agent: Agent, policy: InForce) -> Profile:
    file = policy.project_file_of("routing.workers") or "config.toml"
    reason = f"It is not among the workers under [routing] in {file}."
    return Profile(agent.id, agent.name, "excluded", reason, f'Add "{agent.id}" there.')


def _tried(agent: Agent) -> Profile:
    return Profile(agent.id, agent.name, "excluded", "It has had this task already.")


def _unknown(id: str) -> Profile:
    reason = "It is among the workers under [routing], but there is no agent with this id."
    return Profile(id, id, "missing", reason, "For the ids, run: splashdeck agents")
