"""Tiers, stages and acceptance facts in plain words."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict

from splashdeck.model.casting import hand_in_words
from splashdeck.model.evidence import Staged
from splashdeck.model.lines import Line, Part, flat
from splashdeck.model.stages import FactResult, Hand, Pipeline, StageState
from splashdeck.model.tasks import Spent, StageRun, Task
from splashdeck.model.tiers import stages_of
from splashdeck.model.words import money

MARKS: dict[StageState, Part] = {
    "running": ("… ", "cyan"),
    "passed": ("✓ ", "green"),
    "failed": ("✗ ", "red"),
    "suspect": ("? ", "yellow"),
    "not run": ("! ", "yellow"),
    "stopped": ("! ", "yellow"),
    "skipped": ("- ", "dim"),
}
_FACTS: dict[str, tuple[StageState, str]] = {
    "held": ("passed", "holds"),
    "failed": ("failed", "does not hold"),
    "held before": ("suspect", "holds on the base too, so it proves nothing"),
    "not checked": ("not run", "was not checked"),
}
_WIDTH = len("write tests") + 2


def stage_name(stage: str) -> str:
    return stage.replace("_", " ")


def pipeline_terms(pipeline: Pipeline, *, writes: bool) -> Iterator[str]:
    """For a contract's terms. One that only checks `writes` nothing."""
    stages = [
        stage_name(stage)
        for stage in stages_of(pipeline.tier)
        if (writes or not stage.startswith("write")) and (pipeline.facts or stage != "acceptance")
    ]
    why = f", as {pipeline.why}" if pipeline.why else ""
    yield f"Tier: {pipeline.tier}{why}. The diff can raise it. Stages: {', '.join(stages)}."
    hands = [(role, hand) for role, hand in asdict(pipeline.cast).items() if role not in ("plan", "critic")]
    if writes and (cast := [f"{stage_name(role)} by {hand_in_words(hand)}" for role, hand in hands if hand != Hand()]):
        yield f"Roles: {'; '.join(cast)}."
    for fact in pipeline.facts:
        how = "no command, so not checked" if not fact.command else f"checked by: {fact.command}"
        yield f"Accept: {fact.command}" if fact.statement == fact.command else f"Accept: {fact.statement} ({how})"


def staged_in_words(staged: Staged) -> Iterator[tuple[str, str]]:
    """Steps of the story, each with its detail."""
    text = f"The stages of pass {staged.number}" if staged.number else "The stages"
    text += f". The tier was raised to {staged.tier}, as {staged.why}." if staged.why else f", at tier {staged.tier}."
    runs = (": ".join(filter(None, (f"{stage_name(run.stage)} {run.state}", _about(run)))) for run in staged.stages)
    yield text, "\n".join(map(flat, runs))
    for each in staged.facts:
        yield f'The fact "{flat(each.fact.statement)}" {_FACTS[each.state][1]}.', ""


def stage_lines(task: Task) -> Iterator[Line]:
    if not task.stages:
        return
    first = task.contract.pipeline.tier if task.contract.pipeline else task.tier
    yield [(f"Stages, at tier {task.tier}{f' (raised from {first})' if first != task.tier else ''}:", "dim")]
    for run in task.stages:
        state = "" if run.state in ("passed", "failed") else run.state
        about = ": ".join(filter(None, (state, _about(run))))
        yield ["  ", MARKS[run.state], stage_name(run.stage).ljust(_WIDTH), (flat(about), "dim")]
    yield from _fact_lines(task.facts)


def _fact_lines(facts: Sequence[FactResult]) -> Iterator[Line]:
    for each in facts:
        mark, words = _FACTS[each.state]
        yield ["    ", MARKS[mark], flat(each.fact.statement), (f"  {words}", "dim")]


def _about(run: StageRun) -> str:
    has_run = run.state not in ("running", "skipped", "not run")
    figures = [hand_in_words(run.by)] if run.by else []
    figures += spent_figures(run.spent, by_model=run.by is not None) if has_run else []
    return f"{run.summary} ({', '.join(figures)})" if run.summary and figures else run.summary or ", ".join(figures)


def spent_figures(spent: Spent, *, by_model: bool) -> Iterator[str]:
    yield f"{spent.seconds:,.1f} s"
    if not by_model:
        return
    if spent.tokens is None and spent.cost is None and not spent.least_cost:
        yield "tokens and cost unknown"
        return
    yield "tokens unknown" if spent.tokens is None else f"{spent.tokens:,} tokens"
    if spent.cost is not None:
        yield money(spent.cost, spent.currency)
    else:
        yield f"at least {money(spent.least_cost, spent.currency)}" if spent.least_cost else "cost unknown"
