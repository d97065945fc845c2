"""Gives the terminal to an agent's own interface, with a session's conversation in it."""

import contextlib

import psutil

from splashdeck.api.commands.loans import LendSession, ReturnSession
from splashdeck.api.commands.sessions import CreateSession
from splashdeck.model.loans import Holder
from splashdeck.model.problems import DeckError
from splashdeck.system.far import require_here
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.starting import project_folder
from splashdeck.tui.native.lending import run_on_terminal


async def hand_over(app: DeckApp, argument: str) -> None:
    """With the session on screen. If another agent is named, with a new session, which is on screen afterwards."""
    # The daemon gives the program to run.
    require_here("An agent's own interface", "Sign in there with ssh, and open the session there.")
    agent = argument.strip().lower()
    if agent and not (app.open and app.open.watched.session.agent == agent):
        id = (await app.call(CreateSession(project_folder(app), agent))).id
        app.begun.add(id)
        await app.open_session(id)
    await _lend(app, app.here.watched.id)


async def to_claude(app: DeckApp, argument: str) -> None:
    await hand_over(app, "claude")


async def _lend(app: DeckApp, id: str) -> None:
    process = psutil.Process()
    lent = await app.call(LendSession(id, Holder(process.pid, process.create_time())))

    async def give_back() -> None:
        # A daemon that is down keeps the loan on record, so its successor is told.
        with contextlib.suppress(DeckError):
            await app.call(ReturnSession(id, lent.loan))
            app.link.on_connect.remove(give_back)

    app.messages.clear()
    try:
        await run_on_terminal(app, lent.argv, folder=lent.folder, env=lent.env)
    finally:
        app.link.on_connect.append(give_back)
        await give_back()
