from pathlib import Path

from tests.support.landing import checked, everything
from tests.support.tasks import GREEN


def test_the_branch_moves_back_until_it_is_pushed_and_the_work_can_land_again(world):
    task = checked(world)
    (world.repo / "note.txt").write_text("mine")
    before = everything(world)
    assert world.cli("undo", task["id"]).code == 6
    world.call("work/apply", id=task["id"])
    (world.repo / "colour.txt").write_text("mine")
    refusal = world.cli("undo", task["id"])
    assert (refusal.code, "colour.txt has uncommitted changes" in refusal.err) == (6, True)
    world.git("restore", "colour.txt")
    assert ("moving the branch back" in world.cli("undo", task["id"]).out, everything(world)) == (True, before)
    again = world.call("work/undo", id=task["id"])
    assert (again["state"], again["verdict"], everything(world)) == ("finished", "passed", before)

    landed = world.call("work/apply", id=task["id"])["landing"]["commit"]
    world.git("update-ref", "refs/remotes/origin/main", landed)
    assert world.call("work/undo", id=task["id"])["undone"]["revert"] == world.git("rev-parse", "main")
    assert world.git("log", "-1", "--format=%P %s") == f'{landed} Revert "Make it green"'
    assert everything(world)[::2] == before[::2]

    world.call("work/apply", id=task["id"])
    world.commit({"later.txt": "x"})
    world.call("work/undo", id=task["id"])
    assert (world.repo / "colour.txt").read_text() == "colour = red\n"
    world.call("work/apply", id=task["id"])
    assert world.git("show", "--format=", "--name-only") == "colour.txt"

    world.commit({"colour.txt": "colour = lime\n"})
    before, refusal = everything(world), world.cli("undo", task["id"])
    assert (refusal.code, "in colour.txt" in refusal.err, everything(world)) == (6, True, before)


def test_included_changes_land_with_the_work_and_come_back_uncommitted(world):
    world.commit({"staged.txt": "0\n", "edited.txt": "0\n"})
    for name in ("staged.txt", "edited.txt", "colour.txt"):
        (world.repo / name).write_text("mine\n")
    world.git("add", "staged.txt")
    task = checked(world, GREEN, check="grep mine edited.txt", changes="include", allowed=["colour.txt"])
    (world.repo / "edited.txt").write_text("mine, and more\n")
    refusal = world.cli("apply", task["id"])
    assert (refusal.code, "edited.txt has uncommitted changes" in refusal.err) == (6, True)
    (world.repo / "edited.txt").write_text("mine\n")

    for name in ("", "other.txt", "colour.txt"):
        if name:
            (world.repo / name).write_text("mine\n")
            world.git("add", name)
            world.git("commit", "-m", "Meanwhile", "--", name)
        before, landed = everything(world), world.call("work/apply", id=task["id"])
        assert (landed["verification"]["changed"], world.git("status", "--porcelain")) == (["colour.txt"], "")
        assert world.git("log", "-1", "--format=%T %P") == f"{landed['landing']['tree']} {before[1].split()[0]}"
        world.call("work/undo", id=task["id"])
        assert everything(world) == before
    assert Path(task["folder"], "colour.txt").read_text() == "colour = green\n"
