"""A task's evidence in plain words."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import assert_never

from splashdeck.model import decision_words, landing_words, stage_words, verdict_words
from splashdeck.model.checks import Verification
from splashdeck.model.decisions import Advised, Decided
from splashdeck.model.evidence import (
    Accounted,
    Agreed,
    Attempted,
    Continued,
    Escalated,
    Evidence,
    Halted,
    NodeEnded,
    Staged,
    Step,
)
from splashdeck.model.landings import Landed, Merged, Refusal, Undone
from splashdeck.model.preparation import PROJECT_FILE
from splashdeck.model.races import Placed
from splashdeck.model.route_words import choice_in_words, places_in_words
from splashdeck.model.routes import Route
from splashdeck.model.sandbox import worker_words
from splashdeck.model.tasks import Contract
from splashdeck.model.words import count, duration, money, passes, some_of

_ENDINGS = {
    "completed": "finished its turn",
    "empty": "ended its turn with no output",
    "failed": "failed",
    "cancelled": "was stopped",
    "interrupted": "was interrupted",
}
_GRANTS = {"none": "nothing", "edit": "edits inside its folder", "all": "every request"}
_SOURCES = {"project": f"Checks from {PROJECT_FILE}", "detected": "Checks detected on the base"}
_ENFORCEMENTS = {
    "enforced": "was enforced: the agent reported as it worked.",
    "advisory": "was advisory: it was known only as a turn ended, so it could stop only further passes.",
    "not reported": "had no effect: this was not reported.",
    "unpriced": "was not enforced: it counted only the requests whose price is known, and some had none.",
}
_REQUEST_CHARS = 400


def tell(evidence: Sequence[Evidence]) -> tuple[Step, ...]:
    return tuple(step for piece in evidence for step in _steps(piece))


def _steps(piece: Evidence) -> Iterator[Step]:
    match piece:
        case Agreed():
            yield _agreed(piece)
        case Route():
            yield _routed(piece)
        case Escalated():
            model = f" ({piece.model})" if piece.model else ""
            text = f"{piece.left.reason} The task went to {piece.agent}{model}, in session {piece.session}."
            yield Step(piece.at, text, f"What {piece.left.agent} did is in session {piece.left.session}.")
        case Attempted():
            asked = f" Requests granted: {piece.granted}." if piece.granted else ""
            denied = "\n".join(f"Denied by policy: {title}" for title in piece.denied)
            known = f"{piece.problem.detail}\n{piece.problem.hint}" if piece.problem else ""
            text = f"Pass {piece.number}: {piece.agent or 'the agent'} {_ENDINGS[piece.outcome]}.{asked}"
            confined = worker_words(piece.enforced) if piece.enforced else ""
            yield Step(piece.at, text, "\n".join(filter(None, (confined, *piece.warnings, denied, known.strip()))))
        case Staged():
            yield from (Step(piece.at, text, detail) for text, detail in stage_words.staged_in_words(piece))
        case Continued():
            yield _continued(piece)
        case Accounted():
            yield _accounted(piece)
        case Decided() | Advised():
            yield Step(piece.at, *decision_words.told(piece))
        case Verification():
            yield from (Step(piece.at, text, detail) for text, detail in verdict_words.account(piece))
        case Halted():
            how = "" if piece.state == "gave_up" else f"The task stopped as {piece.state}. "
            yield Step(piece.at, how + piece.reason)
        case Placed() | NodeEnded():
            yield _among_others(piece)
        case Merged() | Refusal() | Landed() | Undone():
            yield Step(piece.at, *landing_words.told(piece))
        case _:
            assert_never(piece)


def _among_others(piece: Placed | NodeEnded) -> Step:
    if isinstance(piece, Placed):
        text = f"In race {piece.race} it took place {piece.place} of {piece.of}. {piece.why}"
        return Step(piece.at, text.strip(), piece.judged)
    how = {"done": "is on the plan's branch", "suspect": "is suspect"}.get(piece.state, piece.state)
    more = f"Its own story: splashdeck explain {piece.task}" if piece.task else ""
    return Step(piece.at, f"The plan's task {piece.node} {how}. {piece.reason}".strip(), more)


def contract_notes(contract: Contract) -> list[str]:
    """What the user may not have expected of it."""
    notes = []
    if contract.checks and contract.source != "named":
        notes.append(f"{_SOURCES[contract.source]}: {'; '.join(contract.checks)}")
    elif contract.guards:
        notes.append(f"{_SOURCES['detected']}: {'; '.join(contract.guards)}")
    if contract.withheld:
        notes.append(f"Detected, but not run without a sandbox or your consent: {'; '.join(contract.withheld)}")
    if contract.in_place:
        kept = f" What you had not committed is kept as commit {contract.included[:10]}." if contract.included else ""
        notes.append(f"It works in your own folder.{kept}")
    elif contract.included:
        notes.append(f"It began with your uncommitted changes, as commit {contract.included[:10]}.")
    if contract.left_out:
        notes.append(f"Your uncommitted changes to {some_of(contract.left_out)} were left out.")
    return [*notes, *contract.unheeded]


def contract_terms(contract: Contract) -> list[str]:
    limits = contract.limits
    most = [passes(limits.passes)] if limits.passes else []
    most += [duration(limits.seconds)]
    most += [f"{limits.tokens:,} tokens"] if limits.tokens else []
    most += [f"a cost of {money(limits.cost, '')}"] if limits.cost else []
    terms = [
        f"Request: {_shortened(contract.request)}",
        *(
            f"Check: {check}"
            for check in contract.checks
            if contract.source == "named" and check not in contract.guards
        ),
        *contract_notes(contract),
        *(f"Hidden check: {check}" for check in contract.hidden),
        *([f"May change only: {', '.join(contract.allowed)}"] if contract.allowed else []),
        *(stage_words.pipeline_terms(contract.pipeline, writes=bool(limits.passes)) if contract.pipeline else ()),
        *(f"Setup: {command}" for command in (contract.setup.recipe.setup if contract.setup else ())),
        *(f"Scan: {scanner.command}" for scanner in contract.scanners),
        f"At most: {', '.join(most)}.",
    ]
    if limits.passes:
        terms.append(f"Advisory, as the agent chooses when to ask: {_GRANTS[contract.policy.allow]} granted unasked.")
        if contract.isolation.sandbox and (inside := contract.policy.in_sandbox):
            terms.append(f"In a sandbox: {_GRANTS[inside]} granted unasked.")
    if (routed := contract.routed) and routed.escalations:
        after = "1 failed pass" if routed.escalate_after == 1 else f"{routed.escalate_after} failed passes"
        terms.append(f"May go to {count(routed.escalations, 'other worker')}, after {after} or at a usage limit.")
    return terms


def _agreed(agreed: Agreed) -> Step:
    contract, terms = agreed.contract, contract_terms(agreed.contract)
    if agreed.digest:
        terms.append(f"Digest: {agreed.digest[:16]}")
    return Step(
        agreed.at, f"The contract was fixed, for {contract.agent} from commit {contract.base[:10]}.", "\n".join(terms)
    )


def _continued(piece: Continued) -> Step:
    if not piece.prompt:
        return Step(piece.at, "The task was resumed, with what was left of its limits.")
    if piece.renews:
        return Step(piece.at, "The work went back to the agent, with its limits renewed.", _shortened(piece.prompt))
    return Step(piece.at, "The agent was given a follow-up, within its limits.", _shortened(piece.prompt))


def _routed(route: Route) -> Step:
    """The winner's reason is in the text, since a long detail is shown by its end."""
    text, places = choice_in_words(route), places_in_words(route)
    if route.chosen:
        text, places = f"{text} {route.considered[0].reason}", places[1:]
    return Step(route.at, text, "\n".join(places))


def _accounted(account: Accounted) -> Step:
    spent, limits = account.spent, account.limits
    used = [
        f"{account.passes} of {passes(max(limits.passes, 1))}",
        f"{duration(spent.seconds)} of {duration(limits.seconds)}",
    ]
    figures = [f"about {spent.tokens:,} tokens"] if spent.tokens else []
    figures += [money(spent.cost, spent.currency)] if spent.cost else []
    reported = f" By the agent's reports: {' and '.join(figures)}." if figures else ""
    lines = [
        f"The limit on {name} {_ENFORCEMENTS[how]}"
        for name, limit, how in (("tokens", limits.tokens, account.tokens), ("cost", limits.cost, account.cost))
        if limit
    ]
    text = f"{account.why} Used: {' and '.join(used)}, both enforced.{reported}"
    return Step(account.at, text.strip(), "\n".join(lines))


def _shortened(text: str) -> str:
    return textwrap.shorten(text[: 2 * _REQUEST_CHARS], _REQUEST_CHARS, placeholder=" …") or text[:_REQUEST_CHARS]
