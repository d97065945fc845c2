"""/providers, and the first run of the built-in agent."""

import asyncio
import re
from collections.abc import Awaitable, Sequence
from typing import ClassVar, TypeVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from splashdeck.api.commands import Command
from splashdeck.api.provider_guide import Guide, Left, Row
from splashdeck.model.problems import Problem
from splashdeck.model.providers import outcome_of
from splashdeck.system.desktop import open_aside, opens_links
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.rows import columns
from splashdeck.tui.dialogs.field import Field
from splashdeck.tui.dialogs.overlay import Overlay
from splashdeck.tui.dialogs.pager import Pager
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import of_problem, styled

T = TypeVar("T")

_UNSHOWN_SECONDS = 0.2
_COPY = Binding("ctrl+y", "copy_link", priority=True)


async def providers(app: DeckApp, argument: str) -> None:
    if await set_up(app) and not app.open:
        await app.welcome.load()


async def set_up(app: DeckApp) -> bool:
    """False if the user left it."""
    try:
        checked = await Guide(_Dialogs(app)).set_up()
    except Left:
        return False
    app.welcome.forget_checks()
    if checked.caution:
        await app.ask(Pager("The model answers", styled(outcome_of(checked)), {"enter": "go on"}))
    else:
        app.say(outcome_of(checked))
    return True


def _link_in(note: str) -> str:
    """It goes to the terminal inside a control code, which any other character could end."""
    return found[0] if (found := re.search(r"(?m)^https?://[!-~]+$", note)) else ""


def _note(note: str, problem: Problem | None) -> Text:
    """The choices that follow are the way out, so a command for the shell is left off."""
    if problem:
        hint = re.sub(r"(?:^|(?<=\.) )(?:(?!\. ).)*[Rr]un: splashdeck .*$", "", problem.hint)
        return of_problem(Problem(problem.kind, problem.message, hint, problem.detail[:240]))
    text = styled(note)
    if link := _link_in(note):
        text.stylize(Style(link=link, color="cyan"), note.index(link), note.index(link) + len(link))
    return text


class _Waiting(Overlay[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [_COPY]

    def __init__(self, title: str, note: str, work: "asyncio.Future[T]") -> None:
        super().__init__(title, "Ctrl+Y copy the link · Esc cancel" if note else "Esc cancel", width=70 if note else 0)
        self._note, self._work = note, work

    def body(self) -> ComposeResult:
        if self._note:
            yield Static(_note(self._note, None))

    def on_mount(self) -> None:
        self._work.add_done_callback(lambda _: self.call_later(self.finish, True))

    def action_copy_link(self) -> None:
        _copy(self, self._note)


class _LinkedField(Field):
    BINDINGS: ClassVar[list[BindingType]] = [_COPY]
    note = ""

    def action_copy_link(self) -> None:
        _copy(self, self.note)


def _copy(dialog: Overlay[T], note: str) -> None:
    if link := _link_in(note):
        dialog.app.copy_to_clipboard(link)
        dialog.notify("Copied.")


class _Dialogs:
    def __init__(self, app: DeckApp) -> None:
        self._app = app

    async def call(self, command: Command[T]) -> T:
        return await self._app.call(command)

    async def choose(self, title: str, rows: Sequence[tuple[Row, T]], problem: Problem | None = None) -> T:
        drawn = columns([[(row.label, ""), (row.note, "dim")] for row, _ in rows], self._app.size.width - 10)
        note = _note("", problem) if problem else None
        place = await self._app.ask(Picker(title, [(text, place) for place, text in enumerate(drawn)], note=note))
        if place is None:
            raise Left
        return rows[place][1]

    async def line(
        self, title: str, note: str, problem: Problem | None, value: str = "", *, secret: bool = False
    ) -> str:
        keys = "Ctrl+Y copy the link" if _link_in(note) else ""
        field = _LinkedField(title, value, note=_note(note, problem), secret=secret, keys=keys)
        field.note = note
        if (answer := await self._app.ask(field)) is None:
            raise Left
        return answer.strip()

    async def wait(self, title: str, work: Awaitable[T], note: str = "") -> T:
        running = asyncio.ensure_future(work)
        try:
            await asyncio.wait([running], timeout=_UNSHOWN_SECONDS)
            if not running.done():
                await self._app.ask(_Waiting(title, note, running))
            if not running.done():
                raise Left
            return running.result()
        finally:
            running.cancel()

    def open(self, url: str) -> None:
        if opens_links(self._app.link.env):
            open_aside(url, self._app.link.env)
