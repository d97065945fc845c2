"""python -m tests.soak [--operations N] [--keep FOLDER] SEED"""

import argparse
import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from splashdeck.api.launcher import stop_daemon
from splashdeck.model.problems import DeckError
from tests.soak import checks, faults, work
from tests.soak.disks import SmallWorld, apart
from tests.soak.scene import Scene

IN_FLIGHT = 4
ROUND = 50
"""Operations between two looks. A restart would hide what only a daemon that lives on gets wrong."""


def chosen(seed, count):
    """Each kind once, and then by weight. A round has only some of the faults, so that one does not hide another."""
    random = Random(seed)
    random.shuffle(operations := list(work.WEIGHTS | faults.WEIGHTS))
    while len(operations) < count:
        weights = work.WEIGHTS | {fault: weight for fault, weight in faults.WEIGHTS.items() if random.random() < 0.5}
        operations += random.choices(list(weights), list(weights.values()), k=ROUND - len(operations) % ROUND)
    return operations[:count]


async def perform(scene, operation, seed, number):
    word, name = f"[{number}]", operation.__name__
    scene.begun = number
    for disk in [disk for disk, until in scene.full_until.items() if until <= number]:
        scene.world.disks[disk].free()
        del scene.full_until[disk]
        scene.tell(f"the {disk} disk has room")
    scene.tell(f"{word} {name} begins")
    try:
        async with asyncio.timeout(2 * checks.PATIENCE_SECONDS):
            result = await operation(scene, Random(f"{seed} {number}"), word)
        scene.done[name] += result is not None
        scene.tell(f"{word} {name}: {result}")
    except DeckError as error:
        scene.tell(f"{word} {name} is refused: {error.problem.message} {error.problem.detail[-300:]}")
        scene.judge(error.problem)
    except TimeoutError:
        scene.expect(False, "rest", f"{word} {name} was never answered")


async def look(scene):
    scene.world.free()
    scene.full_until.clear()
    scene.tell("all disks have room, and the checks begin")
    async with scene.client() as client:
        await checks.all_comes_to_rest(scene, client.call)
        await checks.all_that_is_shown_is_stored(scene, client.call)
        await checks.nothing_acknowledged_is_lost(scene, client.call)
        await checks.only_verified_trees_landed(scene, client.call)
    checks.no_prompt_went_twice(scene)
    while scene.stalled:
        scene.stalled.pop().transport.abort()


async def soak(scene, seed, count):
    scene.world.commit({"mine.txt": "mine\n", "shared.txt": "shared\n"})
    for number, operation in enumerate((work.create, work.create, work.turn, work.turn, work.task, work.task), 1):
        await perform(scene, operation, seed, number)
    operations = list(enumerate(chosen(seed, count), number + 1))

    async def lane(due):
        for number, operation in due:
            await perform(scene, operation, seed, number)

    for start in range(0, count, ROUND):
        due = iter(operations[start : start + ROUND])
        await asyncio.gather(*(lane(due) for _ in range(IN_FLIGHT)))
        await look(scene)
        if scene.faults:
            return
    await asyncio.to_thread(scene.world.kill_daemon)
    await checks.no_process_is_left(scene)
    async with scene.client() as client:
        await checks.every_session_goes_on(scene, client.call)
        await checks.work_still_lands(scene, client.call)
    await look(scene)
    checks.users_files_are_whole(scene)
    await asyncio.to_thread(stop_daemon, scene.world.data)
    await checks.no_process_is_left(scene)
    checks.storage_is_sound(scene)


def run(options):
    scene = Scene(SmallWorld(options.inside))
    try:
        asyncio.run(soak(scene, options.seed, options.operations))
    except Exception as error:
        scene.expect(False, "soak", repr(getattr(error, "problem", error)))
        raise
    finally:
        checks.nothing_crashed(scene)
        report(scene, options)
    return bool(scene.faults)


def report(scene, options):
    if scene.faults or options.keep:
        print(*scene.story, sep="\n")
        print(*(f"{count:5} {problem}" for problem, count in scene.problems.most_common()), sep="\n")
    print("Carried out:", ", ".join(f"{name} {count}" for name, count in sorted(scene.done.items())))
    print(*(f"FAILED {fault}" for fault in scene.faults), sep="\n")
    print(f"Seed {options.seed}, {options.operations} operations: {len(scene.faults)} faults")
    if options.keep:
        scene.world.free()
        subprocess.call(["cp", "-a", options.inside, options.keep])


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--operations", type=int, default=500)
    parser.add_argument("--keep", type=lambda text: Path(text).absolute(), help="copy all files here at the end")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        return run(options)
    with tempfile.TemporaryDirectory(prefix="soak-") as root:
        keep = ["--keep", options.keep] if options.keep else []
        arguments = (options.seed, "--operations", options.operations, "--inside", root, *keep)
        return subprocess.call(apart(Path(root), "-m", "tests.soak", *arguments))


sys.exit(main())
