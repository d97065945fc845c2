import contextlib
import json
import signal
import sqlite3

import pytest

from tests.support import steps as s
from tests.support.tasks import CHECK, GREEN, cut_off_before_landing, outcome, run
from tests.support.world import wait_until

WORDY = s.edit("colour.txt", "colour = green\n# Painted by fake\n")


def test_the_judge_orders_equal_work_unsigned_the_user_picks_another_and_only_one_lands(world):
    world.configure("[tasks]\nat_once = 1")
    for turn in (s.edit("colour.txt", "colour = blue\n"), GREEN, WORDY, s.say("Hard to say.")):
        world.play(turn)
    world.play(s.submit(reasons="The first is clearer.", order=["B", "A"]))
    result = run(world, "--attempts", "3", "--judge", "fake", "--max-passes", "1")
    assert outcome(result) == (0, "finished", "passed"), result.err
    race = result.json["standings"]
    first, second, last = entrants = race["entrants"]
    assert [(e["verdict"], e["tree"]) for e in entrants] == [
        *(("passed", tree) for tree in sorted([first["tree"], second["tree"]], reverse=True)),
        ("failed", last["tree"]),
    ]
    assert (result.json["task"], race["judgement"]["labels"], last["name"]) == (first["task"], ["B", "A"], "fake 1")
    asked = json.dumps(world.prompts()[3])
    assert ("Painted by [an agent]" in asked, "fake" in asked, "blue" in asked) == (True, False, False)
    with world.calling() as call:
        assert [bool(call("sessions/get", id=e["session"])["attention"]) for e in entrants] == [True, False, False]
        told = call("tasks/explain", id=second["task"])["story"][-1]["text"]
    assert told == f"In race {race['id']} it took place 2 of 3. The judge prefers the one before it."

    assert "2 picked" in world.cli("pick", second["task"]).out
    world.kill_daemon()
    assert world.call("work/apply", id=race["id"])["id"] == second["task"]
    assert world.git("rev-parse", "main^{tree}") == second["tree"]
    assert [bool(world.call("sessions/get", id=e["session"])["archived"]) for e in entrants] == [True] * 3
    board = world.cli("status").out
    assert ("To review" in board, board.count(f"Race {race['id']}")) == (False, 3)
    again = world.cli("apply", first["task"])
    assert (again.code, f"undo {second['task']}" in again.err) == (6, True), again.err
    for entrant in entrants:
        plan = world.call("archive/plan_deletion", id=entrant["session"])
        world.call("archive/delete", id=entrant["session"], plan=plan["id"])
    with contextlib.closing(sqlite3.connect(world.data.database)) as db:
        assert db.execute("SELECT * FROM races").fetchall() == []


def test_a_judge_that_gives_no_order_leaves_the_smaller_diff_to_land(world):
    world.configure("[tasks]\nat_once = 1")
    for turn in (WORDY, GREEN, s.crash(3)):
        world.play(turn)
    result = world.cli("run", "Paint", "--verify", CHECK, *["--agent", "fake"] * 2, "--judge", "fake", "--apply")
    assert (result.code, world.git("show", "main:colour.txt")) == (0, "colour = green"), result.err
    assert "The judge gave no order. fake exited with status 3." in result.out


def test_a_race_that_cannot_start_makes_nothing_and_ctrl_c_stops_all_of_one(world):
    for flags, code in ((("--agent", "fake", "--agent", "gemini"), 3), (("--judge", "fake"), 2)):
        assert run(world, *flags).code == code
    assert world.call("tasks/list") == []
    world.play(s.WAIT_FOR_CANCEL)
    world.play(s.WAIT_FOR_CANCEL, s.sleep(0.5))
    command = world.start("run", "Paint", "--verify", CHECK, "--attempts", "2", "--json", "--apply")
    wait_until(lambda: len(world.prompts()) == 2)
    command.send_signal(signal.SIGINT)
    result = world.finish(command)
    race = result.json["standings"]
    assert (result.code, race["state"], [e["state"] for e in race["entrants"]]) == (130, "cancelled", ["cancelled"] * 2)
    assert race["on_pass"] == "wait"

    world.play(s.HANG)
    world.play(s.HANG)
    world.call("tasks/resume", id=race["id"], apply=True)
    world.kill_daemon()
    with world.calling() as call:
        assert call("races/get", id=race["id"])["on_pass"] == "land"
        call("work/cancel", id=race["id"])
        assert call("races/get", id=race["id"])["on_pass"] == "wait"


def test_a_race_that_a_restart_cut_off_goes_on_as_a_whole_and_lands_as_was_asked(world):
    world.configure("[tasks]\nat_once = 1")
    world.play(WORDY)
    world.play(s.HANG)
    command = world.start("run", "Paint", "--verify", CHECK, "--attempts", "3", "--apply")
    race = next(line for line in command.stderr if line.startswith(b"Race ")).decode().split()[1].rstrip(":")
    wait_until(lambda: len(world.prompts()) == 2)
    way_on = f"and land its leader if that passes, run: splashdeck resume {race}"
    world.kill_daemon()
    assert way_on in world.finish(command).err
    assert way_on in world.cli("status", race).out

    world.play(GREEN)
    world.play(WORDY)
    result = world.cli("resume", race[:6], "--json")
    assert (outcome(result), world.git("show", "main:colour.txt")) == ((0, "applied", "passed"), "colour = green")
    standings = result.json["standings"]
    assert (standings["state"], standings["on_pass"], len(world.prompts())) == ("finished", "wait", 4)


@pytest.mark.parametrize("way", ["prompt", "landing"])
def test_a_race_that_was_cut_off_lands_nothing_by_itself_once_the_user_has_stepped_in(world, way):
    race = cut_off_before_landing(world, 2)
    with world.calling() as call:
        if way == "prompt":
            call("tasks/resume", id=race, prompt="Make it green")
        else:
            call("tasks/resume", id=(attempt := call("races/get", id=race)["entrants"][1]["task"]))
            call("tasks/get", id=attempt, wait=True)
            call("work/apply", id=attempt, keep=True)
            call("work/undo", id=attempt)
        assert call("races/get", id=race)["on_pass"] == "wait"
