"""Fetching a pull request's head, and git for a tree that a stranger wrote."""

from splashdeck.git.command import Git
from splashdeck.git.kept import kept
from splashdeck.model.base import new_id
from splashdeck.model.problems import blocked
from splashdeck.system.processes import Supervisor

FETCH_SECONDS = 600
_MARK = "SPLASHDECK_STRANGERS_TREE"


async def fetch_head(git: Git, supervisor: Supervisor, remote: str, number: int) -> str:
    """Gives its commit. Only objects are added: no ref stays, and FETCH_HEAD is as it was."""
    ref = f"refs/splashdeck/fetching/{new_id()}"
    # An empty refmap keeps a refspec of the user's for pull requests from moving their refs.
    alone = ("--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-prune", "--refmap=")
    command = ("fetch", "--quiet", *alone, "--", remote, f"refs/pull/{number}/head:{ref}")
    try:
        done = await kept(git, supervisor, *command, seconds=FETCH_SECONDS)
        if done.code:
            late = f" within {FETCH_SECONDS} s" if done.timed_out else ""
            hint = f"Check that this works in {git.folder} with no question: git fetch {remote}"
            raise blocked(f"git could not fetch pull request {number} from {remote}{late}.", hint, done.output)
        return await git.text("rev-parse", "--verify", f"{ref}^{{commit}}")
    finally:
        await git.attempt("update-ref", "-d", ref)


async def for_strangers_tree(git: Git) -> Git:
    """With no hook and no filter. They are the user's, but run in the tree, and so may run or obey what is there."""
    keys = await git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.") or ""
    settings = {"core.hooksPath": "/dev/null", "core.fsmonitor": "false", "submodule.recurse": "false"}
    for section in {key.rpartition(".")[0] for key in keys.split("\0") if key}:
        settings |= {f"{section}.{part}": "" for part in ("clean", "smudge", "process")}
        settings[f"{section}.required"] = "false"
    given = int(git.env.get("GIT_CONFIG_COUNT") or 0)
    variables = {_MARK: "1", "GIT_CONFIG_COUNT": str(given + len(settings))}
    for number, (key, value) in enumerate(settings.items(), given):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return git.setting(**variables)


def is_for_stranger(git: Git) -> bool:
    return _MARK in git.env
