"""A task without what its checks printed, which is most of its size: for lists, and for keeping old ones in memory."""

from msgspec.structs import replace

from splashdeck.model.checks import CheckResult, Failure
from splashdeck.model.tasks import Task

_RUNS = ("results", "base_results", "reruns", "baseline", "without_change", "hidden_results")


def abridged(task: Task) -> Task:
    if (found := task.verification) is None:
        return task
    runs = {name: tuple(map(_silent, results)) for name in _RUNS if (results := getattr(found, name))}
    return replace(task, verification=replace(found, **runs))


def _silent(result: CheckResult) -> CheckResult:
    return replace(result, output="", failures=tuple(Failure(each.name, "") for each in result.failures))
