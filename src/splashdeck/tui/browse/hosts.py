"""/hosts, and the rows of other machines' sessions in the lists."""

from collections.abc import Sequence
from typing import Any

from rich.text import Text

from splashdeck.api.client import open_client
from splashdeck.api.commands import Command
from splashdeck.api.commands.hosts import ReachHost
from splashdeck.model.hosts import Remote, summary_of
from splashdeck.model.sessions import Session
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.rows import Cell, cells_of, columns, session_cells
from splashdeck.tui.browse.starting import project_folder
from splashdeck.tui.dialogs.choices import Row
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.elsewhere import HERE, Place, place_of
from splashdeck.tui.text import line
from splashdeck.tui.words import at_home

_FRAME = 10


Placed = tuple[Remote | None, Session]
"""None is the machine on screen."""


def key_of(machine: Remote | None, session: Session) -> str:
    """A session of the machine on screen has its id."""
    return f"{machine.name}/{session.id}" if machine else session.id


def rows_anywhere(app: DeckApp, found: Sequence[Placed], width: int) -> list[tuple[Text, str]]:
    """Sessions of any machine, in the same columns."""
    folder = project_folder(app)
    cells = [_cells(machine, one) if machine else session_cells(app.mirror, one, folder) for machine, one in found]
    return list(zip(columns(cells, width), (key_of(*each) for each in found), strict=True))


def _cells(machine: Remote, session: Session) -> list[Cell]:
    where = f"{session.agent_name} on {machine.name}{'' if machine.state == 'connected' else ' (offline)'}"
    return cells_of(session, machine.status_of(session), (where, "cyan"))


def machine_rows(machines: list[Remote], width: int) -> list[tuple[Text, Remote]]:
    cells = [
        [(m.name, ""), (m.state, "green" if m.state == "connected" else "yellow"), (summary_of(m)[:60], "dim")]
        for m in machines
    ]
    return list(zip(columns(cells, width), machines, strict=True))


async def call_on(app: DeckApp, machine: Remote, command: Command[Any]) -> None:
    async with open_client(
        app.link.data, app.link.env, remote=None if machine.name == HERE else machine.name
    ) as client:
        await client.call(command)


async def go_to(app: DeckApp, key: str) -> None:
    for machine in app.elsewhere.machines():
        for session in (session for session in machine.sessions if key_of(machine, session) == key):
            await _reach(app, machine)
            await app.move(place_of(machine, session))
            return


async def hosts(app: DeckApp, argument: str) -> None:
    if not (machines := app.elsewhere.machines()):
        app.say("There is no other host. In a shell, add one with: splashdeck hosts add NAME TARGET")
        return
    width = app.size.width - _FRAME
    machine = next((m for m in machines if m.name == argument.strip()), None)
    machine = machine or await app.ask(Picker("Go to a host", [*machine_rows(machines, width)]))
    if not machine:
        return
    machine = await _reach(app, machine)
    projects = [project for project in machine.projects if not project.removed]
    names = columns([[(p.name, ""), (at_home(p.folder, machine.home), "dim")] for p in projects], width)
    rows: list[Row[str]] = [*zip(names, (project.folder for project in projects), strict=True)]
    rows = rows or [(line("Its home folder"), machine.home)]
    if folder := await app.ask(Picker(f"A project on {machine.name}", rows)):
        await app.move(Place(None if machine.name == HERE else machine.name, folder))


async def _reach(app: DeckApp, machine: Remote) -> Remote:
    """Before this machine is left, so that a link that is down costs nothing."""
    if machine.name == HERE or machine.state == "connected":
        return machine
    app.say(f"Connecting to {machine.name}…")
    reached = await app.elsewhere.near.call(ReachHost(machine.name))
    app.messages.clear()
    return reached
