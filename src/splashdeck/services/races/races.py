"""Starting a race, and seeing it to its end. Each entrant is an ordinary task."""

import asyncio
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.races import CreateRace
from splashdeck.api.commands.tasks import ResumeTask
from splashdeck.git.diffs import file_diffs
from splashdeck.model.base import new_id, now
from splashdeck.model.judging import question
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.model.races import MOST_ENTRANTS, Entrant, Judgement, Placed, Race
from splashdeck.model.ranking import for_the_judge, numbered
from splashdeck.model.task_rules import on_pass_of
from splashdeck.model.tasks import Task
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.faults import problem_from
from splashdeck.services.landing.landing import Landing
from splashdeck.services.races.judge import ask_judge
from splashdeck.services.races.table import RaceTable
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks


class Races:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks, landing: Landing, saved: dict[str, Race]) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._landing = landing
        self._table = RaceTable(core, tasks.book, saved)
        self._runs: dict[str, asyncio.Task[None]] = {}

    def all(self) -> tuple[Race, ...]:
        return tuple(reversed(self._table.races.values()))

    def of(self, task: Task) -> Race | None:
        return self._table.races.get(task.race or "")

    async def recover(self) -> None:
        for race in self.all():
            if race.is_running:
                await self._table.change(race.id, state="interrupted")

    async def close(self) -> None:
        await asyncio.gather(*(self._halt(id, "interrupted") for id in list(self._runs)))

    async def create(self, command: CreateRace, caller: CallerEnv) -> Race:
        if not 2 <= len(command.agents) <= MOST_ENTRANTS:
            raise usage(f"A race has from 2 to {MOST_ENTRANTS} attempts, not {len(command.agents)}.")
        async with self._tasks.guard(f"key {command.task.key}"):
            if known := self._with_key(command.task.key):
                await self._core.store.database.caught_up()
                return self._table.races[known]
            command = replace(command, agents=tuple(self._tasks.choosing.named(command.task, command.agents, caller)))
            terms, route = await self._tasks.choosing.terms(command.task, command.agents, caller)
            around, chosen = await self._core.environments.of(caller), route and route.chosen
            agents = [choose_agent(id or (chosen.agent if chosen else None), around) for id in command.agents]
            judge = choose_agent(command.judge, around) if command.judge else None
            for agent in filter(None, (*agents, judge)):
                launch_for(agent, around, Path(terms.folder))  # fails before anything is made
            id, started = new_id(), list[Task]()
            try:
                for agent, named in zip(agents, command.agents, strict=True):
                    own = None if named else route
                    started.append(await self._tasks.start(terms, agent.id, caller, race=id, route=own))
                    self._sessions.records[started[-1].session].racing = True
            except (DeckError, OSError):
                await asyncio.gather(*(self._tasks.cancel(task.id) for task in started))
                self._release(started)
                raise
            entrants = tuple(map(Entrant, [task.id for task in started], numbered([agent.name for agent in agents])))
            self._table.keys[id] = command.task.key
            on_pass = on_pass_of(command.task.apply, keep=command.task.keep)
            await self._begin(Race(id, now(), entrants, judge=judge.id if judge else None, on_pass=on_pass), caller)
            return self._table.races[id]

    def cut_off(self, id: str) -> str | None:
        """The race that an id or its start names, if that stopped early and none of it has landed."""
        race = self._table.races.get(self._tasks.book.race_named(id) or "")
        return race.id if race and race.is_cut_off and not self._tasks.book[race.leader].landing else None

    async def resume(self, command: ResumeTask, caller: CallerEnv) -> Task:
        """Go on with the attempts that stopped with it, and then to its end. Gives the leader."""
        id = self._find(command.id).id
        async with self._tasks.guard(f"key {id}"):
            if self.cut_off(id):
                if run := self._runs.get(id):
                    await asyncio.wait([run])  # its end is being stored
                await self._resume_entrants(id, command, caller)
                race = self._find(id)
                on_pass = on_pass_of(command.apply, keep=command.keep, before=race.on_pass)
                await self._begin(replace(race, state="running", on_pass=on_pass), caller)
        return self._tasks.book[self._find(id).leader]

    async def call_off(self, id: str) -> None:
        """If the id names a race that was cut off, its leader no longer lands when that goes on."""
        if race := self.cut_off(id):
            await self._table.change(race, on_pass="wait")

    async def get(self, id: str, *, wait: bool) -> Race:
        id = self._find(id).id
        if wait:
            if run := self._runs.get(id):
                await asyncio.wait([run])
            if (race := self._find(id)).state == "cancelled":
                # Its attempts stop after it does.
                await asyncio.gather(*(self._tasks.wait(entrant.task) for entrant in race.entrants))
            await self._landing.wait(id)
        await self._table.rank(id)
        return self._find(id)

    async def pick(self, id: str) -> Race:
        race, (_, task) = self._find(id), self._tasks.book.require(id)
        if (landed := self._tasks.book[race.leader]).landing and landed.id != task.id:
            raise refused(f"Task {landed.id} of this race has landed.", f"First run: splashdeck undo {landed.id}")
        await self._table.change(race.id, picked=task.id)
        await self._core.store.database.caught_up()
        return self._find(race.id)

    async def cancel(self, id: str) -> tuple[str, bool]:
        """Stop the race that an id or key names, if any. Gives the id to go on with, and whether it was running."""
        async with self._tasks.guard(f"key {id}"):
            race = self._with_key(id) or self._tasks.book.race_named(id)
        if race is None:
            return id, False
        was_running = await self._halt(race, "cancelled")
        await self.call_off(race)
        stopped = await asyncio.gather(*map(self._tasks.cancel, self._table.tasks_of(race)))
        return race, was_running or any(each.was_running for each in stopped)

    def _with_key(self, key: str) -> str | None:
        return next((id for id, known in self._table.keys.items() if known == key), None)

    def _find(self, id: str) -> Race:
        _, task = self._tasks.book.require(id)
        if race := self._table.races.get(task.race or ""):
            return race
        raise usage(f"Task {task.id} is in no race.", "To start one, give `splashdeck run` several --agent flags.")

    async def _halt(self, id: str, state: str) -> bool:
        if not (run := self._runs.get(id)) or not self._table.races[id].is_running:
            return False
        run.cancel()
        on_pass = self._table.races[id].on_pass if state == "interrupted" else "wait"
        await self._table.change(id, state=state, on_pass=on_pass)
        await asyncio.wait([run])
        return True

    async def _resume_entrants(self, id: str, command: ResumeTask, caller: CallerEnv) -> None:
        """One that cannot go on says why, and keeps the others back only if none can."""
        book, state, refusals = self._tasks.book, self._table.races[id].state, dict[str, DeckError]()
        entered = self._table.tasks_of(id).values()
        due = [task for task in entered if task.state == state and not self._sessions.find(task.session).archived]
        for task in sorted(due, key=lambda task: task.created):
            try:
                await self._tasks.again.resume(task.id, caller, attended=command.attended, on_pass="wait")
                self._sessions.records[task.session].racing = True
            except DeckError as error:
                refusals[task.id] = error
        if refusals and len(refusals) == len(due):
            raise next(iter(refusals.values()))
        for refused_id, refusal in refusals.items():
            if left := book.get(refused_id):
                await book.conclude(replace(left, problem=refusal.problem))

    async def _begin(self, race: Race, caller: CallerEnv) -> None:
        saved = self._table.put(race)
        self._runs[race.id] = self._core.background.start(self._run(race.id, caller))
        await asyncio.gather(*saved)

    async def _run(self, id: str, caller: CallerEnv) -> None:
        table, entered = self._table, list(self._table.tasks_of(id).values())
        try:
            # One may be resumed, or checked again, while another still runs.
            while running := [
                task for task in entered if task.id in self._tasks.book and self._tasks.book[task.id].is_running
            ]:
                await self._tasks.wait(running[0].id)
            await table.rank(id)
            if (race := table.races.get(id)) and race.judge and not race.picked:
                await self._judge(race, race.judge, caller)
            if race := table.races.get(id):
                await self._finish(race, caller)
        finally:
            del self._runs[id]
            self._release(entered)

    async def _judge(self, race: Race, judge: str, caller: CallerEnv) -> None:
        tasks = self._table.tasks_of(race.id)
        if not (tied := for_the_judge(race.entrants, tasks)):
            return
        await self._table.change(race.id, state="judging")
        sessions, redactor = [self._sessions.find(task.session) for task in tasks.values()], self._core.redactor
        authors = {name for session in sessions for name in (session.agent, session.agent_name)}
        found, contract = [task.verification for task in tied if task.verification], tied[0].contract
        try:
            git, around = await self._table.git_of(tied[0]), await self._core.environments.of(caller)
            patches = [redactor.record(tuple(await file_diffs(git, each.base, each.tree))) for each in found]
            asked, trees = question(contract.request, patches, sorted(authors)), [each.tree for each in found]
            judgement = await ask_judge(self._core, judge, around, contract.isolation, asked, trees)
        except Exception as error:
            judgement = Judgement(problem=redactor.record(problem_from(error, f"The judge of race {race.id}")))
        await self._table.change(race.id, judgement=judgement)

    async def _finish(self, race: Race, caller: CallerEnv) -> None:
        book, judgement = self._tasks.book, race.judgement or Judgement()
        for place, entrant in enumerate(race.entrants, 1):
            judged = f"The judge gave no order. {judgement.problem.message}" if judgement.problem else ""
            if entrant.tree in judgement.trees:
                number = judgement.trees.index(entrant.tree)
                judged = f"The judge, {race.judge}, was not told its author, and gave it place {number + 1}."
            book.put(book[entrant.task], Placed(now(), race.id, place, len(race.entrants), entrant.why, judged))
        leader = book[race.leader]
        record = self._sessions.records[leader.session]
        record.racing = False
        record.note_task(None, leader)
        # It stays the leader even if its landing is refused, so that the refusal is what the user is shown.
        lands = race.on_pass != "wait" and (leader.state, leader.verdict) == ("finished", "passed")
        if lands:
            self._landing.apply_when_passed(leader.id, caller, keep=race.on_pass == "land_and_keep")
        await self._table.change(race.id, state="finished", on_pass="wait", picked=leader.id if lands else race.picked)

    def _release(self, tasks: list[Task]) -> None:
        for task in tasks:
            if record := self._sessions.records.get(task.session):
                record.racing = False
