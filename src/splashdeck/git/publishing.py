"""The user's own commits and pushes. Unlike our other git commands, these run their hooks."""

import asyncio
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.repository import current_branch, resolve, with_identity
from splashdeck.model.problems import failed
from splashdeck.model.review import LocalBranch
from splashdeck.system.display import without_colours
from splashdeck.system.processes import Finished, Supervisor

SECONDS = 600
_FROM_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")


async def branch_of(git: Git) -> LocalBranch | None:
    name, commit = await current_branch(git), await resolve(git, "HEAD")
    if name is None or commit is None:
        return None
    if (remote := await _push_remote(git, name)) is None:
        return LocalBranch(name, commit, None, 0, published=False)
    theirs = await resolve(git, f"refs/remotes/{remote}/{name}")
    count = await git.text("rev-list", "--count", commit, "--not", theirs or f"--remotes={remote}")
    return LocalBranch(name, commit, remote, int(count), published=theirs is not None)


async def commit_paths(git: Git, supervisor: Supervisor, paths: Sequence[bytes], message: str) -> str:
    """Commit these files as they are now. Whatever else is staged stays staged, and stays out."""
    untracked = set((await git.raw("ls-files", "-z", "--others", "--exclude-standard")).split(b"\0"))
    new = b"\0".join(path for path in paths if path in untracked)
    if new:
        await git.raw("--literal-pathspecs", "add", "--intent-to-add", *_FROM_INPUT, stdin=new)
    try:
        with tempfile.TemporaryDirectory(prefix="splashdeck-commit-") as folder:
            listing, words = Path(folder, "paths"), Path(folder, "message")
            # Not --literal-pathspecs, which the hooks' own git commands would inherit.
            listing.write_bytes(b"\0".join(b":(literal)" + path for path in paths))
            words.write_text(message, encoding="utf-8")
            # With another clean-up setting, a line that begins with # would be dropped.
            options = ("--only", "--cleanup=whitespace", f"--file={words}", f"--pathspec-from-file={listing}")
            done = await _run(await with_identity(git), supervisor, "commit", *options, "--pathspec-file-nul")
        if done.code:
            hint = "Fix what git or its hook reports, then try again."
            raise failed(f"Nothing was committed{_why(done)}.", hint, without_colours(done.output))
    except BaseException:
        if new:
            await git.attempt("--literal-pathspecs", "reset", "--quiet", *_FROM_INPUT, stdin=new)
        raise
    return await git.text("rev-parse", "HEAD")


async def push(git: Git, supervisor: Supervisor, branch: str, remote: str) -> None:
    # Spelled out, so that no setting can widen it, force it, or send it to the branch that this one tracks.
    refspec = f"refs/heads/{branch}:refs/heads/{branch}"
    upstream = () if await git.ask("config", f"branch.{branch}.remote") else ("--set-upstream",)
    done = await _run(git, supervisor, "push", "--no-follow-tags", *upstream, "--", remote, refspec)
    if done.code:
        behind = "[rejected]" in done.output
        hint = "Pull or rebase in the terminal first." if behind else "If it needs a password, push from the terminal."
        message = f"{remote} has commits on {branch} that are not here" if behind else f"The push failed{_why(done)}"
        raise failed(f"{message}.", hint, without_colours(done.output))


async def _push_remote(git: Git, branch: str) -> str | None:
    remotes = (await git.text("remote")).split()
    for key in (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote"):
        if (name := await git.ask("config", key)) in remotes:
            return name
    return "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else None


async def _run(git: Git, supervisor: Supervisor, *args: str) -> Finished:
    """Under a keeper, since a hook, a signing program or the network may hang."""
    program = shutil.which("git", path=git.env.get("PATH")) or "git"
    env = {**git.env, "GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true", "LANGUAGE": "en"}
    return await supervisor.run((program, *args), git.folder, env, until=asyncio.get_running_loop().time() + SECONDS)


def _why(done: Finished) -> str:
    return f": git did not finish within {SECONDS} s" if done.timed_out else ""
