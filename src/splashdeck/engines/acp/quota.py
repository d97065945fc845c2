"""Reads `quota/status_update`, which gives all of an account's allowances each time, and the error at a usage limit."""

import re
from typing import Any

from splashdeck.engines.fields import Json, iso_time, number, objects, text
from splashdeck.engines.resets import worded_time
from splashdeck.model.controls import RateLimit
from splashdeck.model.limits import LimitReached, OutOfCredit
from splashdeck.model.problems import Problem
from splashdeck.system.jsonrpc import RemoteError

_QUOTA_EXCEEDED = -32003
_USED_UP = re.compile(r"You['\u2019](ve (hit|reached) your|re out of)|Your (org is out of|group's) usage")


def limit_reached(agent: str, error: RemoteError) -> LimitReached | None:
    """Only an error counts, so no answer can pass for one."""
    words, kind = error.message.removeprefix("Internal error: "), text(error.data, "errorKind")
    resets = iso_time(error.data, "resetsAt")
    if kind == "billing_error":
        return OutOfCredit(agent, words)
    if kind == "rate_limit":
        # Claude's code follows the timing of its events: a limit may come without it, and a passing 429 with it.
        reached = bool(_USED_UP.match(words)) or (error.code == _QUOTA_EXCEEDED and resets is not None)
    else:
        reached = error.code == _QUOTA_EXCEEDED
    problem = Problem("failed", f"{agent} has reached its usage limit.", detail=words)
    return LimitReached(problem, resets, worded_time(words)) if reached else None


def rate_limits(params: Any) -> tuple[RateLimit, ...]:
    pools = objects(params, "pools")
    return tuple(
        RateLimit(
            f"{text(pool, 'poolId')}/{text(meter, 'meterId')}",
            _label(meter, text(pool, "label") if pools[1:] else ""),
            _used(meter),
            iso_time(meter, "resetsAt"),
            text(meter, "status") == "exceeded",
        )
        for pool in pools
        for meter in objects(pool, "meters")
    )


def _label(meter: Json, pool: str) -> str:
    own = text(meter, "label") or text(meter, "meterId")
    return f"{pool}: {own}" if pool and pool not in own else own


def _used(meter: Json) -> float | None:
    percent, used, limit = (number(meter, key) for key in ("usedPercent", "used", "limit"))
    share = percent / 100 if percent is not None else used / limit if used is not None and limit else None
    return None if share is None else min(max(share, 0), 1)
