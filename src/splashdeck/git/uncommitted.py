"""A user's uncommitted changes to tracked files. Their index, files and stash are only read."""

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path
from splashdeck.git.indexes import OPTIONS, copy_of_index
from splashdeck.git.repository import commit_tree, resolve
from splashdeck.model.problems import usage


async def changed_tracked_files(git: Git) -> tuple[str, ...]:
    listing = await git.raw(
        "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=dirty"
    )
    return tuple(shown_path(item[3:]) for item in listing.split(b"\0") if item)


async def commit_of_changes(git: Git, head: str) -> str | None:
    """A commit on `head` of the tracked files as they are on disk. None if that is `head` again."""
    if await git.raw("ls-files", "--unmerged") or await resolve(git, "MERGE_HEAD"):
        raise usage(
            "The uncommitted changes cannot be included: they are part of an unfinished merge.",
            "Finish or abort it, or use --exclude-changes.",
        )
    async with copy_of_index(git) as scratch:
        await scratch.raw(*OPTIONS, "add", "--update", "--sparse")
        tree = await scratch.text(*OPTIONS, "write-tree")
    if tree == await resolve(git, f"{head}^{{tree}}"):
        return None
    return await commit_tree(git, tree, head, "Uncommitted changes that the task began with\n")
