"""Measuring agents on a suite of tasks: what counts, and what the counts allow one to say."""

import statistics
from collections.abc import Sequence
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.checks import Verdict, Verification
from splashdeck.model.evidence import Attempted, Evidence, Halted
from splashdeck.model.problems import Problem
from splashdeck.model.spending import used_up
from splashdeck.model.tasks import Spent, Task
from splashdeck.model.track_records import interval
from splashdeck.model.turns import OWN_STOPS
from splashdeck.model.verdict_words import has_failed

Grade = Literal["solved", "unsolved", "not counted"]


class Suite(Record, frozen=True):
    folder: str
    tasks: tuple[str, ...]
    """Their names."""
    confined: bool
    """Whether a sandbox holds its commands, and keeps its files from the agents."""


class Soundness(Record, frozen=True):
    """Whether a task of a suite can tell good work from none, on this machine."""

    task: str
    has_solution: bool
    problem: Problem | None = None


class Graded(Record, frozen=True):
    """One agent's one go at one task."""

    task: str
    agent: str
    grade: Grade
    reason: str = ""
    verdict: Verdict | None = None
    """Splashdeck's own, which knew only the visible checks."""
    passes: int = 0
    spent: Spent = Spent()
    problem: Problem | None = None
    """Why it is not counted."""
    kept: str | None = None
    """The id of its task, where that stays in the deck."""
    is_out: bool = False
    """The agent cannot work, as when it is signed out or at its usage limit, so further attempts are of no use."""


class Score(Record, frozen=True):
    """Of one agent. A figure that is not known for each counted attempt is None."""

    agent: str
    tasks: int
    counted: int
    solved: int
    not_counted: int
    rate: float | None
    """The mean of the tasks' own rates, so that each task weighs the same."""
    interval: tuple[float, float] | None
    passed: int
    """How often Splashdeck's verdict was `passed`."""
    falsely_passed: int
    """Of those, how often the hidden checks failed."""
    seconds: float | None
    """The median of one attempt."""
    tokens: int | None
    """The mean of one attempt, as is the cost."""
    cost: float | None
    currency: str


def why_not_counted(task: Task, evidence: Sequence[Evidence], *, crashed: bool) -> Problem | None:
    """None where the attempt shows what the agent can do. An error in a turn may be its provider's, so it does not."""
    turns = [piece for piece in evidence if isinstance(piece, Attempted)]
    if not task.problem or task.state == "gave_up":
        is_silent = bool(turns) and all(turn.outcome == "empty" for turn in turns)
        return turns[-1].problem if is_silent and not (task.verification and task.verification.changed) else None
    if task.state != "failed":
        return task.problem
    limits, halts = task.contract.limits, [piece for piece in evidence if isinstance(piece, Halted)]
    ran_out = task.entry is not None and (task.spent.seconds >= limits.seconds or used_up(task.spent, limits))
    is_own = bool(halts) and halts[-1].by_agent and (crashed or task.problem.message in OWN_STOPS.values())
    return None if ran_out or is_own else task.problem


def cannot_work(task: Task) -> bool:
    """Whether any other attempt would stop as this one did: its agent is signed out, or lacks the model."""
    is_setup = task.problem is not None and task.problem.kind in ("blocked", "usage")
    return is_setup and not (task.denied or task.verification)


def why_unsolved(found: Verification) -> str:
    """Empty where the hidden checks passed, also with the suite's runner settings, and none of their tests was lost.

    What merely looks suspect does not count: the grade is what our own verdict is measured against.
    """
    under_own_settings = () if found.verdict == "passed" else found.base_results
    if failed := next(filter(has_failed, (*found.results, *under_own_settings)), None):
        tests = ", ".join(failure.name for failure in failed.failures[:3])
        how = "ran out of time" if failed.timed_out else f"failed in {tests}" if tests else "failed"
        return f"The hidden check `{failed.command}` {how}."
    if lost := next((group for group in found.tests if group.change in ("vanished", "skipped")), None):
        return f"{lost.text}."
    return "" if found.results and found.verdict in ("passed", "suspect") else found.reason


def score_of(agent: str, attempts: Sequence[Graded]) -> Score:
    """Repeats of a task may all go the same way, so the interval takes each task for one observation.

    No rate between 0 and 1 varies more than a yes or no with the same mean, so that errs on the wide side.
    """
    own = [one for one in attempts if one.agent == agent]
    counted = [one for one in own if one.grade != "not counted"]
    tasks = {one.task for one in counted}
    rates = [statistics.fmean(one.grade == "solved" for one in counted if one.task == task) for task in sorted(tasks)]
    passed = [one for one in counted if one.verdict == "passed"]
    tokens, currencies = _mean([one.spent.tokens for one in counted]), {one.spent.currency for one in counted}
    cost = _mean([one.spent.cost for one in counted]) if len(currencies) == 1 else None
    return Score(
        agent=agent,
        tasks=len(tasks),
        counted=len(counted),
        solved=sum(one.grade == "solved" for one in counted),
        not_counted=len(own) - len(counted),
        rate=round(statistics.fmean(rates), 4) if rates else None,
        interval=interval(sum(rates), len(rates)) if rates else None,
        passed=len(passed),
        falsely_passed=sum(one.grade == "unsolved" for one in passed),
        seconds=round(statistics.median(one.spent.seconds for one in counted), 1) if counted else None,
        tokens=None if tokens is None else round(tokens),
        cost=None if cost is None else round(cost, 6),
        currency="" if cost is None else currencies.pop(),
    )


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known and len(known) == len(values) else None
