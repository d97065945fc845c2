"""What keeps a session from going on, and the way out, which is always Ctrl+R."""

from rich.text import Text
from textual.widgets import Static

from splashdeck.model.preparation import PROJECT_FILE, Preparation
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import TurnEnd
from splashdeck.model.words import shown_time
from splashdeck.system.display import one_line
from splashdeck.tui.app import DeckApp
from splashdeck.tui.hinting import hint_here
from splashdeck.tui.text import styled
from splashdeck.tui.watched import Aspect, Watched

_DETAIL_LINES = 2
_DETAIL_CHARS = 150


class Banner(Static):
    DEFAULT_CSS = "Banner { height: auto; max-height: 8; padding: 0 1; margin-top: 1; }"

    def __init__(self, deck: DeckApp, watched: Watched) -> None:
        super().__init__()
        self._deck, self._watched = deck, watched
        self._shown: Text | None = None
        self.display = False

    def on_mount(self) -> None:
        self._watched.listeners.append(self._changed)
        self._deck.link.on_change.append(self._draw)
        self._draw()

    def on_unmount(self) -> None:
        self._watched.listeners.remove(self._changed)
        self._deck.link.on_change.remove(self._draw)

    def _changed(self, aspect: Aspect) -> None:
        if aspect == "session" or (aspect == "entries" and self._shown):
            self._draw()

    def _draw(self) -> None:
        if problem := self._deck.link.problem:
            text: Text | None = _told(problem.message, "red", problem.hint)
        else:
            last, session = self._watched.peek(self._watched.last_id), self._watched.session
            text = trouble_of(session, is_above=isinstance(last, TurnEnd) and last.problem == session.problem)
        if text != self._shown:
            self._shown, self.display = text, text is not None
            self.update(text or Text())


def trouble_of(session: Session, *, is_above: bool) -> Text | None:
    """`is_above`: the transcript ends with the session's problem, so only the way out is left to say."""
    if session.archived:
        return _told("This session is archived.", "yellow", "Ctrl+R restores it.")
    if session.lent:
        return _told(f"{session.agent_name}'s own interface has this session, in a terminal.", "cyan", "")
    if session.history.deleted:
        return _told(f"{session.agent_name} no longer has this conversation, so it is read-only.", "yellow", "")
    if session.preparation and session.preparation.holds_agent:
        return _of_setup(session.preparation)
    if limit := session.limit:
        if limit.resume:
            return _told(f"It goes on at {shown_time(limit.resume)}.", "cyan", "Ctrl+R changes that.")
        resets = f"It resets at {shown_time(limit.resets)}." if limit.resets else "It did not say when that resets."
        way = "Ctrl+R resumes the work later, or hands it to another agent."
        if limit.unpaid:
            return _told(f"{session.agent_name} is out of credit. Waiting will not help.", "yellow", way)
        return _told(f"{session.agent_name} is at its usage limit. {resets}", "yellow", way)
    if session.state not in ("failed", "interrupted"):
        return None
    way = "Send a prompt to go on." if session.connected else "Ctrl+R reconnects."
    style, problem = "red" if session.state == "failed" else "yellow", session.problem
    if problem is None:
        return _told("The agent failed." if session.state == "failed" else "The turn was interrupted.", style, way)
    if is_above:
        return styled(way)
    hint = hint_here(problem.hint)
    way = "" if "Ctrl+R" in hint else way
    detail = (one_line(row)[:_DETAIL_CHARS] for row in problem.detail.strip().splitlines()[-_DETAIL_LINES:])
    return _told(problem.message, style, "\n".join(filter(None, (*detail, hint, way))))


def _of_setup(preparation: Preparation) -> Text:
    if preparation.state == "running":
        step = f": {one_line(preparation.step)[:_DETAIL_CHARS]}" if preparation.step else "."
        return _told(f"Setting up the worktree{step}", "cyan", "A prompt that you send now waits for it. Esc stops it.")
    if preparation.state == "untrusted":
        return _told(f"The project's {PROJECT_FILE} waits to be trusted or skipped.", "yellow", "Ctrl+R shows it.")
    cause = preparation.problem.message if preparation.problem else "Setup failed."
    return _told(cause, "red", "Ctrl+R runs setup again, or skips it.")


def _told(what: str, style: str, way: str) -> Text:
    return styled((what, style), f"\n{way}" if way else "")
