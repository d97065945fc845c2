"""What a task's evidence says of each of its workers, and what such results add up to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from splashdeck.model.acceptance import has_checks
from splashdeck.model.checks import Verification
from splashdeck.model.evidence import Accounted, Agreed, Attempted, Escalated, Evidence, Halted
from splashdeck.model.landings import Landed, Undone
from splashdeck.model.routes import TrackRecord
from splashdeck.model.tasks import Spent

_Z = 1.96


@dataclass(frozen=True)
class Result:
    """How one worker did on one task."""

    agent: str
    project: str
    passed: bool
    seconds: float | None = None
    cost: float | None = None
    currency: str = ""


def results_in(evidence: Sequence[Evidence], project: str) -> tuple[Result, ...]:
    """Work that had no check, or no pass by an agent, says nothing."""
    if not (evidence and isinstance(agreed := evidence[0], Agreed)):
        return ()
    contract = agreed.contract
    if not (contract.limits.passes and has_checks(contract)):
        return ()
    results, agent, before, first = list[Result](), contract.agent, Spent(), 0
    for index, piece in enumerate(evidence):
        if isinstance(piece, Escalated):
            # It may have passed, and been sent back for more.
            ending = next(_endings(evidence[first:index]), None)
            if ending := ending or (None if piece.left.cause == "limit" else (False, piece.spent)):
                results.append(_result(agent, project, *ending, before))
            agent, before, first = piece.agent, piece.spent, index
    if ending := next(_endings(evidence[first:]), None):
        results.append(_result(agent, project, *ending, before))
    landings = [piece for piece in evidence if isinstance(piece, Landed | Undone)]
    if landings and isinstance(landings[-1], Undone):
        return tuple(replace(one, passed=False) for one in results)
    return tuple(results)


def _endings(evidence: Sequence[Evidence]) -> Iterator[tuple[bool, Spent]]:
    """Only the first check after a pass is of the worker's own files: a person may have mended them since."""
    attempt: Attempted | None = None
    passed: bool | None = None
    is_accepted = any(isinstance(piece, Landed) for piece in evidence)
    for piece, following in zip(evidence, (*evidence[1:], None), strict=False):
        if isinstance(piece, Attempted):
            # Files that a pass left as they had failed are not checked again.
            attempt, passed = piece if piece.outcome in ("completed", "empty") else None, None if passed else passed
        elif isinstance(piece, Verification) and attempt and not (piece.problem or piece.out_of_time):
            attempt, passed = None, _has_passed(piece, is_accepted=is_accepted)
        elif isinstance(piece, Accounted):
            halt = following if isinstance(following, Halted) else None
            if halt and (halt.by_agent or halt.state == "gave_up"):
                yield False, piece.spent
            elif passed or (passed is not None and not halt):
                yield passed, piece.spent


def _has_passed(found: Verification, *, is_accepted: bool) -> bool | None:
    if found.verdict == "suspect":
        return None if is_accepted else False
    return None if found.verdict == "unverified" and found.changed else found.verdict == "passed"


def _result(agent: str, project: str, passed: bool, spent: Spent, before: Spent) -> Result:
    seconds, cost = spent.seconds - before.seconds, (spent.cost or 0) - (before.cost or 0)
    return Result(agent, project, passed, seconds if seconds > 0 else None, cost if cost > 0 else None, spent.currency)


def record_of(results: Sequence[Result]) -> TrackRecord:
    """`results` are the newest first. Costs in another currency than the newest's are left out."""
    tasks, passed = len(results), sum(result.passed for result in results)
    currency = next((result.currency for result in results if result.cost), "")
    seconds = _median([result.seconds for result in results if result.seconds])
    cost = _median([result.cost for result in results if result.cost and result.currency == currency])
    return TrackRecord(tasks, passed, *interval(passed, tasks), seconds, cost, currency)


def interval(passed: float, tasks: int) -> tuple[float, float]:
    """Wilson's score interval at 95%, which stays honest for few results and for rates near 0 or 1."""
    middle = passed + _Z**2 / 2
    half = _Z * math.sqrt(passed * (tasks - passed) / max(tasks, 1) + _Z**2 / 4)
    return abs(round((middle - half) / (tasks + _Z**2), 4)), round((middle + half) / (tasks + _Z**2), 4)


def _median(values: list[float]) -> float | None:
    values.sort()
    return round((values[len(values) // 2] + values[~(len(values) // 2)]) / 2, 6) if values else None
