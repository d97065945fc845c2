"""The newest messages between Splashdeck and a session's agent. They are decoded and redacted only when shown."""

import asyncio
import itertools
import time
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import msgspec

from splashdeck.model.changes import Exchanged
from splashdeck.model.frames import Frame
from splashdeck.system.redaction import Redactor

KEPT_BYTES = 512 * 1024
RESTING_BYTES = 64 * 1024
"""What stays once the agent has gone."""
LARGEST_FRAME = 128 * 1024
_AT_ONCE = 500
_BATCH_SECONDS = 0.25

_Kept = tuple[int, float, int, Exchanged]
Watcher = Callable[[tuple[Frame, ...]], None]


class WireLog:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._kept: deque[_Kept] = deque()
        self._bytes = 0
        self._count = 0
        self._watchers: dict[Watcher, int] = {}
        """Each with the number of the last frame that it has."""
        self._timer: asyncio.TimerHandle | None = None

    def add(self, message: Exchanged) -> None:
        size = len(message.data)
        if size > LARGEST_FRAME:
            message = Exchanged(message.source, b"", None)
        self._count += 1
        self._kept.append((self._count, time.time(), size, message))
        self._bytes += len(message.data)
        self.trim(KEPT_BYTES)
        if self._watchers and self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_BATCH_SECONDS, self._send)

    def trim(self, size: int) -> None:
        while self._bytes > size or len(self._kept) > _AT_ONCE:
            self._bytes -= len(self._kept.popleft()[3].data)

    def clear(self) -> None:
        self._kept, self._bytes = deque(), 0

    def watch(self, watcher: Watcher) -> tuple[Frame, ...]:
        self._watchers[watcher] = self._count
        return self._since(0)

    def unwatch(self, watcher: Watcher) -> None:
        del self._watchers[watcher]

    def _send(self) -> None:
        self._timer = None
        for watcher, last in list(self._watchers.items()):
            self._watchers[watcher] = self._count
            if frames := self._since(last):
                watcher(frames)

    def _since(self, last: int) -> tuple[Frame, ...]:
        return tuple(map(self._frame, itertools.dropwhile(lambda kept: kept[0] <= last, self._kept)))

    def _frame(self, kept: _Kept) -> Frame:
        number, at, size, message = kept
        label, text = "too large to keep" if size > LARGEST_FRAME else "text", message.data.decode(errors="replace")
        if message.describe:
            try:
                label, value = message.describe(msgspec.json.decode(message.data))
                # Before encoding too: an escape, such as that of a line end, can hide where a secret begins.
                text = msgspec.json.encode(self._redacted(value)).decode()
            except (ValueError, msgspec.DecodeError, RecursionError):
                label = "not a message"
        redact = self._redactor.text
        return Frame(number, datetime.fromtimestamp(at, UTC), message.source, redact(label), redact(text), size)

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._redacted(item) for key, item in value.items()}
        return [self._redacted(item) for item in value] if isinstance(value, list) else self._redactor.record(value)
