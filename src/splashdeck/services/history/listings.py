"""Agents' lists of their conversations, loaded a part at a time and kept until the daemon leaves."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace

from splashdeck.api.commands.history import HistoryListing, HistoryRow, ListHistory
from splashdeck.engines.base import Launch
from splashdeck.model.base import now
from splashdeck.model.controls import Abilities
from splashdeck.model.history import Listed
from splashdeck.model.history_rules import after_listing
from splashdeck.model.sessions import AGENT_TITLE_CHARS, Session
from splashdeck.model.words import title_from
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.history.visits import Visit, Visitor, Visits
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import Surroundings
from splashdeck.system.paths import existing_folder

MAX_ROWS = 20_000
_ROWS_AT_ONCE = 100
_PAGES_AT_ONCE = 40
"""An agent may filter a page down to nothing, and still have more."""
_MOST_PAGES = 2000
_KEPT = 64


@dataclass
class Loaded:
    rows: dict[str, Listed] = field(default_factory=dict)
    abilities: Abilities = field(default_factory=Abilities)
    cursors: list[str] = field(default_factory=list)
    more: bool = True
    note: str = ""
    at: datetime = field(default_factory=now)

    def take(self, rows: tuple[Listed, ...], cursor: str | None, agent: str) -> None:
        self.rows.update((row.id, row) for row in rows)
        if cursor in self.cursors:
            self.note = f"{agent} gave the same page twice, so its list may be incomplete."
        elif cursor is not None and (len(self.rows) >= MAX_ROWS or len(self.cursors) >= _MOST_PAGES):
            self.note = f"The list ends after {len(self.rows):,} conversations. Choose a folder to see others."
        self.more = cursor is not None and not self.note
        self.cursors += [] if cursor is None else [cursor]


@dataclass
class _Slot:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    loaded: Loaded | None = None


class Listings:
    def __init__(self, core: Core, sessions: Sessions, visits: Visits) -> None:
        self._core = core
        self._sessions = sessions
        self._visits = visits
        self._slots: dict[tuple[Hashable, str | None], _Slot] = {}

    def launch(self, agent: str, around: Surroundings) -> Launch:
        """In a folder of our own, so that no project's settings run for a mere list."""
        return launch_for(choose_agent(agent, around), around, self._core.data.subfolder("probe"))

    def copies(self, agent: str) -> dict[str, Session]:
        """By the agent's ids. Of two that hold one conversation, the more recently active."""
        own = reversed(self._sessions.all())
        return {session.agent_session: session for session in own if session.agent == agent and session.agent_session}

    async def list(self, command: ListHistory, visitor: Visitor) -> HistoryListing:
        launch = self.launch(command.agent, await self._core.environments.of(visitor.env))
        folder = None if command.folder is None else str(existing_folder(command.folder))
        slot = self._slot(launch, folder)
        async with slot.lock:
            if slot.loaded is None or command.refresh:
                slot.loaded = await self._load(launch, folder, Loaded(), visitor)
            elif command.more and slot.loaded.more:
                await self._load(launch, folder, slot.loaded, visitor)
            loaded = slot.loaded
        copies = self.copies(launch.agent.id)
        rows = tuple(
            HistoryRow(row, copy.id, copy.history.newer)
            if (copy := copies.get(id))
            else HistoryRow(row, None, newer=False)
            for id, row in loaded.rows.items()
        )
        # It is not asked about every project in turn, since it would load each one's plugins.
        partial = launch.agent.lists_by_folder and folder is None
        note = f"{launch.agent.name} lists one folder at a time, so choose one." if partial else loaded.note
        return HistoryListing(launch.agent.id, loaded.abilities, rows, loaded.more, loaded.at, note)

    async def find(
        self, launch: Launch, id: str, folder: str | None, visitor: Visitor, *, fresh: bool = False
    ) -> Loaded:
        """A list that holds the conversation, or else one that was read to its end."""
        for (source, _), slot in self._slots.items():
            if source == _source(launch) and slot.loaded and id in slot.loaded.rows and not fresh:
                return slot.loaded
        return await self._load(launch, folder if launch.agent.lists_by_folder else None, Loaded(), visitor, until=id)

    def drop(self, id: str) -> None:
        for slot in self._slots.values():
            if slot.loaded:
                slot.loaded.rows.pop(id, None)

    def _slot(self, launch: Launch, folder: str | None) -> _Slot:
        key = _source(launch), folder
        slot = self._slots[key] = self._slots.pop(key, _Slot())
        if len(self._slots) > _KEPT:
            del self._slots[next(iter(self._slots))]
        return slot

    async def _load(
        self, launch: Launch, folder: str | None, into: Loaded, visitor: Visitor, until: str | None = None
    ) -> Loaded:
        async def read(visit: Visit) -> Loaded:
            into.abilities, into.more = visit.abilities, visit.abilities.lists
            rows, pages = len(into.rows) + _ROWS_AT_ONCE, len(into.cursors) + _PAGES_AT_ONCE
            while into.more and (
                until not in into.rows if until else len(into.rows) < rows and len(into.cursors) < pages
            ):
                page, cursor = await visit.engine.conversations(folder, into.cursors[-1] if into.cursors else None)
                into.take(page := tuple(map(self._shown, page)), cursor, visit.name)
                self._note(launch.agent.id, page)
            return into

        return await self._visits.pay(launch, visitor, read)

    def _shown(self, row: Listed) -> Listed:
        return replace(row, title=title_from(self._core.redactor.text(row.title), AGENT_TITLE_CHARS))

    def _note(self, agent: str, page: tuple[Listed, ...]) -> None:
        by_id = {row.id: row for row in page}
        for record in self._sessions.records.values():
            session = record.session
            listed = by_id.get(session.agent_session or "") if session.agent == agent else None
            if listed and (history := after_listing(session, listed)) != session.history:
                record.update(history=history)


def _source(launch: Launch) -> Hashable:
    """Arguments and variables decide which account and which history an agent sees."""
    return launch.agent.id, launch.argv, frozenset(launch.env.items())
