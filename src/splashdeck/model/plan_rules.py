"""A plan's graph, and the gate between a draft and its run."""

import graphlib
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from splashdeck.model.plans import Blueprint, Concern, PlannedTask, PlanNode, Revision, WorkPlan
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.tasks import Task


def waves(blueprint: Blueprint) -> tuple[tuple[PlannedTask, ...], ...]:
    """The tasks by their longest chain of dependencies, and within that as the file has them."""
    sorter, found = graphlib.TopologicalSorter({task.id: task.depends_on for task in blueprint.tasks}), []
    sorter.prepare()
    while ids := sorter.get_ready():
        found.append(tuple(task for task in blueprint.tasks if task.id in ids))
        sorter.done(*ids)
    return tuple(found)


def in_order(blueprint: Blueprint) -> list[PlannedTask]:
    return [task for wave in waves(blueprint) for task in wave]


def named_checks(blueprint: Blueprint) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*(check for task in in_order(blueprint) for check in task.verify), *blueprint.verify)))


def ready(blueprint: Blueprint, nodes: Mapping[str, PlanNode]) -> list[PlannedTask]:
    waiting = (task for task in in_order(blueprint) if nodes[task.id].state == "waiting")
    return [task for task in waiting if all(nodes[other].state == "done" for other in task.depends_on)]


def with_skips(blueprint: Blueprint, nodes: Mapping[str, PlanNode]) -> tuple[PlanNode, ...]:
    """A failure skips all that depends on it, and nothing else, for as long as it stands."""
    now = dict(nodes)
    for task in in_order(blueprint):
        if now[task.id].state in ("waiting", "skipped"):
            cause = next((now[other] for other in task.depends_on if now[other].state in ("failed", "skipped")), None)
            how = "failed" if cause and cause.state == "failed" else "was skipped"
            reason = f"It depends on {cause.id}, which {how}." if cause else ""
            now[task.id] = replace(now[task.id], state="skipped" if cause else "waiting", reason=reason)
    return tuple(now.values())


def is_last(blueprint: Blueprint, task: PlannedTask) -> bool:
    """Whether all the others have joined by the time that it starts."""
    needed = {other for each in blueprint.tasks for other in each.depends_on}
    return all(each.id in needed for each in blueprint.tasks if each.id != task.id)


def is_complete(plan: WorkPlan) -> bool:
    return bool(plan.nodes) and all(node.state == "done" for node in plan.nodes)


def numbered(plan: WorkPlan, number: int | None = None) -> Revision:
    """By default the latest."""
    if not plan.revisions:
        hint = "Wait for it." if plan.is_running else f"Run: splashdeck plans revise {plan.id}"
        raise usage(f"Plan {plan.id} has no draft yet.", hint)
    if number is not None and not 0 < number <= len(plan.revisions):
        raise usage(f"Plan {plan.id} has no revision {number}.", f"The latest is {len(plan.revisions)}.")
    return plan.revisions[-1 if number is None else number - 1]


def drafted_checks(plan: WorkPlan) -> tuple[str, ...]:
    """Those of the last revision that an agent was the first to write. An edit around one leaves it the agent's."""
    return _drafted(plan, named_checks)


def drafted_facts(plan: WorkPlan) -> tuple[str, ...]:
    """The same, of the commands of its acceptance facts."""
    return _drafted(plan, lambda one: [fact.command for task in one.tasks for fact in task.acceptance if fact.command])


def _drafted(plan: WorkPlan, commands: Callable[[Blueprint], Sequence[str]]) -> tuple[str, ...]:
    authors = {command: one.author for one in reversed(plan.revisions) for command in commands(one.blueprint)}
    return tuple(command for command in commands(plan.blueprint) if authors[command] and command not in plan.checks)


def in_brief(plan: WorkPlan) -> WorkPlan:
    """With its last revision alone, whose number tells how many there are."""
    return replace(plan, revisions=plan.revisions[-1:])


def blocking(revision: Revision) -> tuple[Concern, ...]:
    concerns = revision.critique.concerns if revision.critique else ()
    return tuple(concern for concern in concerns if concern.severity in ("critical", "high"))


def needs_override(revision: Revision) -> bool:
    return revision.critique is None or bool(blocking(revision))


def objection(revision: Revision) -> Problem | None:
    if not needs_override(revision):
        return None
    titles, number = "; ".join(f"{one.title} ({one.severity})" for one in blocking(revision)), revision.number
    why = f"Its critic blocks revision {number}: {titles}" if titles else f"Revision {number} has no critique"
    way = "Revise it" if titles else "Have it critiqued"
    return Problem("blocked", f"{why.rstrip('.')}.", f"{way}, or override that when you approve it.")


def require_approvable(plan: WorkPlan, number: int, *, override: bool) -> None:
    if plan.terms:
        raise usage(f"Plan {plan.id} has been started already.", f"Run: splashdeck status {plan.id}")
    if plan.is_discarded:
        raise usage(f"Plan {plan.id} has been discarded.", f"To keep it, run: splashdeck plans export {plan.id}")
    if plan.is_running:
        raise usage(f"Plan {plan.id} is still being {'drafted' if plan.state == 'drafting' else 'critiqued'}.", "Wait.")
    if plan.state == "cancelled":
        raise usage(
            f"Plan {plan.id} was cancelled.", f"To run it after all, first run: splashdeck plans export {plan.id}"
        )
    if not plan.revisions:
        raise usage(f"Plan {plan.id} has no draft yet.", "Have it drafted again.")
    if (last := plan.revisions[-1]).number != number:
        raise usage(f"The latest revision of plan {plan.id} is {last.number}, not {number}.", "Read that one first.")
    if (problem := objection(last)) and not override:
        raise DeckError(problem)


def node_key(plan: str, node: str) -> str:
    """Stored with a node's task, so that one made just before a crash is found again."""
    return f"plan {plan} {node}"


def is_resumable(whole: Task) -> bool:
    """A whole that failed its checks goes to an agent."""
    has_more = whole.incomplete or whole.state != "finished" or whole.stale or whole.verdict == "failed"
    return has_more and not whole.landing


def require_resumable(plan: WorkPlan, whole: Task, latest: str | None, *, lands: bool) -> None:
    """`latest` is the task that its session has now."""
    status = f"Run: splashdeck status {latest}"
    if plan.is_running or whole.is_running:
        raise usage(f"Plan {plan.id} is still running.", status)
    if latest != whole.id:
        raise usage(f"The work of plan {plan.id} has since been given other checks, as task {latest}.", status)
    if plan.state == "finished" and not (is_resumable(whole) or (lands and whole.verdict == "passed")):
        raise usage(f"Plan {plan.id} came to its end, so there is nothing to resume.", status)
