"""The live end of a transcript: numbered patches out to watchers, and checkpoints into the store."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from splashdeck.api.events import Patched
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import (
    PAGE_ENTRIES,
    Append,
    Entry,
    Message,
    Page,
    Put,
    ToolCall,
    is_unsettled,
    page_of,
    preview,
)
from splashdeck.services.core import Core
from splashdeck.store.database import Unsaved, saved_later
from splashdeck.store.store import Written
from splashdeck.system.redaction import Stream

E = TypeVar("E", bound=Entry)

PATCH_SECONDS = 0.033
UNWATCHED_SECONDS = 0.2
"""In its place while no client looks, since redacting each few words by themselves is most of what a stream costs."""
SAVE_SECONDS = 1.0
QUIET_SECONDS = 0.25
_KEPT_ENTRIES = 16
"""Settled entries that stay in memory, for the late updates that agents send."""


class Transcript:
    """`add` and `put` take redacted entries. `extend` takes raw text, and redacts it as a stream."""

    def __init__(self, core: Core, session: str, last_id: int, is_watched: Callable[[], bool] = lambda: True) -> None:
        self._core = core
        self._session = session
        self._is_watched = is_watched
        self.last_id = last_id
        self.patch_number = 0
        self.live: dict[int, Entry] = {}
        self.pinned: set[int] = set()
        """Entries that must stay in `live`."""
        self._streams: dict[int, Stream] = {}
        self._incoming: dict[int, list[str]] = {}
        self._put: set[int] = set()
        self._appended: dict[int, str] = {}
        self._unsaved: set[int] = set()
        self._stored: dict[int, Entry] = {}
        """The last saved form of each live entry."""
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def add(self, make: Callable[[int], E]) -> E:
        self.last_id += 1
        entry = make(self.last_id)
        self.put(entry)
        return entry

    def put(self, entry: Entry) -> None:
        self._put.add(entry.id)
        self._changed(entry)

    def extend(self, id: int, raw: str) -> None:
        """Add to a message's text, or a tool call's output."""
        if parts := self._incoming.get(id):
            parts.append(raw)
        else:
            self._incoming[id] = [raw]
            self._flush_soon()

    def restart(self, id: int) -> None:
        """Forget the stream of an entry whose text is replaced."""
        self._incoming.pop(id, None)
        self._streams.pop(id, None)

    def hand_over(self, finished: int, id: int) -> None:
        """Redact an entry as the continuation of a finished one."""
        if finished in self._streams:
            self._streams[id] = self._streams[finished].successor()

    def finish(self, id: int) -> None:
        """No more text is expected: show what the redactor was holding back."""
        self._take_in(id)
        if (stream := self._streams.get(id)) and stream.holds_text:
            self._grow(id, stream.close())

    def finish_all(self) -> None:
        for id in {*self._incoming, *self._streams}:
            self.finish(id)

    def flush(self) -> None:
        for id in list(self._incoming):
            self._take_in(id)
        self._cancel("patch")
        if changed := sorted({*self._put, *self._appended}):
            edits = tuple(
                Put(preview(self.live[id])) if id in self._put else Append(id, self._appended[id]) for id in changed
            )
            self._put, self._appended = set(), {}
            self.patch_number += 1
            self._core.bus.publish(Patched(self._session, self.patch_number, edits))

    def save(self) -> Written:
        self.flush()
        self._cancel("save")
        entries, self._unsaved = [self.live[id] for id in sorted(self._unsaved)], set()
        written = self._core.store.save_entries(self._session, entries)
        written.add_done_callback(lambda _: self._saved(entries, written))
        return written

    async def adopt(
        self, new: Sequence[Entry], changed: Sequence[Entry], write: Callable[[list[Entry]], Written]
    ) -> None:
        """Number redacted entries and have them written at once. Watchers see them only if that works."""
        before = self.last_id
        entries = [*changed, *(replace(entry, id=id) for id, entry in enumerate(new, before + 1))]
        self.last_id += len(new)
        try:
            await write(entries)
        except DeckError:
            if self.last_id == before + len(new):
                self.last_id = before
            raise
        self.flush()
        self.live.update((entry.id, entry) for entry in changed if entry.id in self.live)
        for start in range(0, len(entries), PAGE_ENTRIES):
            self.patch_number += 1
            edits = tuple(Put(preview(entry)) for entry in entries[start : start + PAGE_ENTRIES])
            self._core.bus.publish(Patched(self._session, self.patch_number, edits))

    async def rest(self) -> None:
        """The agent is gone: save everything, and keep nothing in memory."""
        self.finish_all()
        self.pinned.clear()
        with saved_later():
            await self.save()
        self._forget(up_to=self.last_id)
        # A dict does not shrink by itself.
        self.live, self._stored = dict(self.live.items()), dict(self._stored.items())
        self._streams = dict(self._streams.items())

    async def newest_page(self) -> Page:
        """The page as of `patch_number`, for as long as the caller does not yield."""
        stored = await self._core.store.page(self._session)
        self.flush()
        return page_of([*stored, *self.live.values()])

    def _take_in(self, id: int) -> None:
        if parts := self._incoming.pop(id, None):
            stream = self._streams.setdefault(id, Stream(self._core.redactor))
            self._grow(id, stream.feed("".join(parts)))
            if stream.holds_text:
                self._cancel("quiet")
                self._soon("quiet", QUIET_SECONDS, self._gone_quiet)

    def _gone_quiet(self) -> None:
        self._cancel("quiet")
        for id, stream in self._streams.items():
            if stream.holds_text and id not in self._incoming:
                self._grow(id, stream.pause())

    def _grow(self, id: int, text: str) -> None:
        entry = self.live[id]
        if text and isinstance(entry, Message):
            self._appended[id] = self._appended.get(id, "") + text
            self._changed(replace(entry, text=entry.text + text))
        elif text and isinstance(entry, ToolCall):
            self.put(replace(entry, output=entry.output + text))

    def _changed(self, entry: Entry) -> None:
        self.live[entry.id] = entry
        self._unsaved.add(entry.id)
        self._flush_soon()
        self._soon("save", SAVE_SECONDS, self.save)

    def _saved(self, entries: list[Entry], written: Written) -> None:
        if written.cancelled() or not isinstance(written.exception(), Unsaved | None):
            # They stay here, and go with the next checkpoint.
            self._unsaved.update(entry.id for entry in entries)
            return
        self._stored.update((entry.id, entry) for entry in entries if entry.id in self.live)
        self._forget(up_to=self.last_id - _KEPT_ENTRIES)

    def _forget(self, up_to: int) -> None:
        for id, entry in list(self._stored.items()):
            if id <= up_to and self.live[id] is entry and self._is_done(entry):
                del self.live[id], self._stored[id]
                self._streams.pop(id, None)

    def _is_done(self, entry: Entry) -> bool:
        stream = self._streams.get(entry.id)
        streaming = entry.id in self._incoming or (stream is not None and stream.holds_text)
        return not (streaming or is_unsettled(entry) or entry.id in self.pinned)

    def _flush_soon(self) -> None:
        self._soon("patch", PATCH_SECONDS if self._is_watched() else UNWATCHED_SECONDS, self.flush)

    def _soon(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        if name not in self._timers:
            self._timers[name] = asyncio.get_running_loop().call_later(seconds, action)

    def _cancel(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()
