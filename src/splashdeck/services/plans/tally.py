"""What a plan's tasks have used together, and whether one run of it has reached a limit."""

import time

from msgspec.structs import replace

from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import Problem
from splashdeck.model.spending import together, used_up
from splashdeck.model.tasks import AskedLimits, Limits, Spent, Task
from splashdeck.model.words import duration
from splashdeck.services.tasks.tasks import Tasks


class Tally:
    def __init__(self, tasks: Tasks, plan: WorkPlan) -> None:
        self._tasks = tasks
        self._before = plan.spent
        self._limits = plan.terms.limits if plan.terms else AskedLimits()
        self._began = time.monotonic()
        self._earlier = {task.id: task.spent for task in tasks.book.where(lambda one: one.plan == plan.id)}
        """What earlier runs have counted."""
        self._latest = dict(self._earlier)
        self._closed: list[Spent] = []

    @property
    def has_limit(self) -> bool:
        return bool(self._limits.seconds or self._limits.tokens or self._limits.cost)

    @property
    def total(self) -> Spent:
        used = self._used()
        return together(Spent(), self._before, used, seconds=self._before.seconds + used.seconds)

    def see(self, task: Task) -> None:
        """A task that is sent back begins its own count anew."""
        if task.spent.seconds < self._latest.get(task.id, task.spent).seconds:
            self._closed.append(_since(self._earlier.pop(task.id, Spent()), self._latest[task.id]))
        self._latest[task.id] = task.spent

    def lateness(self) -> Problem | None:
        if (most := self._limits.seconds) and time.monotonic() - self._began >= most:
            return Problem("failed", f"The plan reached its limit of {duration(most)}.")
        return None

    def excess(self) -> Problem | None:
        problem = used_up(self._used(), Limits(tokens=self._limits.tokens, cost=self._limits.cost))
        return problem and Problem("failed", problem.message.replace("The task", "The plan", 1))

    def _used(self) -> Spent:
        live = {id: run.spent if (run := self._tasks.run_of(id)) else spent for id, spent in self._latest.items()}
        each = [_since(self._earlier.get(id, Spent()), spent) for id, spent in live.items()]
        return together(Spent(), *self._closed, *each, seconds=time.monotonic() - self._began)


def _since(before: Spent, now: Spent) -> Spent:
    tokens, cost = max((now.tokens or 0) - (before.tokens or 0), 0), max(now.counted_cost - before.counted_cost, 0)
    is_priced = now.least_cost is None
    return replace(now, tokens=tokens, cost=cost if is_priced else None, least_cost=None if is_priced else cost)
