"""Reads the account and its allowances."""

from datetime import UTC, datetime
from typing import Any

from splashdeck.engines.fields import Json, at, field, number, text
from splashdeck.model.accounts import Account, identity_of
from splashdeck.model.controls import RateLimit

_MAIN_POOL = "codex"
_SPANS = ((7 * 24 * 60, "week"), (24 * 60, "day"), (60, "hour"), (1, "minute"))


class Allowances:
    """An update gives only what one reply of the model showed, so what it leaves out stands."""

    def __init__(self) -> None:
        self._limits: dict[str, RateLimit] = {}
        self.spends_credits: bool | None = None

    @property
    def limits(self) -> tuple[RateLimit, ...] | None:
        return tuple(self._limits.values()) or None

    def read(self, message: Any) -> None:
        """From `account/rateLimits/read` or `account/rateLimits/updated`."""
        pools = field(dict, message, "rateLimitsByLimitId") or {}
        snapshots = [at(message, "rateLimits"), *pools.values()]
        for snapshot in snapshots:
            for name in ("primary", "secondary"):
                if window := field(dict, snapshot, name):
                    limit = _limit(snapshot, name, window)
                    self._limits[limit.id] = limit
        if credits := [found for snapshot in snapshots if (found := field(dict, snapshot, "credits"))]:
            self.spends_credits = any(each.get("hasCredits") or each.get("unlimited") for each in credits)


def account_of(reply: Any, allowances: Allowances) -> Account:
    """From `account/read`."""
    account = field(dict, reply, "account")
    if at(reply, "requiresOpenaiAuth") is False:
        # A provider of the user's own does the work, whatever login is stored.
        return Account(signed_in=True)
    match text(account, "type"):
        case "chatgpt":
            plan = text(account, "planType")
            return Account(
                True,
                # Such a plan includes nothing: all its use is paid for.
                "unknown" if "usage_based" in plan else "subscription",
                None if plan in ("", "unknown") else f"ChatGPT {plan.replace('_', ' ').title()}",
                identity_of(text(account, "email"), text(account, "workspaceName")),
                allowances.limits,
                allowances.spends_credits,
            )
        case "apiKey":
            return Account(True, "api_key")
        case _:
            return Account(None if reply is None else account is not None)


def moment(seconds: float | None) -> datetime | None:
    try:
        return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _limit(snapshot: Any, name: str, window: Json) -> RateLimit:
    pool, percent = text(snapshot, "limitId") or _MAIN_POOL, number(window, "usedPercent")
    label = _span(field(int, window, "windowDurationMins")) or f"{name.title()} limit"
    return RateLimit(
        f"{pool}/{name}",
        label if pool == _MAIN_POOL else f"{text(snapshot, 'limitName') or pool}: {label}",
        None if percent is None else min(max(percent / 100, 0), 1),
        moment(number(window, "resetsAt")),
        (percent or 0) >= 100,
    )


def _span(minutes: int | None) -> str | None:
    if not minutes or minutes < 0:
        return None
    count, unit = next((minutes // size, unit) for size, unit in _SPANS if minutes % size == 0)
    return {(1, "week"): "Weekly limit", (1, "day"): "Daily limit"}.get((count, unit), f"{count}-{unit} limit")
