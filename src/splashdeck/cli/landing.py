"""`apply` and `undo`."""

from splashdeck.api.client import Client
from splashdeck.api.commands.landing import Apply
from splashdeck.cli import output
from splashdeck.cli.invoke import Id, Json, invoke
from splashdeck.cli.output import out
from splashdeck.cli.task_view import task_json


def apply(id: Id, /, *, accept_suspect: bool = False, json: Json = False) -> int:
    """Land exactly the tree that was verified, or change nothing.

    Parameters
    ----------
    accept_suspect
        Land it although it passes only with its own changes to the tests.
    """

    async def work(client: Client) -> None:
        task = await client.call(Apply(id, accept_suspect))
        if json:
            output.json(await task_json(client, task))
        elif landing := task.landing:
            out.line(("Landed", "green"), f" on {landing.branch} as {landing.commit[:10]}, by {landing.author}.")

    return invoke(work, {} if json else None)
