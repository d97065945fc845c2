"""What a plan's task comes to when its nodes are not all done, and the words for how it stands."""

from collections import Counter
from collections.abc import Mapping

from msgspec.structs import replace

from splashdeck.model.plans import PlanNode, WorkPlan
from splashdeck.model.problems import Problem
from splashdeck.model.task_rules import unchecked
from splashdeck.model.tasks import Task
from splashdeck.model.words import count


def standing(plan: WorkPlan) -> str:
    counts, total = Counter(node.state for node in plan.nodes), len(plan.nodes)
    rest = [f"{counts[state]} {state}" for state in ("failed", "suspect", "skipped") if counts[state]]
    return ", ".join([f"{counts['done']} of {count(total, 'task')} done", *rest])


def way_on(plan: WorkPlan) -> str:
    ways = [
        f"To accept {node.id} and go on, read its diff, and run: splashdeck apply {node.task} --accept-suspect"
        for node in plan.nodes
        if node.state == "suspect"
    ]
    if not ways or plan.state != "finished" or any(node.state == "failed" for node in plan.nodes):
        ways.append(f"To go on with what is not done, run: splashdeck resume {plan.id}")
    return "\n".join(ways)


def fallen_short(whole: Task, plan: WorkPlan, tasks: Mapping[str, Task]) -> Task:
    """`tasks` are by node. The verdict is `failed` if some task's checks failed, and is never `passed`."""
    failed = [node for node in plan.nodes if node.state == "failed"]
    red = [node for node in failed if _is_red(node, tasks.get(node.id))]
    first = [*red, *failed, *(node for node in plan.nodes if node.state != "done")][0]
    reason = f"{standing(plan)}. {first.id}: {first.reason}"
    whole = replace(unchecked(whole), state="failed" if failed else "blocked", reason=reason, problem=None)
    if red:
        return replace(whole, verdict="failed")
    if first.problem and first.problem.kind == "blocked":
        return replace(whole, state="blocked", problem=Problem("blocked", reason, way_on(plan)))
    return replace(whole, problem=first.problem and Problem("failed", reason, way_on(plan)))


def _is_red(node: PlanNode, task: Task | None) -> bool:
    return task is not None and task.verdict == "failed" and (node.problem is None or node.problem.kind == "refused")
