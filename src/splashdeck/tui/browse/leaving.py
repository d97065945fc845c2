"""/quit, and what is said on the way out."""

import asyncio
import contextlib

from splashdeck.api.client import open_client
from splashdeck.api.commands.prompts import KeepDraft
from splashdeck.model.problems import DeckError
from splashdeck.system.far import with_host
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line, styled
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
    """Where there is no terminal left to print them on."""

    async def keep(host: str | None, session: str, text: str) -> None:
        with contextlib.suppress(DeckError, TimeoutError):
            async with asyncio.timeout(_KEEPING_SECONDS):
                if host == app.link.remote:
                    await app.call(KeepDraft(session, text))
                else:
                    async with open_client(app.link.data, app.link.env, remote=host) as client:
                        await client.call(KeepDraft(session, text))

    await asyncio.gather(*(keep(host, session, text) for host, session, text in _written(app) if session))


def unsent(app: DeckApp) -> str:
    return "".join(f"This was not sent:\n{text}\n\n" for _, _, text in _written(app))


def _written(app: DeckApp) -> list[tuple[str | None, str, str]]:
    return [(host, id, text) for host, drafts in app.all_drafts.items() for id, text in drafts.items() if text.strip()]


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
