"""A task's evidence in plain words."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import assert_never

from splashdeck.model import landing_words
from splashdeck.model.checks import CheckResult, Verification
from splashdeck.model.landings import Landed, Merged, Refusal, Undone
from splashdeck.model.tasks import Agreed, Attempted, Evidence, Halted, Step

_ENDINGS = {
    "completed": "finished its turn",
    "empty": "ended its turn with no output",
    "failed": "failed",
    "cancelled": "was stopped",
    "interrupted": "was interrupted",
}
_GRANTS = {"none": "nothing", "edit": "edits inside the worktree", "all": "every request"}
_LISTED_FILES = 20


def tell(evidence: Sequence[Evidence]) -> tuple[Step, ...]:
    return tuple(step for piece in evidence for step in _steps(piece))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _steps(piece: Evidence) -> Iterator[Step]:
    match piece:
        case Agreed():
            yield _agreed(piece)
        case Attempted():
            asked = f" Requests granted: {piece.granted}." if piece.granted else ""
            denied = "\n".join(f"Denied by policy: {title}" for title in piece.denied)
            yield Step(piece.at, f"Pass {piece.number}: the agent {_ENDINGS[piece.outcome]}.{asked}", denied)
        case Verification():
            yield from _verified(piece)
        case Halted():
            yield Step(piece.at, f"The task stopped as {piece.state}. {piece.reason}")
        case Merged() | Refusal() | Landed() | Undone():
            yield Step(piece.at, *landing_words.told(piece))
        case _:
            assert_never(piece)


def _agreed(agreed: Agreed) -> Step:
    contract = agreed.contract
    terms = [
        f"Request: {contract.request}",
        *(f"Check: {check}" for check in contract.checks),
        f"Enforced: {contract.limits.seconds:g} s in all, attempts at most: {contract.limits.passes}.",
    ]
    if contract.limits.passes:
        terms.append(f"Advisory, as the agent chooses when to ask: {_GRANTS[contract.policy.allow]} granted unasked.")
    return Step(
        agreed.at, f"The contract was fixed, for {contract.agent} from commit {contract.base[:10]}.", "\n".join(terms)
    )


def _verified(verification: Verification) -> Iterator[Step]:
    at, changed = verification.at, verification.changed
    more = [f"and {len(changed) - _LISTED_FILES} more"] if changed[_LISTED_FILES:] else []
    snapshot = (
        f"Snapshot {verification.tree[:10]} differs from {verification.base[:10]} in {count(len(changed), 'file')}."
    )
    yield Step(at, snapshot, "\n".join([*changed[:_LISTED_FILES], *more]))
    yield from (_checked(at, result, "In a separate checkout") for result in verification.results)
    if verification.restored:
        yield Step(
            at, "Tests and runner settings were put back as the base has them.", "\n".join(verification.restored)
        )
        yield from (_checked(at, result, "With those") for result in verification.base_results)
    problem = verification.problem
    detail = f"{problem.detail}\n{problem.hint}".strip() if problem else ""
    yield Step(at, f"Verdict: {verification.verdict}. {verification.reason}", detail)


def _checked(at: datetime, result: CheckResult, where: str) -> Step:
    text = f"{where}, `{result.command}` exited with status {result.exit_code} after {result.seconds:.1f} s."
    return Step(at, text, result.output.rstrip())
