"""/quit, and what is said on the way out."""

import asyncio
import contextlib

from splashdeck.api.client import open_client
from splashdeck.api.commands.prompts import KeepDraft
from splashdeck.model.problems import DeckError
from splashdeck.system.far import with_host
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.link import Link
from splashdeck.tui.text import line, styled
from splashdeck.tui.unsent import Unsent, each_of, put_aside
from splashdeck.tui.words import counted

_KEEPING_SECONDS = 10


async def quit_(app: DeckApp, argument: str) -> None:
    if app.link.data.run and (running := _running(app)):
        note = styled(f"With --no-history, quitting ends {counted(running, 'session', 'sessions')} at work.")
        rows = [(line("Stay"), False), (line("End the work, and quit"), True)]
        if not await app.ask(Picker("Quit?", rows, note=note)):
            return
    await app.leave()


async def keep_drafts(app: DeckApp) -> None:
    """Where there is no terminal left to print them on. Each goes to its session, on whichever machine that is."""

    async def keep(draft: Unsent) -> None:
        if not await _hand_over(app.elsewhere.near, draft) and app.elsewhere.keeps_history(draft.host):
            put_aside(app.link.data, draft)

    await asyncio.gather(*map(keep, each_of(app.all_drafts)), return_exceptions=True)


async def _hand_over(near: Link, draft: Unsent) -> bool:
    """No daemon is started for it, and no link that is down is tried."""
    if draft.session and not near.problem:
        with contextlib.suppress(DeckError, TimeoutError):
            async with (
                asyncio.timeout(_KEEPING_SECONDS),
                open_client(near.data, near.env, remote=draft.host, insist=False) as client,
            ):
                await client.call(KeepDraft(draft.session, draft.text))
                return True
    return False


def unsent(app: DeckApp) -> str:
    return "".join(f"This was not sent:\n{draft.text}\n\n" for draft in each_of(app.all_drafts))


def farewell(app: DeckApp) -> str:
    lines = []
    if app.link.problem or app.link.data.run:
        return ""
    if running := _running(app):
        still = counted(running, "session is still running", "sessions are still running")
        ways = "`splashdeck` comes back; `splashdeck stop` ends all work."
        lines.append(f"{still} on {app.link.remote}." if app.link.remote else f"{still}. {ways}")
    if needy := len(app.mirror.in_need()):
        lines.append(f"{counted(needy, 'session needs', 'sessions need')} you.")
    if app.link.server.history and (last := app.mirror.sessions.get(app.last_open)) and last.title:
        lines.append(with_host(f"To go on where you were: splashdeck --resume {last.id}", sure=True))
    return "\n".join(lines).rstrip()


def _running(app: DeckApp) -> int:
    """An agent that is only starting, with no prompt, has no work to lose."""
    sessions = () if app.link.problem else app.mirror.sessions.values()
    return sum(app.mirror.is_at_work(s) and bool(s.state != "starting" or s.title or s.preparation) for s in sessions)
