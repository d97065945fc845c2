"""A link with no daemon behind it, for histories and faults that a real one would be slow to give."""

from datetime import UTC, datetime

from splashdeck.api.commands.sessions import GetPage, SessionView, UnwatchSession, WatchSession
from splashdeck.api.events import Patched
from splashdeck.model.controls import Controls
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Put, page_of

NOW = datetime(2026, 1, 1, tzinfo=UTC)


class ScriptedLink:
    def __init__(self, entries, **session):
        self.listeners, self.on_connect, self.calls = [], [], []
        self.stored, self.patch = {entry.id: entry for entry in entries}, 0
        self.session = Session("s", "p", "fake", "Fake", "", "/repo", NOW, NOW, **session)

    async def call(self, command):
        self.calls.append(command)
        match command:
            case _ if not self.session:
                raise usage("There is no such session.")
            case WatchSession():
                return SessionView(self.session, Controls(), page_of(self.stored.values()), (), self.patch)
            case GetPage(_, before):
                return page_of(entry for entry in self.stored.values() if entry.id < before)
        assert isinstance(command, UnwatchSession)
        return None

    def send(self, *edits, lost=False):
        self.stored.update((edit.entry.id, edit.entry) for edit in edits if isinstance(edit, Put))
        self.patch += 1
        for listener in () if lost else tuple(self.listeners):
            listener(Patched("s", self.patch, edits))
