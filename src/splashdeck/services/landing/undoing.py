"""Taking a landing back: by moving the branch back while nobody can have built on it, or else by a revert commit."""

from splashdeck.git.landing.commits import describe
from splashdeck.git.landing.merging import merge
from splashdeck.git.landing.target import Loose, Target
from splashdeck.git.repository import is_ancestor, resolve
from splashdeck.model.base import now
from splashdeck.model.commit_messages import revert_message
from splashdeck.model.landings import Landed, Undone
from splashdeck.model.problems import refused
from splashdeck.model.words import some_of
from splashdeck.services.landing.jobs import Job
from splashdeck.services.landing.outcomes import Outcomes


async def take_back(job: Job, outcomes: Outcomes, landed: Landed, *, no_verify: bool) -> None:
    """In the job's turn."""
    git, branch, commit = job.git, landed.branch, landed.commit
    await job.show("undoing")
    target = await Target.find(git, branch, aside=job.worktree.aside)
    tip, exists = await target.tip(), await resolve(git, f"{commit}^{{commit}}")
    if not (tip and exists and await is_ancestor(git, commit, tip)):
        hint = "It has been rewritten since. Find the new commit with `git log`, and revert that."
        raise refused(f"{branch} no longer holds the commit that landed, {commit[:10]}.", hint)
    parent = await git.text("rev-parse", f"{commit}^")
    if tip == commit and not await _is_built_on(job, commit):
        loose = Loose(left=await target.displaced_by(job.id, commit, parent))
        await outcomes.move(job, target, tip, Undone(now(), branch, commit, None), loose, None)
        return
    merged = await merge(git, commit, tip, parent)
    if merged.conflicts:
        message = f"Later commits of {branch} build on this landing in {some_of(merged.names)}. Nothing was changed."
        raise refused(message, f"To resolve that yourself, run: git revert {commit}", merged.told)
    if merged.tree == await resolve(git, f"{tip}^{{tree}}"):
        raise refused(f"{branch} no longer has any of this landing's changes.", "There is nothing to take back.")
    loose = Loose(left=await target.displaced_by(job.id, commit, merged.tree))
    committer = await outcomes.committer(job, target)
    await target.require_room(tip, merged.tree, loose)
    message = revert_message((await describe(git, commit))[1], commit)
    made = await committer.commit(merged.tree, tip, message, no_verify=no_verify)
    target = await Target.find(git, branch, aside=job.worktree.aside)
    await outcomes.move(job, target, tip, Undone(now(), branch, commit, made.commit, made.skipped), loose, committer)


async def _is_built_on(job: Job, commit: str) -> bool:
    """Whether it has been pushed, or is in another worktree of ours, from which it would only land again."""
    places = ("refs/remotes", "refs/heads/splashdeck", "refs/heads/splashdeck-*")
    holders = await job.git.text("for-each-ref", "--format=%(refname)", "--contains", commit, *places)
    own = {f"refs/heads/{branch}" for branch in (job.worktree.branch, job.worktree.target)}
    return bool(set(holders.split()) - own)
