import pytest

from splashdeck.git.branches import branches, starting_point
from splashdeck.git.command import Git
from splashdeck.git.landing.target import Loose, Target
from splashdeck.model.places import Branch
from splashdeck.model.problems import DeckError
from tests.support.tasks import GREEN, outcome, run


@pytest.fixture
def release(world):
    world.git("switch", "-c", "release")
    tip = world.commit({"version.txt": "1\n"})
    world.git("switch", "main")
    return tip


def test_work_starts_from_the_chosen_branch_and_lands_there(world, release):
    world.play(GREEN)
    assert outcome(run(world, "--base", "release", "--apply", check="cat version.txt")) == (0, "applied", "passed")
    assert world.git("rev-parse", "release^") == release
    assert world.git("show", "release:colour.txt") == "colour = green"
    assert world.git("status", "--porcelain", "--branch") == "## main"

    world.git("tag", "v1", release)
    world.play(GREEN)
    tagged = run(world, "--base", "v1", "--apply")
    assert (tagged.code, "no branch to land on" in tagged.err) == (6, True)
    assert world.cli("exec", "Go", "--base", "release").code == 2


async def test_names_are_data_and_only_a_local_branch_is_a_target(world, release):
    git, main = Git(world.repo, world.env), world.git("rev-parse", "main")
    world.git("tag", "release", main)
    world.git("update-ref", "refs/remotes/origin/main", main)
    world.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    assert await branches(git) == [
        Branch("main", remote=False, checked_out=True),
        Branch("release", remote=False, checked_out=False),
        Branch("origin/main", remote=True, checked_out=False),
    ]
    assert await starting_point(git, "release") == (release, "release")
    for name in ("origin/main", "main~0", main[:8]):
        assert await starting_point(git, name) == (main, None)
    for name in ("--all", "-h", "", "^main", "main..release", "@{u}", "a\0b", "main:colour.txt"):
        with pytest.raises(DeckError, match="no branch, tag or commit"):
            await starting_point(git, name)


async def test_a_branch_in_use_elsewhere_moves_only_with_its_files(world, release):
    git, other = Git(world.repo, world.env), world.root / "other"
    tree = world.git("rev-parse", world.commit({"colour.txt": "green"}) + "^{tree}")
    commit = world.git("commit-tree", "-p", release, "-m", "Land", tree)

    async def land():
        await (await Target.find(git, "release", aside=True)).move(release, commit, "land", Loose())
        return commit

    world.git("worktree", "add", other, "release")
    (other / "colour.txt").write_text("unsaved")
    with pytest.raises(DeckError, match="in the way"):
        await land()
    world.git("restore", ".", cwd=other)
    world.git("-c", "sequence.editor=sed -i 1ibreak", "rebase", "-i", "HEAD^", cwd=other)
    with pytest.raises(DeckError, match="rebase"):
        await land()
    world.git("rebase", "--abort", cwd=other)
    assert await land() == world.git("rev-parse", "release")
    assert ((other / "colour.txt").read_text(), world.git("status", "--porcelain", cwd=other)) == ("green", "")
