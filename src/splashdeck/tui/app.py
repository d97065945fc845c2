"""The application: what every screen and command can count on."""

import asyncio
import contextlib
import weakref
from collections.abc import Awaitable, Coroutine
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import Monochrome, NoColor
from textual.screen import Screen

from splashdeck.api.commands import Command
from splashdeck.api.commands.archive import DiscardUnused
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import OF_NEED
from splashdeck.system.display import one_line
from splashdeck.tui.elsewhere import Elsewhere, Place
from splashdeck.tui.folders import Folders
from splashdeck.tui.hinting import hint_here
from splashdeck.tui.keys import KEYS
from splashdeck.tui.link import GONE, Link
from splashdeck.tui.messages import Messages
from splashdeck.tui.mirror import Mirror
from splashdeck.tui.slash import COMMANDS
from splashdeck.tui.theme import DARK_PALETTE, LIGHT_PALETTE, THEMES
from splashdeck.tui.welcome.screen import WelcomeScreen
from splashdeck.tui.words import mark, title_of

if TYPE_CHECKING:
    from splashdeck.tui.session.screen import SessionScreen

R = TypeVar("R")

_TIDYING_SECONDS = 5
_UNDRAWN_SECONDS = 0.4
_MOST_FAULTS = 3


class DeckApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    SUSPENDED_SCREEN_CLASS = "-screen-suspended"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key.keys, key.action, priority=True) for group in KEYS.values() for key in group if key.action
    ]

    def __init__(
        self, link: Link, folder: str, agent: str | None, *, resume: str | None = None, worktree: bool = False
    ) -> None:
        super().__init__()
        # Under NO_COLOR, Textual's greys would turn the terminal's own colours into black on black.
        self._filters = [NoColor() if isinstance(each, Monochrome) else each for each in self._filters]
        for known in THEMES:
            self.register_theme(known)
        self.ansi_theme_dark, self.ansi_theme_light = DARK_PALETTE, LIGHT_PALETTE
        self.theme = "system"
        self.animation_level = "none"
        self.link = link
        self.messages = Messages()
        self.mirror = Mirror(link, folder)
        self.elsewhere = Elsewhere(link, self.mirror.tell, self._announce_elsewhere)
        self.next_place: Place | None = None
        """On another machine, where a new application goes on once this one has left."""
        self.folders = Folders(link)
        self.folder = folder
        self.all_drafts: dict[str | None, dict[str, str]] = {}
        """By host. They outlast a step to another machine, which must never be sent them."""
        self.begun: set[str] = set()
        """Sessions that were made here, and go again if they are left unused."""
        self.open: SessionScreen | None = None
        self.last_open = ""
        self.failure: Problem | None = None
        self.farewell = ""
        self.faults: list[Exception] = []
        """Bugs of ours, which are printed once the terminal is the shell's again."""
        self._wanted = (agent, resume, worktree)
        self._moving = asyncio.Lock()
        self._knows_focus = False
        self._leaving = False

    # Its life

    def get_default_screen(self) -> Screen[None]:
        self.welcome = WelcomeScreen(self)
        return self.welcome

    def on_mount(self) -> None:
        self.link.on_fault = self._survive
        self.mirror.on_need.append(self._announce)
        self.run_worker(self._or_fail(self.link.keep()))
        self.attempt(self.elsewhere.keep())
        self.run_worker(self._or_fail(self._first_screen()))

    async def _or_fail(self, work: Awaitable[None]) -> None:
        try:
            await work
        except DeckError as error:
            self.failure = error.problem
            self.exit()

    async def _first_screen(self) -> None:
        beginning = asyncio.create_task(self._begin())
        try:
            # A warm daemon answers sooner than a screen that says "Connecting" can be drawn and replaced.
            with self.batch_update():
                await asyncio.wait([beginning], timeout=_UNDRAWN_SECONDS)
            self.screen.refresh()
            await beginning
        finally:
            beginning.cancel()

    async def _begin(self) -> None:
        await self.link.ready.wait()
        self.theme = self.link.server.theme
        agent, resume, worktree = self._wanted
        if resume is not None:
            await self.open_session(resume)
        elif agent is not None or worktree:
            from splashdeck.tui.browse.starting import start

            await start(self, self.folder, agent, worktree=worktree)
        else:
            await self.welcome.load()

    async def leave(self, code: int = 0) -> None:
        from splashdeck.tui.browse.leaving import farewell

        if not self._leaving:
            self._leaving = True
            await self.tidy()
            self.farewell, self.failure = farewell(self), GONE if self.link.problem is GONE else None
            self.exit(return_code=code)

    async def move(self, place: Place) -> None:
        self.next_place = place
        self.begun -= {id for id, text in self.drafts.items() if text}  # the user may come back to it
        await self.leave()

    def _survive(self, error: Exception) -> None:
        if len(self.faults) < _MOST_FAULTS:
            self.faults.append(error)
        self.messages.clear()
        hint = "This is a bug in Splashdeck. Its details are printed when you quit."
        self.report(Problem("failed", f"Something went wrong ({type(error).__name__}).", hint))

    def _handle_exception(self, error: Exception) -> None:
        """A widget that has raised takes no more messages, so this is the end."""
        self.faults.append(getattr(error, "error", None) or error)  # a worker's is wrapped
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual's own report has each frame's variables, and so the keys of the environment."""

    async def tidy(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_TIDYING_SECONDS):
                if self.open:
                    await self.open.watched.close()
                for id in tuple(self.begun):
                    await self._discard(id)

    async def _discard(self, id: str) -> None:
        with contextlib.suppress(DeckError):
            await self.call(DiscardUnused(id))
            self.begun.discard(id)

    # For commands

    @property
    def drafts(self) -> dict[str, str]:
        """This machine's, by session. That of a session which is gone is under the empty id, for the next new one."""
        return self.all_drafts.setdefault(self.link.remote, {})

    @property
    def here(self) -> "SessionScreen":
        """The session on screen, for a command that needs one."""
        if not self.open:
            raise usage("No session is open.", "Choose an agent, or an earlier session.")
        return self.open

    async def call(self, command: Command[R]) -> R:
        return await self.link.call(command)

    async def ask(self, dialog: Screen[R]) -> R:
        """Show a dialog, and wait for its result. Only inside `attempt`."""
        return await self.push_screen_wait(dialog)

    def attempt(self, work: Awaitable[object]) -> None:
        """Run something beside the interface, and show its problem if it has one."""

        async def guarded() -> None:
            try:
                await work
            except DeckError as error:
                self.report(error.problem)
            except Exception as error:
                self._survive(error)

        # Work that is cancelled before it begins, as on quitting, would print a warning over the shell.
        if isinstance(work, Coroutine):
            weakref.finalize(guarded, work.close)
        self.run_worker(guarded)  # type: ignore[arg-type]

    def say(self, text: str) -> None:
        """A passing word."""
        self.messages.add(text, is_error=False, seconds=5)

    def report(self, problem: Problem) -> None:
        text = f"{problem.message}\n{hint_here(problem.hint)}".strip()
        self.messages.add(text, is_error=True, seconds=10)

    # Moving about

    async def open_session(self, id: str, entry: int | None = None) -> None:
        from splashdeck.tui.session.screen import SessionScreen
        from splashdeck.tui.watched import Watched

        async with self._moving:
            if self.open and self.open.watched.id == id:
                await self._close_overlays()
            else:
                watched = await Watched.open(self.link, id)
                await self.mirror.hold(watched.id)
                self.mirror.sessions.setdefault(watched.id, watched.session)
                await self._show(SessionScreen(self, watched))
        if entry:
            await self.here.transcript.reveal(entry)

    async def attend(self, id: str) -> None:
        """Open a session that was picked from a list. That of a whole plan stands for the plan."""
        session = self.mirror.sessions.get(id)
        if not session and "/" in id:
            from splashdeck.tui.browse.hosts import go_to

            await go_to(self, id)
        elif session and self.mirror.is_whole(session) and session.state != "waiting":
            self.attempt(COMMANDS["plans"].run(self, session.task or ""))
        else:
            await self.open_session(id)

    async def go_home(self) -> None:
        async with self._moving:
            await self._show(None)
        await self.welcome.load()

    async def _show(self, screen: "SessionScreen | None") -> None:
        await self._close_overlays()
        former, self.open = self.open, screen
        self.messages.clear()
        if screen:
            self.last_open = screen.watched.id
            await (self.switch_screen if former else self.push_screen)(screen)
        elif former:
            await self.pop_screen()
        if former:
            id = former.watched.id
            await former.watched.close()
            if former.watched.deleted and self.drafts.get(id):
                self.drafts[""] = self.drafts.pop(id)
            if id in self.begun and not self.drafts.get(id):
                self.attempt(self._discard(id))

    @property
    def has_overlay(self) -> bool:
        return self.screen not in (self.welcome, self.open)

    async def _close_overlays(self) -> None:
        while self.has_overlay:
            await self.screen.dismiss(None)

    # Attention

    def on_app_focus(self) -> None:
        self._knows_focus = True

    def _announce(self, session: Session) -> None:
        is_open = self.open is not None and self.open.watched.id == session.id
        # Many terminals never say whether they are in front.
        if not (is_open and self._knows_focus and self.app_focus):
            self.bell()
        if self.open and not is_open and session.attention:
            self.say(
                f"{mark(OF_NEED[session.attention.kind]).label}: {one_line(title_of(session))}\nCtrl+N goes there."
            )

    def _announce_elsewhere(self, machine: str, session: Session) -> None:
        self.bell()
        if session.attention:
            what = f"{mark(OF_NEED[session.attention.kind]).label} on {machine}: {one_line(title_of(session))}"
            is_next = session.attention.entry is not None or not self.mirror.in_need()
            self.say(f"{what}\n{'Ctrl+N goes there' if is_next else '/attention lists it'}.")

    # Keys

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("slash", "next", "native") or not self.has_overlay

    def action_slash(self, name: str) -> None:
        self.attempt(COMMANDS[name].run(self, ""))

    def action_native(self) -> None:
        self.attempt(COMMANDS["native"].run(self, "" if self.open else self.welcome.agent))

    def action_help(self) -> None:
        self.action_slash("help")

    def action_next(self) -> None:
        from splashdeck.tui.browse.attention import next_in_need

        self.attempt(next_in_need(self))

    def action_reconnect(self) -> None:
        self.messages.clear()
        if self.link.problem:
            self.link.retry()
        elif not self.has_overlay:
            from splashdeck.tui.browse.recovering import recover

            self.attempt(recover(self) if self.open else self.welcome.load(again=True))

    def action_leave(self) -> None:
        if selected := self.screen.get_selected_text():
            self.copy_to_clipboard(selected)
            self.screen.clear_selection()
            self.say("Copied.")
        elif self.has_overlay:
            self.screen.dismiss(None)
        elif self.open:
            self.attempt(self.go_home())
        else:
            self.action_slash("quit")
