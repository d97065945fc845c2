"""`splashdeck projects`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands.projects import AddProject, ListProjects, RemoveProject
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.library import project_named
from splashdeck.cli.output import out
from splashdeck.system.display import one_line
from splashdeck.system.far import daemons_path

app = App(name="projects", help="List, add and remove the folders that agents work in.")


@app.command(name="list")
def list_(*, json: Json = False) -> int:
    """List the projects."""

    async def work(client: Client) -> None:
        projects = sorted((one for one in await client.call(ListProjects()) if not one.removed), key=lambda p: p.name)
        if json:
            output.json(projects)
        elif projects:
            out.table(["PROJECT", "FOLDER"], [[project.name, project.folder] for project in projects])
        else:
            out.line("No projects yet. Add one with: splashdeck projects add PATH")

    return invoke(work, {} if json else None)


@app.command
def add(path: Annotated[Path, Parameter(help="Its folder.")] = Path(), /, *, json: Json = False) -> int:
    """Add a folder, by default the present one."""

    async def work(client: Client) -> None:
        project = await client.call(AddProject(daemons_path(path)))
        if json:
            output.json(project)
        else:
            out.line(f"Added {one_line(project.folder)}.")

    return invoke(work, {} if json else None)


@app.command
def remove(
    project: Annotated[str, Parameter(help="Its name, or a path such as `.`.")], /, *, json: Json = False
) -> int:
    """Archive a project's sessions, and take it off the lists. Its folder is not touched."""

    async def work(client: Client) -> None:
        removed = await client.call(RemoveProject(project_named(project)))
        if json:
            output.json(removed)
        else:
            out.line(f"Removed {one_line(removed.folder)}. Its sessions are archived, and can still be searched.")
            out.line("To bring it back, add the folder again, or restore one of them.")

    return invoke(work, {} if json else None)
