"""The daemon holds an archived session's task packed and without its checks' output, and nobody can tell."""

from msgspec.structs import replace

from splashdeck.model.abridging import abridged
from splashdeck.model.landings import Queued
from splashdeck.services.tasks import book
from tests.support.decks import opened
from tests.support.tasks import GREEN, run

PRINTED = "colour = green\n"


def printed(task):
    return [result["output"] for result in task["verification"]["results"]]


def test_an_archived_tasks_output_is_left_out_of_lists_and_comes_back_wherever_it_is_shown(world):
    world.play(GREEN)
    landed = run(world, "--apply").json
    id, session = landed["task"], landed["session"]
    readers = {
        "tasks/get": lambda call: call("tasks/get", id=id),
        "waiting": lambda call: call("tasks/get", id=id, wait=True),
        "explain": lambda call: call("tasks/explain", id=id)["task"],
        "shelf": lambda call: call("library/shelf", ids=[session])["tasks"][0],
        "apply": lambda call: call("work/apply", id=id),
        "undo": lambda call: call("work/undo", id=id),
    }
    for name, read in readers.items():
        world.kill_daemon()
        with world.calling() as call:
            assert printed(call("tasks/list")[0]) == [""]
            assert (name, printed(read(call))) == (name, [PRINTED])


async def test_a_change_to_an_abridged_task_loses_none_of_its_output(world, monkeypatch):
    def output(task):
        return task.verification.results[0].output

    world.play(GREEN)
    id = run(world, "--apply").json["task"]
    world.kill_daemon()
    monkeypatch.setattr(book, "WHOLE_SECONDS", 0)
    async with opened(world) as deck:
        tasks, stored = deck.tasks.book, deck.core.store.task
        short = await tasks.write(replace(tasks[id], title="Renamed"))
        assert (output(short), output(await stored(id)), (await stored(id)).title) == ("", PRINTED, "Renamed")

        await tasks.recall(id)
        await tasks.write(replace(short, title="From a copy that is older than the recall"))
        assert (output(tasks[id]), output(await stored(id))) == (PRINTED, PRINTED)

        tasks.abridge_old()
        assert output(tasks[id]) == ""
        await deck.archive.restore(short.session, None)
        tasks.abridge_old()
        assert output(tasks[id]) == PRINTED


async def test_a_packed_task_keeps_every_field_and_is_found_by_what_it_has_become(world):
    world.play(GREEN)
    id = run(world, "--apply").json["task"]
    world.kill_daemon()
    async with opened(world) as deck:
        tasks = deck.tasks.book
        assert tasks[id] == abridged(await deck.core.store.task(id))
        assert (tasks.active(), list(tasks.in_race(None))) == ([], [])

        changed = await tasks.write(replace(tasks[id], queued=Queued("undoing", "Undoing"), race="race"))
        assert tasks.active() == list(tasks.in_race("race")) == [changed]

        late = tasks.where(lambda one: True)
        tasks.forget(changed.session)
        assert (list(late), tasks.headings, tasks.get(id)) == ([], {}, None)
