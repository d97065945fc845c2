"""`status`, `explain`, `diff` and `cancel`."""

import sys

from splashdeck.api.client import Client
from splashdeck.api.commands.board import GetOverview
from splashdeck.api.commands.changes import GetChanges
from splashdeck.api.commands.delegations import GetDelegation, ListDelegations
from splashdeck.api.commands.plans import GetPlan
from splashdeck.api.commands.tasks import Cancel, Explain, GetTask, ListTasks
from splashdeck.cli import output
from splashdeck.cli.board import print_board, print_handles
from splashdeck.cli.hosts import host_json, other_hosts, print_hosts
from splashdeck.cli.invoke import Id, Json, invoke
from splashdeck.cli.output import err, out
from splashdeck.cli.plan_view import plan_json, print_nodes, print_way_on
from splashdeck.cli.races import print_standings, race_json
from splashdeck.cli.task_view import brief_json, print_task, task_json
from splashdeck.model.delegation_lines import delegation_lines
from splashdeck.model.diffs import Scope, exact_diff_command, git_header, git_quoted
from splashdeck.model.lines import status as coloured
from splashdeck.model.problems import DeckError
from splashdeck.model.task_lines import pass_lines, story_lines
from splashdeck.system.display import plain
from splashdeck.system.far import with_host


def status(id: Id | None = None, /, *, json: Json = False) -> int:
    """Show the daemon and its tasks, or one task."""

    async def work(client: Client) -> None:
        if id is not None and (
            await _shown_as_handle(client, id, json=json) or await _shown_as_draft(client, id, json=json)
        ):
            return None
        if id is not None:
            task = await client.call(GetTask(id))
            if json:
                return output.json(
                    {**await task_json(client, task), **await race_json(client, task), **await plan_json(client, task)}
                )
            await print_standings(client, task)
            await print_nodes(client, task)
            await print_task(client, out, task)
            return await print_way_on(client, task)
        server = client.server
        handles = [one.delegation for one in await client.call(ListDelegations(most=sys.maxsize, taskless=True))]
        if json:
            daemon = {name: getattr(server, name) for name in ("pid", "url", "name", "version", "data_dir")}
            briefs = list(map(brief_json, await client.call(ListTasks())))
            own = {"daemon": daemon, "tasks": briefs, "delegations": handles}
            return output.json({**own, "hosts": list(map(host_json, await other_hosts(client)))})
        tasks = await client.call(GetOverview())
        out.line(
            f"Splashdeck {server.version} is {f'on {client.remote}' if client.remote else f'at {server.url}'} ",
            (f"(pid {server.pid}, data in {server.data_dir})", "dim"),
        )
        if tasks.running or tasks.waiting.total or tasks.closed.total or handles:
            print_board(tasks)
            print_handles(handles)
        else:
            out.line(with_host('No tasks yet. Start one: splashdeck run "PROMPT" --verify "CMD"', sure=True))
        if hosts := await other_hosts(client):
            out.line()
            print_hosts(hosts)
        return None

    return invoke(work, {} if json else None)


def explain(id: Id, /, *, full: bool = False, json: Json = False) -> int:
    """Tell what happened in a task, from its evidence.

    Parameters
    ----------
    full
        Show all the output that was kept, not only its end.
    """

    async def work(client: Client) -> None:
        if await _shown_as_handle(client, id, json=json, explained=True):
            return
        told = await client.call(Explain(id))
        if json:
            output.json({**await task_json(client, told.task), "story": told.story, "evidence": told.evidence})
            return
        out.lines(story_lines(told.story, full=full, way="--full"))
        out.lines(pass_lines(told.passes))
        out.line("Now: ", coloured(told.task.state), ", ", coloured(told.task.verdict), f". {told.task.reason}")

    return invoke(work, {} if json else None)


def diff(id: Id, /, *, scope: Scope = "branch", json: Json = False) -> int:
    """Show what a task or a session has changed.

    Parameters
    ----------
    scope
        What the last turn changed, what is not committed, or all since the session began.
    """

    async def work(client: Client) -> None:
        changes = await client.call(GetChanges(id, whole=True, scope=scope))
        if json:
            output.json(changes)
            return
        for file in changes.files:
            if file.left_out:
                err.line((f"{git_quoted(file.path)} has changed, but was too large to record for the turn.", "yellow"))
                continue
            for line in git_header(file):
                out.line((line, "bold"))
            out.patch(file.patch)
        if not changes.files:
            err.line("Nothing has changed.")
        from splashdeck.system.redaction import MASK  # `status` need not compile its patterns

        if any(f.binary or MASK in f.patch or "\ufffd" in f.patch or plain(f.patch) != f.patch for f in changes.files):
            exact = exact_diff_command(changes.base, changes.tree)
            err.line(
                ("Parts of this are masked, escaped or left out. ", "yellow"),
                with_host(f"For an exact patch, run: {exact}", sure=True),
            )

    return invoke(work, {} if json else None)


def cancel(id: Id, /, *, json: Json = False) -> int:
    """Stop a task, or a session's turn. Its files are kept."""

    async def work(client: Client) -> None:
        stopped = await client.call(Cancel(id))
        if json:
            output.json(
                {"session": stopped.session or None, "stopped": stopped.was_running}
                | (brief_json(stopped.task) if stopped.task else {})
            )
        elif not stopped.was_running:
            out.line("It was not running.")
        else:
            out.line("Stopped. Its files are kept." if stopped.session else "Stopped.")

    return invoke(work, {} if json else None)


async def _shown_as_draft(client: Client, id: str, *, json: bool) -> bool:
    """Whether it is a plan that has not been started, and no task, which has then been printed."""
    try:
        plan = await client.call(GetPlan(id))
    except DeckError:
        return False
    if plan.terms or any(task.id.startswith(id) for task in await client.call(ListTasks())):
        return False
    from splashdeck.cli.plan_review import print_review

    await print_review(client, plan, plan.revisions[-1] if plan.revisions else None, "json" if json else "text")
    return True


async def _shown_as_handle(client: Client, id: str, *, json: bool, explained: bool = False) -> bool:
    """Whether it is a delegation with no task, which has then been printed."""
    try:
        found = await client.call(GetDelegation(id))
    except DeckError:
        return False
    if found.task is None and json:
        one = found.delegation
        output.json(
            {"task": None, "state": one.state, "verdict": "unverified", "delegation": one, "error": one.problem}
        )
    elif found.task is None:
        out.lines(delegation_lines(found.delegation, explained=explained))
    return found.task is None
