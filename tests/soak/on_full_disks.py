"""A disk that fills at one exact moment. `test_soak.py` runs these where there are disks to fill."""

import os
import sqlite3
from pathlib import Path

import pytest

from splashdeck.api.client import open_client
from splashdeck.api.launcher import stop_daemon
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import TurnEnd
from tests.soak.disks import SmallWorld
from tests.support import steps as s
from tests.support.commands import api
from tests.support.landing import checked, litter, wrap_git
from tests.support.live import live
from tests.support.world import wait_until


@pytest.fixture
def world(request):
    world = SmallWorld(Path(os.environ["SOAK_DISKS"]), f"world-{request.session.items.index(request.node)}")
    yield world
    world.free()
    world.close()


def is_full(place):
    return pytest.raises(DeckError, match=f"The disk that holds {place} is full")


def is_stored(world, query):
    db = sqlite3.connect(f"file:{world.data.database}?mode=ro", uri=True)
    try:
        return db.execute(query).fetchone()
    finally:
        db.close()


async def test_a_turn_ends_on_a_full_disk_and_is_stored_when_there_is_room(world):
    world.play(s.say("Begun. "), s.wait_for_file(world.fake / "go"), s.say("Finished."))
    async with live(world) as session:
        await session.send("First")
        await session.send("Second", if_busy="queue")
        await session.until(lambda: world.prompts())
        world.disks["data"].fill()
        with is_full(world.data.root):
            await session.send("Refused", if_busy="queue")
        (world.fake / "go").touch()
        assert [end.outcome for end in await session.turns_ended(2)] == ["completed", "failed"]
        assert session.of(TurnEnd)[1].problem.message.startswith("The prompt was not sent. The disk that holds")
        assert [prompt.text for prompt in (await session.controls()).queue.prompts] == ["Second"]

        world.free()
        await session.until(lambda: is_stored(world, "SELECT 1 FROM entries WHERE body LIKE '%Begun. Finished.%'"))
        await session.call(api.HoldQueue(session.id, held=False))
        await session.turns_ended(3)
        assert [blocks[-1]["text"] for blocks in world.prompts()] == ["First", "Second"]


async def test_a_task_that_a_full_disk_stops_says_so_and_can_be_resumed(world):
    world.play(s.edit("colour.txt", "green\n"), s.wait_for_file(world.fake / "go"))
    async with world.client() as client:
        task = await client.call(api.CreateTask("key", str(world.repo), "Go", ("grep green colour.txt",)))
        work = Path((await client.call(api.GetSession(task.session))).folder, "colour.txt")
        wait_until(lambda: work.read_text() == "green\n")
        world.disks["data"].fill()
        (world.fake / "go").touch()
        task = await client.call(api.GetTask(task.id, wait=True))
        assert task.problem.message.startswith(f"The disk that holds {world.data.root} is full.")

        world.free()
        await client.call(api.ResumeTask(task.id))
        assert (await client.call(api.GetTask(task.id, wait=True))).verdict == "passed"


def fill_after(world, words):
    """The repository's disk, once, as soon as a git command with these words has run."""
    filler, once = world.disks["repository"].folder / "filler", world.root / "once"
    once.touch()
    then = f'/usr/bin/git "$@" && rm {once} && cat /dev/zero >{filler} 2>/dev/null; exit 0'
    world.env |= wrap_git(world, f'case "$*" in *"{words}"*) [ -e {once} ] && {{ {then}; }};; esac')


async def test_a_landing_with_no_room_to_lock_the_index_leaves_no_lock(world):
    fill_after(world, "checkout-index --prefix")
    task = checked(world)
    async with world.client() as client:
        with is_full(world.repo):
            await client.call(api.Apply(task["id"]))
        assert litter(world) == []

        world.free()
        assert (await client.call(api.Apply(task["id"]))).landing


async def test_a_landing_that_a_full_disk_cuts_off_is_settled_when_there_is_room(world):
    fill_after(world, "update-ref -m splashdeck: land")
    task = checked(world)
    async with world.client() as client:
        with is_full(world.repo):
            await client.call(api.Apply(task["id"]))
    world.free()
    wait_until(lambda: not world.call("tasks/get", id=task["id"]).get("queued"))
    # It is taken back if the room comes in the middle of a try.
    outcome = world.call("tasks/get", id=task["id"])["state"], world.git("show", "main:colour.txt")
    assert outcome in (("applied", "colour = green"), ("finished", "colour = red"))
    assert world.git("status", "--short") == ""
    assert not (world.repo / ".git/index.lock").exists()


async def test_a_restore_on_a_full_disk_does_not_take_its_branch_for_taken(world):
    async with live(world, worktree=True) as session:
        branch = (await session.call(api.ArchiveSession(session.id))).worktree.branch
        world.git("branch", "--delete", "--force", branch)
        # There is room again by the time that another name would be tried.
        filler = world.disks["repository"].folder / "filler"
        squeezed = f'cat /dev/zero >{filler} 2>/dev/null; /usr/bin/git "$@"; code=$?; rm {filler}; exit $code'
        env = world.env | wrap_git(world, f'case "$*" in *"update-ref refs/heads/{branch} "*) {squeezed};; esac')
        async with open_client(world.data, env) as client:
            with pytest.raises(DeckError, match="A disk was full"):
                await client.call(api.RestoreSession(session.id))
        assert (await session.call(api.RestoreSession(session.id))).worktree.branch == branch


def test_a_daemon_that_cannot_start_on_a_full_disk_says_why(world):
    world.daemon()
    stop_daemon(world.data)
    world.disks["data"].fill()
    refused = world.cli("status")
    assert (refused.code, "is full" in " ".join(refused.err.split())) == (1, True), refused.err
    world.free()
    assert world.cli("status").code == 0
