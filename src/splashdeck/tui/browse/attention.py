"""/attention, and Ctrl+N."""

from typing import ClassVar

from textual.binding import BindingType

from splashdeck.api.commands.attention import Dismiss
from splashdeck.model.sessions import Session
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.hosts import Placed, call_on, key_of, rows_anywhere
from splashdeck.tui.browse.sessions import LivePicker
from splashdeck.tui.dialogs.choices import Row
from splashdeck.tui.text import line

_NOTHING = "Nothing needs you."


def _waits(session: Session) -> bool:
    return session.attention is not None and session.attention.entry is not None


def _in_need(app: DeckApp) -> list[Placed]:
    """Of every machine. An agent that waits for an answer comes first, wherever it is."""
    found: list[Placed] = [*((None, session) for session in app.mirror.in_need()), *app.elsewhere.in_need()]
    return sorted(found, key=lambda each: not _waits(each[1]))


class Queue(LivePicker):
    BINDINGS: ClassVar[list[BindingType]] = [("d,D,delete", "dismiss_item"), ("f,F", "dismiss_finished")]

    def __init__(self, deck: DeckApp) -> None:
        super().__init__(deck, "Needs you", keys="D dismiss · F dismiss all finished")

    def rows(self) -> list[Row[str]]:
        rows = rows_anywhere(self.deck, found := _in_need(self.deck), self.room)
        for (_, session), (text, _) in zip(found, rows, strict=True):
            text.append("\n  ").append(line(session.attention.text if session.attention else "", "dim"))
        return [*rows] or [line(_NOTHING, "dim")]

    def action_dismiss_item(self) -> None:
        self._send_away(self.choices.current or "")

    def action_dismiss_finished(self) -> None:
        found = _in_need(self.deck)
        self._send_away(*(key_of(at, s) for at, s in found if s.attention and s.attention.kind == "finished"))

    def _send_away(self, *ids: str) -> None:
        for session in map(self.deck.mirror.sessions.get, ids):
            if session and session.attention:
                self.deck.attempt(self.deck.call(Dismiss(session.id, session.attention.since)))
        for machine, other in self.deck.elsewhere.in_need():
            if key_of(machine, other) in ids and other.attention:
                self.deck.attempt(call_on(self.deck, machine, Dismiss(other.id, other.attention.since)))


async def attention(app: DeckApp, argument: str) -> None:
    if not _in_need(app):
        app.say(_NOTHING)
    elif id := await app.ask(Queue(app)):
        await app.attend(id)


async def next_in_need(app: DeckApp) -> None:
    """Round the queue, but straight to an agent that waits."""
    queue, here = app.mirror.in_need(), app.open.watched.id if app.open else None
    place = next((index for index, session in enumerate(queue) if session.id == here), -1)
    others = queue[place + 1 :] + queue[: max(place, 0)]
    found: list[Placed] = [*((None, session) for session in others), *app.elsewhere.in_need()]
    if found:
        await app.attend(key_of(*min(found, key=lambda each: not _waits(each[1]))))
    else:
        app.say("No other session needs you." if queue else _NOTHING)
