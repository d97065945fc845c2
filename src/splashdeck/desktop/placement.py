"""The window's size and place, from one launch to the next."""

from collections.abc import Sequence
from pathlib import Path
from time import monotonic

import msgspec
from msgspec.structs import replace

from splashdeck.model.base import Record
from splashdeck.system.paths import write_private

SMALLEST = (480, 400)
_FIRST = (1360, 860)
_GRIP = (200, 40)
"""How much of the title bar must be on a screen, for the window to be dragged by it."""
_SETTLE_SECONDS = 0.5


class Box(Record, frozen=True):
    x: int
    y: int
    width: int
    height: int


class Placement(Record, frozen=True):
    box: Box
    """While it is not maximised."""
    maximised: bool = False


def fitted(saved: Placement | None, screens: Sequence[Box]) -> Placement:
    """Where it was, if that is still in reach; otherwise in the middle of the first screen."""
    if saved and any(_holds(screen, saved.box) for screen in screens):
        width = min(saved.box.width, max(one.x + one.width for one in screens) - min(one.x for one in screens))
        height = min(saved.box.height, max(one.y + one.height for one in screens) - min(one.y for one in screens))
        return replace(saved, box=replace(saved.box, width=width, height=height))
    screen = screens[0]
    width, height = (saved.box.width, saved.box.height) if saved else _FIRST
    width, height = min(width, screen.width * 9 // 10), min(height, screen.height * 9 // 10)
    box = Box(screen.x + (screen.width - width) // 2, screen.y + (screen.height - height) // 2, width, height)
    return Placement(box, bool(saved and saved.maximised))


def _holds(screen: Box, box: Box) -> bool:
    shared = min(box.x + box.width, screen.x + screen.width) - max(box.x, screen.x)
    return shared >= _GRIP[0] and screen.y <= box.y <= screen.y + screen.height - _GRIP[1]


def read(file: Path) -> Placement | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Placement)
    except (OSError, msgspec.DecodeError):
        return None


class Tracker:
    """Maximising moves and resizes the window too, and is told in no fixed order. So a box counts once it has stood."""

    def __init__(self, start: Placement) -> None:
        self._stood = self._latest = start.box
        self._since = 0.0
        self._is_maximised, self._is_minimised = start.maximised, False

    def moved(self, x: int, y: int) -> None:
        self._change(x=int(x), y=int(y))

    def resized(self, width: int, height: int) -> None:
        self._change(width=int(width), height=int(height))

    def maximised(self) -> None:
        self._settle()
        self._is_maximised, self._is_minimised = True, False

    def minimised(self) -> None:
        self._settle()
        self._is_minimised = True

    def restored(self) -> None:
        self._latest, self._is_maximised, self._is_minimised = self._stood, False, False

    @property
    def placement(self) -> Placement:
        return Placement(self._stood if self._is_aside else self._latest, self._is_maximised)

    @property
    def is_minimised(self) -> bool:
        return self._is_minimised

    def save(self, file: Path) -> None:
        write_private(file, msgspec.json.encode(self.placement))

    @property
    def _is_aside(self) -> bool:
        return self._is_maximised or self._is_minimised

    def _settle(self) -> None:
        if not self._is_aside and monotonic() - self._since > _SETTLE_SECONDS:
            self._stood = self._latest

    def _change(self, **sides: int) -> None:
        self._settle()
        self._latest, self._since = replace(self._latest, **sides), monotonic()
