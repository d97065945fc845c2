import asyncio
import os
import signal
import subprocess

import psutil
import pytest

from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import KEPT_HEAD, KEPT_TAIL, Supervisor
from tests.support.commands import api
from tests.support.live import live
from tests.support.steps import HANG, SPAWN_ORPHAN, say, shell
from tests.support.world import is_alive, wait_until


def stuck_agent(world, *steps):
    world.manner({"stubborn": True})
    world.play(*steps, SPAWN_ORPHAN, HANG)
    running = world.start("exec", "Go")
    wait_until(lambda: len(world.agent_pids()) == 2)
    assert all(map(is_alive, world.agent_pids()))
    return running


async def test_disconnecting_ends_an_orphan_that_ignores_sigterm(world):
    world.manner({"stubborn": True})
    world.play(SPAWN_ORPHAN, say("Started."))
    async with live(world) as session:
        await session.turn()
        assert list(map(is_alive, world.agent_pids())) == [True, True]
        await session.call(api.Disconnect(session.id))
        assert list(map(is_alive, world.agent_pids())) == [False, False]


def test_nothing_outlives_a_killed_daemon(world):
    running = stuck_agent(world)
    world.kill_daemon()
    wait_until(lambda: not any(map(is_alive, world.agent_pids())))
    result = world.finish(running)
    assert (result.code, "The daemon went away" in result.err) == (1, True)


def test_survivors_of_a_killed_daemon_and_keeper_are_ended_at_the_next_start(world):
    world.manner({"stubborn": True})
    world.play(shell("(setsid sleep 300 >/dev/null 2>&1 & echo $! > pid); mv pid orphan"), HANG)
    world.start("exec", "Go")
    wait_until((world.repo / "orphan").exists)
    survivors = [*world.agent_pids(), int((world.repo / "orphan").read_text())]
    keeper = psutil.Process(survivors[0]).parent()
    keeper.suspend()
    world.kill_daemon()
    keeper.kill()
    assert all(map(is_alive, survivors))
    world.daemon()
    wait_until(lambda: not any(map(is_alive, survivors)))


def test_a_recorded_pid_that_is_now_another_process_is_left_alone(world):
    with subprocess.Popen(["sleep", "300"]) as bystander:
        try:
            world.data.prepare()
            (world.data.subfolder("children") / "mark.splashdeck-child").write_text(f"{bystander.pid} 1000.0")
            world.data.lock.touch()
            world.data.address.write_text(f'{{"pid": {bystander.pid}, "port": 0, "version": "0.0.0"}}')
            assert world.cli("stop", "--json").json["stopped"] is False
            assert world.daemon().pid != bystander.pid
            assert bystander.poll() is None
        finally:
            bystander.kill()


def test_a_killed_keeper_takes_its_agent_along(world):
    world.manner({"stubborn": True})
    world.play(HANG)
    running = world.start("exec", "Go")
    wait_until(lambda: "session/prompt" in world.methods())
    os.kill(psutil.Process(world.agent_pids()[0]).ppid(), signal.SIGKILL)
    assert world.finish(running).code == 1
    assert not is_alive(world.agent_pids()[0])


@pytest.fixture
def run(tmp_path):
    return lambda script: Supervisor(Ledger(tmp_path)).run(["/bin/sh", "-c", script], tmp_path, {"PATH": os.defpath})


async def test_long_output_keeps_its_start_and_end_in_whole_lines(run):
    output = (await run("seq 1 2000000")).output
    lines = output.split("\n")
    gap = next(number for number, line in enumerate(lines) if "left out" in line)
    assert len(output) < KEPT_HEAD + KEPT_TAIL + 100
    assert lines[:gap] == [str(n) for n in range(1, gap + 1)]
    assert lines[gap + 1 : -1] == [str(n) for n in range(int(lines[gap + 1]), 2000001)]


async def test_a_background_process_does_not_hold_a_finished_command_open(run):
    async with asyncio.timeout(60):
        finished = await run("sleep 300 & echo $!; exit 7")
    assert (finished.code, is_alive(int(finished.output))) == (7, False)


async def test_a_command_that_signals_its_whole_group_does_not_reach_the_keeper(run):
    assert (await run("kill -TERM 0")).code == -signal.SIGTERM


@pytest.mark.parametrize("turns", range(1, 12, 2))
async def test_a_start_that_is_cancelled_at_any_point_leaves_no_process(run, turns):
    before = set(psutil.Process().children(recursive=True))
    starting = asyncio.create_task(run("sleep 300"))
    for _ in range(turns):
        await asyncio.sleep(0)
    starting.cancel()
    await asyncio.wait([starting])
    assert [
        process for process in set(psutil.Process().children(recursive=True)) - before if is_alive(process.pid)
    ] == []


def test_a_program_that_cannot_be_started_is_named(world):
    world.program("gemini", "#!/no/such/interpreter\n")
    world.program("node", "echo v22.20.0")
    result = world.cli("exec", "Go", "--agent", "gemini")
    assert (result.code, f"Cannot start {world.bin / 'gemini'}" in result.err) == (3, True)
