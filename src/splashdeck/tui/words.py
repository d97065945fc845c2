"""How sessions, times and folders are named in lists and in the status line."""

from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from splashdeck.model.base import now
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import LOOKS, Status, Tone

_STYLES: dict[Tone, str] = {"plain": "dim", "busy": "cyan", "good": "green", "warn": "yellow", "bad": "red"}


class Mark(NamedTuple):
    label: str
    style: str


def mark(status: Status) -> Mark:
    return Mark(LOOKS[status].label, _STYLES[LOOKS[status].tone])


def title_of(session: Session) -> str:
    return session.title or "New session"


def elapsed(since: datetime) -> str:
    minutes, seconds = divmod(max(int((now() - since).total_seconds()), 0), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


def when(time: datetime) -> str:
    """A time of day or a date, which unlike an age stays true with no timer."""
    local, today = time.astimezone(), now().astimezone()
    if local.date() == today.date():
        return f"{local:%H:%M}"
    return f"{local:%b %d}" if local.year == today.year else f"{local:%b %Y}"


def at_home(folder: str, home: str) -> str:
    path = PurePath(folder)
    return str("~" / path.relative_to(home)) if home.strip("/") and path.is_relative_to(home) else folder


def counted(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"
