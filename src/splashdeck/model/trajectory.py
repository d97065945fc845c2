"""The loop's one decision: from the passes so far to what happens next, and why."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from msgspec import structs

from splashdeck.model.acceptance import has_checks
from splashdeck.model.checks import Verification
from splashdeck.model.decisions import Action, Advised, Decided, Rule, Score
from splashdeck.model.evidence import Continued, Evidence, Staged
from splashdeck.model.repair import repair_prompt
from splashdeck.model.scores import TEST
from splashdeck.model.spending import used_up
from splashdeck.model.task_rules import most_passes
from splashdeck.model.tasks import Task
from splashdeck.model.verdict_words import has_failed
from splashdeck.model.words import passes

_WINDOW = 3
"""The passes that it takes to see a plateau, or falling confidence."""


@dataclass(frozen=True)
class Pass:
    number: int
    found: Verification
    score: Score
    confidence: int | None = None
    is_silent: bool = False
    """Its turn had no output."""
    by_hand: bool = False
    """A person may have had a part in its files."""
    then: tuple[Rule, Action] | None = None
    restored: str = ""
    """The tree that took the place of its own."""

    @property
    def tree(self) -> str:
        return self.found.tree

    @property
    def left(self) -> str:
        """The tree that the next pass began with."""
        return self.restored or self.tree


class Decision(NamedTuple):
    rule: Rule
    action: Action
    reason: str
    back_to: Pass | None = None
    """The pass whose files are put back first."""


class _Sign(NamedTuple):
    rule: Rule
    reason: str
    ways: tuple[Action, ...]
    """The first that is open is taken. With none, the next sign is heeded."""


def with_pass(evidence: Sequence[Evidence], latest: Pass, *, had_turn: bool, began: str = "") -> list[Pass]:
    """The passes on the present prompt. One that is judged again, as after a resume, counts once.

    `began` is the tree that its turn found. Where that is not what the pass before left, a person may have edited it.
    """
    earlier: dict[int, Pass] = {}
    checked: dict[str, Verification] = {}
    edited_after = None
    for piece in evidence:
        match piece:
            case Continued() if piece.prompt:
                earlier, edited_after = {}, None
            case Verification():
                checked[piece.tree] = piece
            case Advised(by_hand=True):
                edited_after = piece.number
            case Decided():
                then, restored = (piece.rule, piece.action), piece.restored.tree if piece.restored else ""
                earlier[piece.number] = Pass(
                    piece.number,
                    checked[piece.tree],
                    piece.score,
                    piece.confidence,
                    False,
                    piece.by_hand,
                    then,
                    restored,
                )
    by_hand = edited_after == latest.number - 1
    if before := earlier.pop(latest.number, None):
        by_hand |= before.by_hand or before.tree != latest.tree
        latest = latest if had_turn else replace(latest, confidence=before.confidence)
    by_hand |= bool(began and earlier) and began != earlier[max(earlier)].left
    return [*earlier.values(), replace(latest, by_hand=by_hand or not (had_turn or before))]


def decide(task: Task, so_far: Sequence[Pass], means: Collection[Action]) -> Decision:
    """`means` are those of escalating, restoring, analysing and asking that this task has."""
    last = so_far[-1]
    if _is_done(task, last):
        return Decision("done", "stop", last.found.reason)
    own = [one for one in so_far if one.number > task.inherited] or [last]
    tried = {one.then[1] for one in so_far if one.then}
    ways: set[Action] = {"continue", "revise", "stop", *means}
    ways -= tried & {"analyse", "ask"}
    if spent_out(task):
        ways = {"stop"}
    sign, action = next((sign, way) for sign in _signs(task, so_far, own) for way in sign.ways if way in ways)
    reason = sign.reason
    if action == "stop" and "ask" in sign.ways:
        reason += " You have been asked once already." if "ask" in tried else " Nobody was there to ask."
    goes_back = "restore" in means and action in ("restore", "stop", "escalate")
    return Decision(sign.rule, action, reason, better_than_last(so_far) if goes_back else None)


def better_than_last(so_far: Sequence[Pass]) -> Pass | None:
    """The best, if the last is worse by a test's worth. Of equals, the latest."""
    last = so_far[-1]
    since = max((index for index, one in enumerate(so_far) if one.by_hand), default=0)
    rivals = [one for one in so_far[since:-1] if one.tree != last.tree and _is_comparable(one, last)]
    best = max(reversed(rivals), key=lambda one: one.score.points, default=None)
    return best if best and _is_worse(last.score, best.score) else None


def _is_worse(score: Score, best: Score) -> bool:
    """By a test's worth, which the few points for the work's own tests do not lessen."""
    return best.points - score.points + score.bonus >= TEST + best.bonus


def as_after(task: Task, best: Pass, evidence: Sequence[Evidence]) -> Task:
    """With what is known of that pass's files, once they are back."""
    staged = [piece for piece in evidence if isinstance(piece, Staged) and piece.number == best.number]
    stages, facts = (staged[-1].stages, staged[-1].facts) if staged else ((), ())
    return structs.replace(task, verification=best.found, stages=stages, facts=facts)


def _is_comparable(earlier: Pass, last: Pass) -> bool:
    """Files on another base would undo a merge, and a tool that did not run on them may have found the same."""
    ran = {scan.tool for scan in earlier.found.scans if scan.state != "not run"}
    was_scanned = all(scan.tool in ran for scan in last.found.scans if scan.new_counts)
    return bool(earlier.found.changed) and earlier.found.base == last.found.base and was_scanned


def _is_done(task: Task, last: Pass) -> bool:
    """With no check, an answer that changes nothing may be the right one."""
    if last.found.changed:
        return repair_prompt(last.found) is None
    return not has_checks(task.contract)


def spent_out(task: Task) -> str:
    if task.passes >= most_passes(task):
        return "No pass was left."
    return problem.message if (problem := used_up(task.spent, task.contract.limits)) else ""


def _signs(task: Task, so_far: Sequence[Pass], own: Sequence[Pass]) -> Iterator[_Sign]:
    """The gravest first. `own` are the present worker's passes."""
    last, routed = own[-1], task.contract.routed
    if not last.found.changed or (own[:-1] and own[-2].left == last.tree):
        yield _Sign("unchanged", "The last pass changed nothing.", ("escalate", "stop"))
    if spent := spent_out(task):
        yield _Sign("budget", spent, ("stop",))
    if routed and (number := last.number - task.inherited) >= routed.escalate_after:
        yield _Sign("overdue", f"The work did not pass in {passes(number)} by {task.agent}.", ("escalate",))
    if last.is_silent:
        yield _Sign("silent", "The agent's turn had no output.", ("stop",))
    yield from _of_repeats(own)
    yield from _of_regression(so_far)
    has_risen = _has_risen(so_far)
    sure = [one.confidence for one in own[-_WINDOW:] if one.confidence is not None]
    # The checks outweigh the writer's word.
    if not has_risen and len(sure) == _WINDOW and sure[0] > sure[1] > sure[2]:
        reason = f"The agent's confidence fell from {sure[0]}% to {sure[1]}% to {sure[2]}%, and its score did not rise."
        yield _Sign("confidence", reason, ("ask", "stop"))
    if len(own) >= _WINDOW and not (has_risen or _has_risen(so_far[:-1]) or _may_be_moving(own[-_WINDOW:])):
        reason = "Neither of the last two passes did better than those before."
        yield _Sign("plateau", reason, ("analyse", "escalate", "ask", "stop"))
    if has_risen and so_far[:-1]:
        reason = f"The score rose from {so_far[-2].score.points} to {last.score.points}."
        yield _Sign("progress", reason, ("continue",))
    yield _Sign("failing", "The work did not pass, and a pass was left.", ("continue",))


def _of_repeats(own: Sequence[Pass]) -> Iterator[_Sign]:
    last, trees = own[-1], [one.tree for one in own]
    if len(own) >= 4 and trees[-4:-2] == trees[-2:]:
        reason = f"The agent goes to and fro between the files of passes {own[-4].number} and {own[-3].number}."
        yield _Sign("oscillation", reason, ("escalate", "analyse", "ask", "stop"))
    if first := next((one for one in own[:-1] if one.tree == last.tree), None):
        reason = f"The agent went back to the files of pass {first.number}, which had failed."
        was_told = any(one.then == ("repeat", "revise") for one in own)
        yield _Sign("repeat", reason, ("escalate", "ask", "stop") if was_told else ("escalate", "revise"))


def _of_regression(so_far: Sequence[Pass]) -> Iterator[_Sign]:
    """A step back may be on the way forward, so the writer has one pass to mend it."""
    if not (best := better_than_last(so_far)):
        return
    reason = f"The score, {so_far[-1].score.points}, is below the {best.score.points} of pass {best.number}."
    if any(one.then and one.then[0] == "regression" for one in so_far if one.number > best.number):
        yield _Sign("regression", f"{reason} It was below that before, too.", ("restore",))
    else:
        yield _Sign("regression", reason, ("revise",))


def _has_risen(so_far: Sequence[Pass]) -> bool:
    return all(_beats(so_far[-1], one) for one in so_far[:-1])


def _beats(later: Pass, earlier: Pass) -> bool:
    """More tests that pass are no gain while all that was wrong still is."""
    gain = later.score.points - earlier.score.points
    by_tests_alone = gain <= TEST * (later.score.passing - earlier.score.passing)
    is_as_wrong = later.score.failing >= earlier.score.failing and _failures(later) >= _failures(earlier)
    return gain > 0 and not (by_tests_alone and is_as_wrong and earlier.score.passing)


def _failures(one: Pass) -> set[str]:
    return {failure.name for result in one.found.results for failure in result.failures}


def _may_be_moving(window: Sequence[Pass]) -> bool:
    """A check with no test results, such as a build, scores alike however near it is. Its output is the only sign."""
    outputs = {
        tuple(
            re.sub(r"\d+", "", result.output) for result in one.found.results if has_failed(result) and not result.tests
        )
        for one in window
    }
    return len(outputs) == len(window)
