from pathlib import Path

import pytest

from splashdeck.git import copying
from splashdeck.git.command import Git
from splashdeck.model.problems import DeckError


async def test_only_ignored_files_of_the_repository_are_copied_and_only_into_the_checkout(world, monkeypatch):
    repo, checkout, outside = world.repo, world.root / "checkout", world.root / "outside"
    outside.mkdir()
    (outside / "key.local").write_text("outside")
    (repo / "linked").symlink_to(outside)
    world.git("add", "linked")
    world.commit({"tracked.local": "committed"})
    world.commit({".gitignore": "*.local\n"})
    world.git("worktree", "add", "--detach", checkout)
    world.git("rm", "linked", "tracked.local")
    world.commit({".gitignore": "*.local\nnewly-ignored\n"})
    for name in (":odd [1].local", "conf/deep/run.local", "linked/a.local", "tracked.local", "newly-ignored", "loose"):
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_text("mine")
    (repo / "conf/deep/run.local").chmod(0o750)
    (repo / "out.local").symlink_to(outside / "key.local")
    (repo / "in.local").symlink_to("conf/deep/run.local")
    (repo / "away").symlink_to(outside)
    git, patterns = Git(repo, world.env), ("*.local", "con*", "linked", "newly-ignored", "loose", "away/key.local")

    for limit in ("MAX_BYTES", "MAX_FILES"):
        with monkeypatch.context() as patch, pytest.raises(DeckError, match="matches more than"):  # noqa: PT012
            patch.setattr(copying, limit, 2)
            await copying.copy_ignored(git, Path(), patterns, git.at(checkout))
    assert await copying.copy_ignored(git, Path(), patterns, git.at(checkout)) == [
        "Copied :odd [1].local",
        "Copied conf/deep/run.local",
        "Copied in.local",
        "Left out linked/a.local: its folder is a link, a file or a submodule here",
        "Left out newly-ignored: git does not ignore it here, so it would be landed",
        "Left out out.local: it links to something outside the repository's files",
        "Left out tracked.local: a file of that name is here already",
        "No ignored file matches loose",
        "No ignored file matches away/key.local",
    ]
    assert (checkout / "conf/deep/run.local").stat().st_mode & 0o777 == 0o750
    assert (checkout / "in.local").read_text() == "mine"
    assert world.git("status", "--porcelain", cwd=checkout) == ""
    assert [path.name for path in outside.iterdir()] == ["key.local"]
