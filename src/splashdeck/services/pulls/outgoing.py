"""What a push would take out of this machine, by local git alone."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from splashdeck.git.blobs import texts_of
from splashdeck.git.command import Git
from splashdeck.git.diffs import TreeChange, tree_changes
from splashdeck.git.modes import SUBMODULE
from splashdeck.git.repository import empty_tree, is_ancestor, resolve
from splashdeck.services.workspace import Workspace
from splashdeck.verify.scans.secrets import secrets_in

LISTED = 100


class Outgoing(NamedTuple):
    onto: str
    """The commit that is pushed, or the parent of the one that is made."""
    changes: list[TreeChange]
    commits: list[str]
    """Each is an id and a subject."""
    commit_count: int


async def known(git: Git, commits: Iterable[str | None]) -> list[str]:
    return [commit for commit in commits if commit and await resolve(git, f"{commit}^{{commit}}")]


async def parent_for_task(workspace: Workspace, head: str, pushed: list[str]) -> str:
    """A task's work is one commit, as it is when it lands, unless that would rewrite what has been pushed."""
    git, base = workspace.git, await workspace.base()
    footing = onto = await workspace.footing(base) if base else head
    for commit in pushed:
        if await is_ancestor(git, onto, commit):
            onto = commit
        elif not await is_ancestor(git, commit, onto):
            return head
    return onto if onto == footing or await is_ancestor(git, onto, head) else head


async def outgoing(git: Git, onto: str, tree: str, remotes: Iterable[str], there: list[str]) -> Outgoing:
    """`there` are commits that GitHub has, whether or not they were fetched."""
    span = (onto, "--not", *(f"--remotes={remote}" for remote in remotes), *there, "--")
    listing = await git.raw("log", f"-{LISTED}", "--no-show-signature", "--encoding=UTF-8", "--format=%H %s", *span)
    commits = listing.decode(errors="replace").split("\n")[:-1]
    return Outgoing(
        onto, await tree_changes(git, onto, tree), commits, int(await git.text("rev-list", "--count", *span))
    )


async def secrets_of(git: Git, going: Outgoing) -> list[str]:
    """The places of new keys that look real. One that a later commit takes out would be published all the same."""
    changes = [("", change) for change in going.changes]
    for commit in (line.partition(" ")[0] for line in going.commits):
        parent, *merged = (await git.text("rev-parse", f"{commit}^@")).split() or [await empty_tree(git)]
        own = await tree_changes(git, parent, commit)
        for other in merged:
            differing = {change.path for change in await tree_changes(git, other, commit)}
            own = [change for change in own if change.path in differing]
        changes += [(f" of commit {commit[:10]}", change) for change in own]
    files = [(where, change) for where, change in changes if SUBMODULE not in (change.mode, change.old_mode)]
    texts = await texts_of(git, (id for _, change in files for id in (change.id, change.old_id) if id.strip("0")))
    return await asyncio.to_thread(
        lambda: [
            f"{change.path}:{secret.line}{where}"
            for where, change in files
            for secret in secrets_in(change.path, texts.get(change.id, ""), git.env)
            if secret.is_sure and secret.value not in texts.get(change.old_id, "")
        ]
    )
