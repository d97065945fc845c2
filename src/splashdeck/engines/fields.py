"""Lenient reading of wire messages: a field of the wrong type, or a number beyond all measure, counts as absent."""

from datetime import UTC, datetime
from typing import Any, TypeVar, get_args

import msgspec

T = TypeVar("T")
Json = dict[str, Any]

_DEEPEST = 32
_LARGEST = 2**53
"""A page cannot hold a larger number exactly, and sums of such ones would overflow the store's."""


def at(value: Any, *path: str) -> Any:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def field(kind: type[T], value: Any, *path: str) -> T | None:
    found = at(value, *path)
    if type(found) is int and abs(found) > _LARGEST:
        return None
    return found if type(found) is kind else None


def text(value: Any, *path: str) -> str:
    return field(str, value, *path) or ""


def number(value: Any, *path: str) -> float | None:
    found = at(value, *path)
    return float(found) if type(found) in (int, float) and abs(found) <= _LARGEST else None


def iso_time(value: Any, *path: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text(value, *path)).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def objects(value: Any, *path: str) -> list[Json]:
    return [item for item in field(list, value, *path) or () if isinstance(item, dict)]


def literal(kind: Any, value: Any, key: str) -> Any:
    """The field if it is one of a `Literal`'s values, else None."""
    found = field(str, value, key)
    return found if found in get_args(kind) else None


def as_json(value: Any) -> str:
    """Indented, unless that could make it many times as large."""
    try:
        packed = msgspec.json.encode(value)
    except RecursionError:
        return "(nested too deeply to show)"
    is_deep = packed.count(b"[") + packed.count(b"{") > _DEEPEST and _is_deep(value)
    return (packed if is_deep else msgspec.json.format(packed, indent=2)).decode()


def _is_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_DEEPEST):
        holders = (each.values() if type(each) is dict else each for each in level if type(each) in (dict, list))
        level = [item for holder in holders for item in holder]
    return bool(level)
