"""All that the page can ask of its window.

pywebview's own bridge needs `eval`, which the page's policy forbids, and it serves any page that the window shows. Only
its message channel is used. A message counts if it has the key, which only a page of the daemon's origin is given.
"""

import hmac
import json
import logging
import secrets
from pathlib import Path
from typing import Protocol, assert_never
from urllib.parse import urlsplit

import msgspec

from splashdeck.desktop.visits import origin_of
from splashdeck.system.notifications import Notifier
from splashdeck.system.paths import write_private

log = logging.getLogger(__name__)
_OPENED = ("http", "https", "mailto")


class _Message(msgspec.Struct, frozen=True, tag=True): ...


class ChooseFolder(_Message, frozen=True):
    id: str
    start: str


class Notify(_Message, frozen=True):
    id: str
    title: str
    body: str


class Withdraw(_Message, frozen=True):
    id: str


class Open(_Message, frozen=True):
    url: str


class Entitle(_Message, frozen=True):
    title: str


class Keep(_Message, frozen=True):
    """The page's storage. That belongs to an origin, and the daemon's port may be another the next time."""

    origin: str
    items: dict[str, str]


Message = ChooseFolder | Notify | Withdraw | Open | Entitle | Keep


class Frame(Protocol):
    """The window around the page."""

    def run(self, script: str) -> None: ...
    def load(self, url: str) -> None: ...
    def browse(self, url: str) -> None: ...
    def choose_folder(self, start: str) -> str | None: ...
    def entitle(self, title: str) -> None: ...
    def come_forward(self) -> None: ...


class Bridge:
    def __init__(self, frame: Frame, notifier: Notifier, storage: Path, origin: str) -> None:
        self.origin = origin
        self._frame = frame
        self._notifier = notifier
        self._storage = storage
        self._key = secrets.token_urlsafe(24)

    def script(self, renderer: str) -> str:
        """For a page that has just loaded. A stranger's is left at once."""
        given = json.dumps({"key": self._key, "renderer": renderer, "carried": self._carried()})
        source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        elsewhere = f"else if (/^(https?|file):/.test(location.protocol)) location.replace({json.dumps(self.origin)});"
        return self._at_home(f"const install = {source} void install({given})") + elsewhere

    def read(self, key: object, fields: object) -> Message | None:
        if not (isinstance(key, str) and key.isascii() and hmac.compare_digest(key, self._key)):
            return None
        try:
            message: Message = msgspec.convert(fields, Message)
        except msgspec.ValidationError as error:
            log.warning("The page sent what the window does not take: %s", error)
            return None
        return message

    def handle(self, message: Message) -> None:
        match message:
            case ChooseFolder(id, start):
                self._answer(id, self._frame.choose_folder(start))
            case Notify(id, title, body):
                self._notifier.show(id, title, body, lambda: self._clicked(id))
            case Withdraw(id):
                self._notifier.withdraw(id)
            case Open(url):
                self.open(url)
            case Entitle(title):
                self._frame.entitle(title)
            case Keep(origin):
                if origin == self.origin:
                    write_private(self._storage, json.dumps(msgspec.to_builtins(message)).encode())
            case _:
                assert_never(message)

    def is_home(self, url: str) -> bool:
        return origin_of(url) == self.origin

    def open(self, url: str) -> None:
        """A link that wants a new window. Any other scheme could start a program."""
        if self.is_home(url):
            self._frame.load(url)
        elif urlsplit(url).scheme in _OPENED:
            self._frame.browse(url)

    def _clicked(self, id: str) -> None:
        self._frame.come_forward()
        self._answer(id, None)

    def _answer(self, id: str, value: str | None) -> None:
        self._frame.run(self._at_home(f"window.splashdeckWindow?.hear({json.dumps(id)}, {json.dumps(value)})"))

    def _at_home(self, script: str) -> str:
        # The page itself checks, since it may have changed by the time the script runs.
        return f"if (location.origin === {json.dumps(self.origin)}) {{ {script} }}"

    def _carried(self) -> dict[str, object] | None:
        try:
            kept = msgspec.convert(json.loads(self._storage.read_bytes()), Keep)
        except (OSError, ValueError, msgspec.ValidationError):
            return None
        if kept.origin == self.origin:
            return None
        return {"id": str(self._storage.stat().st_mtime_ns), "items": kept.items}
