import subprocess
from pathlib import Path

from tests.support import steps as s
from tests.support.landing import checked, everything
from tests.support.world import wait_until


def test_exactly_the_verified_tree_lands_once_as_the_users_commit(world):
    base = world.commit({"other.txt": "one\n"})
    task = checked(world, s.edit("colour.txt", "green\n"), s.shell("git commit -qam Own; echo x > new; chmod +x new"))
    own_commit = world.git("rev-parse", task["branch"])
    (world.repo / "other.txt").write_text("my edit\n")
    (world.repo / "note.txt").write_text("my note\n")
    world.git("config", "branch.main.mergeOptions", "--squash")
    for _ in range(2):
        assert world.cli("apply", task["id"]).code == 0
    assert (
        world.git("log", "-1", "--format=%T %P %an %s")
        == f"{task['verification']['tree']} {base} Test User Make it green"
    )
    assert world.git("status", "--porcelain") == " M other.txt\n?? note.txt"
    assert world.git("for-each-ref", "--contains", own_commit)
    assert "+green" in world.cli("diff", task["id"]).out


def test_a_refusal_names_its_cause_and_changes_nothing(world):
    task = checked(world, s.edit("colour.txt", "colour = green\n"), s.edit("new.txt", "x"))
    work, base = Path(task["folder"], "new.txt"), world.git("rev-parse", "main")
    for change, named, mend in (
        ("git config merge.autoStash true; echo mine >colour.txt", "colour.txt has uncommitted", "git restore ."),
        ("echo new.txt >.gitignore; echo mine >new.txt", "new.txt is an ignored", "rm new.txt .gitignore"),
        ("git switch -c other", "Switch to main", "git switch main"),
        ("git rev-parse HEAD >.git/MERGE_HEAD", "A merge", "rm .git/MERGE_HEAD"),
        ("git -c sequence.editor='sed -i 1ibreak' rebase -i --root", "A rebase", "git rebase --abort"),
        ("git commit --amend -m Reworded", "no longer holds", f"git reset {base}"),
        (f"printf y >{work}", "changed since", f"printf x >{work}"),
        ("touch .git/index.lock", "index.lock", "rm .git/index.lock"),
    ):
        shell = {"shell": True, "cwd": world.repo, "env": world.env, "check": True}
        subprocess.run(change, **shell)
        before, result = everything(world), world.cli("apply", task["id"], "--json")
        assert (result.code, result.json["error"]["kind"], everything(world)) == (6, "refused", before), change
        assert named in result.err
        subprocess.run(mend, **shell)


def test_a_landing_that_was_made_but_not_recorded_is_recognised(world):
    task = checked(world)
    world.git("merge", world.git("commit-tree", "-p", "main", "-m", "Landed", task["verification"]["tree"]))
    assert world.cli("apply", task["id"], "--json").json["landing"]["commit"] == world.git("rev-parse", "main")
    assert world.git("rev-list", "--count", "main") == "2"


def test_failed_work_does_not_land(world):
    world.play(s.edit("colour.txt", "colour = blue\n"))
    before = everything(world)
    task = world.cli("run", "Go", "--verify", "false", "--apply", "--json")
    assert (task.code, world.cli("apply", task.json["task"], "--accept-suspect").code, everything(world)) == (
        4,
        6,
        before,
    )


def test_a_branch_of_the_users_that_the_agent_switched_to_is_not_moved(world):
    world.git("switch", "-c", "develop")
    tip = world.commit({"feature.txt": "x"})
    world.git("switch", "main")
    task = checked(world, s.shell("git switch -q develop"), s.edit("colour.txt", "green"))
    world.commit({"other.txt": "x"})
    assert [world.cli(verb, task["id"]).code for verb in ("verify", "apply")] == [0, 0]
    assert world.git("rev-parse", "develop") == tip


def test_a_landing_stands_even_if_the_worktree_cannot_follow(world):
    task = checked(world)
    Path(world.git("rev-parse", "--absolute-git-dir", cwd=task["folder"]), "index.lock").touch()
    assert world.cli("apply", task["id"]).code == 0
    assert "could not follow" in world.entries(task["session"], "notice")[0]["text"]


def test_with_no_branch_to_land_on_the_hint_carries_every_byte_over(world):
    world.git("switch", "--detach")
    task = checked(
        world, s.shell(r"printf 'caf\351\f\nAPI_KEY=abcdefgh\n' > a.txt; printf '\0\1' > b.bin"), s.say("Done.")
    )
    command = world.cli("apply", task["id"], "--json").json["error"]["hint"].partition("run: ")[2]
    assert command.partition(" |")[0] in world.cli("diff", task["id"]).err
    subprocess.run(command, shell=True, cwd=world.repo, env=world.env, check=True)
    world.git("add", "--all")
    assert world.git("write-tree") == task["verification"]["tree"]


def test_run_reports_a_landing_that_it_was_refused(world):
    world.play(s.edit("new.txt", "green"))
    (world.repo / "new.txt").write_text("mine")
    result = world.cli("run", "Go", "--verify", "true", "--apply", "--json")
    assert (result.code, result.json["verdict"], result.json["error"]["kind"]) == (6, "passed", "refused")


def test_stopping_the_daemon_lets_a_landing_finish(world):
    task, landing, go = checked(world), world.root / "landing", world.root / "go"
    (world.repo / ".git/info/attributes").write_text("colour.txt filter=slow\n")
    world.git("config", "filter.slow.smudge", f"touch {landing}; until test -e {go}; do sleep 0.05; done; cat")
    applying = world.start("apply", task["id"])
    wait_until(landing.exists)
    stopping = world.start("stop")
    wait_until(lambda: not world.data.address.exists())
    go.touch()
    assert [world.finish(process).code for process in (applying, stopping)] == [0, 0]
    assert world.cli("status", task["id"], "--json").json["state"] == "applied"
