"""The board: each task in a line, a race as one, by where it stands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import get_args

from splashdeck.model.base import Record
from splashdeck.model.headings import Heading, Lane
from splashdeck.model.landing_words import landed_as
from splashdeck.model.races import Race
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import Status, task_status
from splashdeck.model.tasks import Task

_Item = tuple[Race | None, list[Heading]]

FIRST_CARDS = 10
_TITLES: dict[Lane, str] = {
    "working": "Working",
    "queued": "Queued",
    "review": "To review or land",
    "stopped": "Stopped",
    "landed": "Landed",
}


class Runner(Record, frozen=True):
    name: str
    status: Status


class Card(Record, frozen=True):
    id: str
    """The task's, or the race's."""
    title: str
    project: str
    created: datetime
    status: Status
    runners: tuple[Runner, ...]
    """The leader first."""
    is_race: bool
    text: str
    """What it is doing, or how it ended."""
    check: str
    """The command under way."""
    began: datetime | None
    """Set while its time runs."""
    seconds: float
    is_plan: bool = False


class Column(Record, frozen=True):
    lane: Lane
    title: str
    total: int
    cards: tuple[Card, ...]
    """The newest first, but for the queue, which is in its own order."""


def board(
    tasks: Mapping[str, Heading],
    read: Callable[[str], Task],
    races: Sequence[Race],
    sessions: Mapping[str, Session],
    most: Mapping[str, int],
) -> tuple[Column, ...]:
    """`tasks` are the oldest first, and only those on a card are read. A lane with nothing in it is left out."""

    def place(item: _Item) -> int:
        return min((task.progress.place or 0 for one in item[1] if (task := read(one.id)).progress), default=0)

    def cards(lane: Lane) -> Iterator[Card]:
        for race, entered in lanes[lane][: most.get(lane, FIRST_CARDS)]:
            yield _card(race, [read(one.id) for one in entered], lane, sessions)

    lanes: dict[Lane, list[_Item]] = {lane: [] for lane in get_args(Lane)}
    for race, entered in _items(tasks, races, sessions):
        each = ["stopped" if one.lane == "review" and sessions[one.session].archived else one.lane for one in entered]
        busy = "working" in each or (race and race.state == "judging")
        lane = "landed" if each[0] == "landed" else "working" if busy else "queued" if "queued" in each else each[0]
        lanes[lane].append((race, entered))
    lanes["queued"].sort(key=place)
    return tuple(Column(lane, _TITLES[lane], len(items), tuple(cards(lane))) for lane, items in lanes.items() if items)


def _items(tasks: Mapping[str, Heading], races: Sequence[Race], sessions: Mapping[str, Session]) -> Iterator[_Item]:
    race_of = {entrant.task: race for race in races for entrant in race.entrants}
    for task in reversed(list(tasks.values())):
        if race := race_of.get(task.id):
            if task.id == race.leader:
                yield race, [task, *(tasks[one.task] for one in race.entrants if one.task != task.id)]
        elif task.is_under_plan(tasks):
            continue
        # Work that was given other checks is that later task's.
        elif task.landed or sessions[task.session].task == task.id:
            yield None, [task]


def _card(race: Race | None, tasks: list[Task], lane: Lane, sessions: Mapping[str, Session]) -> Card:
    first, names = tasks[0], {entrant.task: entrant.name for entrant in race.entrants} if race else {}
    runners = tuple(
        Runner(names.get(task.id, session.agent_name), task_status(task, session))
        for task in tasks
        for session in (sessions[task.session],)
    )
    running = [task.progress for task in tasks if task.progress]
    text = standing(first)
    if race and race.state == "judging":
        text = f"The evidence is equal, so {race.judge} is judging"
    elif race and running and not first.landing:
        text = f"{len(tasks) - len(running)} of {len(tasks)} attempts are over"
    elif race:
        text = f"{runners[0].name}: {text}"
    return Card(
        race.id if race else first.id,
        first.title,
        sessions[first.session].project,
        first.created,
        _status(race if lane == "working" else None, runners),
        runners,
        race is not None,
        text,
        running[0].check if running and not race else "",
        min((progress.began for progress in running if progress.began), default=None),
        max(task.spent.seconds for task in tasks),
        first.plan == first.id,
    )


def _status(busy: Race | None, runners: Sequence[Runner]) -> Status:
    each = [runner.status for runner in runners]
    if urgent := [status for status in each if status in ("waiting", "landing", "undoing")]:
        return urgent[0]
    return each[0] if not busy else "judging" if busy.state == "judging" else "racing"


def standing(task: Task) -> str:
    """What it is doing, or how it ended."""
    if now := task.queued or task.progress:
        return now.text
    if task.landing:
        return landed_as(task.landing)
    problem = task.refusal.problem if task.refusal else task.problem
    return problem.message if problem else task.reason
