"""The line above a session, and the one below it."""

import asyncio
import contextlib

from rich.text import Text
from textual.timer import Timer
from textual.widget import Widget

from splashdeck.api.commands.projects import GetCheckout
from splashdeck.model.places import Checkout
from splashdeck.model.problems import DeckError
from splashdeck.model.statuses import session_status
from splashdeck.model.transcript import Append, Put, ToolCall
from splashdeck.tui.app import DeckApp
from splashdeck.tui.session.status import Fact, facts_of, fitted, of_others
from splashdeck.tui.text import line
from splashdeck.tui.watched import Aspect, Watched
from splashdeck.tui.words import title_of

_GIT_PAUSE_SECONDS = 2


class TitleLine(Widget):
    DEFAULT_CSS = "TitleLine { height: 1; padding: 0 1; }"

    def __init__(self, deck: DeckApp, watched: Watched) -> None:
        super().__init__()
        self._deck, self._watched = deck, watched
        watched.listeners.append(self._changed)

    def _changed(self, aspect: Aspect) -> None:
        if aspect == "session":
            self.refresh()

    def render(self) -> Text:
        session, width = self._watched.session, self.size.width
        project = self._deck.mirror.projects.get(session.project)
        facts = (
            session.agent_name,
            project.name if project else "",
            "" if self._deck.link.server.history else "no history",
        )
        about, title = line(" · ".join(filter(None, facts)), "dim"), line(title_of(session), "bold")
        about.truncate(width // 2, overflow="ellipsis")
        if session.is_design:
            about = Text.assemble(("Design, read-only", "cyan"), (" · ", "dim"), about)
        title.truncate(max(width - about.cell_len - 2, 1), overflow="ellipsis", pad=True)
        return Text.assemble(title, "  ", about, no_wrap=True)


class StatusLine(Widget):
    """It asks git when something may have changed, and has a timer only in a turn."""

    DEFAULT_CSS = "StatusLine { height: 1; padding: 0 1; }"

    def __init__(self, deck: DeckApp, watched: Watched) -> None:
        super().__init__()
        self._deck, self._watched = deck, watched
        self._checkout: Checkout | None = None
        self._clock: Timer | None = None
        self._stale = asyncio.Event()

    def on_mount(self) -> None:
        self._watched.listeners.append(self._changed)
        self._watched.on_edit.append(self._edited)
        self._deck.mirror.listeners.append(self._redraw)
        self._deck.link.on_change.append(self._redraw)
        self._changed("session")
        self.run_worker(self._follow_git)  # type: ignore[arg-type]

    def on_unmount(self) -> None:
        self._watched.listeners.remove(self._changed)
        self._deck.mirror.listeners.remove(self._redraw)
        self._deck.link.on_change.remove(self._redraw)

    def look_again(self) -> None:
        self._stale.set()

    def _changed(self, aspect: Aspect) -> None:
        if aspect == "session":
            self.look_again()
        if aspect in ("session", "controls"):
            self._redraw()

    def _edited(self, edit: Put | Append | None) -> None:
        if isinstance(edit, Put) and isinstance(edit.entry, ToolCall) and edit.entry.status == "completed":
            self.look_again()

    def _redraw(self) -> None:
        ticks = self._watched.session.state == "working" and not self._deck.link.problem
        if ticks and not self._clock:
            self._clock = self.set_interval(1, self.refresh)
        elif self._clock and not ticks:
            self._clock.stop()
            self._clock = None
        self.refresh()

    async def _follow_git(self) -> None:
        while await self._stale.wait():
            self._stale.clear()
            with contextlib.suppress(DeckError):
                self._checkout = await self._deck.call(GetCheckout(self._watched.session.folder, self._watched.id))
                self.refresh()
            await asyncio.sleep(_GIT_PAUSE_SECONDS if self._watched.session.state == "working" else 0.2)

    def render(self) -> Text:
        mirror, session = self._deck.mirror, self._watched.session
        if self._deck.link.problem:
            return line("Offline", "red")
        others = [other for other in mirror.sessions.values() if other.id != session.id]
        working = sum(mirror.is_at_work(other) and not other.attention for other in others)
        status = session_status(session, mirror.task_of(session))
        own = facts_of(session, status, self._watched.controls, self._checkout)
        if host := self._deck.link.remote:
            own.insert(1, Fact(0, f"on {host}", host, "cyan"))
        in_need = sum(bool(other.attention) for other in others) + len(self._deck.elsewhere.in_need())
        return fitted(own, of_others(working, in_need), self.size.width)
