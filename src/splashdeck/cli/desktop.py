"""`splashdeck desktop`."""

import asyncio
import os
from pathlib import Path

from splashdeck.api.client import open_client
from splashdeck.api.commands.daemon import CreateLoginLink
from splashdeck.api.commands.projects import AddProject
from splashdeck.cli import output
from splashdeck.cli.invoke import Json
from splashdeck.cli.output import err, out
from splashdeck.desktop import NAME, icon, launch, needs
from splashdeck.desktop.visits import Visit
from splashdeck.model.problems import DeckError, Problem, blocked, usage
from splashdeck.system.desktop import open_aside
from splashdeck.system.paths import DataFolder, full_path


def desktop(
    path: Path | None = None,
    /,
    *,
    install_launcher: bool = False,
    remove_launcher: bool = False,
    from_menu: bool = False,
    json: Json = False,
) -> int:
    """Open the workbench in a window, signed in. Closing it leaves the agents working.

    Parameters
    ----------
    path
        A folder to add as a project; by default the present one.
    install_launcher
        Only add Splashdeck to your menu of applications.
    remove_launcher
        Only take it out again.
    from_menu
        As the launcher runs it: the present folder is not added, and an error is shown on the desktop.
        Without the extra `desktop`, the workbench then opens in your browser.
    """
    try:
        if install_launcher + remove_launcher + bool(path or from_menu) > 1:
            raise usage("--install-launcher and --remove-launcher each stand alone.", "Run: splashdeck desktop --help")
        if install_launcher or remove_launcher:
            _change_launcher(install=install_launcher, json=json)
        else:
            _open(path or (None if from_menu else Path()), in_browser=from_menu and not needs.has_extra(), json=json)
    except DeckError as error:
        if from_menu:
            _alert(error.problem)
        return output.report(error.problem, {} if json else None)
    return 0


def _open(folder: Path | None, *, in_browser: bool, json: bool) -> None:
    if not in_browser:
        needs.require_extra()
    needs.require_display(os.environ)
    data = DataFolder.find()

    async def prepare() -> Visit:
        async with open_client(data) as client:
            page = f"/?project={(await client.call(AddProject(full_path(folder)))).id}" if folder else "/"
            return Visit(await client.call(CreateLoginLink(page)), has_project=folder is not None)

    visit, was_open = asyncio.run(prepare()), False
    if in_browser:
        if open_aside(visit.link, os.environ).wait():
            raise blocked("No browser could be opened.", "For a link to open yourself, run: splashdeck web --no-open")
    elif was_open := launch.hand_over(data, visit):
        err.line(("The window was open already, and has come forward.", "dim"))
    else:
        err.line(("Opening the window. Closing it, or Ctrl+C, leaves the agents working.", "dim"))
        launch.show(data, os.environ)
    if json:
        output.json({"was_open": was_open})


def _change_launcher(*, install: bool, json: bool) -> None:
    from splashdeck.installation import launcher
    from splashdeck.installation.machine import enter

    machine = enter(None, None)
    entry = launcher.install(machine) if install else launcher.remove(machine.env)
    if json:
        output.json({"launcher": entry and str(entry), "installed": install})
    elif install:
        out.line(f"{NAME} is in your menu of applications: {entry}")
        if not needs.has_extra():
            out.line("It opens your browser, until the extra `desktop` is installed.")
    else:
        out.line(f"Removed {entry}" if entry else "No launcher of this command's is there.")


def _alert(problem: Problem) -> None:
    import tempfile

    from splashdeck.system.notifications import notifier

    text = f"{problem.message}\n{problem.hint}"
    if not notifier(NAME, icon("png")).alert(f"{NAME} has no window", text):
        with tempfile.NamedTemporaryFile(
            "w", encoding="utf-8", prefix="splashdeck-", suffix=".txt", delete=False
        ) as file:
            file.write(f"{text}\n")
        open_aside(Path(file.name).as_uri(), os.environ)
