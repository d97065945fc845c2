import itertools
import os
import shutil
import subprocess
import sys

import pytest

from splashdeck.git.command import Git
from splashdeck.git.landing.journal import settle_all
from splashdeck.git.landing.target import Loose, Target
from splashdeck.model.landings import Refused
from splashdeck.model.problems import DeckError
from tests.support.landing import everything, files_of, litter, wrap_git

START = "mkdir dir keep; echo 1 | tee gone mode kind dir/inner keep/mine staged edited >/dev/null; git add -A"
WORK = r"""
    echo green >colour.txt; rm gone kind; chmod +x mode; ln -s colour.txt link; rm -r dir; echo file >dir
    mkdir -p kind new/deep; echo 2 >kind/inner; echo 2 >new/deep/file; echo 2 >"$(printf 'caf\351 *\n.txt')"; git add -A
"""
MINE = "echo mine >staged; git add staged; echo more >>staged; echo mine | tee edited keep/note >/dev/null"


def sh(world, script):
    subprocess.run(["sh", "-ec", script], cwd=world.repo, env=world.env, check=True, capture_output=True)


def ends(world, start=START, work=WORK):
    """Two commits, with main at the first."""
    sh(world, f"{start}\ngit commit -qm Start --allow-empty; git switch -qc work\n{work}\ngit commit -qm Work")
    world.git("switch", "-q", "main")
    return world.git("rev-parse", "main", "work").split()


async def move(world, old, new, env=None):
    return await Target(Git(world.repo, world.env | (env or {})), "refs/heads/main").move(old, new, "land", Loose())


def as_git_would(world, new):
    before = everything(world)
    shutil.copytree(world.repo, kept := world.root / "kept", symlinks=True)
    world.git("status")
    world.git("merge", "-q", "--ff-only", new)
    after = everything(world)

    def reset():
        shutil.rmtree(world.repo)
        shutil.copytree(kept, world.repo, symlinks=True)

    reset()
    return before, after, reset


async def test_a_move_gives_what_git_would_and_can_be_made_backwards(world):
    attributes = "echo '*.bat eol=crlf' >.gitattributes; echo 1 >run.bat; git add -A; mkdir module"
    module = f"git update-index --add --cacheinfo 160000,{world.git('rev-parse', 'HEAD')},module"
    old, new = ends(world, work=f"{WORK}\n{attributes}\n{module}")
    sh(world, MINE)
    before, after, _ = as_git_would(world, new)
    assert (await move(world, old, new), everything(world), litter(world)) == ((), after, [])
    assert (world.repo / "run.bat").read_bytes() == b"1\r\n"
    assert world.git("diff-files", "--name-only").split() == ["edited", "staged"]
    assert (await move(world, new, old), everything(world)) == ((), before)


async def test_whatever_of_the_users_is_in_the_way_is_named_and_nothing_changes(world):
    old, new = ends(world)
    *_, reset = as_git_would(world, new)
    for change, told in {
        "echo mine >colour.txt": "colour.txt has uncommitted changes",
        "echo mine >gone": "gone has uncommitted changes",
        "chmod +x colour.txt": "colour.txt has uncommitted changes",
        "rm colour.txt": "colour.txt has been deleted",
        "git update-index --assume-unchanged colour.txt; echo mine >colour.txt": "colour.txt has uncommitted changes",
        "git update-index --skip-worktree colour.txt; echo mine >colour.txt": "colour.txt has uncommitted changes",
        "echo x >colour.txt; git add colour.txt; git show HEAD:colour.txt >colour.txt": "colour.txt has staged changes",
        "echo mine >link": "link is not tracked",
        "echo link >.git/info/exclude; echo mine >link": "link is an ignored file",
        "echo '*.log' >.git/info/exclude; echo mine >dir/my.log": "dir/my.log is an ignored file",
        "echo mine >new": "new is not tracked",
        "ln -s keep new": "new is not tracked",
        "echo mine >new; git add new; rm new": "new has staged changes",
    }.items():
        reset()
        sh(world, change)
        before = everything(world)
        with pytest.raises(Refused) as refusal:
            await move(world, old, new)
        assert (refusal.value.problem.detail, everything(world), litter(world)) == (told, before, []), change


async def test_a_sparse_checkout_stays_sparse(world):
    old, new = ends(world, work="echo 2 | tee dir/inner keep/mine; git add -A")
    world.git("sparse-checkout", "set", "--cone", "keep")
    _, after, _ = as_git_would(world, new)
    await move(world, old, new)
    assert (everything(world), "dir" in files_of(world.repo)) == (after, False)


async def test_a_filter_that_fails_or_a_branch_that_has_moved_changes_nothing(world):
    old, new = ends(world)
    before = everything(world)
    sh(world, "echo 'dir filter=bad' >.git/info/attributes; git config filter.bad.smudge 'echo Offline >&2; false'")
    sh(world, "git config filter.bad.required true; git config filter.bad.clean cat")
    with pytest.raises(Refused) as refusal:
        await move(world, old, new)
    assert ("Offline" in refusal.value.problem.detail, everything(world), litter(world)) == (True, before, [])

    (world.repo / ".git/info/attributes").unlink()
    other = world.git("commit-tree", "-p", old, "-m", "Meanwhile", f"{old}^{{tree}}")
    env = wrap_git(world, f'case "$*" in *update-ref*) /usr/bin/git -C {world.repo} update-ref HEAD {other}; esac')
    with pytest.raises(Refused, match="could not move main"):
        await move(world, old, new, env)
    assert (everything(world)[::2], world.git("rev-parse", "main"), litter(world)) == (before[::2], other, [])


def counting(world, number, then):
    count = world.root / "count"
    count.write_text("0")
    return wrap_git(world, f"read n <{count}; echo $((n+1)) >{count}; if [ $n = {number} ]; then {then}; fi")


MOVER = """
import asyncio, os, sys
from pathlib import Path
from splashdeck.git.command import Git
from splashdeck.git.landing.target import Loose, Target
for line in sys.stdin:
    if not (child := os.fork()):
        asyncio.run(Target(Git(Path(sys.argv[1]), os.environ), "refs/heads/main").move(*line.split(), "land", Loose()))
        os._exit(0)
    print(os.waitpid(child, 0)[1], flush=True)
"""
# The mover's own children first, so that not even its guardian is left: as when the power fails.
KILL_ALL = "for p in $(cat /proc/$PPID/task/*/children); do [ $p = $$ ] || kill -9 $p; done; kill -9 $PPID $$"


@pytest.fixture
def mover(world):
    """Makes a move in a process of its own, and gives whether that was killed."""
    command, env = [sys.executable, "-c", MOVER, world.repo], world.env | wrap_git(world, "")
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def moving(old, new):
            print(old, new, file=process.stdin, flush=True)
            return int(process.stdout.readline()) == 9

        yield moving


async def test_sigkill_at_each_step_leaves_everything_before_or_everything_after(world, mover):
    old, new = ends(world)
    sh(world, MINE)
    before, after, reset = as_git_would(world, new)
    found = []
    for number in itertools.count():
        reset()
        counting(world, number, KILL_ALL)
        if not mover(old, new):
            break
        await settle_all(Git(world.repo, world.env))
        assert (everything(world) in (before, after), litter(world)) == (True, []), number
        found.append(everything(world) == after)
    assert (found == sorted(found), set(found)) == (True, {False, True})

    for number in range(len(found)):
        reset()
        try:
            await move(world, old, new, counting(world, number, "kill -9 $$"))
            expected = after
        except DeckError:
            expected = before
        assert (everything(world), litter(world)) == (expected, []), number


async def test_after_a_crash_only_our_locks_go_and_what_the_user_has_edited_stays(world, mover):
    old, new = ends(world)
    before, after, reset = as_git_would(world, new)
    git, folder = Git(world.repo, world.env), world.repo / ".git"
    locks = f"echo {new} >{folder}/refs/heads/main.lock; : >{folder}/HEAD.lock"
    wrap_git(world, f'case "$*" in *update-ref*) {locks}; {KILL_ALL}; esac')
    assert mover(old, new)
    await settle_all(git)
    assert (everything(world), litter(world)) == (before, [])

    reset()
    wrap_git(world, f'case "$*" in *update-ref*) /usr/bin/git "$@"; {KILL_ALL}; esac')
    assert mover(old, new)
    sh(world, "echo mine | tee colour.txt gone link; echo theirs >.git/index.lock")
    with pytest.raises(Refused, match=r"index\.lock"):
        await settle_all(git)
    (folder / "index.lock").unlink()
    await settle_all(git)
    mine = dict.fromkeys(("colour.txt", "gone", "link"), (b"mine\n", False))
    assert (everything(world), litter(world)) == ((after[0] | mine, *after[1:]), [])


async def test_files_that_cannot_be_replaced_take_the_branch_back(world, monkeypatch):
    old, new = ends(world)
    before, replace = everything(world), os.replace

    def failing(source, place):
        if str(place).endswith("new/deep/file"):
            raise PermissionError(1, "Operation not permitted")
        replace(source, place)

    monkeypatch.setattr(os, "replace", failing)
    with pytest.raises(Refused, match="nothing was changed"):
        await move(world, old, new)
    assert (everything(world), litter(world)) == (before, [])
