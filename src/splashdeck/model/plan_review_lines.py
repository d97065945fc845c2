"""A plan under review, as lines for a terminal."""

from collections.abc import Iterator

from splashdeck.model.lines import SEVERITY_STYLES, Line, Part, block, flat, problem_lines
from splashdeck.model.plan_rules import blocking, in_order
from splashdeck.model.plans import Blueprint, Critique, PlannedTask, Revision, WorkPlan
from splashdeck.model.sandbox import NAMES, Enforced
from splashdeck.model.stage_words import spent_figures
from splashdeck.model.tasks import Spent


def standing(plan: WorkPlan) -> Part:
    if plan.state != "review" or not plan.revisions:
        return ("discarded", "dim") if plan.is_discarded else plan.state
    if (last := plan.revisions[-1]).critique is None:
        return "not critiqued", "yellow"
    return ("blocked", "red") if blocking(last) else ("ready", "green")


def plan_title(plan: WorkPlan) -> str:
    return flat(plan.blueprint.title if plan.revisions else plan.request)


def review_lines(plan: WorkPlan, revision: Revision | None) -> Iterator[Line]:
    title = flat(revision.blueprint.title) if revision else plan_title(plan)
    yield [(f"Plan {plan.id}", "bold"), "  ", standing(plan), "  ", title]
    if revision:
        yield from _revision_lines(revision, len(plan.revisions))
    if plan.designing != Spent():
        yield []
        yield [(f"Drafts and critiques so far: {_figures(plan.designing)}.", "dim")]
    if plan.problem and not plan.terms:
        yield from problem_lines(plan.problem, style="red")


def _revision_lines(revision: Revision, count: int) -> Iterator[Line]:
    by = _made_by(revision.author, revision.spent, revision.enforced)
    yield [(f"Revision {revision.number} of {count}, by {by if revision.author else 'you'}.", "dim")]
    yield from blueprint_lines(revision.blueprint)
    yield from _heading("Critique")
    yield from critique_lines(revision.critique)
    if revision.overridden:
        yield [("  You overrode this when you approved it.", "yellow")]


def blueprint_lines(blueprint: Blueprint) -> Iterator[Line]:
    lists = (
        ("Requirements", blueprint.requirements),
        ("In scope", blueprint.scope.includes),
        ("Out of scope", blueprint.scope.excludes),
    )
    for heading, items in (pair for pair in lists if pair[1]):
        yield from _heading(heading)
        for item in items:
            yield ["  - ", flat(item)]
    if blueprint.design.strip():
        yield from _heading("Design")
        yield from block(blueprint.design, "  ", "")
    yield from _heading("Tasks")
    for task in in_order(blueprint):
        yield from _task_lines(task)
    if blueprint.verify:
        yield from _heading("Checks of the whole")
        yield from (line for command in blueprint.verify for line in command_lines(command, "  "))


def critique_lines(critique: Critique | None) -> Iterator[Line]:
    if critique is None:
        yield [("  No critic has read this revision.", "yellow")]
        return
    yield [(f"  By {_made_by(critique.agent, critique.spent, critique.enforced)}.", "dim")]
    yield from block(critique.summary, "  ", "")
    for concern in critique.concerns:
        about = f"  {concern.category}{f', task {flat(concern.task)}' if concern.task else ''}"
        severity = (f"{concern.severity:<10}", SEVERITY_STYLES[concern.severity])
        yield ["  ", severity, (flat(concern.title), "bold"), (about, "dim")]
        yield from block(concern.detail, " " * 12, "")
        yield from block(concern.mitigation and f"Mitigation: {concern.mitigation}", " " * 12)
    if not critique.concerns:
        yield [("  It has no concerns.", "green")]


def command_lines(command: str, gutter: str) -> Iterator[Line]:
    for number, line in enumerate(command.split("\n")):
        yield [(f"{gutter}{'>' if number else '$'} ", "dim"), (line, "cyan")]


def _task_lines(task: PlannedTask) -> Iterator[Line]:
    terms = {"after": ", ".join(task.depends_on), "in": ", ".join(task.paths), "tier": task.tier, "by": task.agent}
    about = "; ".join(f"{name} {value}" for name, value in terms.items() if value)
    yield ["  ", (flat(task.id), "bold"), task.title and f"  {flat(task.title)}", (about and f"  {flat(about)}", "dim")]
    yield from block(task.prompt, "    │ ", "")
    for command in task.verify:
        yield from command_lines(command, "    ")
    for fact in task.acceptance:
        yield ["    Done when: ", flat(fact.statement), ("" if fact.command else "  (not checked)", "dim")]
        yield from command_lines(fact.command, "    ") if fact.command else ()


def _heading(text: str) -> Iterator[Line]:
    yield []
    yield [(text, "bold")]


def _made_by(agent: str, spent: Spent, enforced: Enforced | None) -> str:
    held = f"read-only in {NAMES[enforced.by]}" if enforced and enforced.by else "unconfined, on a throwaway copy"
    return f"{agent} ({held}; {_figures(spent)})"


def _figures(spent: Spent) -> str:
    return ", ".join(spent_figures(spent, by_model=True))
