"""What the commands share: their common flags, and running one against the daemon."""

import asyncio
import contextlib
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter, validators

from splashdeck.api.client import Client, open_client
from splashdeck.api.commands import MAX_REQUEST_BYTES, Cancel
from splashdeck.cli import output
from splashdeck.model.permissions import Allow, Policy
from splashdeck.model.problems import DeckError, usage
from splashdeck.system.paths import DataFolder

Json = Annotated[bool, Parameter(help="Print one JSON value; progress goes to standard error.", show_default=False)]
Id = Annotated[str, Parameter(help="A task's or a session's id, or the start of one.")]
Prompt = Annotated[str, Parameter(help="What the agent should do; `-` reads it from standard input.")]
Timeout = Annotated[float | None, Parameter(help="Seconds in all.", validator=validators.Number(gt=0, lt=1e9))]
Format = Literal["text", "json", "stream-json"]


def invoke(work: Callable[[Client], Awaitable[int | None]], as_json: Mapping[str, object] | None) -> int:
    """Run a command with a client. `as_json` is as for `output.report`."""

    async def connected() -> int:
        async with open_client(DataFolder.find()) as client:
            return await work(client) or 0

    try:
        return asyncio.run(connected())
    except DeckError as error:
        output.out.end_line()
        return output.report(error.problem, as_json)


def full_path(path: Path) -> str:
    try:
        return str(path.expanduser().absolute())
    except FileNotFoundError:
        raise usage("The present folder no longer exists.", "Change to one that does.") from None


def read_prompt(prompt: str) -> str:
    text = sys.stdin.read(MAX_REQUEST_BYTES + 1) if prompt == "-" else prompt
    if not text.strip():
        raise usage("The prompt is empty.", "Say what the agent should do.")
    return text


def policy_for(allow: Allow | None, default: Allow, *, attended: bool = True) -> Policy:
    """On a terminal the user is asked for the rest, unless they said `--allow none`."""
    return Policy(allow or default, ask=attended and allow != "none" and sys.stdin.isatty() and sys.stderr.isatty())


@contextlib.contextmanager
def cancel_on_interrupt(client: Client, id: str) -> Iterator[list[asyncio.Task[None]]]:
    """The first Ctrl+C stops the work, and a second leaves at once. The list is empty until the first."""
    loop = asyncio.get_running_loop()
    cancels: list[asyncio.Task[None]] = []
    signals = (signal.SIGINT, signal.SIGTERM)

    def restore() -> None:
        for number in signals:
            loop.remove_signal_handler(number)

    async def cancel() -> None:
        with contextlib.suppress(DeckError):
            await client.call(Cancel(id))

    def interrupted() -> None:
        restore()
        output.err.line(("Stopping…", "dim"))
        cancels.append(asyncio.create_task(cancel()))

    for number in signals:
        loop.add_signal_handler(number, interrupted)
    try:
        yield cancels
    finally:
        restore()
