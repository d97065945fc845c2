"""Measures a turn's snapshot, and a large rewind."""

import asyncio
import os
import resource
import statistics
import time

from benchmarks.harness import table, world_in
from splashdeck.api.commands.rewind import ApplyRewind, PreviewRewind
from splashdeck.api.commands.sessions import CreateSession
from splashdeck.daemon.deck import Deck
from splashdeck.system.redaction import Redactor

FILES = 20_000
TURNS = 10
REWOUND = 5000
SETTLING_SECONDS = 2.1
"""Git reads again whatever is as new as its index, and so do we."""


def name_of(number):
    return f"src/part-{number // 1000}/module-{number // 50}/file-{number}.py"


def fill(world, files=FILES):
    for number in range(files):
        (file := world.repo / name_of(number)).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"value = {number}\n" * 20)
    time.sleep(SETTLING_SECONDS)
    world.git("add", "--all")
    world.git("-c", "gc.auto=0", "commit", "--quiet", "-m", "Many files")
    world.git("gc", "--quiet")


def cpu():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


async def timed(work):
    wall, used = time.perf_counter(), cpu()
    await work
    return time.perf_counter() - wall, cpu() - used


async def status(world):
    git = await asyncio.create_subprocess_exec("git", "status", cwd=world.repo, stdout=asyncio.subprocess.PIPE)
    assert b"modified" in (await git.communicate())[0]


async def turns(world, deck, name, row):
    """Ten turns that each change one line. The snapshot and `git status` take turns."""
    session = await deck.sessions.create(CreateSession(str(world.repo), worktree=False), world.env)
    conversation, samples = await deck.sessions.open(session.id), []
    for turn in range(TURNS + 1):
        (world.repo / name_of(turn * 997)).write_text(f"{name} {turn}\n")
        conversation.folding.begin_turn("Go on", (), "turn")
        await conversation.transcript.save()
        theirs = await timed(status(world))
        samples.append((*await timed(conversation.snapshots.before(world.env, asyncio.Event())), *theirs))
    assert [point.files for point in await deck.rewinds.points(session.id)] == [True] * (TURNS + 1)
    assert world.git("for-each-ref", f"refs/splashdeck/checkpoints/{session.id}")
    wall, used, their_wall, their_used = map(statistics.median, zip(*samples[1:], strict=True))
    figures = f"{1000 * wall:.0f} ms over {1000 * their_wall:.0f} ms; CPU {used / their_used:.2f}"
    figures += f"; the first took {samples[0][0]:.2f} s"
    ratio = wall / their_wall
    row(f"A turn's snapshot over `git status`, {name}", f"{ratio:.2f} ({figures})", target="at most 3", met=ratio <= 3)
    return session


async def rewinding(world, deck, session, row):
    for number in range(REWOUND):
        (world.repo / name_of(number)).write_text("changed\n")
    for undo in (False, True):
        started = time.perf_counter()
        plan = await deck.rewinds.outlook.preview(PreviewRewind(session.id, undo=undo), world.env)
        previewed, used = time.perf_counter(), cpu()
        done = await deck.rewinds.apply(ApplyRewind(session.id, plan.point.entry, undo, plan.files.id), world.env)
        assert done.files == REWOUND
        figures = f"{time.perf_counter() - previewed:.1f} s (CPU {cpu() - used:.1f} s)"
        figures += f", after a preview of {previewed - started:.1f} s"
        row(f"{'Undoing the rewind of' if undo else 'Rewinding'} {REWOUND:,} files", figures)


def objects_size(world):
    return sum(file.stat().st_size for file in (world.repo / ".git/objects").rglob("*") if file.is_file())


async def in_process(world, row):
    world.data.prepare()
    deck = await Deck.open(world.data, Redactor())
    try:
        await turns(world, deck, f"{FILES:,} files", row)
        with (world.repo / "huge.bin").open("wb") as file:
            file.truncate(2 * 1024**3)
        before = objects_size(world)
        await turns(world, deck, "with an untracked file of 2 GB", row)
        grown = (objects_size(world) - before) / 1024
        row("Growth of the object store in those turns", f"{grown:.0f} KiB", target="under 1 MiB", met=grown < 1024)
        (world.repo / "huge.bin").unlink()
        world.commit({".gitattributes": "* text=auto\n"})
        session = await turns(world, deck, "with `* text=auto`", row)
        await rewinding(world, deck, session, row)
    finally:
        await deck.stop_work()
        await deck.core.store.database.close()


def measure(world, row):
    """As `library.measure`. The services run in this process, so that one step of theirs can be timed."""
    outer = dict(os.environ)
    with world_in(world.root) as inner:
        fill(inner)
        os.environ.clear()
        os.environ.update(inner.env)
        try:
            asyncio.run(in_process(inner, row))
        finally:
            os.environ.clear()
            os.environ.update(outer)


def main():
    with world_in(None) as world:
        measure(world, table("Checkpoints", "Measured"))
