"""`splashdeck demo`: a scripted agent, and everything else real, in folders that are thrown away."""

import asyncio
import os
import tempfile
from pathlib import Path

from splashdeck.api.client import Client, open_client
from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.commands.daemon import CreateLoginLink
from splashdeck.api.commands.landing import Apply
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.api.launcher import stop_daemon
from splashdeck.cli import output
from splashdeck.cli.daemon import show_link
from splashdeck.cli.invoke import Json
from splashdeck.cli.output import err, out
from splashdeck.cli.task_view import print_task, task_json
from splashdeck.cli.watching import follow_task
from splashdeck.demo import sample
from splashdeck.model import exits
from splashdeck.model.lines import status
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError
from splashdeck.system.paths import DataFolder
from splashdeck.system.signals import LEAVING, on_signals


def demo(*, no_open: bool = False, json: Json = False) -> int:
    """Take an offline tour in a throwaway repository. It needs no agent and no account.

    Parameters
    ----------
    no_open
        Print the whole tour and exit, without a browser.
    """
    with tempfile.TemporaryDirectory(prefix="splashdeck-demo-") as name:
        root = Path(name).resolve()
        data = DataFolder(root / "data")
        try:
            os.environ.update(sample.lay_out(root))
            return asyncio.run(_tour(data, root / sample.PROJECT, browser=not (no_open or json), json=json))
        except DeckError as error:
            return output.report(error.problem, {} if json else None)
        finally:
            stop_daemon(data)


async def _tour(data: DataFolder, project: Path, *, browser: bool, json: bool) -> int:
    to = err if json else out
    to.line(("Splashdeck demo", "bold"))
    to.line("The agent is scripted, and calls no model. The daemon, git and the checks are real.")
    to.line("It will claim success too early. Splashdeck believes only the checks.\n")
    to.line((f'$ splashdeck run "{sample.REQUEST}" --verify "{sample.CHECK}"', "bold"))
    async with open_client(data) as client:
        wanted = CreateTask(
            "demo", str(project), sample.REQUEST, (sample.CHECK,), "demo", policy=Policy("edit", ask=False)
        )
        task = await follow_task(client, await client.call(wanted), "text", ask=False)
        if code := exits.for_task(task):
            await print_task(client, to, task)
            return code
        to.line("Verdict: ", status(task.verdict), f". {task.reason}\n")
        to.line((f"$ splashdeck diff {task.id}", "bold"))
        for file in (await client.call(GetChanges(task.id))).files:
            to.line(file.path)
            to.patch(file.patch)
        if browser:
            to.line("\nThe work has not landed yet. Review it in the browser, press Land, or send the agent a prompt.")
            await _visit(client, task.id)
        else:
            to.line((f"\n$ splashdeck apply {task.id}", "bold"))
            await print_task(client, to, task := await client.call(Apply(task.id, keep=True)))
        if json:
            output.json(await task_json(client, task))
    to.line("\nNext, in a repository of your own: splashdeck doctor, then splashdeck web")
    return 0


async def _visit(client: Client, task: str) -> None:
    leave = asyncio.Event()
    on_signals(leave.set, *LEAVING)
    show_link(await client.call(CreateLoginLink(f"/tasks/{task}")), out, open=True)
    out.line("Press Ctrl+C to end the demo and remove its files.")
    await leave.wait()
