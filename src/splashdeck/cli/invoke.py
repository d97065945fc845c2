"""What the commands share: their common flags, and running one against the daemon."""

import asyncio
import contextlib
import re
import signal
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client, open_client
from splashdeck.api.commands.tasks import Cancel
from splashdeck.api.launcher import single_run
from splashdeck.cli import output
from splashdeck.cli.asking import has_terminal
from splashdeck.cli.offers import agent_ids, work_ids
from splashdeck.model.permissions import Allow, Policy
from splashdeck.model.problems import DeckError, Problem
from splashdeck.system.background import Background
from splashdeck.system.far import far, require_here
from splashdeck.system.paths import DataFolder
from splashdeck.system.signals import off_signals, on_signals

Json = Annotated[bool, Parameter(help="Print one JSON value; progress goes to standard error.")]
Id = Annotated[str, Parameter(help="A task's or a session's id, or the start of one.", completer=work_ids)]
PromptIfAny = Annotated[str | None, Parameter(help="What the agent should do; `-` reads it from standard input.")]
Timeout = Annotated[
    float | None,
    Parameter(
        metavar="SECONDS",
        help="Stop after this long, the agent's start included.",
        validator=validators.Number(gt=0, lt=1e9),
    ),
]
Format = Literal["text", "json", "stream-json"]
OutputFormat = Annotated[Format, Parameter(help="Text, one JSON value (as --json), or a JSON line for each change.")]
AgentId = Annotated[
    str | None, Parameter(metavar="AGENT", completer=agent_ids, help="An id that `splashdeck agents` lists.")
]
OneAgent = Annotated[str, Parameter(completer=agent_ids)]
NoHistory = Annotated[bool, Parameter(help="Save nothing of the conversation. A worktree's files are kept.")]
Yes = Annotated[bool, Parameter(help="Go ahead without asking.")]
DataDir = Annotated[
    Path | None, Parameter(metavar="FOLDER", help="Splashdeck's data folder, in place of the usual one.")
]


class Unfinished(DeckError):
    """A failure after work has begun, with what the command's JSON can say of that."""

    def __init__(self, problem: Problem, known: Mapping[str, object]) -> None:
        super().__init__(problem)
        self.known = known


def invoke(
    work: Callable[[Client], Awaitable[int | None]], as_json: Mapping[str, object] | None, *, no_history: bool = False
) -> int:
    """Run a command with a client. `as_json` is as for `output.report`."""

    async def connected(data: DataFolder) -> int:
        async with open_client(data, remote=far.name) as client:
            far.home = client.server.home
            return await work(client) or 0

    try:
        if no_history:
            require_here("--no-history", "Leave one of the two out.")
        found = DataFolder.find()
        with single_run(found) if no_history else contextlib.nullcontext(found) as data:
            return asyncio.run(connected(data))
    except DeckError as error:
        output.out.end_line()
        if isinstance(error, Unfinished) and as_json is not None:
            as_json = {**as_json, **error.known}
        return output.report(out_of_reach(error.problem) if no_history else error.problem, as_json)


def run_alone(work: Coroutine[None, None, int], as_json: Mapping[str, object] | None) -> int:
    """As `invoke`, for a command that needs no daemon."""
    try:
        return asyncio.run(work)
    except DeckError as error:
        return output.report(error.problem, as_json)


def out_of_reach(problem: Problem) -> Problem:
    """The problem of a run with no history, without a hint that counts on finding that run again."""
    if re.search(
        r"[Rr]un: splashdeck (apply|undo|cancel|exec|resume|sessions|status|verify) |conversation is kept", problem.hint
    ):
        return replace(problem, hint="With --no-history, no other command can go on with this. Its files are kept.")
    return problem


def chosen_format(output_format: Format, *, json: bool) -> Format:
    return "json" if json and output_format == "text" else output_format


def policy_for(allow: Allow | None, default: Allow, *, attended: bool = True) -> Policy:
    """On a terminal the user is asked for the rest, unless they said `--allow none`."""
    ask = attended and allow != "none" and has_terminal()
    return Policy(allow or default, ask, strict=ask)


@contextlib.contextmanager
def cancel_on_interrupt(client: Client, id: str) -> Iterator[None]:
    """The first Ctrl+C stops the work, and a second leaves at once."""
    cancels = Background()
    signals = (signal.SIGINT, signal.SIGTERM)

    def restore() -> None:
        off_signals(*signals)

    async def cancel() -> None:
        with contextlib.suppress(DeckError):
            await client.call(Cancel(id))

    def interrupted() -> None:
        restore()
        output.err.line(("Stopping…", "dim"))
        cancels.start(cancel())

    on_signals(interrupted, *signals)
    try:
        yield
    finally:
        restore()
