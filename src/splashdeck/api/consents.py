"""What a terminal asks before work begins, in the same order and words on the command line and in the interface."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Protocol, TypeVar

from msgspec.structs import astuple, replace

from splashdeck.api.commands import Command
from splashdeck.api.commands.projects import GetProjectFile, ListProjects
from splashdeck.api.commands.tasks import CreateTask, PreviewTask
from splashdeck.model.extensions import ProjectExtensions
from splashdeck.model.lines import Line, block, flat
from splashdeck.model.preparation import PARTLY_HIDDEN, PROJECT_FILE, RUNS_AS_YOU, ProjectFile
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.sessions import Project, Session
from splashdeck.model.words import some_of
from splashdeck.system.display import exact

R = TypeVar("R")
Agrees = Callable[[Sequence[Line], str], Awaitable[bool]]
"""Shows the lines, and puts a question whose answer is yes or no."""

TRUST = f"{RUNS_AS_YOU} Trust it?"
TRUST_EXTENSIONS = "Hooks and servers run as you, outside any sandbox. Trust these extensions?"
UNCONFINED = "They run the repository's code as you, with no sandbox."
WITHOUT_FILE = f"Going on without {PROJECT_FILE}."


class Calls(Protocol):
    async def call(self, command: Command[R]) -> R: ...


async def project_of(client: Calls, session: Session) -> Project:
    return next(project for project in await client.call(ListProjects()) if project.id == session.project)


async def project_file(client: Calls, folder: str) -> ProjectFile | Problem | None:
    """A mistake in the file is no reason to stop, so it comes as a value."""
    try:
        return await client.call(GetProjectFile(folder))
    except DeckError as error:
        if error.problem.remedy != "mend_file":
            raise
        return error.problem


def to_approve(text: str) -> Iterator[Line]:
    return block(exact(text), "  │ ", "")


def trust_lines(file: ProjectFile | ProjectExtensions) -> Iterator[Line]:
    yield [(f"{exact(file.path)} asks to:", "bold")]
    for title, items in file.recipe.asks if isinstance(file, ProjectFile) else map(astuple, file.asks):
        yield [f"  {title}"]
        for item in items:
            yield from to_approve(item)
    if file.masked:
        yield [(PARTLY_HIDDEN, "yellow")]


def not_trusted(file: ProjectFile) -> str:
    return f"{file.path} is not trusted as it stands, so its setup, copy, verify and scan are not used."


async def agree_terms(client: Calls, wanted: CreateTask, agrees: Agrees, *, ask_changes: bool = True) -> CreateTask:
    """With the user's answers to what `tasks/preview` leaves open."""
    preview = await client.call(PreviewTask(wanted.folder, wanted.checks, wanted.base, wanted.isolation))
    if preview.uncommitted and ask_changes and not wanted.in_place:
        told: list[Line] = [[f"You have uncommitted changes to {flat(some_of(preview.uncommitted))}."]]
        if await agrees(told, "Should the task begin with them?"):
            wanted = replace(wanted, changes="include")
    if preview.needs_consent and wanted.policy.allow != "all":
        told = [["No check is named. These were detected:"], *to_approve("\n".join(preview.checks))]
        wanted = replace(wanted, run_detected=await agrees(told, f"{UNCONFINED} Use them?"))
    return wanted
