from splashdeck.model.headings import heading_of
from splashdeck.model.overview import overview
from tests.model.test_board import LANDED, task


def glance(tasks):
    whole, read = {one.id: one for one in tasks}, []
    found = overview(list(map(heading_of, tasks)), lambda id: read.append(id) or whole[id])
    return found, read


def ids(tasks):
    return [one.id for one in tasks]


def test_a_task_runs_waits_or_is_closed_and_a_plan_stands_for_its_tasks():
    found, _ = glance(
        [
            task("queued", "queued"),
            task("plan", "working", plan="plan"),
            task("part", "working", plan="plan"),
            task("orphan", plan="deleted"),
            task("superseded", session="failed"),
            task("failed", verdict="failed"),
            task("beaten", race="race"),
            task("winner", "applied", race="race", landing=LANDED),
            task("undecided", race="other"),
            task("cancelled", "cancelled"),
            task("checking", "verifying"),
        ]
    )

    assert ids(found.running) == ["plan", "checking", "queued"]
    assert ids(found.waiting.tasks) == ["undecided", "failed", "orphan"]
    assert ids(found.closed.tasks) == ["cancelled", "winner", "beaten", "superseded"]


def test_all_tasks_are_counted_and_only_the_newest_are_read():
    found, read = glance([task(f"{state}{n}", state) for state in ("finished", "cancelled") for n in range(100)])

    assert (found.waiting.total, found.closed.total) == (100, 100)
    assert read == [*(f"finished{n}" for n in range(99, 79, -1)), *(f"cancelled{n}" for n in range(99, 94, -1))]
