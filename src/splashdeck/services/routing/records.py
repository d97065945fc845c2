"""Reads the agents' results from the stored evidence. Nothing else is kept, so a deleted task leaves no trace."""

from collections import defaultdict

from splashdeck.model.headings import Heading
from splashdeck.model.routes import AgentRecord, ProjectRecord
from splashdeck.model.routing import History
from splashdeck.model.track_records import Result, record_of, results_in
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.book import TaskBook

TASKS_READ = 1000
RESULTS_KEPT = 50
"""For an agent in a project. Models change, so old results must give way."""


class TrackRecords:
    def __init__(self, core: Core, projects: Projects, sessions: Sessions, book: TaskBook) -> None:
        self._core = core
        self._projects = projects
        self._sessions = sessions
        self._book = book
        self._read: dict[str, tuple[Heading, str, tuple[Result, ...]]] = {}
        """By task, with its first agent. The book makes a new heading with each piece of evidence."""

    async def history(self) -> History:
        tasks = [one for one in reversed(self._book.headings.values()) if one.has_worker][:TASKS_READ]
        read = self._read = {one.id: await self._results_of(one) for one in tasks if one.id in self._book}
        results, counts = defaultdict[str, list[Result]](list), defaultdict[tuple[str, str], int](int)
        for result in (result for _, _, each in read.values() for result in each):
            counts[result.agent, result.project] += 1
            if counts[result.agent, result.project] <= RESULTS_KEPT:
                results[result.agent].append(result)
        return History(dict(results), [agent for _, agent, _ in read.values()])

    async def all(self) -> tuple[AgentRecord, ...]:
        """Of each agent that has a result."""
        names = {session.agent: session.agent_name for session in reversed(self._sessions.all())}
        return tuple(
            AgentRecord(agent, names.get(agent, agent), record_of(results), self._by_project(list(results)))
            for agent, results in sorted((await self.history()).results.items())
        )

    def _by_project(self, results: list[Result]) -> tuple[ProjectRecord, ...]:
        return tuple(
            ProjectRecord(id, self._projects[id].name, record_of([one for one in results if one.project == id]))
            for id in dict.fromkeys(result.project for result in results)
        )

    async def _results_of(self, task: Heading) -> tuple[Heading, str, tuple[Result, ...]]:
        if (known := self._read.get(task.id)) and known[0] is task:
            return known
        agent, record = self._book[task.id].contract.agent, self._sessions.records.get(task.session)
        results = results_in(await self._core.store.evidence(task.id), record.session.project) if record else ()
        return task, agent, results
