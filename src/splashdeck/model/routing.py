"""Ranks workers by the user's own results and by quota. The same facts always give the same order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace

from splashdeck.model.routes import Considered, Route, Routed, TrackRecord
from splashdeck.model.tasks import Contract
from splashdeck.model.track_records import Result, record_of
from splashdeck.model.words import duration, money
from splashdeck.model.workers import Profile

ELSEWHERE = 0.25
"""The weight of a result in another project."""
ESTABLISHED = 5
"""A worker with fewer results is a newcomer."""
TRIAL_GAP = 4
"""Tasks that go to established workers between two trials."""
_AMPLE = 0.5
"""With more of its quota left, a worker loses nothing."""
_TRIAL_QUOTA = 0.2
_AT_MOST = 0.1
"""What it can lose for its time, and again for its cost, and again for being billed by use."""


@dataclass(frozen=True)
class History:
    results: Mapping[str, Sequence[Result]] = field(default_factory=dict)
    """By agent, the newest first."""
    given: Sequence[str] = ()
    """The agent that each task began with, the newest first, whatever came of it."""


def rank(
    profiles: Sequence[Profile], history: History, project: str | None, *, trials: bool = True
) -> tuple[Considered, ...]:
    """Without a project, all results weigh the same."""
    results = {profile.agent: history.results.get(profile.agent, ()) for profile in profiles}
    records = {agent: record_of(own) for agent, own in results.items()}
    ready = [profile for profile in profiles if profile.state == "ready"]
    rivals = [records[profile.agent] for profile in ready]
    placed = sorted(
        (_scored(profile, results[profile.agent], records[profile.agent], rivals, project) for profile in ready),
        key=lambda each: (-(each.score or 0), -_quota(each.profile), each.profile.agent),
    )
    for index, (above, each) in enumerate(pairwise(list(placed)), 1):
        if above.score == each.score:
            by = "more quota left" if _quota(above.profile) > _quota(each.profile) else "the earlier id"
            placed[index] = replace(each, reason=f"{each.reason} It ties with {above.profile.agent}, which has {by}.")
    if trials and (newcomer := _due_a_trial(placed, history)):
        reason = f"It has fewer than {ESTABLISHED} results, and is due a trial. {newcomer.reason}"
        placed = [replace(newcomer, reason=reason), *(each for each in placed if each is not newcomer)]
    others = sorted((profile for profile in profiles if profile.state != "ready"), key=lambda profile: profile.agent)
    return (*placed, *(Considered(each, False, each.reason, each.fix, records[each.agent]) for each in others))


def expected_rate(results: Sequence[Result], project: str | None) -> float:
    """As if it had one more pass and one more failure, so few results say little: 1 of 1 is 67%, 45 of 50 is 88%."""
    weights = [(1 if project in (None, result.project) else ELSEWHERE, result.passed) for result in results]
    return (sum(weight for weight, passed in weights if passed) + 1) / (sum(weight for weight, _ in weights) + 2)


def routed(contract: Contract, route: Route) -> Contract:
    """The contract of a task that starts on the route's choice."""
    if not ((worker := route.chosen) and worker.channel):
        return contract
    terms = Routed(worker.channel, route.escalations, route.escalate_after)
    return replace(contract, agent=worker.agent, routed=terms)


def _scored(
    profile: Profile, results: Sequence[Result], record: TrackRecord, rivals: Sequence[TrackRecord], project: str | None
) -> Considered:
    rate = expected_rate(results, project)
    fastest = min((rival.seconds for rival in rivals if rival.seconds), default=None)
    cheapest = min((rival.cost for rival in rivals if rival.cost and rival.currency == record.currency), default=None)
    losses = {
        f"having {_quota(profile):.0%} of its quota left": max(_AMPLE - _quota(profile), 0),
        f"taking {duration(record.seconds or 0)} a task": _behind(record.seconds, fastest),
        f"costing {money(record.cost or 0, record.currency)} a task": _behind(record.cost, cheapest),
        "not being on a subscription": _AT_MOST if profile.channel == "enabled" else 0,
    }
    score = rate
    for loss in losses.values():
        score *= 1 - loss
    less = "".join(f", less {loss:.0%} for {what}" for what, loss in losses.items() if loss > 0.005)
    reason = f"{_results_in_words(results, project)} Score {score:.2f}: an expected pass rate of {rate:.0%}{less}."
    return Considered(profile, True, reason, record=record, score=round(score, 6))


def _results_in_words(results: Sequence[Result], project: str | None) -> str:
    here = [result.passed for result in results if result.project == project]
    elsewhere = [result.passed for result in results if result.project != project]
    places = ((here, " in this project"), (elsewhere, " elsewhere" if project else ""))
    parts = [f"{sum(each)} of {len(each)}{where}" for each, where in places if each]
    return f"It passed {' and '.join(parts)}." if parts else "It has no results yet."


def _behind(own: float | None, best: float | None) -> float:
    return _AT_MOST * (1 - best / own) if own and best else 0


def _quota(profile: Profile) -> float:
    return 1 if profile.quota_left is None else profile.quota_left


def _due_a_trial(placed: Sequence[Considered], history: History) -> Considered | None:
    """The newcomer that has waited longest, if no newcomer had any of the last tasks. A trial never costs money."""
    given = list(history.given)
    if len(given) < TRIAL_GAP or any(len(history.results.get(id, ())) < ESTABLISHED for id in given[:TRIAL_GAP]):
        return None
    newcomers = [
        each
        for each in placed
        if each.record.tasks < ESTABLISHED
        and each.profile.channel != "enabled"
        and _quota(each.profile) >= _TRIAL_QUOTA
    ]
    due = max(newcomers, key=lambda each: [*given, each.profile.agent].index(each.profile.agent), default=None)
    return None if placed and due is placed[0] else due
