"""`splashdeck sessions log`."""

from collections.abc import Iterable

from splashdeck.api.client import Client
from splashdeck.api.commands.log import WatchLog
from splashdeck.api.events import Event, Logged
from splashdeck.cli import output
from splashdeck.cli.invoke import Json, invoke
from splashdeck.cli.library import SessionId
from splashdeck.cli.output import err, out
from splashdeck.model.frames import Frame
from splashdeck.model.problems import failed, usage


def log(id: SessionId, /, *, follow: bool = False, json: Json = False) -> int:
    """Print the newest messages between Splashdeck and a session's agent, redacted, as for a bug report.

    Parameters
    ----------
    follow
        Go on printing them until Ctrl+C.
    """

    def see(event: Event) -> None:
        if isinstance(event, Logged):
            _print(event.frames)

    async def work(client: Client) -> None:
        if follow and json:
            raise usage("--json is one value, so it does not go with --follow.", "Leave one out.")
        frames = await client.call(WatchLog(id))
        output.json(frames) if json else _print(frames)
        if follow:
            client.listeners.append(see)
            await client.closed()
            raise failed("The daemon went away.")
        if not (frames or json):
            err.line(
                "The daemon has no message of this session: the log is not stored. To wait for some, add --follow."
            )

    return invoke(work, {} if json else None)


def _print(frames: Iterable[Frame]) -> None:
    for frame in frames:
        out.line(
            (f"{frame.at.astimezone():%H:%M:%S} {frame.source:<10} ", "dim"), (frame.label, "bold"), " ", frame.text
        )
