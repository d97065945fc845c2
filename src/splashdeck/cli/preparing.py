"""A project's file on the command line: trusting it, and showing how setup goes."""

import asyncio
import contextlib
from collections.abc import Iterator, Sequence
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.projects import GetProjectExtensions, TrustProjectExtensions, TrustProjectFile
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.consents import TRUST, TRUST_EXTENSIONS, WITHOUT_FILE, not_trusted, project_file, trust_lines
from splashdeck.api.events import Event, SessionChanged
from splashdeck.cli.asking import agrees, is_attended
from splashdeck.cli.output import err
from splashdeck.model.extensions import ProjectExtensions
from splashdeck.model.preparation import PROJECT_FILE, ProjectFile
from splashdeck.model.problems import DeckError, Problem
from splashdeck.system.display import one_line

Trust = Annotated[bool, Parameter(help=f"Trust the project's {PROJECT_FILE} and extensions as they stand.")]
Base = Annotated[
    str | None,
    Parameter(metavar="BRANCH", help="The branch to start from and land on; by default the one checked out."),
]
_SLOW_SECONDS = 2


async def settle_trust(client: Client, folder: str, *, trust: bool, needed: bool = False) -> ProjectFile | None:
    """The project's file if it may act, after asking where there is someone to ask. A `needed` one must be readable."""
    file = await project_file(client, folder)
    if isinstance(file, Problem):
        if trust or needed:
            raise DeckError(file)
        err.problem(file, ("warning: ", "yellow"))
        err.line((WITHOUT_FILE, "yellow"))
        return None
    if file is None or (file.trusted and not trust):
        return file
    attended = is_attended()
    if (trust or attended) and not file.trusted:
        err.lines(trust_lines(file))
    if trust or (attended and await agrees((), TRUST)):
        await client.call(TrustProjectFile(folder, file.digest))
        return file
    err.line((not_trusted(file), "yellow"))
    err.line(("To use them, read the file and add --trust.", "yellow"))
    return None


async def settle_extensions(
    client: Client, folder: str, agents: Sequence[str | None], *, trust: bool
) -> ProjectExtensions | None:
    """As `settle_trust`, for what the project adds to the built-in agent. That agent names what it leaves out."""
    own = await client.call(GetProjectExtensions(folder, tuple(agents)))
    if own and not own.trusted and (trust or is_attended()):
        err.lines(trust_lines(own))
        if trust or await agrees((), TRUST_EXTENSIONS):
            await client.call(TrustProjectExtensions(folder, own.digest))
            return replace(own, trusted=True)
    return own


@contextlib.contextmanager
def making_worktree() -> Iterator[None]:
    timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS, err.line, ("Checking out a worktree…", "dim"))
    try:
        yield
    finally:
        timer.cancel()


async def show_setup(client: Client, id: str) -> None:
    """Name each step as it begins. The transcript tells how it ended."""
    step = ""

    def listener(event: Event) -> None:
        nonlocal step
        now = event.session.preparation if isinstance(event, SessionChanged) and event.session.id == id else None
        if now and step != (step := now.step) and step:
            err.line((f"Setting up: {one_line(step)}", "cyan"))

    client.listeners.append(listener)
    session = await client.call(GetSession(id))
    if not step:
        listener(SessionChanged(session))
