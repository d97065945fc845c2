"""Following a task to its verdict, and printing that."""

import contextlib
from collections.abc import Iterator

from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.plans import GetPlan
from splashdeck.api.commands.pulls import ProposePull, PublishPull
from splashdeck.api.commands.tasks import GetTask
from splashdeck.api.events import Event, TaskChanged
from splashdeck.cli import output
from splashdeck.cli.follow import following_task, result_json
from splashdeck.cli.invoke import Format, Unfinished
from splashdeck.cli.landing import show_queue
from splashdeck.cli.output import err, out
from splashdeck.cli.plan_view import follow_plan, plan_json, print_nodes, print_way_on
from splashdeck.cli.preparing import show_setup
from splashdeck.cli.progress import live_progress
from splashdeck.cli.races import follow_race, print_standings, race_json
from splashdeck.cli.stream import StartLine, emit
from splashdeck.cli.task_view import brief_json, print_task, task_json
from splashdeck.model import exits
from splashdeck.model.github.pulls import PullRequest
from splashdeck.model.problems import DeckError, refused
from splashdeck.model.races import Race
from splashdeck.model.task_lines import way_on
from splashdeck.model.task_rules import interruption, unchecked
from splashdeck.model.tasks import Task


@contextlib.contextmanager
def naming(client: Client, task: Task, race: Race | None = None) -> Iterator[None]:
    """A failure in here, such as the daemon's death, still says which task it cut off."""

    def see(event: Event) -> None:
        nonlocal task
        if isinstance(event, TaskChanged) and event.task.id == task.id:
            task = event.task

    client.listeners.append(see)
    try:
        yield
    except DeckError as error:
        problem = error.problem
        if client.is_closed and task.is_running:
            problem = replace(problem, hint=interruption(task).hint)
            task = replace(unchecked(task), state="interrupted", progress=None)
        if client.is_closed and race:
            problem = replace(problem, hint=f"The work is kept. {way_on(race)}")
        raise Unfinished(problem, brief_json(task)) from None
    finally:
        client.listeners.remove(see)


async def follow_task(client: Client, task: Task, format: Format, *, ask: bool, after: int = 0) -> Task:
    if task.plan == task.id and (await client.call(GetPlan(task.id))).is_running:
        with naming(client, task):
            await follow_plan(client, task.id, format)
            return await client.call(GetTask(task.id))
    if format == "stream-json":
        emit(StartLine(task.session, task.agent, task=task.id))
    show_queue(client, task.id)
    with naming(client, task), live_progress(client, [task], format):
        await show_setup(client, task.session)
        async with following_task(client, task, format, ask=ask, after=after):
            return await client.call(GetTask(task.id, wait=True))


async def race_to_end(client: Client, race: Race, leader: Task, format: Format) -> tuple[Race, Task]:
    """With the task that leads it then."""
    with naming(client, leader, race):
        race = await follow_race(client, race, format)
        return race, await client.call(GetTask(race.leader))


async def conclude(client: Client, task: Task, format: Format, *, detach: bool = False, pr: bool = False) -> int:
    """With `pr`, work that has passed is pushed to its pull request."""
    code, pull = 0 if detach else exits.for_task(task), None
    with naming(client, task):
        if pr and not code:
            try:
                pull = await _publish(client, task)
            except DeckError as error:
                hint = f"{error.problem.hint}\nThe work is kept. To try again, run: splashdeck pr open {task.id}"
                task, code = (
                    replace(task, problem=replace(error.problem, hint=hint.strip())),
                    exits.for_problem(error.problem),
                )
        await _print(client, task, format, {"pull": pull} if pr else {}, detach=detach)
    if pr and format == "text":
        out.line(f"Pull request: {pull.url}" if pull else "No pull request was opened or updated.")
    return code


async def _publish(client: Client, task: Task) -> PullRequest:
    wanted = await client.call(ProposePull(task.id))
    if wanted.verdict != "passed":
        raise refused("The files have changed since the checks ran, so nothing was pushed.")
    if wanted.commits:
        message = "The work builds on commits of yours that GitHub does not have, so nothing was pushed unseen."
        raise refused(message, detail="\n".join(wanted.commits))
    return await client.call(PublishPull(task.id, wanted.digest))


async def _print(client: Client, task: Task, format: Format, more: dict[str, object], *, detach: bool) -> None:
    if format != "text":
        if task.problem:
            err.problem(task.problem)
        output.json(
            result_json(
                format,
                {
                    **await task_json(client, task),
                    **await race_json(client, task),
                    **await plan_json(client, task),
                    **more,
                },
            )
        )
    elif detach:
        out.line(id := task.race or task.id)
        state = "queued" if task.state == "queued" else "running"
        err.line((f"It is {state}. To see how it goes: splashdeck status {id}", "dim"))
    else:
        await print_standings(client, task)
        await print_nodes(client, task)
        await print_task(client, out, task)
        await print_way_on(client, task)
