"""A race on the command line: following it, its standings, and `pick`."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.races import CreateRace, GetRace, Pick
from splashdeck.api.commands.tasks import CreateTask, GetTask
from splashdeck.api.events import Event, RaceChanged
from splashdeck.cli import output
from splashdeck.cli.invoke import Format, Id, Json, invoke
from splashdeck.cli.offers import agent_ids
from splashdeck.cli.output import err, out
from splashdeck.cli.progress import live_progress
from splashdeck.cli.stream import StartLine, emit
from splashdeck.cli.task_view import brief_json
from splashdeck.model.lines import Part, status
from splashdeck.model.problems import usage
from splashdeck.model.races import MOST_ENTRANTS, Race
from splashdeck.model.task_lines import entrant_name, entrant_size, judgement_lines, judging, way_on
from splashdeck.model.tasks import Task

AgentIds = Annotated[
    tuple[str, ...],
    Parameter(
        metavar="AGENT",
        completer=agent_ids,
        help="An id that `splashdeck agents` lists. Repeat it for a race. "
        "By default your default_agent, or else the best eligible worker.",
    ),
]
Attempts = Annotated[
    int, Parameter(help="Race this many attempts of each agent.", validator=validators.Number(gte=1, lte=MOST_ENTRANTS))
]
Judge = Annotated[
    str | None,
    Parameter(
        metavar="AGENT",
        completer=agent_ids,
        help="An agent that orders a race's equal results, not knowing their authors.",
    ),
]


def entrants_of(agents: tuple[str, ...], attempts: int, judge: str | None) -> tuple[str | None, ...]:
    entrants = tuple(agent for agent in agents or (None,) for _ in range(attempts))
    if judge and not entrants[1:]:
        raise usage("A judge needs a race.", "Give several --agent flags, or --attempts.")
    return entrants


async def start_race(client: Client, wanted: CreateTask, agents: tuple[str | None, ...], judge: str | None) -> Race:
    # One terminal cannot put several agents' questions at once.
    return await client.call(CreateRace(replace(wanted, policy=replace(wanted.policy, ask=False)), agents, judge))


async def follow_race(client: Client, race: Race, format: Format) -> Race:
    def see(event: Event) -> None:
        nonlocal race
        if isinstance(event, RaceChanged) and event.race.id == race.id:
            if event.race.state == "judging" != race.state and format != "stream-json":
                err.line((judging(race), "cyan"))
            race = event.race

    tasks = await _tasks_of(client, race)
    if format == "stream-json":
        for task in tasks:
            emit(StartLine(task.session, task.contract.agent, task=task.id, race=race.id))
    else:
        err.line((f"Race {race.id}: {', '.join(f'{e.name} as {e.task}' for e in race.entrants)}", "cyan"))
    client.listeners.append(see)
    with live_progress(client, tasks, format):
        return await client.call(GetRace(race.id, wait=True))


async def race_json(client: Client, task: Task) -> Mapping[str, object]:
    """What a task's JSON gains from being in a race."""
    if task.race is None:
        return {}
    race = await client.call(GetRace(task.id))
    pairs = zip(race.entrants, await _tasks_of(client, race), strict=True)
    entrants = [{**brief_json(task), **msgspec.structs.asdict(entrant)} for entrant, task in pairs]
    return {"standings": {**msgspec.structs.asdict(race), "leader": race.leader, "entrants": entrants}}


async def print_standings(client: Client, task: Task) -> None:
    if task.race is None:
        return
    race = await client.call(GetRace(task.id))
    rows = list[list[Part]]()
    tasks = await _tasks_of(client, race)
    for place, (entrant, each) in enumerate(zip(race.entrants, tasks, strict=True), 1):
        name, size = entrant_name(race, entrant), entrant_size(entrant)
        mark = f"{place}{' picked' if entrant.task == race.picked else ''}"
        rows.append([mark, entrant.task, name, status(each.state), status(each.verdict), size, (entrant.why, "dim")])
    out.line((f"Race {race.id}", "bold"), "  ", status(race.state))
    out.table(["", "TASK", "AGENT", "STATE", "VERDICT", "LINES", ""], rows)
    out.lines(judgement_lines(race))
    if race.is_cut_off and not any(each.landing for each in tasks):
        out.line((way_on(race), "dim"))
    out.line()


def pick(id: Id, /, *, json: Json = False) -> int:
    """Choose a task as the winner of its race, so that the race's id stands for it."""

    async def work(client: Client) -> None:
        task = await client.call(GetTask((await client.call(Pick(id))).leader))
        return output.json(await race_json(client, task)) if json else await print_standings(client, task)

    return invoke(work, {} if json else None)


async def _tasks_of(client: Client, race: Race) -> list[Task]:
    return [await client.call(GetTask(entrant.task)) for entrant in race.entrants]
