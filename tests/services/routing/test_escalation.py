"""A routed task that goes from one worker to the next."""

import json
import sqlite3
from pathlib import Path

from splashdeck.model.base import new_id
from tests.support import steps as s
from tests.support.routing import routing
from tests.support.tasks import CHECK, GREEN
from tests.support.world import wait_until

BLUE, PINK = (s.edit("colour.txt", f"colour = {colour}\n") for colour in ("blue", "pink"))
HIDDEN = "grep -q green colour.txt || { echo TELLTALE; exit 1; }"


def start(world, call, **terms):
    wanted = {"key": new_id(), "folder": str(world.repo), "request": "Make it green", "checks": [CHECK]}
    return call("tasks/create", **wanted | terms)["id"]


def finished(world, call, **terms):
    return call("tasks/get", id=start(world, call, **terms), wait=True)


def records(call):
    return {each["agent"]: (each["record"]["passed"], each["record"]["tasks"]) for each in call("routing/records")}


def test_after_two_failed_passes_the_next_worker_finishes_and_the_work_lands_is_undone_and_deleted(world):
    first, second = routing(world, "fake", "other")
    first.play(BLUE, s.cost(1))
    first.play(PINK, s.cost(3))
    second.play(GREEN, s.say("Now it is green."), s.cost(4))
    ran = world.cli("run", "Make it green", "--verify", CHECK, "--hidden-check", HIDDEN, "--json")
    task, old = ran.json, ran.json["former"][0]["session"]
    assert (ran.code, task["agent"], task["contract"]["agent"], task["passes"]) == (0, "other", "fake", 3)
    assert task["spent"]["cost"] == 7
    told = ("Routed to fake", "fake did not pass in 2 passes.", "Now it is green.")
    assert [text for text in told if text not in ran.err] == []
    brief = json.dumps(second.prompts())
    assert [text for text in ("Make it green", "colour.txt", "The checks did not pass") if text not in brief] == []
    assert "TELLTALE" not in brief

    with world.calling() as call:
        story = [step["text"] for step in call("tasks/explain", id=task["task"])["story"]]
        assert story[1].startswith("fake was chosen, as the first of 2 eligible workers. It has no results yet.")
        assert any(text.startswith("Pass 3: other finished") for text in story)
        assert records(call) == {"fake": (0, 1), "other": (1, 1)}
        needing = {id: bool(call("sessions/get", id=id)["attention"]) for id in (old, task["session"])}
        assert needing == {old: False, task["session"]: True}
        [column] = call("tasks/board")
        assert [(card["id"], card["runners"][0]["name"]) for card in column["cards"]] == [(task["task"], "other")]
        assert "went to other" in world.cli("apply", old).err
        assert "+colour = green" in world.cli("diff", task["task"]).out

        assert call("routing/route", folder=str(world.repo))["considered"][0]["profile"]["agent"] == "other"
        call("work/apply", id=task["task"])
        assert (world.git("log", "-1", "--format=%s"), Path(task["folder"]).exists()) == ("Make it green", False)
        call("work/undo", id=task["task"])
        assert records(call) == {"fake": (0, 1), "other": (0, 1)}
        # Checking the same files from the first session must be no way round the hidden check.
        again = call("tasks/get", id=call("work/verify", id=old)["id"], wait=True)
        assert (again["contract"]["hidden"], again["contract"]["agent"]) == ([HIDDEN], "fake")
    for session in (task["session"], old):
        assert world.cli("sessions", "delete", session, "--yes").code == 0
    assert (world.call("routing/records"), world.git("worktree", "list").count("\n")) == ([], 0)


def test_each_cause_hands_on_to_one_that_has_not_had_it_and_never_past_the_limits_or_from_a_named_agent(world):
    first, second, third = routing(world, "fake", "other", "third", settings="escalations = 5")
    with world.calling() as call:
        first.play(s.usage_limit())
        second.play(s.say("It is green enough."))
        third.play(s.say("GIVING UP: there is no green paint."))
        task = finished(world, call)
        assert [(each["agent"], each["cause"]) for each in task["former"]] == [
            ("fake", "limit"),
            ("other", "unchanged"),
        ]
        assert (task["state"], task["passes"]) == ("gave_up", 2)
        assert "other: It has had this task already." in task["problem"]["detail"]
        assert records(call) == {"other": (0, 1), "third": (0, 1)}
        assert call("sessions/get", id=task["former"][0]["session"])["limit"] is None
        folder = Path(call("archive/put", id=task["session"])["folder"])
        assert not folder.exists()

        first.play(s.usage_limit())
        named = finished(world, call, agent="fake")
        assert (named["state"], named["former"], named["contract"]["routed"]) == ("failed", [], None)
        first.play(s.say("GIVING UP: it costs too much."), s.cost(2))
        assert finished(world, call, limits={"cost": 1})["former"] == []
    assert (len(second.prompts()), len(third.prompts())) == (1, 1)


def test_with_nobody_eligible_just_then_the_first_worker_keeps_its_passes(world):
    first, second = routing(world, "fake", "other", settings="escalate_after = 1")
    first.play(s.wait_for_file(go := world.root / "go"), BLUE)
    first.play(GREEN)
    with world.calling() as call:
        id = start(world, call)
        second.sign_in(credits=True)
        go.touch()
        task = call("tasks/get", id=id, wait=True)
        assert (task["verdict"], task["passes"], task["former"], second.prompts()) == ("passed", 2, [], [])
        [refusal] = [step for step in call("tasks/explain", id=id)["story"] if "No worker was" in step["text"]]
        assert "other is not eligible: Past its plan's limits, it would spend paid credits." in refusal["detail"]


def test_it_goes_on_after_a_cancel_while_looking_and_after_a_crash_at_each_write_of_the_move(world):
    first, second = routing(world, "fake", "other", settings="escalate_after = 1")
    first.play(s.wait_for_file(go := world.root / "go"), BLUE)
    second.play(s.WAIT_FOR_CANCEL)
    second.play(GREEN)
    with world.calling() as call:
        id = start(world, call)
        second.sign_in(**{"quota/status": [s.wait_for_file(world.root / "never")]})
        go.touch()
        wait_until(lambda: "another worker" in str(call("tasks/get", id=id)["progress"]))
        stopped = call("work/cancel", id=id)["task"]
        assert (stopped["state"], stopped["former"], records(call)) == ("cancelled", [], {})
        second.sign_in()
        call("tasks/resume", id=id)
        wait_until(second.prompts)
    old = stopped["session"]
    assert f"splashdeck cancel {id}" in world.cli("exec", "--resume", old, "Meddle").err
    world.kill_daemon()
    with sqlite3.connect(world.data.database) as db:
        # As if the move's last write had been lost, and as if another move had got no further than its first.
        db.execute("UPDATE sessions SET body = json_set(body, '$.task', ?) WHERE id = ?", (id, old))
        copy = "json_set(body, '$.id', 'unreached', '$.opening', NULL)"
        db.execute(f"INSERT INTO sessions (id, body) SELECT 'unreached', {copy} FROM sessions WHERE id != ?", (old,))
    db.close()
    ran = world.cli("resume", id, "--json")
    assert (ran.code, ran.json["agent"], ran.json["passes"], len(first.prompts())) == (0, "other", 2, 1)
    owners = {session["id"]: session["task"] for session in world.cli("sessions", "list", "--json").json}
    assert owners == {old: None, ran.json["session"]: id}
