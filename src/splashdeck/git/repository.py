"""Questions about a repository, and the making of commits."""

import os
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.layout import layout_of, own_folder
from splashdeck.model.problems import refused, usage
from splashdeck.system.executables import which

_NAMELESS = {"NAME": "Splashdeck", "EMAIL": "splashdeck@localhost"}


async def top_of(git: Git) -> Path | None:
    """The top of the checkout that holds the folder. None outside git, or without it."""
    if not which("git", git.env.get("PATH")):
        return None
    if found := await layout_of(git):
        return found.top.resolve()
    reply = await git.attempt("rev-parse", "--show-toplevel")
    if not reply.code:
        return Path(os.fsdecode(reply.output).removesuffix("\n")).resolve()
    if "not a git repository" in reply.errors:
        return None
    raise usage(f"git cannot work in {git.folder}.", "Choose a folder of a checkout that you own.", reply.errors)


async def resolve(git: Git, revision: str) -> str | None:
    return await git.ask("rev-parse", "--quiet", "--verify", "--end-of-options", revision)


async def current_branch(git: Git) -> str | None:
    ref = await git.ask("symbolic-ref", "--quiet", "HEAD")
    return ref and ref.removeprefix("refs/heads/")


async def is_ancestor(git: Git, older: str, newer: str) -> bool:
    return await git.ask("merge-base", "--is-ancestor", older, newer) is not None


async def count_uncommitted(git: Git, *options: str) -> int:
    return (await git.raw("status", "--porcelain", "--untracked-files=normal", *options)).count(b"\n")


async def has_uncommitted(git: Git, *, in_submodules: bool = True) -> bool:
    """To look into a submodule is to obey its settings."""
    return bool(await count_uncommitted(git, *(() if in_submodules else ("--ignore-submodules=dirty",))))


async def require_no_merge(git: Git) -> None:
    own = await own_folder(git)
    for name in ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"):
        # Each is a file, unless refs are kept in a table.
        if any(os.path.lexists(own / file) for file in (name, "reftable")) and await resolve(git, name):
            raise refused(f"A merge, cherry-pick or revert is under way in {git.folder}.", "Finish or abort it first.")


async def empty_tree(git: Git) -> str:
    return await git.text("hash-object", "-t", "tree", "--stdin")


async def pin(git: Git, name: str, target: str) -> None:
    """Keep an object from garbage collection."""
    await git.raw("update-ref", f"refs/splashdeck/{name}", target)


async def with_identity(git: Git) -> Git:
    """Commits are the user's. Where git knows no user, they are Splashdeck's."""
    reply = await git.attempt(*(asked := ("var", "GIT_COMMITTER_IDENT")))
    if not reply.code:
        return git
    if reply.code != 128:
        raise git.error(asked, reply)
    roles = ("AUTHOR", "COMMITTER")
    return git.setting(**{f"GIT_{role}_{key}": value for role in roles for key, value in _NAMELESS.items()})


async def commit_tree(git: Git, tree: str, parent: str, message: str, *, merged: str | None = None) -> str:
    parents = ("-p", parent, *(("-p", merged) if merged else ()))
    command, text = ("commit-tree", "--no-gpg-sign", *parents, tree), message.replace("\0", "").encode()
    # Git nearly always knows its user, so it is asked about that only after a failure.
    reply = await git.attempt(*command, stdin=text)
    if not reply.code:
        return reply.output.decode().strip()
    if (named := await with_identity(git)) is git:
        raise git.error(command, reply)
    return await named.text(*command, stdin=text)
