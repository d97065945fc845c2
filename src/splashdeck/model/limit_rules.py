"""When a usage limit resets, when it ceases to matter, and when the work goes on."""

import re
from datetime import datetime, timedelta

from msgspec.structs import replace

from splashdeck.model.controls import Controls, RateLimit
from splashdeck.model.limits import LimitReached, OutOfCredit, UsageLimit
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import Session
from splashdeck.model.words import shown_time

MARGIN = timedelta(seconds=30)
"""The provider's clock may be behind ours."""
FURTHEST = timedelta(days=40)
"""A monthly allowance resets within this."""

_SPAN = re.compile(r"\+?(?:(\d{1,6})d)?(?:(\d{1,6})h)?(?:(\d{1,6})m(?:in)?)?(?:(\d{1,6})s)?")
_CLOCK = re.compile(r"([01]?\d|2[0-3])(?:(:[0-5]\d)|(?=[ap]m))([ap]m)?")


def at_limit(
    error: DeckError, session: Session, controls: Controls, policy: Policy, at: datetime
) -> tuple[Problem, UsageLimit | None]:
    """What the error that ended a turn comes to."""
    if not isinstance(error, LimitReached):
        return error.problem, None
    is_unpaid = isinstance(error, OutOfCredit)
    known = () if is_unpaid else (error.resets, _metered(controls.usage.limits or (), at), error.worded)
    resets = next((time for time in known if time and at - MARGIN < time < at + FURTHEST), None)
    when, flag = (f"It resets at {shown_time(resets)}. ", "") if resets else ("", " --at TIME")
    when = "Waiting will not help: add credit, or check which key or account it uses. " if is_unpaid else when
    ways = f"splashdeck sessions handoff {session.id} --agent AGENT, or: splashdeck sessions resume {session.id}{flag}"
    limit = UsageLimit(
        resets, policy, holds_queue=bool(controls.queue.prompts) and not controls.queue.held, unpaid=is_unpaid
    )
    return replace(error.problem, hint=f"{when}To go on, run: {ways}", remedy="hand_off"), limit


def standing_limit(before: Session, after: Session) -> UsageLimit | None:
    """A limit, and its resume, are about one stopped turn. They lapse once the user has gone on in another way."""
    began = after.state == "working" and before.state != "working"
    return None if began or after.set_aside != before.set_aside or after.archived else after.limit


def resume_time(limit: UsageLimit, wanted: datetime | None, at: datetime) -> datetime:
    if wanted is None:
        if limit.resets is None:
            hint = "Give a time, as in --at 15:30 or --at 2h."
            raise usage("The agent did not say when its limit resets.", hint)
        return max(limit.resets + MARGIN, at)
    if wanted < at - timedelta(minutes=1):
        raise usage("That time has passed.", "Give one that is still to come.")
    if wanted > at + FURTHEST:
        raise usage(f"That time is more than {FURTHEST.days} days away.", "Give an earlier one.")
    return max(wanted, at)


def read_time(text: str, at: datetime) -> datetime:
    """A time as a user types it. One with no zone is local, and one with no date is the next such."""
    words = "".join(text.lower().split())
    if words == "now":
        return at
    if (span := _SPAN.fullmatch(words)) and any(span.groups()):
        days, hours, minutes, seconds = (int(part or 0) for part in span.groups())
        return at + timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    if (clock := _CLOCK.fullmatch(words)) and not (clock[3] and not 1 <= int(clock[1]) <= 12):
        hour = int(clock[1]) % 12 + 12 * (clock[3] == "pm") if clock[3] else int(clock[1])
        # Without its zone, so that a change to or from summer time keeps the hour.
        local = at.astimezone().replace(tzinfo=None, second=0, microsecond=0)
        today = local.replace(hour=hour, minute=int((clock[2] or ":0")[1:]))
        return (today if today >= local else today + timedelta(days=1)).astimezone()
    try:
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError):
        raise usage(f"{text!r} is not a time.", "Write it as 15:30, 3pm, 2h30m, 2027-01-31T09:00 or now.") from None


def _metered(limits: tuple[RateLimit, ...], at: datetime) -> datetime | None:
    """A pool is back once all its meters are. Of several, as a plan and extra credits, the first may be enough."""
    pools: dict[str, datetime] = {}
    for limit in limits:
        if limit.exceeded and limit.resets and limit.resets > at:
            pool = limit.id.rpartition("/")[0]
            pools[pool] = max(limit.resets, pools.get(pool, at))
    return min(pools.values(), default=None)
