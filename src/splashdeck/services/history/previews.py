"""Replays that the user is looking at. They are in memory only, and for a short time."""

import asyncio
from dataclasses import dataclass

from splashdeck.model.agents import Agent
from splashdeck.model.attachments import Attachment
from splashdeck.model.history import PREVIEW_MINUTES
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import PAGE_ENTRIES, Entry, Page, page_of
from splashdeck.services.history.replays import Replay

_MOST = 12
_MOST_BYTES = 256 << 20


@dataclass(frozen=True)
class Held:
    session: Session
    agent: Agent
    replay: Replay


class Previews:
    def __init__(self, seconds: float = PREVIEW_MINUTES * 60) -> None:
        self.seconds = seconds
        self._held: dict[str, Held] = {}

    def add(self, held: Held) -> None:
        self._held[held.session.id] = held
        asyncio.get_running_loop().call_later(self.seconds, self._held.pop, held.session.id, None)
        while len(self._held) > _MOST or sum(each.replay.size for each in self._held.values()) > _MOST_BYTES:
            del self._held[next(iter(self._held))]

    def __getitem__(self, id: str) -> Held:
        if id not in self._held:
            hint = f"One lasts {PREVIEW_MINUTES} minutes, or until many newer ones need its room. Preview it again."
            raise usage("This preview has expired.", hint)
        return self._held[id]

    def drop(self, conversation: str) -> None:
        for id in [id for id, held in self._held.items() if held.session.agent_session == conversation]:
            del self._held[id]

    def page(self, id: str, before: int) -> Page:
        return page_of(self[id].replay.entries[: max(before - 1, 0)][-PAGE_ENTRIES:])

    def entry(self, id: str, number: int) -> Entry:
        if not 0 < number <= len(entries := self[id].replay.entries):
            raise usage(f"The preview has no entry {number}.")
        return entries[number - 1]

    def image(self, id: str) -> tuple[Attachment, bytes] | None:
        return next((held.replay.images[id] for held in self._held.values() if id in held.replay.images), None)
