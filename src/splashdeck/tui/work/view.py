"""An overlay that follows the daemon, and whose keys follow what it shows."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import ClassVar, NamedTuple, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.events import Key
from textual.timer import Timer
from textual.widgets import Static

from splashdeck.api.events import Event, FilesChanged
from splashdeck.model.lines import Line
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.transcript import Message
from splashdeck.tui.app import DeckApp
from splashdeck.tui.composer.draft import draft_of
from splashdeck.tui.dialogs.overlay import Overlay, hints
from splashdeck.tui.drawing.lines import wrapped
from splashdeck.tui.text import line, of_problem, styled

T = TypeVar("T")

_QUIET_SECONDS = 0.1
GRACE_SECONDS = 0.4


class Act(NamedTuple):
    label: str
    """Empty for a key that the footer leaves out."""
    run: Callable[[], Awaitable[object] | None]


class View(Overlay[T]):
    DEFAULT_CSS = """
    View #frame { height: 100%; }
    View #trouble { max-height: 8; margin-top: 1; }
    View Choices { height: 1fr; }
    View.-covered #frame { visibility: hidden; }
    View.-fitted #frame { height: auto; }
    View.-fitted Choices { height: auto; max-height: 100%; }
    """
    decides: ClassVar[bool] = False
    """Its keys commit to something, so those of someone who is still typing are no answer to it."""

    def __init__(self, deck: DeckApp, *, width: int | None = None) -> None:
        super().__init__("", "", width=width)
        self.set_class(width is not None, "-fitted")
        self.deck = deck
        self.problem: Problem | None = None
        """Why the last key's action failed."""
        self.files_of = ""
        """A session whose files it hears of."""
        self._unreadable: Problem | None = None
        self._outdated = asyncio.Event()
        self._under_way: set[str] = set()
        self._tick: Timer | None = None
        self._last_typed = 0.0
        self._is_open = False

    async def load(self) -> None:
        """Ask the daemon for what it shows."""

    def is_news(self, event: Event) -> bool:
        return False

    def heading(self) -> str:
        raise NotImplementedError

    def draw(self) -> None:
        raise NotImplementedError

    def acts(self) -> dict[str, Act]:
        return {}

    def has_clock(self) -> bool:
        return False

    async def open(self) -> T | None:
        """Load it, show it, and wait for its result."""
        link = self.deck.link
        link.listeners.append(self._hear)
        link.on_change.append(self._outdated.set)
        try:
            await self.load()
            self._is_open = True
            return await self.deck.ask(self)
        finally:
            self._is_open = False
            link.listeners.remove(self._hear)
            link.on_change.remove(self._outdated.set)

    def head(self) -> ComposeResult:
        yield Static(id="trouble")

    def on_mount(self) -> None:
        self._last_typed = asyncio.get_running_loop().time()
        self.run_worker(self._follow())
        if self.files_of:
            self.run_worker(self.deck.folders.watch(self.files_of, lambda: self._hear(FilesChanged(self.files_of, ()))))
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_screen_suspend(self) -> None:
        # One small frame on another is hard to read.
        self.set_class(self._width is not None, "-covered")

    def on_screen_resume(self) -> None:
        self.remove_class("-covered")
        self.query("Choices, Lines").focus()

    def redraw(self) -> None:
        if not self._is_open or not self.query("#keys"):
            return
        self.query_one("#title", Static).update(line(self.heading()))
        trouble, problem = self.query_one("#trouble", Static), self.problem or self._unreadable
        trouble.display = problem is not None
        trouble.update(of_problem(problem) if problem else Text())
        labels = {key: act.label for key, act in self.acts().items() if act.label} | {"escape": "close"}
        # The line may wrap, but not between a key and its label.
        keys = " · ".join(hints({key: label}).replace(" ", "\u00a0") for key, label in labels.items())
        room = min(self._width or self.app.size.width, self.app.size.width - 4)
        rows = (row.plain.replace("\u00a0", " ").strip(" ·") for row in wrapped(styled(keys), room))
        self.query_one("#keys", Static).update(styled("\n".join(rows)))
        self.draw()
        if self._tick:
            self._tick.stop()
        self._tick = self.set_timer(1, self.redraw) if self.has_clock() else None

    def on_key(self, event: Key) -> None:
        at, key = asyncio.get_running_loop().time(), event.key.lower()
        if self.decides and (event.is_printable or key == "enter") and at - self._last_typed < GRACE_SECONDS:
            self._last_typed = at
        elif act := self.acts().get(key):
            self.act(act.run, key)
        else:
            return
        event.stop()
        event.prevent_default()

    def act(self, run: Callable[[], Awaitable[object] | None], name: str = "") -> None:
        """What it starts goes on if the view is closed. The same action never runs twice at once."""

        async def attempt(work: Awaitable[object]) -> None:
            try:
                await work
            except DeckError as error:
                if not self._is_open:
                    raise
                self.problem, self._last_typed = error.problem, asyncio.get_running_loop().time()
            finally:
                self._under_way.discard(name)
            self._outdated.set()
            self.redraw()

        if name not in self._under_way:
            self.problem = None
            if work := run():
                self._under_way.add(name)
                self.deck.attempt(attempt(work))
            self.redraw()

    def reload(self) -> None:
        self._outdated.set()

    def _hear(self, event: Event) -> None:
        if self.is_news(event):
            self._outdated.set()

    async def _follow(self) -> None:
        while await self._outdated.wait():
            self._outdated.clear()
            try:
                await self.load()
                self._unreadable = None
            except DeckError as error:
                self._unreadable = error.problem
            self.redraw()
            await asyncio.sleep(_QUIET_SECONDS)


def drawn(lines: Iterable[Line], width: int) -> list[Text]:
    """A line that wraps keeps clear of its first part, if that is a gutter, a mark or a time."""
    rows: list[Text] = []
    for parts in lines:
        margin = styled(*parts[:1])
        if parts[1:] and margin.plain.endswith(" ") and len(margin) <= 14 and ":" not in margin.plain[-2:]:
            rows += wrapped(styled(*parts[1:]), width, margin, margin if "│" in margin.plain else None)
        else:
            rows += wrapped(styled(*parts), width)
    return rows


def give_back(deck: DeckApp, session: str, prompt: Message) -> None:
    """To the session's composer, after any draft."""
    if deck.open and deck.open.watched.id == session:
        deck.here.composer.take_back(prompt)
    else:
        texts = (deck.drafts.get(session, "").strip(), draft_of(deck, session).as_prompt(prompt.text.lstrip()))
        deck.drafts[session] = "\n\n".join(filter(None, texts))
