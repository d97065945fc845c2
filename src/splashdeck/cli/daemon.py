"""`splashdeck web`, `serve` and `stop`."""

import asyncio
import os
import signal
import threading
import webbrowser
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from cyclopts import Parameter

from splashdeck.api.client import Client, open_client
from splashdeck.api.commands import DEFAULT_PORT
from splashdeck.api.commands.daemon import CreateLoginLink
from splashdeck.api.commands.projects import AddProject
from splashdeck.api.launcher import daemon_command, stop_daemon
from splashdeck.cli import output
from splashdeck.cli.invoke import DataDir, Json, NoHistory, invoke
from splashdeck.cli.output import err, out
from splashdeck.model.base import new_id
from splashdeck.model.problems import DeckError, failed
from splashdeck.system.desktop import has_browser
from splashdeck.system.far import daemons_path, far
from splashdeck.system.lifetime import become
from splashdeck.system.paths import DataFolder, full_path
from splashdeck.system.signals import on_signals


def web(
    path: Path | None = None,
    /,
    *,
    no_open: bool = False,
    origin: Annotated[str | None, Parameter(metavar="URL")] = None,
    no_history: NoHistory = False,
    json: Json = False,
) -> int:
    """Open the workbench in a browser, signed in.

    Parameters
    ----------
    path
        A folder to add as a project; by default the present one.
    no_open
        Only print the link.
    origin
        Print a link and its QR code for another device, which reaches the workbench at this address. Adds a project
        only if you name one.
    """

    async def work(client: Client) -> None:
        adds = path or not (origin or far.name)
        project = await client.call(AddProject(daemons_path(path or Path()))) if adds else None
        page = f"/?project={quote(project.id, safe='')}" if project else "/"
        if far.name:
            async with open_client(DataFolder.find()) as near:
                link = await near.call(CreateLoginLink(f"/hosts/{far.name}{page}", origin))
        else:
            link = await client.call(CreateLoginLink(page, origin))
        if json:
            output.json({"url": link, "project": project and project.id})
        if origin:
            err.qr_code(link)
        show_link(link, err if json else out, open=not no_open and not origin)
        if no_history:
            await _stay(client)

    return invoke(work, {} if json else None, no_history=no_history)


async def _stay(client: Client) -> None:
    """The run's daemon lasts as long as this command."""
    staying = asyncio.create_task(client.closed())
    on_signals(staying.cancel, signal.SIGINT, signal.SIGTERM)
    err.line(("Nothing of the conversation is saved. Ctrl+C ends this run, with its sessions and agents.", "dim"))
    await asyncio.wait([staying])
    if not staying.cancelled():
        raise failed("The daemon of this run has stopped.", "Files that its agents wrote are kept.")


def show_link(link: str, to: output.Printer, *, open: bool) -> None:
    to.line(link)
    err.line(("The link signs one browser in, within two minutes.", "dim"))
    if open and has_browser(os.environ):
        # Some browser commands return only when the browser is closed.
        opener = threading.Thread(target=webbrowser.open, args=(link,), daemon=True)
        opener.start()
        opener.join(5)


def serve(
    *paths: Path,
    port: int | None = None,
    name: Annotated[str | None, Parameter(metavar="NAME")] = None,
    allow_origin: Annotated[list[str] | None, Parameter(negative=(), metavar="URL")] = None,
    data_dir: DataDir = None,
    no_history: NoHistory = False,
    service: Annotated[str | None, Parameter(show=False)] = None,
) -> int:
    """Run the daemon in the foreground, on loopback, until it is stopped.

    Parameters
    ----------
    paths
        Folders to add as projects.
    port
        The port on 127.0.0.1; by default 4780. 0 takes any free one, as --no-history does by default.
    name
        What the workbench calls this server; by default the host's name.
    allow_origin
        The https:// address of your proxy in front of it, besides those in `[daemon] allowed_origins`. May be repeated.
    """
    data = DataFolder(DataFolder.find(data_dir).root, new_id() if no_history else None)
    if port is None and not service:
        port = 0 if no_history else DEFAULT_PORT
    given = {"port": port, "name": name, "service": service}
    options = [*(f"--{flag}={value}" for flag, value in given.items() if value is not None), *map(full_path, paths)]
    options += [f"--allow-origin={origin}" for origin in allow_origin or ()]
    return become(daemon_command(data, *options), "--tied")


def stop(*, data_dir: DataDir = None, json: Json = False) -> int:
    """Stop the daemon, with its agents and checks. Their work so far is kept.

    A service stays installed, and starts again with the next command that needs the daemon.
    """
    try:
        stopped = stop_daemon(DataFolder.find(data_dir))
    except DeckError as error:
        return output.report(error.problem, {} if json else None)
    if json:
        output.json({"stopped": stopped is not None, "pid": stopped and stopped.pid})
    else:
        out.line("The daemon has stopped." if stopped else "No daemon is running.")
    return 0
