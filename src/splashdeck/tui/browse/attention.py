"""/attention, and Ctrl+N."""

from typing import ClassVar

from textual.binding import BindingType

from splashdeck.api.commands.attention import Dismiss
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.hosts import call_on, key_of, rows_elsewhere
from splashdeck.tui.browse.rows import session_rows
from splashdeck.tui.browse.sessions import LivePicker
from splashdeck.tui.browse.starting import project_folder
from splashdeck.tui.dialogs.choices import Row
from splashdeck.tui.text import line

_NOTHING = "Nothing needs you."


class Queue(LivePicker):
    BINDINGS: ClassVar[list[BindingType]] = [("d,D,delete", "dismiss_item"), ("f,F", "dismiss_finished")]

    def __init__(self, deck: DeckApp) -> None:
        super().__init__(deck, "Needs you", keys="D dismiss · F dismiss all finished")

    def rows(self) -> list[Row[str]]:
        deck, sessions = self.deck, self.deck.mirror.in_need()
        rows = session_rows(deck.mirror, sessions, project_folder(deck), self.room)
        others = deck.elsewhere.in_need()
        rows += rows_elsewhere(others, self.room)
        for session, (text, _) in zip([*sessions, *(session for _, session in others)], rows, strict=True):
            text.append("\n  ").append(line(session.attention.text if session.attention else "", "dim"))
        return [*rows] or [line(_NOTHING, "dim")]

    def action_dismiss_item(self) -> None:
        self._send_away(self.choices.current or "")

    def action_dismiss_finished(self) -> None:
        keyed = [(s.id, s) for s in self.deck.mirror.in_need()]
        keyed += [(key_of(machine, s), s) for machine, s in self.deck.elsewhere.in_need()]
        self._send_away(*(key for key, s in keyed if s.attention and s.attention.kind == "finished"))

    def _send_away(self, *ids: str) -> None:
        for session in map(self.deck.mirror.sessions.get, ids):
            if session and session.attention:
                self.deck.attempt(self.deck.call(Dismiss(session.id, session.attention.since)))
        for machine, other in self.deck.elsewhere.in_need():
            if key_of(machine, other) in ids and other.attention:
                self.deck.attempt(call_on(self.deck, machine, Dismiss(other.id, other.attention.since)))


async def attention(app: DeckApp, argument: str) -> None:
    if not (app.mirror.in_need() or app.elsewhere.in_need()):
        app.say(_NOTHING)
    elif id := await app.ask(Queue(app)):
        await app.attend(id)


async def next_in_need(app: DeckApp) -> None:
    """Round the queue, but straight to an agent that waits."""
    queue, here = app.mirror.in_need(), app.open.watched.id if app.open else None
    place = next((index for index, session in enumerate(queue) if session.id == here), -1)
    others = queue[place + 1 :] + queue[: max(place, 0)]
    waiting = [session for session in others if session.attention and session.attention.entry is not None]
    if others:
        await app.attend((waiting or others)[0].id)
    elif elsewhere := app.elsewhere.in_need():
        await app.attend(key_of(*elsewhere[0]))
    else:
        app.say("No other session needs you." if queue else _NOTHING)
