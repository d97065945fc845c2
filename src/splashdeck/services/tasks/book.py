"""The tasks' stored facts. Each change is redacted, saved and announced here, and nowhere else."""

from msgspec.structs import replace

from splashdeck.api.events import TaskChanged
from splashdeck.model.base import now
from splashdeck.model.problems import Problem
from splashdeck.model.tasks import Evidence, Halted, Task, TaskState
from splashdeck.services.core import Core


class TaskBook:
    def __init__(self, core: Core, saved: list[Task]) -> None:
        self._core = core
        self.tasks = {task.id: task for task in saved}

    def __getitem__(self, id: str) -> Task:
        return self.tasks[id]

    async def write(self, task: Task, evidence: Evidence | None = None, key: str | None = None) -> Task:
        task, evidence = self._core.redactor.record((task, evidence))
        if evidence or task != self.tasks.get(task.id):
            self.tasks[task.id] = task
            self._core.bus.publish(TaskChanged(task))
            await self._core.store.save_task(task, evidence, key)
        return task

    async def halt(self, id: str, state: TaskState, problem: Problem) -> None:
        await self.write(replace(self[id], state=state, problem=problem), Halted(now(), state, problem.message))
