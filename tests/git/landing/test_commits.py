import pytest

from splashdeck.git.command import Git
from splashdeck.git.landing.commits import Committer
from splashdeck.git.landing.hook_files import scripts_in
from splashdeck.git.landing.target import Target
from splashdeck.model.landings import Refused
from splashdeck.model.settings import LandingSettings
from splashdeck.system.ledger import Ledger
from splashdeck.system.processes import Supervisor
from tests.support.landing import everything, litter
from tests.support.world import is_alive


def work(world, files):
    world.git("switch", "-qc", "work")
    tree = world.git("rev-parse", world.commit(files) + "^{tree}")
    world.git("switch", "-q", "main")
    return tree


async def commit(world, tree, no_verify=False, **settings):
    (children := world.root / "children").mkdir(exist_ok=True)
    git, supervisor = Git(world.repo, world.env), Supervisor(Ledger(children))
    target, checkouts = Target(git, "refs/heads/main"), world.root / "checkouts"
    committer = await Committer.of(target, git, supervisor, LandingSettings(**settings), checkouts)
    before = everything(world)
    try:
        return await committer.commit(tree, world.git("rev-parse", "main"), "Subject\n", no_verify=no_verify)
    finally:
        assert (everything(world), litter(world), list(checkouts.glob("*"))) == (before, [], [])


async def test_hooks_see_the_work_staged_on_the_branch_and_are_the_users_own_with_their_packages(world):
    log = world.root / "log"
    world.program("check.sh", f"echo mine >>{log}", world.repo / "scripts")
    world.git("add", "scripts")
    hook = (
        f"git branch --show-current >>{log}; git diff --cached --name-only -- '*.txt' | xargs lint\n./scripts/check.sh"
    )
    world.commit({".gitignore": "node_modules/\n", ".husky/pre-commit": f"{hook}\ngit add -A\n"})
    world.program("lint", f'cat "$@" >>{log}', world.repo / "node_modules/.bin")
    for name in ("pre-commit", "commit-msg"):
        stub = 's=${0%/_/*}/${0##*/}; [ -f "$s" ] || exit 0; PATH=node_modules/.bin:$PATH sh -e "$s"'
        world.program(name, stub, world.repo / ".husky/_")
    (world.repo / ".husky/_/.gitignore").write_text("*\n")
    world.git("config", "core.hooksPath", "/dev/null")
    theirs = f"#!/bin/sh\necho theirs >>{log}\n"
    changed = dict.fromkeys((".husky/pre-commit", ".husky/commit-msg", "scripts/check.sh"), theirs)
    tree = work(world, {"colour.txt": "green\n", **changed})
    world.git("config", "core.hooksPath", ".husky/_")
    made = await commit(world, tree)
    assert (log.read_text().split(), made.hooks) == (["main", "green", "mine"], ("pre-commit", "commit-msg"))
    assert world.git("rev-parse", f"{made.commit}^{{tree}}") == tree


async def test_a_hook_may_word_the_message_but_one_that_fails_hangs_or_edits_is_a_refusal(world):
    tree, hooks, pid = work(world, {"colour.txt": "green\n"}), world.repo / ".git/hooks", world.root / "pid"
    world.program("prepare-commit-msg", 'echo "\nFrom: $2" >>"$1"', hooks)
    world.program("commit-msg", "", hooks).write_text('$GIT_EDITOR; echo "Change-Id: 1" >>"$1"')
    made = await commit(world, tree)
    assert world.git("log", "-1", "--format=%B", made.commit) == "Subject\n\nFrom: message\nChange-Id: 1"
    for script, message, detail in (
        ("echo Bad style; exit 3", "exited with status 3", "Bad style"),
        ("read answer </dev/tty", "exited with status", "/dev/tty"),
        ("echo tidy >colour.txt", "changed colour.txt", ""),
        ("echo 1 >stamp; git add stamp", "changed stamp", ""),
        (f"echo Waiting; echo $$ >{pid}; sleep 300", "still running after 2 s", "Waiting"),
    ):
        world.program("pre-commit", script, hooks)
        with pytest.raises(Refused, match=f"pre-commit hook .*{message}") as refusal:
            await commit(world, tree, hook_seconds=2 if "sleep" in script else 60)
        assert detail in refusal.value.problem.detail
    assert not is_alive(int(pid.read_text()))
    made = await commit(world, tree, no_verify=True)
    assert (made.hooks, made.skipped) == (("prepare-commit-msg",), ("pre-commit", "commit-msg"))


async def test_the_commit_is_signed_or_is_not_made(world):
    tree = work(world, {"colour.txt": "green\n"})
    world.git("config", "commit.gpgSign", "true")
    signer = r"cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo '-----BEGIN PGP SIGNATURE-----'"
    world.git("config", "gpg.program", world.program("signer", signer))
    made = await commit(world, tree)
    assert (made.signed, "gpgsig -----BEGIN" in world.git("cat-file", "-p", made.commit)) == (True, True)
    for script, message, seconds in (("exit 2", "could not sign", 60), ("sleep 300", "more than 1 s", 1)):
        world.program("signer", script)
        with pytest.raises(Refused, match=message):
            await commit(world, tree, signing_seconds=seconds)


def test_what_a_hook_runs_is_told_from_what_it_looks_at():
    hook = """
        . "$(git rev-parse --show-toplevel)/lib/common.sh"
        [ -x ./local ] && "$ROOT/bin/lint" src/app.py
        python3 -u tools/check.py setup.py; python -m py_compile app.py; bash -n deploy.sh
        entry: scripts/format
    """
    assert scripts_in(hook) == {"./lib/common.sh", "./bin/lint", "tools/check.py", "scripts/format"}
