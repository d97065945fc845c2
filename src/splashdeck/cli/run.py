"""`splashdeck run` and `verify`: start a task's loop, and follow it to its verdict."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import CreateTask, GetTask, Verify
from splashdeck.api.events import Event, TaskChanged
from splashdeck.cli import output
from splashdeck.cli.follow import following, result_json, stream_line
from splashdeck.cli.invoke import (
    AgentId,
    Format,
    Id,
    Json,
    NoHistory,
    OutputFormat,
    Prompt,
    Timeout,
    cancel_on_interrupt,
    chosen_format,
    full_path,
    invoke,
    out_of_reach,
    policy_for,
    read_prompt,
)
from splashdeck.cli.output import err, out
from splashdeck.cli.preparing import Base, Trust, making_worktree, project_folder, settle_trust, show_setup
from splashdeck.cli.task_view import NO_TASK, brief_json, print_task, task_json
from splashdeck.model import exits
from splashdeck.model.base import new_id
from splashdeck.model.permissions import Allow
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Session
from splashdeck.model.tasks import AskedLimits, Limits, Task

Checks = Annotated[
    tuple[str, ...],
    Parameter(
        help="A shell command that must exit with 0. Repeat for more. By default, those of a trusted .splashdeck.toml."
    ),
]
_LIMITS = Limits()


def run(
    prompt: Prompt,
    /,
    *,
    agent: AgentId = None,
    verify: Checks = (),
    repo: Path | None = None,
    base: Base = None,
    trust: Trust = False,
    apply: bool = False,
    detach: bool = False,
    allow: Allow | None = None,
    max_passes: Annotated[int, Parameter(validator=validators.Number(gte=1), show_default=True)] = _LIMITS.passes,
    timeout: Annotated[Timeout, Parameter(show_default=True)] = _LIMITS.seconds,
    no_history: NoHistory = False,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Have an agent do a task in a worktree, and check its work.

    Parameters
    ----------
    repo
        The project's folder; by default the present one.
    apply
        Land the work if it passes.
    detach
        Print the task's id, and leave it running.
    allow
        What to grant unasked; by default `edit`. The rest is asked on a terminal, and denied elsewhere.
    max_passes
        Attempts at most. Each later one is given the output of the failed checks.
    """
    format = chosen_format(output_format, json=json)
    policy, limits = policy_for(allow, "edit", attended=not detach), AskedLimits(max_passes, timeout)

    async def work(client: Client) -> int:
        if no_history and detach:
            raise usage("With --no-history, the task ends with this command.", "Leave out --detach, or --no-history.")
        text, folder = read_prompt(prompt), full_path(repo or Path())
        key = new_id() + new_id()
        await settle_trust(client, folder, trust=trust)
        with cancel_on_interrupt(client, key):
            with making_worktree():
                task = await client.call(CreateTask(key, folder, text, verify, agent, limits, policy, apply, base))
            if not task.contract.checks:
                err.line(("With no --verify, the verdict will be unverified.", "yellow"))
            task = task if detach else await follow_task(client, task, format, ask=policy.ask)
        if no_history and task.problem:
            task = replace(task, problem=out_of_reach(task.problem))
        if detach and format == "text":
            out.line(task.id)
            err.line((f"It is running. To see how it goes: splashdeck status {task.id}", "dim"))
        else:
            await _print(client, task, format)
        return 0 if detach else exits.for_task(task)

    return invoke(work, result_json(format, NO_TASK), no_history=no_history)


def verify(id: Id, /, *, verify: Checks = (), trust: Trust = False, json: Json = False) -> int:
    """Run the checks again on a task's or a session's present files."""
    format: Format = "json" if json else "text"

    async def work(client: Client) -> int:
        await settle_trust(client, await project_folder(client, await _session_of(client, id)), trust=trust)
        task = await client.call(Verify(id, verify or None))
        err.line(
            (
                f"Task {task.id}: {'checking a snapshot' if task.is_running else 'nothing is new since it landed'}",
                "cyan",
            )
        )
        with cancel_on_interrupt(client, task.id):
            task = await client.call(GetTask(task.id, wait=True))
        await _print(client, task, format)
        return exits.for_task(task)

    return invoke(work, result_json(format, NO_TASK))


async def _session_of(client: Client, id: str) -> Session:
    try:
        return await client.call(GetSession(id))
    except DeckError:
        return await client.call(GetSession((await client.call(GetTask(id))).session))


async def follow_task(client: Client, task: Task, format: Format, *, ask: bool) -> Task:
    stage = ("", 0)

    def progress(event: Event) -> None:
        nonlocal stage
        now = event.task if isinstance(event, TaskChanged) and event.task.id == task.id else None
        if now is None or not now.is_running or stage == (stage := (now.state, max(now.passes, 1))):
            return
        if format == "stream-json":
            output.json(stream_line("task", brief_json(now)))
        elif now.state == "verifying":
            err.line(("Checking a snapshot in a separate checkout", "cyan"))
        else:
            why = f"{now.reason} " if now.verification else f"Task {now.id}: "
            err.line((f"{why}Pass {stage[1]} of at most {now.contract.limits.passes}, by {now.contract.agent}", "cyan"))

    if format == "stream-json":
        output.json(stream_line("start", {"session": task.session, "agent": task.contract.agent, "task": task.id}))
    progress(TaskChanged(task))
    client.listeners.append(progress)
    await show_setup(client, task.session)
    async with following(client, task.session, format, answers=err, ask=ask, from_start=True):
        return await client.call(GetTask(task.id, wait=True))


async def _print(client: Client, task: Task, format: Format) -> None:
    if format == "text":
        await print_task(client, out, task)
        return
    if task.problem:
        err.problem(task.problem)
    output.json(result_json(format, await task_json(client, task)))
