"""/history, /rename, /web and /theme."""

import asyncio
from typing import get_args
from urllib.parse import quote

from rich.text import Text

from splashdeck.api.commands.daemon import CreateLoginLink
from splashdeck.api.commands.library import Rename
from splashdeck.model.problems import usage
from splashdeck.model.settings import Theme
from splashdeck.system.desktop import has_browser, open_aside
from splashdeck.system.far import with_host
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.field import Field
from splashdeck.tui.dialogs.pager import Pager
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line, styled

_OPENING_SECONDS = 2


async def history(app: DeckApp, argument: str) -> None:
    session, server = app.here.watched.session, app.link.server
    if server.history:
        store = f"{server.data_dir} on {app.link.remote}" if app.link.remote else str(app.link.data.database)
        facts = {"Stored in": store, "Session": session.id}
        facts["As a file"] = with_host(f"splashdeck sessions export {session.id}", sure=True)
    elif server.single_run:
        facts = {"Not stored": "With --no-history it is held in memory, and ends when you quit."}
    else:
        facts = {"Not stored": "History is off in config.toml, so it is held in memory until the daemon stops."}
    facts["Worktree" if session.worktree else "Works in"] = session.folder
    if session.agent_session:
        facts[f"{session.agent_name} may keep its own history, under the id"] = session.agent_session
    text = Text("\n").join(styled((f"{label}\n", "dim"), f"  {value}") for label, value in facts.items())
    await app.ask(Pager("History", text))


async def rename(app: DeckApp, argument: str) -> None:
    session = app.here.watched.session
    title = argument if argument.strip() else await app.ask(Field("Rename the session", session.title))
    if title is not None:
        await app.call(Rename(session.id, title))


async def web(app: DeckApp, argument: str) -> None:
    id = app.open.watched.id if app.open else ""
    page = (f"/hosts/{app.link.remote}" if app.link.remote else "") + (f"/sessions/{quote(id, safe='')}" if id else "/")
    link = await app.elsewhere.near.call(CreateLoginLink(page))
    app.begun.discard(id)
    if has_browser(app.link.env):
        opener = open_aside(link, app.link.env)
        # Some browser commands return only when the browser is closed.
        for _ in range(_OPENING_SECONDS * 10):
            await asyncio.sleep(0.1 if opener.poll() is None else 0)
        if not opener.returncode:
            app.say("Opened in your browser.")
            return
    note = "No browser opens from here. The link signs one in, within two minutes."
    if await app.ask(Pager("Open in a browser", styled(f"{link}\n\n", (note, "dim")), {"c": "copy"})):
        app.copy_to_clipboard(link)


async def theme(app: DeckApp, argument: str) -> None:
    names: tuple[str, ...] = get_args(Theme)
    rows = [(line(name), name) for name in names]
    name = (
        argument.strip().lower()
        if argument.strip()
        else await app.ask(Picker("Theme", rows, start=names.index(app.theme)))
    )
    if name is None:
        return
    if name not in names:
        raise usage(f"There is no theme {name!r}.", f"Use one of: {', '.join(names)}")
    app.theme = name
    if name != app.link.server.theme:
        app.say(f'To keep it, set theme = "{name}" in config.toml.')
