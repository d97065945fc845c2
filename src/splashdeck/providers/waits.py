"""Reads from a refusal how long a provider wants us to wait."""

import contextlib
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from splashdeck.model.base import now

_NUMBER = r"\d{1,9}(?:\.\d+)?"
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def wait_of(headers: Mapping[str, str], body: str) -> float | None:
    """In seconds. The names of `headers` are in lower case."""
    for name, unit in (("retry-after-ms", "ms"), ("retry-after", "s")):
        if re.fullmatch(_NUMBER, value := headers.get(name, "").strip()):
            return float(value) * _UNITS[unit]
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        return max((parsedate_to_datetime(headers.get("retry-after", "")) - now()).total_seconds(), 0)
    if said := re.search(rf"(?:retryDelay\W+|(?:try again|retry) in )((?:{_NUMBER} ?(?:ms|s|m|h))+)", body, re.I):
        parts = re.findall(f"({_NUMBER}) ?(ms|s|m|h)", said[1].lower())
        return sum(float(number) * _UNITS[unit] for number, unit in parts)
    return None


def reset_of(headers: Mapping[str, str], body: str) -> datetime | None:
    """OpenRouter gives milliseconds since 1970, and Anthropic a sentence."""
    stamped = f"x-ratelimit-reset: {headers.get('x-ratelimit-reset', '')} {body}"
    if found := re.search(r"x-ratelimit-reset\W+(\d{13})\b", stamped, re.I):
        return datetime.fromtimestamp(int(found[1]) / 1000, UTC)
    if found := re.search(r"regain access on (\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC", body):
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(f"{found[1]}T{found[2]}Z")
    return None
