"""Runs the interface on this terminal."""

import contextlib
import gc
import os
import signal
import sys
import traceback

from splashdeck.api.launcher import single_run
from splashdeck.model.problems import DeckError
from splashdeck.system.display import plain
from splashdeck.system.far import far
from splashdeck.system.paths import DataFolder
from splashdeck.system.signals import HANG_UP, on_signals
from splashdeck.tui import keyboard
from splashdeck.tui.app import DeckApp
from splashdeck.tui.elsewhere import Place
from splashdeck.tui.link import Link
from splashdeck.tui.unsent import take_back

_STARTING_SECONDS = 1


def launch(
    data: DataFolder, folder: str, agent: str | None, *, resume: str | None, worktree: bool, no_history: bool
) -> int:
    """Raises what kept it from starting, once the terminal is the shell's again."""
    keyboard.install()
    place: Place | None = Place(far.name, folder, resume)
    drafts = {} if no_history else take_back(data)
    with contextlib.ExitStack() as run:
        own_run = (lambda: run.enter_context(single_run(data))) if no_history else None
        while place:
            far.name = place.host
            link = Link(data, os.environ, own_run, place.host)
            app = DeckApp(link, place.folder, agent, resume=place.session, worktree=worktree)
            app.all_drafts = drafts
            app.call_later(_leave_on_signals, app)
            app.call_later(app.set_timer, _STARTING_SECONDS, _collect_again)
            try:
                app.run()
            finally:
                _last_words(app)
            place, agent, worktree = app.next_place, None, False
    if app.failure:
        raise DeckError(app.failure)
    return app.return_code or 0


def _last_words(app: DeckApp) -> None:
    """However it ended."""
    from splashdeck.tui.browse.leaving import unsent

    for fault in app.faults:
        print(plain("".join(traceback.format_exception(fault))), file=sys.stderr)
    if app.faults:
        print("That is a bug in Splashdeck. Please report it.\n", file=sys.stderr)
    if not app.next_place and (words := (unsent(app) + app.farewell).rstrip()):
        print(plain(words), flush=True)


def _collect_again() -> None:
    # Modules last, so later collections need not walk them.
    gc.freeze()
    gc.enable()


def _leave_on_signals(app: DeckApp) -> None:
    async def hang_up() -> None:
        # With the terminal gone there is nothing to restore, and nowhere to write.
        from splashdeck.tui.browse.leaving import keep_drafts

        await keep_drafts(app)
        await app.tidy()
        signal.signal(HANG_UP, signal.SIG_DFL)
        signal.raise_signal(HANG_UP)

    on_signals(lambda: app.attempt(app.leave(128 + signal.SIGTERM)), signal.SIGTERM)
    on_signals(lambda: app.attempt(hang_up()), HANG_UP)
