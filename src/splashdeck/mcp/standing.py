"""A delegation as a model reads it: how it stands, and what to do next."""

from collections.abc import Iterator, Sequence
from typing import get_args

from msgspec.structs import replace

from splashdeck.mcp.arguments import MAX_WAIT_SECONDS
from splashdeck.mcp.outside import CAUTION, line, marked, quote
from splashdeck.mcp.results import Check, Finding, Ineligible, Listed, Standing, State, Trouble
from splashdeck.model.checks import CheckResult, Verification
from splashdeck.model.delegations import Delegated, Opinion, ReviewFinding
from splashdeck.model.problems import Problem
from splashdeck.model.stages import Severity
from splashdeck.model.story import contract_notes
from splashdeck.model.task_lines import doing
from splashdeck.model.tasks import Spent, Task
from splashdeck.model.verdict_words import has_failed, summary, tally_in_words
from splashdeck.model.words import count, duration, money

_ANSWER_CHARS = 2000
_OUTPUT_CHARS = 2400
"""For all the failed checks together."""
_FINDINGS = 15
_FINDING_CHARS = 600
_FILES = 20
_NOTES = 6
_RUNNING: tuple[State, ...] = ("routing", "queued", "working", "verifying", "landing")
_TRY_AGAIN = "`follow_up` sends the worker back to it, within what is left of its limits"


def state_of(found: Delegated) -> State:
    delegation, task = found.delegation, found.task
    if task and task.queued:
        return "landing"
    # A follow-up may be routing, blocked or cancelled while the task is still as it last ended.
    if task and (delegation.state, task.state) == ("failed", "gave_up"):
        return "gave_up"
    if task and (task.is_running or delegation.state == "finished"):
        return task.state
    return delegation.state


def is_done(found: Delegated) -> bool:
    return state_of(found) not in _RUNNING


def activity(found: Delegated) -> str:
    task = found.task
    if task and (text := task.queued.text if task.queued else doing(task)):
        return line(text)
    return "Choosing a worker" if state_of(found) == "routing" else f"{_worker(found) or 'The worker'} is at work"


def listing(found: Sequence[Delegated]) -> Standing:
    listed = tuple(
        Listed(
            handle=each.delegation.id,
            kind=each.delegation.kind,
            title=line(each.delegation.title),
            repo=each.delegation.folder,
            state=state_of(each),
            verdict=each.task.verdict if each.task and is_done(each) else None,
        )
        for each in found
    )
    advice = "Call `status` with a handle for its result." if listed else "Nothing has been delegated here."
    return Standing(delegations=listed, next=advice)


def standing(found: Delegated) -> Standing:
    delegation, task = found.delegation, found.task
    shown = Standing(
        handle=delegation.id,
        kind=delegation.kind,
        repo=delegation.folder,
        state=state_of(found),
        done=is_done(found),
        worker=_worker(found),
        next=advice(found),
    )
    if not shown.done:
        return replace(shown, doing=activity(found))
    problem, ineligible = _problem(found), tuple(_ineligible(found))
    if problem and ineligible:
        problem = replace(problem, hint="")  # which says the same
    shown = replace(
        shown,
        answer=quote(found.answer, _ANSWER_CHARS),
        problem=trouble(problem) if problem else None,
        spent=_spent(task.spent if task else delegation.spent),
        not_eligible=ineligible,
        caution=CAUTION if task or problem or delegation.session else None,
    )
    if task:
        return _with_task(shown, task)
    return _with_opinion(shown, delegation.opinion) if delegation.opinion else shown


def advice(found: Delegated) -> str:
    delegation, task, state = found.delegation, found.task, state_of(found)
    if state in _RUNNING:
        return (
            f"Call `status` with this handle and wait={MAX_WAIT_SECONDS}, until `done` is true. "
            "The work goes on without you, so do not do it yourself."
        )
    if state == "applied":
        return "It is committed, and the repository's files have changed. Tell the user."
    if state == "blocked":
        return "Tell the user of the problem and its fix, which only they can make. Then `follow_up` tries again."
    if state in ("cancelled", "interrupted"):
        return f"It stopped early, and nothing was applied. If it is still wanted, {_TRY_AGAIN}."
    if task and task.verdict == "passed":
        if task.refusal:
            return "It passed, but could not land. Tell the user of the problem; once it is mended, `apply` again."
        return "Read it with `diff`. If it is what the user asked for, `apply` it with this `candidate`."
    if task and task.verdict == "suspect":
        return (
            f"It cannot be applied: only the user can accept it, after `splashdeck explain {task.id}`. "
            f"Tell them, or mend the cause: {_TRY_AGAIN}."
        )
    if delegation.opinion:
        return "Check each finding against the code before you act on it. A review cannot be applied."
    if not task:
        return "There is no result. Tell the user of the problem, or try again with `follow_up`."
    return f"It cannot be applied. `explain` tells why and `diff` shows the work; {_TRY_AGAIN}."


def trouble(problem: Problem) -> Trouble:
    """A failure's message may end in the agent's own error, or its reason for giving up."""
    message = line(problem.message, 1000)
    return Trouble(
        marked(message) if problem.kind == "failed" else message,
        line(problem.hint, 1000) or None,
        quote(problem.detail, 1500),
    )


def in_order(findings: Sequence[ReviewFinding]) -> list[ReviewFinding]:
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))


def _worker(found: Delegated) -> str | None:
    if found.task:
        return found.task.agent
    chosen = found.delegation.route.chosen if found.delegation.route else None
    return chosen.agent if chosen else None


def _problem(found: Delegated) -> Problem | None:
    task = found.task
    if task and task.refusal:
        return task.refusal.problem
    if problem := found.delegation.problem or (task.problem if task else None):
        return problem
    return task.verification.problem if task and task.verification else None


def _ineligible(found: Delegated) -> Iterator[Ineligible]:
    route = found.delegation.route
    if route and not route.chosen:
        for each in route.considered:
            yield Ineligible(each.profile.agent, line(each.reason), line(each.fix) or None)


def _spent(spent: Spent) -> str | None:
    tokens = f"{spent.tokens:,} tokens" if spent.tokens else ""
    cost = money(spent.cost, spent.currency) if spent.cost else ""
    return ", ".join(filter(None, (duration(round(spent.seconds)), tokens, cost))) if spent.seconds else None


def _with_task(shown: Standing, task: Task) -> Standing:
    checked, landed = task.verification, task.landing
    notes = [
        *(marked(line(f"{each.agent} had it earlier. {each.reason}")) for each in task.former),
        *(summary(checked) if checked else ()),
        *contract_notes(task.contract),
        *(landed.notes if landed else ()),
        *(marked(line(f"Denied to the worker: {title}")) for title in task.denied),
    ]
    return replace(
        shown,
        verdict=task.verdict,
        reason=line(task.reason, 800),
        candidate=checked.tree if checked and not task.stale else None,
        changed=_first(checked.changed, _FILES, 160) if checked else (),
        checks=_checks(checked) if checked else (),
        notes=_first(notes, _NOTES, 300),
        commit=landed.commit if landed else None,
        branch=landed.branch if landed else None,
    )


def _with_opinion(shown: Standing, opinion: Opinion) -> Standing:
    findings = tuple(
        Finding(
            each.severity,
            quote(f"{each.title}\n{each.detail}", _FINDING_CHARS) or "",
            line(each.path, 160) if each.path else None,
            each.line,
        )
        for each in in_order(opinion.findings)[:_FINDINGS]
    )
    more = len(opinion.findings) - len(findings)
    notes = (f"{count(more, 'lesser finding')} left out; `explain` has them all.",) if more else ()
    return replace(shown, answer=quote(opinion.summary, _ANSWER_CHARS), findings=findings, notes=notes)


def _checks(checked: Verification) -> tuple[Check, ...]:
    room = _OUTPUT_CHARS // max(sum(map(has_failed, checked.results)), 1)

    def shown(result: CheckResult) -> Check:
        failed = has_failed(result)
        tests = tally_in_words(result.tests) if result.tests else None
        output = quote(result.output, room) if failed else None
        return Check(line(result.command, 160), not failed, result.exit_code, tests, output)

    return tuple(map(shown, checked.results))


def _first(texts: Sequence[str], most: int, chars: int) -> tuple[str, ...]:
    more = [f"[and {len(texts) - most:,} more]"] if len(texts) > most else []
    return (*(line(text, chars) for text in texts[:most]), *more)
