"""How a launch tells the one window what to show: in a private file, since the link in it signs a browser in."""

from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from splashdeck.model.base import Record
from splashdeck.system.paths import DataFolder, write_private


class Visit(Record, frozen=True):
    link: str
    has_project: bool
    """Without one, a window that is signed in stays on its page."""


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def _file(data: DataFolder) -> Path:
    return data.window.root / "visit.json"


def ask(data: DataFolder, visit: Visit) -> None:
    data.window.prepare()
    write_private(_file(data), msgspec.json.encode(visit))


def is_waiting(data: DataFolder) -> bool:
    return _file(data).exists()


def take(data: DataFolder) -> Visit | None:
    try:
        taken = _file(data).replace(_file(data).with_suffix(".taken"))
    except FileNotFoundError:
        return None
    text = taken.read_bytes()
    taken.unlink()
    return msgspec.json.decode(text, type=Visit)
