"""A worktree that is put away comes back the same, whatever git and the user do meanwhile."""

import os
import random
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from splashdeck.git.command import Git
from splashdeck.model.problems import DeckError
from splashdeck.services.archive.losses import losses_of
from splashdeck.services.archive.mending import mend
from splashdeck.services.archive.shelf import Shelf

NAMES = ["colour.txt", "a/b.txt", "a/kept.txt", "dos.txt", "-n", "new\nline", "caf\udce9", ".env", "out/log", "x.up"]


@pytest.fixture
def shelf(world):
    world.commit({".gitignore": ".env\nout/\nnode_modules/\nvenv/\n", "a/kept.txt": "kept\n", "package.json": "{}"})
    root = world.root / "worktrees/one"
    world.git("worktree", "add", "-b", "work", root)
    return Shelf(Git(world.repo, world.env), root, world.root / "archives")


def sh(world, folder, line, *arguments, check=True):
    command = ["sh", "-ec", line, "sh", *arguments]
    return subprocess.run(command, cwd=folder, env=world.env, capture_output=True, check=check).stdout


def everything(world, root):
    found = {}
    for parent, folders, names in os.walk(root):
        for path in (Path(parent, name) for name in (*folders, *names)):
            mode = path.lstat().st_mode
            found[path] = mode, path.readlink() if stat.S_ISLNK(mode) else stat.S_ISREG(mode) and path.read_bytes()
    return found, sh(world, root, "git ls-files -vsz; git rev-parse HEAD --symbolic-full-name HEAD; git reflog")


def sweep(world):
    sh(world, world.repo, "git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now")


async def restore(shelf):
    await shelf.bring_back()
    await shelf.clear()


def change(world, root, dice):
    name, data = dice.choice(NAMES), dice.choice([b"", b"one\r\ntwo\n", dice.randbytes(40)])
    path = root / name
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    if (kind := dice.choice(["file"] * 4 + ["link", "gone"])) == "file":
        path.write_bytes(data)
        path.chmod(dice.choice([0o644, 0o600, 0o755, 0o444]))
    elif kind == "link":
        path.symlink_to(dice.choice(["nowhere", "a", str(world.repo)]))
    steps = [
        *['git add -f -- "$1"', 'git add -f -- "$1"; git commit -m More'] * 3,
        'git add -N -- "$1"',
        'git rm --cached -f -- "$1"',
        'git update-index --assume-unchanged -- "$1"',
        'git update-index --skip-worktree -- "$1"',
        "git update-index --split-index",
        "git switch --detach",
        "git write-tree",
        "git reset --soft HEAD~",
        "mkdir -p -m 700 empty/too",
        "git init nested; cd nested; git commit --allow-empty -m Nested",
    ]
    sh(world, root, dice.choice(steps), name, check=False)


async def test_any_changes_come_back_with_the_same_bytes_modes_index_and_head(world, shelf):
    settings = "[core]\nautocrlf = true\nfileMode = false\n[status]\nshowUntrackedFiles = no\n"
    with (world.repo / ".git/config").open("a") as config:
        config.write(settings + '[filter "up"]\nclean = tr a-z A-Z\n')
    (world.repo / ".git/info/attributes").write_text("*.up filter=up\n")
    dice = random.Random(7)
    for _ in range(10):
        for _ in range(8):
            change(world, shelf.root, dice)
        before = everything(world, shelf.root)
        await shelf.put_away(None)
        assert (shelf.root.exists(), world.git("worktree", "list").count("\n")) == (False, 0)
        sweep(world)
        await restore(shelf)
        assert everything(world, shelf.root) == before
        world.git("fsck", "--no-dangling", cwd=shelf.root)
    assert (world.git("for-each-ref", "refs/splashdeck"), shelf.folder.exists()) == ("", False)


async def test_no_setting_of_gits_changes_what_is_listed_as_unsaved(world, shelf):
    world.commit({"x.up": "SAME\n", "dos.txt": "one\n"}, shelf.root)
    sh(
        world,
        shelf.root,
        r"""git switch --detach; git commit --allow-empty -m Detached; git mv package.json moved.json
        echo same > x.up; printf 'one\r\n' > dos.txt; echo 'colour = tan' > colour.txt; echo edit > a/kept.txt
        echo new > new.txt; echo secret > .env; chmod +x .gitignore""",
    )
    plain = (await losses_of(shelf)).goes
    assert {loss.what: len(loss.items) for loss in plain} == {
        "Uncommitted and ignored files": 7,
        "Staged changes": 2,
        "Commits on no branch": 1,
    }
    (world.root / "ignored").write_text("*\n")
    (world.repo / ".git/info/attributes").write_text("*.up filter=up\n")
    with (world.home / ".gitconfig").open("a") as config:
        config.write(
            f"""[core]\nautocrlf = true\nignoreStat = true\nignoreCase = true\nexcludesFile = {world.root}/ignored
            [status]\nshowUntrackedFiles = no\n[diff]\nrenames = copies\nignoreSubmodules = all\n[color]\nui = always
            [log]\ndecorate = full\n[i18n]\nlogOutputEncoding = UTF-16\n[safe]\nbareRepository = explicit
            [filter "up"]\nclean = tr a-z A-Z\n"""
        )
    sh(world, shelf.root, "git update-index --assume-unchanged colour.txt; git update-index --skip-worktree a/kept.txt")
    assert (await losses_of(shelf)).goes == plain


async def test_an_archive_whose_folder_was_deleted_gives_back_all_that_git_held(world, shelf):
    sh(world, shelf.root, "git switch --detach; git commit --allow-empty -m Detached; echo staged > s; git add s")
    before = everything(world, shelf.root)
    await shelf.put_away(None)
    shutil.rmtree(world.root / "archives")
    sweep(world)
    await shelf.put_away(None)
    await shelf.bring_back()
    assert "had vanished" in await mend(shelf.git, shelf.root, "work", "main")
    await shelf.clear()
    assert (everything(world, shelf.root), list(world.repo.glob(".git/splashdeck*"))) == (before, [])


async def test_only_marked_caches_and_committed_bytes_are_left_out(world, shelf):
    mine = [".env", "venv/notes.txt", "venv/pyvenv.cfg", "a/node_modules/.package-lock.json"]
    for name in (*mine, "node_modules/.package-lock.json"):
        (shelf.root / name).parent.mkdir(exist_ok=True)
        (shelf.root / name).write_text("x")
    listed = {loss.what: loss.items for loss in (await losses_of(shelf)).goes}
    assert listed == {"Uncommitted and ignored files": tuple(mine), "Caches": ("node_modules",)}
    await shelf.put_away(None)
    kept = {str(path.relative_to(shelf.files)) for path in shelf.files.rglob("*") if path.is_file()}
    assert kept == {".git", *mine}


async def test_detached_submodule_and_inner_worktree_commits_are_listed_and_survive(world, shelf):
    sh(world, world.root, "git init -q library; git -C library commit --allow-empty -m First")
    sh(
        world,
        shelf.root,
        """git switch --detach; git -c protocol.file.allow=always submodule add "$1" lib
        git -C lib commit --allow-empty -m Inner; git add lib; git commit -m Detached
        git worktree add --detach out/inner; cd out/inner; echo staged > s; git add s; rm s""",
        world.root / "library",
    )
    await shelf.put_away(None)
    sweep(world)
    listed = {loss.what: [item[8:] for item in loss.items] for loss in (await losses_of(shelf)).goes}
    assert (listed["Commits on no branch"], listed["Unpushed commits of the submodule lib"]) == (
        ["Detached"],
        ["Inner"],
    )
    await restore(shelf)
    shown = "git log -1 --format=%s; git -C lib log -1 --format=%s; git -C out/inner show :s"
    assert sh(world, shelf.root, shown) == b"Detached\nInner\nstaged\n"


@pytest.mark.parametrize(
    ("meanwhile", "branch"),
    [
        ("git branch -D work", "work"),
        ("git branch -f work main", "work-restored"),
        ("git switch work", "work-restored"),
    ],
)
async def test_a_rebase_goes_on_and_moves_no_branch_of_the_users(world, shelf, meanwhile, branch):
    world.commit({"colour.txt": "green\n"}, shelf.root)
    world.commit({"later.txt": "later\n"}, shelf.root)
    world.commit({"colour.txt": "blue\n"})
    sh(world, shelf.root, "echo stashed >> a/kept.txt; git rebase --autostash main", check=False)
    await shelf.put_away(None)
    sh(world, world.repo, meanwhile)
    sweep(world)
    users = world.git("for-each-ref", "refs/heads/work")
    await restore(shelf)
    assert world.git("status", "--porcelain", cwd=shelf.root) == "UU colour.txt"
    sh(world, shelf.root, "git commit -am Both; GIT_EDITOR=true git rebase --continue")
    after = sh(world, shelf.root, "git branch --show-current; cat later.txt a/kept.txt").decode()
    assert after == f"{branch}\nlater\nkept\nstashed\n"
    assert branch == "work" or world.git("for-each-ref", "refs/heads/work") == users


async def test_a_crash_at_any_step_loses_nothing(world, shelf, monkeypatch):
    class CrashError(Exception):
        pass

    def failing(real):
        def step(path, *arguments, **options):
            nonlocal left
            if (left := left - 1) == 0:
                raise CrashError
            return real(path, *arguments, **options)

        return step

    sh(world, shelf.root, "echo staged > colour.txt; git add -u; echo unstaged > colour.txt; echo secret > .env")
    sh(world, shelf.root, "git rm -q package.json a/kept.txt")
    before, left = everything(world, shelf.root), 0
    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(Path, name, failing(getattr(Path, name)))
    for steps in range(1, 30):
        left = steps
        try:
            await shelf.put_away(None)
            await restore(shelf)
            break
        except CrashError:
            sh(world, world.repo, "git worktree prune; git gc -q --prune=now")
            await restore(shelf)
        assert everything(world, shelf.root) == before
    assert 8 < steps < 29
    left = 0  # Nothing fails while the test is cleared up.


async def test_nothing_moves_if_git_fails_or_the_place_is_taken(world, shelf):
    index = world.repo / ".git/worktrees/one/index"
    whole = index.read_bytes()
    index.write_text("damaged")
    with pytest.raises(DeckError, match="git rev-list failed"):
        await shelf.put_away(None)
    assert "colour.txt" in (await losses_of(shelf)).goes[0].items
    index.write_bytes(whole)
    await shelf.put_away(None)
    sh(world, world.root, 'mkdir "$1"; echo new > "$1/new"', shelf.root)
    with pytest.raises(DeckError, match="holds files"):
        await shelf.bring_back()
    assert [path.name for path in shelf.root.iterdir()] == ["new"]


async def test_an_archive_lists_a_deleted_branchs_commits_and_asks_for_a_moved_repository(world, shelf):
    world.commit({"new.txt": "new\n"}, shelf.root)
    shutil.rmtree(world.repo / ".git/worktrees/one/logs")
    await shelf.put_away(None)
    world.git("branch", "-D", "work")
    assert [loss.what for loss in (await losses_of(shelf)).goes] == ["Commits on no branch"]
    world.repo.rename(world.root / "moved")
    with pytest.raises(DeckError, match="repository is no longer at"):
        await shelf.bring_back()


async def test_mending_keeps_every_file_and_what_was_staged(world, shelf):
    sh(world, shelf.root, "echo staged > colour.txt; git add -u")
    shutil.rmtree(shelf.root)
    assert "had vanished" in await mend(shelf.git, shelf.root, "work", "main")
    assert world.git("status", "--porcelain", cwd=shelf.root) == "M  colour.txt"
    shutil.rmtree(world.repo / ".git/worktrees")
    (shelf.root / "a/kept.txt").unlink()
    assert "as they were" in await mend(shelf.git, shelf.root, "work", "main")
    assert world.git("status", "--porcelain", "-b", cwd=shelf.root) == "## work\n D a/kept.txt\n M colour.txt"
    shutil.rmtree(shelf.root)
    sweep(world)
    assert "from the branch work" in await mend(shelf.git, shelf.root, "work", "main")
    assert world.git("status", "--porcelain", "-b", cwd=shelf.root) == "## work"
