import subprocess
from pathlib import Path

from tests.support import steps as s
from tests.support.landing import checked
from tests.support.tasks import GREEN, run


def test_a_landed_tasks_worktree_is_put_away_and_comes_back_when_the_session_goes_on(world):
    world.commit({".gitignore": "*.log\n"})
    task = checked(world, GREEN, s.shell("echo kept >agent.log"), apply=True)
    folder = Path(task["folder"])
    with world.calling() as call:
        assert [file["path"] for file in call("work/changes", id=task["id"], whole=True)["files"]] == ["colour.txt"]
        assert call("tasks/explain", id=task["id"])["task"] == call("work/apply", id=task["id"])
    assert (task["state"], folder.exists(), len(world.git("worktree", "list").split("\n"))) == ("applied", False, 1)

    world.play(s.shell("cp agent.log more.txt"), s.say("Done."))
    assert world.cli("exec", "--resume", task["session"], "More").code == 0
    assert [world.cli(verb, task["session"]).code for verb in ("verify", "apply")] == [0, 0]
    assert ((world.repo / "more.txt").read_text(), folder.exists()) == ("kept\n", True)


def test_a_worktree_stays_on_request_or_while_someone_is_in_it(world):
    kept, used = checked(world, apply=True, keep=True), checked(world, s.edit("a", "x"))
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, cwd=used["folder"]):
        world.call("work/apply", id=used["id"])
    assert [Path(task["folder"]).exists() for task in (kept, used)] == [True, True]


def test_with_history_off_a_worktree_goes_only_if_nothing_in_it_is_unlanded(world):
    world.commit({".gitignore": "*.log\n"})
    world.play(GREEN)
    gone = run(world, "--no-history", "--apply")
    assert (gone.code, Path(gone.json["folder"]).exists(), world.git("branch", "--list")) == (0, False, "* main")
    world.play(s.shell("echo x | tee new agent.log"), s.say("Done."))
    kept = run(world, "--no-history", "--apply")
    assert (kept.code, Path(kept.json["folder"], "agent.log").exists()) == (0, True)
