"""`splashdeck memory`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands.memory import ForgetObservations, GetMemory, SaveObservation
from splashdeck.cli import output
from splashdeck.cli.extensions import Folder
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.output import err, out
from splashdeck.model.problems import usage
from splashdeck.system.display import one_line
from splashdeck.system.far import daemons_path

app = App(name="memory", help="Show, edit and clear the built-in agent's notes on a project.")

Number = Annotated[int, Parameter(help="A note's id, as `memory list` shows it.")]
Text = Annotated[str, Parameter(help="One fact, in quotes.")]
_OFF = "Memory is off, so the agent neither reads nor makes notes. Set enabled = true under [memory] in config.toml."


@app.default
@app.command(name="list")
def list_(
    *,
    search: Annotated[str, Parameter(help="Only the notes that match these words.")] = "",
    cwd: Folder = Path(),
    json: Json = False,
) -> int:
    """List the notes, the newest first."""

    async def work(client: Client) -> None:
        memory = await client.call(GetMemory(daemons_path(cwd, "--cwd"), search))
        if json:
            output.json(memory)
            return
        rows = [[str(each.id), f"{each.at.astimezone():%Y-%m-%d}", each.by, each.text] for each in memory.observations]
        if rows:
            out.table(["NOTE", "DATE", "BY", "TEXT"], rows)
        else:
            out.line(f"No notes{' that fit' * bool(search)} on {one_line(memory.project)}.")
        if not memory.enabled:
            err.line((_OFF, "yellow"))

    return invoke(work, {} if json else None)


@app.command
def add(text: Text, /, *, cwd: Folder = Path(), json: Json = False) -> int:
    """Add a note of your own. The agent cannot change it."""
    return _save(text, None, cwd, json=json)


@app.command
def edit(note: Number, text: Text, /, *, cwd: Folder = Path(), json: Json = False) -> int:
    """Replace a note's text, which makes it your own."""
    return _save(text, note, cwd, json=json)


@app.command
def remove(*notes: Number, cwd: Folder = Path(), json: Json = False) -> int:
    """Remove notes."""
    return _forget(notes, cwd, json=json)


@app.command
def clear(*, cwd: Folder = Path(), json: Json = False) -> int:
    """Remove all of the project's notes, for good."""
    return _forget(None, cwd, json=json)


def _save(text: str, note: int | None, folder: Path, *, json: bool) -> int:
    async def work(client: Client) -> None:
        saved = await client.call(SaveObservation(daemons_path(folder, "--cwd"), text, note))
        output.json(saved) if json else out.line(f"Saved as note {saved.id}: {one_line(saved.text)}")
        if not (await client.call(GetMemory(daemons_path(folder, "--cwd")))).enabled:
            err.line((_OFF, "yellow"))

    return invoke(work, {} if json else None)


def _forget(notes: tuple[int, ...] | None, folder: Path, *, json: bool) -> int:
    async def work(client: Client) -> None:
        if notes == ():
            raise usage("Name the notes to remove.", "To remove all, run: splashdeck memory clear")
        await client.call(ForgetObservations(daemons_path(folder, "--cwd"), notes))
        output.json({"removed": notes or "all"}) if json else out.line("Removed." if notes else "The memory is empty.")

    return invoke(work, {} if json else None)
