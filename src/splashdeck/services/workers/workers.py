"""Says which agents may be chosen as workers, and qualifies them."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from splashdeck.model.agents import Agent
from splashdeck.model.base import now
from splashdeck.model.problems import DeckError, blocked
from splashdeck.model.worker_rules import Sighting, judge, unstarted, unusable
from splashdeck.model.workers import Profile, Qualification
from splashdeck.services.agents.catalogue import catalogue, named
from splashdeck.services.agents.launching import find_program, is_installed, not_installed
from splashdeck.services.core import Core
from splashdeck.services.surroundings import (
    CallerEnv,
    Surroundings,
    require_no_agent,
    with_users_config,
)
from splashdeck.services.workers.looking import look
from splashdeck.services.workers.qualifications import store, stored
from splashdeck.system.background import Background

_LOOKS_AT_ONCE = 4


class Workers:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._looks = asyncio.Semaphore(_LOOKS_AT_ONCE)
        self._examining: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._qualifying = Background()

    async def profiles(
        self, caller: CallerEnv, only: Sequence[str] = (), *, reserve: float | None = None, thorough: bool = False
    ) -> tuple[Profile, ...]:
        """Fresh, in the catalogue's order. Unless `thorough`, one that never qualified is not started."""
        around = await self._core.environments.of(with_users_config(caller))
        reserve = max(reserve or 0, around.config.settings.routing.reserve)

        async def profile(agent: Agent) -> Profile:
            may_skip = not thorough and is_installed(agent, around)
            if may_skip and (known := unstarted(agent, stored(self._core.data, agent.id))):
                return known
            return self._judged(agent, await self._look(agent, around), reserve)

        return tuple(await asyncio.gather(*map(profile, self._candidates(around, only))))

    async def qualify(self, caller: CallerEnv, only: Sequence[str] = ()) -> tuple[Profile, ...]:
        """Those that are named, even if they are ready, or else all that lack only this. Cancelling it ends it."""
        require_no_agent(caller, "qualify a worker")
        around = await self._core.environments.of(caller)
        each = [
            self._qualifying.start(self._qualify(agent, around, caller, again=bool(only)))
            for agent in self._candidates(around, only)
        ]
        await asyncio.gather(*each, return_exceptions=True)
        if any(task.cancelled() for task in each):
            raise blocked("The daemon stopped before the qualification was over.", "Ask for it again.")
        return tuple(task.result() for task in each)

    def recover(self) -> None:
        if any(self._core.data.own.glob("exams/*")):
            from splashdeck.services.evaluation.throwaway import clear_exams

            clear_exams(self._core.data)

    async def close(self) -> None:
        for task in self._qualifying.tasks:
            if not task.cancelling():
                task.cancel()
        await self._qualifying.finished()

    def _candidates(self, around: Surroundings, only: Sequence[str]) -> list[Agent]:
        """Of those that are not installed, only the ones that the user may have counted on."""
        agents = catalogue(around.config)
        if only:
            return list({agent.id: agent for agent in (named(agents, id) for id in only)}.values())
        served = {agent.sign_in_check for agent in agents.values() if is_installed(agent, around)}

        def is_expected(agent: Agent) -> bool:
            check = agent.sign_in_check
            has_cli = check and check not in served and find_program(check[0], around)
            return bool(has_cli or agent.id in around.config.settings.agents or stored(self._core.data, agent.id))

        def is_there(agent: Agent) -> bool:
            # One that is handed its model is nothing until there is one.
            has_model = bool(around.config.settings.builtin.model) or not agent.takes_handover
            return has_model and is_installed(agent, around)

        return [agent for agent in agents.values() if is_there(agent) or is_expected(agent)]

    async def _look(self, agent: Agent, around: Surroundings) -> Sighting | Profile:
        if not is_installed(agent, around):
            return unusable(agent, "missing", not_installed(agent).problem)
        try:
            async with self._looks:
                return await look(self._core, agent, around)
        except DeckError as error:
            return unusable(agent, "unknown", error.problem)

    def _judged(self, agent: Agent, seen: Sighting | Profile, reserve: float) -> Profile:
        if isinstance(seen, Sighting):
            seen = judge(agent, seen, stored(self._core.data, agent.id), reserve, now())
        return self._core.redactor.record(seen)

    async def _qualify(self, agent: Agent, around: Surroundings, caller: CallerEnv, *, again: bool) -> Profile:
        from splashdeck.services.workers.examining import examine

        async with self._examining[agent.id]:
            seen, reserve = await self._look(agent, around), around.config.settings.routing.reserve
            profile = self._judged(agent, seen, reserve)
            if isinstance(seen, Profile) or not profile.channel or (profile.state == "ready" and not again):
                return profile
            passed, reason = await examine(self._core, profile, caller)
            store(self._core.data, Qualification(seen.binding, now(), passed, reason))
            return self._judged(agent, seen, reserve)
