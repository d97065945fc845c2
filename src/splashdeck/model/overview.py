"""All tasks at a glance: those that run, and the newest of the rest."""

from collections.abc import Callable, Sequence

from splashdeck.model.base import Record
from splashdeck.model.headings import Heading
from splashdeck.model.tasks import RUNNING_STATES, Task

_WAITING, _CLOSED = 20, 5


class Newest(Record, frozen=True):
    total: int
    tasks: tuple[Task, ...]


class Overview(Record, frozen=True):
    """A plan stands for its tasks."""

    running: tuple[Task, ...]
    """Oldest first, and those that wait for a place last."""
    waiting: Newest
    closed: Newest
    """Landed, cancelled, given other checks since, or beaten in a race."""


def overview(tasks: Sequence[Heading], read: Callable[[str], Task]) -> Overview:
    """`tasks` are the oldest first, and only those that are shown are read."""

    def newest(group: Sequence[Heading], most: int) -> Newest:
        return Newest(len(group), tuple(read(one.id) for one in reversed(group[-most:])))

    ids = {one.id for one in tasks}
    tasks = [one for one in tasks if not one.is_under_plan(ids)]
    latest = {one.session: one.id for one in tasks}
    decided = {one.race for one in tasks if one.race and one.landed}
    running, waiting, closed = list[Heading](), list[Heading](), list[Heading]()
    for one in tasks:
        is_over = one.state in ("applied", "cancelled") or latest[one.session] != one.id or one.race in decided
        (running if one.state in RUNNING_STATES else closed if is_over else waiting).append(one)
    running.sort(key=lambda one: one.state == "queued")
    return Overview(tuple(read(one.id) for one in running), newest(waiting, _WAITING), newest(closed, _CLOSED))
