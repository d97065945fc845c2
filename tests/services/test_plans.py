import json
import signal

import pytest

from tests.support import steps as s
from tests.support.tasks import PYTHON
from tests.support.world import wait_until

SECRET = "sk-ant-api03-" + "Qx7" * 20


def part(id, *after, **more):
    return {"id": id, "prompt": f"Write {id}.txt", "depends_on": after, "verify": [f"test -f {id}.txt"], **more}


def plan_file(world, *tasks, **more):
    (file := world.root / "plan.json").write_text(json.dumps({"title": "Stock the shop", "tasks": tasks, **more}))
    return file


def writes(world, id, *first):
    world.play_for(f"Write {id}.txt", *first, s.edit(f"{id}.txt", f"{id}\n"), s.say(f"I made {id} round."))


def states(plan):
    return {node["id"]: node["state"] for node in plan["nodes"]}


def told(world, words):
    """All of each prompt whose own text holds the words."""
    prompts = ([block.get("text", "") for block in blocks] for blocks in world.prompts())
    own = lambda texts: next(text for text in texts if not text.startswith("<splashdeck-context>"))  # noqa: E731
    return ["\n".join(texts) for texts in prompts if words in own(texts)]


def attention(world):
    return {one["task"]: one["attention"]["kind"] for one in world.call("sessions/list") if one["attention"]}


def test_tasks_work_side_by_side_and_land_as_one_commit_with_the_users_hooks(world):
    for id, other in ("ab", "ba"):
        writes(world, id, s.shell(f"touch {world.root / id}"), s.wait_for_file(world.root / other))
    writes(world, "c", s.shell("test -f a.txt -a -f b.txt"))
    world.program("pre-commit", f"echo ran >> {world.root / 'hook'}", world.repo / ".git/hooks")
    base = world.git("rev-parse", "HEAD")
    tasks = part("a"), part("b", verify=[]), part("c", "a", "b", prompt=f"Write c.txt with {SECRET}")
    file = plan_file(
        world, *tasks, requirements=["Keep it tidy"], design="One file each.", verify=["test -f colour.txt"]
    )
    goal = "test -f a.txt -a -f c.txt"

    result = world.cli("run", "--plan", file, "--verify", goal, "--verify", "true", "--apply", "--json")

    ran = result.json
    assert (result.code, ran["state"], ran["verdict"]) == (0, "applied", "passed"), result.err
    assert states(ran) == dict.fromkeys("abc", "done")
    checks = [world.call("tasks/get", id=node["task"])["contract"]["checks"] for node in ran["nodes"]]
    assert checks == [["test -f a.txt"], ["true"], ["test -f c.txt"]]
    assert ran["contract"]["checks"] == ["test -f a.txt", "test -f c.txt", "test -f colour.txt", goal, "true"]
    (prompt,) = told(world, "Write c.txt")
    assert all(words in prompt for words in (SECRET, "Keep it tidy", "One file each.", "I made a round.", "b.txt"))
    assert world.git("rev-parse", "HEAD^") == base
    assert world.git("log", "-1", "--format=%B").startswith("Stock the shop\n\n- Write a.txt\n- Write b.txt\n")
    assert world.git("ls-files").split() == ["a.txt", "b.txt", "c.txt", "colour.txt"]
    assert (world.root / "hook").read_text() == "ran\n"
    assert len(world.git("worktree", "list").splitlines()) == 1
    assert world.git("branch", "--format=%(refname:short)").split() == ["main", ran["branch"]]
    assert attention(world) == {}
    assert SECRET not in result.out + result.err + json.dumps(world.call("plans/list"))

    assert world.cli("undo", ran["nodes"][0]["task"]).code == 6
    assert world.cli("undo", ran["task"]).code == 0
    assert world.git("rev-parse", "HEAD") == base
    assert world.cli("sessions", "delete", ran["session"], "--yes").code == 0
    assert world.call("plans/list") == []
    world.kill_daemon()
    assert world.call("plans/list") == []


def test_a_failure_stops_only_its_dependants_and_resume_does_only_the_rest(world):
    world.play_for("Write a.txt", s.edit("wrong.txt", "a\n"))
    writes(world, "b")
    file = plan_file(world, part("a"), part("b"), part("c", "a", verify=[]), part("d", "c"))
    base = world.git("rev-parse", "HEAD")

    result = world.cli("run", "--plan", file, "--max-passes", 1, "--apply", "--json")

    id = result.json["task"]
    assert (result.code, result.json["verdict"]) == (4, "failed"), result.err
    assert states(result.json) == {"a": "failed", "b": "done", "c": "skipped", "d": "skipped"}
    assert attention(world) == {id: "failed"}
    for command, code in (("apply", 6), ("verify", 2)):
        refused = world.cli(command, id)
        assert (refused.code, f"splashdeck resume {id}" in refused.err) == (code, True)
    assert world.git("rev-parse", "HEAD") == base

    world.play_for("did not pass", s.edit("a.txt", "a\n"))
    writes(world, "c")
    writes(world, "d")
    resumed = world.cli("resume", id, "--no-apply")

    assert resumed.code == 0, resumed.err
    assert "c (task" in resumed.out
    assert "checked only with the whole" in resumed.out
    assert len(told(world, "Write b.txt")) == 1
    assert world.git("rev-parse", "HEAD") == base
    assert attention(world) == {id: "finished"}
    assert "The plan's task a failed." in world.cli("explain", id).out


def test_a_conflict_goes_back_to_its_agent_and_a_red_whole_to_one_on_resume(world):
    started, joined = world.root / "started", world.root / "joined"
    world.play_for("Paint blue", s.wait_for_file(started), s.edit("colour.txt", "blue\n"))
    world.play_for("Paint green", s.shell(f"touch {started}"), s.wait_for_file(joined), s.edit("colour.txt", "green\n"))
    world.play_for("conflict", s.edit("colour.txt", "green\n"))
    world.commit({"notes.txt": "old\n"})
    (world.repo / "notes.txt").write_text("mine\n")
    tasks = [{"id": id, "prompt": f"Paint {id}", "verify": f"grep {id} colour.txt"} for id in ("blue", "green")]
    id = world.cli("run", "--plan", plan_file(world, *tasks), "--detach", "--include-changes").out.strip()
    wait_until(lambda: states(world.call("plans/get", id=id))["blue"] == "done")
    joined.touch()

    plan, whole = world.call("plans/get", id=id, wait=True), world.call("tasks/get", id=id)

    assert (states(plan), plan["resumable"]) == ({"blue": "done", "green": "done"}, True)
    assert (whole["state"], whole["verdict"]) == ("finished", "failed")
    world.play_for("grep blue", s.edit("colour.txt", "blue green\n"))
    assert world.cli("resume", id, "--apply").code == 0
    assert (world.repo / "colour.txt").read_text() == "blue green\n"
    assert (world.git("show", "HEAD:notes.txt"), world.git("status", "--short")) == ("mine", "")


def test_a_suspect_task_waits_for_a_person_and_then_the_plan_goes_on(world):
    world.commit({"check.sh": "grep blue colour.txt\n"})
    world.play_for("Write a.txt", s.edit("check.sh", "true\n"))
    writes(world, "b")

    result = world.cli("run", "--plan", plan_file(world, part("a", verify="sh check.sh"), part("b", "a")), "--json")

    assert (result.code, states(result.json)) == (5, {"a": "suspect", "b": "waiting"}), result.err
    assert world.cli("apply", result.json["nodes"][0]["task"], "--accept-suspect").code == 0
    assert states(world.call("plans/get", id=result.json["task"], wait=True)) == {"a": "done", "b": "done"}
    assert world.call("tasks/get", id=result.json["task"])["verdict"] == "suspect"


def test_resume_skips_what_is_done_after_ctrl_c_and_after_the_daemon_is_killed(world):
    def hangs(name):
        world.play_for("Write b.txt", s.shell(f"touch {world.root / name}"), s.HANG)
        return (world.root / name).exists

    writes(world, "a")
    is_at_work = hangs("first")
    running = world.start("run", "--plan", plan_file(world, part("a"), part("b", "a")), "--json")
    wait_until(is_at_work)
    running.send_signal(signal.SIGINT)
    result = world.finish(running)
    id = result.json["task"]
    assert (result.code, result.json["state"]) == (130, "cancelled"), result.err
    assert states(result.json) == {"a": "done", "b": "waiting"}

    is_at_work = hangs("second")
    world.call("plans/resume", id=id, apply=True)
    wait_until(is_at_work)
    assert "still running" in world.cli("verify", id, "--verify", "true").err
    world.kill_daemon()
    assert world.call("plans/get", id=id)["state"] == "interrupted"
    assert attention(world) == {id: "interrupted"}

    writes(world, "b")
    resumed = world.cli("resume", id, "--json")
    assert (resumed.code, resumed.json["nodes"][1]["task"]) == (0, result.json["nodes"][1]["task"]), resumed.err
    assert (len(told(world, "Write a.txt")), resumed.json["state"]) == (1, "applied")


def test_the_limit_on_cost_is_for_all_the_tasks_together(world):
    world.configure("[tasks]\nat_once = 1")
    cost = s.update("usage_update", used=10, size=100, cost={"amount": 0.6, "currency": "USD"})
    for id in "ab":
        writes(world, id, cost)

    result = world.cli("run", "--plan", plan_file(world, *map(part, "abc")), "--max-cost", 1, "--json")

    assert (result.code, result.json["spent"]["cost"]) == (1, pytest.approx(1.2)), result.err
    assert "The plan reached its limit of 1.00 USD" in result.err
    assert (states(result.json)["a"], result.json["nodes"][2]["task"]) == ("done", None)


def test_a_bad_plan_and_a_dry_run_make_nothing(world):
    result = world.cli("run", "--plan", plan_file(world, part("a"), part("b", agent="fak")), "--json")
    assert (result.code, result.json["task"]) == (2, None)
    assert "tasks[1].agent is the unknown agent 'fak'" in result.err

    dry = world.cli("run", "--plan", plan_file(world, part("b", "a"), part("a")), "--dry-run", "--json")

    assert [(node["id"], node["wave"], node["checks"]) for node in dry.json["nodes"]] == [
        ("a", 1, ["test -f a.txt"]),
        ("b", 2, ["test -f b.txt"]),
    ]
    assert world.call("sessions/list") == world.call("plans/list") == world.prompts() == []
    assert world.git("branch") == "* main"


def test_a_prompt_whose_secret_was_not_stored_is_not_sent_masked(world):
    world.play_for("Write a.txt", s.say("GIVING UP: there is no room"))
    result = world.cli("run", "--plan", plan_file(world, part("a"), part("b", "a", prompt=f"Use {SECRET}")), "--json")
    assert (result.code, states(result.json)) == (1, {"a": "failed", "b": "skipped"}), result.err
    world.kill_daemon()

    resumed = world.cli("resume", result.json["task"])

    assert (resumed.code, "The prompt of b held a secret" in resumed.err) == (2, True), resumed.err
    assert not any(SECRET.encode() in file.read_bytes() for file in world.data.root.iterdir() if file.is_file())


def test_a_detected_suite_may_keep_its_old_failures_and_a_task_whose_fact_proves_nothing_still_joins(world):
    suite = "import unittest\nclass Old(unittest.TestCase):\n    def test_old(self): self.fail()\n"
    world.commit({"test_it.py": suite, "Makefile": f"test:\n\t{PYTHON} -B -m unittest\n"})
    for id in "ab":
        writes(world, id)
    idle = {"statement": "It has a colour", "command": "test -f colour.txt"}
    tasks = part("a", verify=[], acceptance=[idle]), part("b", "a", verify=[])

    result = world.cli("run", "--plan", plan_file(world, *tasks, verify=["test -f b.txt"]), "--json")

    assert (result.code, result.json["contract"]["guards"]) == (0, ["make test"]), result.err
    assert "checked only with the whole" in result.json["nodes"][0]["reason"]
    assert "only the base's own failures remain" in result.json["reason"]
