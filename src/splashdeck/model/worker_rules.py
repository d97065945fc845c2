"""Whether a worker may be chosen. What is paid for, or not known, blocks unless the user has enabled it."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec.structs import replace

from splashdeck.model.accounts import Account
from splashdeck.model.agents import Agent, signed_out
from splashdeck.model.base import Record
from splashdeck.model.controls import RateLimit
from splashdeck.model.problems import Problem, blocked
from splashdeck.model.words import shown_time
from splashdeck.model.workers import Binding, Channel, Profile, Qualification, WorkerState

KEPT = 8
"""Qualifications of one agent, so that going back to an account or a model costs nothing."""


class Sighting(Record, frozen=True):
    """What an agent said of itself just now."""

    binding: Binding
    account: Account
    withheld: tuple[str, ...] = ()
    """The variables that would have billed it otherwise, and that it was started without."""


def judge(
    agent: Agent, seen: Sighting, qualifications: Sequence[Qualification], reserve: float, at: datetime
) -> Profile:
    """Money comes first, since a qualification spends too. `qualifications` are the agent's, oldest first."""
    account, nearest = seen.account, _nearest_end(seen.account, at)
    if account.signed_in is False and not seen.withheld:
        return unusable(agent, "signed_out", signed_out(agent).problem)
    own = next((each for each in qualifications if each.binding == seen.binding), None)
    profile = Profile(agent.id, agent.name, "ready", "", binding=seen.binding, qualification=own, plan=account.plan)
    if nearest:
        profile = replace(profile, quota_left=_left(nearest, at), resets=nearest.resets)
    doubt = _doubt(agent, account, seen.withheld)
    if doubt and agent.billing != "any":
        return replace(profile, state=doubt[0], reason=doubt[1], fix=doubt[2])
    if nearest and not account.spends_credits and (left := _left(nearest, at)) <= reserve:
        return replace(profile, state="exhausted", **_exhaustion(nearest, left, reserve))
    channel: Channel = "subscription" if doubt is None else "login" if account.billing == "subscription" else "enabled"
    profile = replace(profile, channel=channel)
    if own and own.passed:
        return replace(profile, reason=f"It is qualified, and {_paid_by(profile, seen)}.")
    if own is None and (earlier := next((each for each in reversed(qualifications) if each.passed), None)):
        reason = f"Since it was qualified, {_changes(earlier.binding, seen.binding)}."
        return replace(profile, state="changed", reason=reason, fix=_qualify(agent), qualification=earlier)
    return replace(profile, state="unqualified", reason=_not_qualified(own), fix=_qualify(agent))


def unusable(agent: Agent, state: WorkerState, problem: Problem) -> Profile:
    return Profile(agent.id, agent.name, state, problem.message, problem.hint)


def unstarted(agent: Agent, qualifications: Sequence[Qualification]) -> Profile | None:
    """The profile of one that never passed, and so cannot be eligible whatever it would say."""
    if any(each.passed for each in qualifications):
        return None
    last = qualifications[-1] if qualifications else None
    return Profile(agent.id, agent.name, "unqualified", _not_qualified(last), _qualify(agent), qualification=last)


def with_result(qualifications: Sequence[Qualification], new: Qualification) -> tuple[Qualification, ...]:
    return (*(each for each in qualifications if each.binding != new.binding), new)[-KEPT:]


def require_channel(agent: Agent, channel: Channel | None, account: Account) -> None:
    """For each start of an agent that is to work on its login: a project's settings, or a new login, can undo that.

    With no channel the user chose the agent, so one that tells nothing of its account may go on.
    """
    if account.signed_in is False:
        raise signed_out(agent)
    if channel or account.signed_in:
        how = ""
        if account.billing != "subscription":
            how = "would be billed to an API key" if account.billing == "api_key" else "reports none"
        elif agent.billing != "any" and not _measured(account):
            # An agent may name its stored login while a token in a project's settings pays. Only the quota shows it.
            how = "reports no quota, so something else may pay"
        if how:
            hint = "Look for a key, a token or a provider in its settings, the project's too. Else try again."
            raise blocked(f"{agent.name} was to work on a subscription, but here it {how}. It was sent nothing.", hint)
    if channel and agent.billing != "any" and (doubt := _doubt(agent, account)):
        raise blocked(f"{agent.name} was to work on its subscription alone, and was sent nothing. {doubt[1]}", doubt[2])


def _doubt(agent: Agent, account: Account, withheld: Sequence[str] = ()) -> tuple[WorkerState, str, str] | None:
    """Why the work might cost money, with the fix."""
    sign_in = f" ({agent.sign_in})" if agent.sign_in else ""
    enable = f'set billing = "any" under [agents.{agent.id}] in config.toml.'
    subscribe = f"Sign in to a subscription{sign_in}, or {enable}"
    if account.signed_in is False:
        return "paid", f"It has no login, and {' and '.join(withheld)} would be billed for each use.", subscribe
    if account.billing == "api_key":
        return "paid", "It works on an API key, which is billed for each use.", subscribe
    if account.billing == "unknown":
        return "unknown", "It does not report a subscription that includes its work.", f"To use it anyway, {enable}"
    if account.spends_credits:
        reason = "Past its plan's limits, it would spend paid credits."
        return "paid", reason, f"Turn them off with its vendor, or {enable}"
    if not _measured(account):
        return "unknown", "It did not report how much of its quota is left.", f"Try again, or {enable}"
    if account.spends_credits is None:
        return "unknown", "It did not report whether it could spend paid credits.", f"Try again, or {enable}"
    return None


def _left(limit: RateLimit, at: datetime) -> float:
    if limit.resets and limit.resets <= at:
        return 1
    # Rounded, or 95% used would leave a little more than a reserve of 5%.
    return 0 if limit.exceeded else round(1 - (limit.used or 0), 6)


def _measured(account: Account) -> list[RateLimit]:
    return [limit for limit in account.limits or () if limit.exceeded or limit.used is not None]


def _nearest_end(account: Account, at: datetime) -> RateLimit | None:
    """Of two that are equally low, the one that is back later."""
    return min(_measured(account), key=lambda limit: (_left(limit, at), at - (limit.resets or at)), default=None)


def _exhaustion(limit: RateLimit, left: float, reserve: float) -> dict[str, str]:
    wait = f"Wait until {shown_time(limit.resets)}" if limit.resets else "Wait for it to reset"
    if not left:
        return {"reason": f"Its quota is used up ({limit.label}).", "fix": f"{wait}."}
    reason = f"{left:.0%} of its quota is left ({limit.label}), and {reserve:.0%} is kept in reserve."
    return {"reason": reason, "fix": f"{wait}, or lower reserve under [routing]."}


def _paid_by(profile: Profile, seen: Sighting) -> str:
    if profile.channel == "subscription":
        return f"its subscription has {profile.quota_left:.0%} of its quota left"
    if profile.channel == "login":
        return "you have enabled paid use past its subscription"
    return f"you have enabled {'its API key' if seen.account.billing == 'api_key' else 'whatever pays for it'}"


def _changes(then: Binding, now: Binding) -> str:
    before, after = msgspec.structs.asdict(then), msgspec.structs.asdict(now)
    return ", and ".join(
        f"its {part} has changed"
        + (f" from {before[part]} to {value}" if part in ("version", "model") and value and before[part] else "")
        for part, value in after.items()
        if value != before[part]
    )


def _not_qualified(failure: Qualification | None) -> str:
    return f"It failed its qualification. {failure.reason}" if failure else "It has not been qualified."


def _qualify(agent: Agent) -> str:
    return f"Run: splashdeck profiles --qualify {agent.id}"
