"""Reads `quota/status_update`, which gives all of an account's allowances each time."""

from datetime import datetime
from typing import Any

from splashdeck.engines.acp.fields import Json, number, objects, text
from splashdeck.model.sessions import RateLimit


def rate_limits(params: Any) -> tuple[RateLimit, ...]:
    pools = objects(params, "pools")
    return tuple(
        RateLimit(
            f"{text(pool, 'poolId')}/{text(meter, 'meterId')}",
            _label(meter, text(pool, "label") if pools[1:] else ""),
            _used(meter),
            _time(text(meter, "resetsAt")),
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


def _time(stamp: str) -> datetime | None:
    try:
        return datetime.fromisoformat(stamp)
    except ValueError:
        return None
