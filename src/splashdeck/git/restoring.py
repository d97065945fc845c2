"""Puts a worktree's files back as an earlier snapshot has them. Its index, commits and ignored files stay."""

from splashdeck.git.command import Git, listed
from splashdeck.git.diffs import shown_path
from splashdeck.git.landing.checkout import State, Step, look, mend_folders, obstacles, stage, swap
from splashdeck.git.landing.entries import differing, entries_of
from splashdeck.model.problems import refused
from splashdeck.model.words import some_of
from splashdeck.system.threads import scratch_folder, whole


async def put_back(git: Git, present: str, wanted: str) -> None:
    """It changes nothing if it would overwrite what the snapshot `present` does not hold. `git` is at the top."""
    had, gets = await entries_of(git, present), await entries_of(git, wanted)
    paths = sorted(differing(had, gets))
    seen = await look(git, {path: had.get(path) for path in paths}, present)
    staged = seen.index.entries
    steps = [Step(p, State(had.get(p), staged.get(p)), State(gets.get(p), staged.get(p))) for p in paths]
    if found := obstacles(seen, steps):
        raise refused(f"That would overwrite {some_of(tuple(map(shown_path, found)))}, which no snapshot holds.")
    due = seen.to_write(steps)
    async with scratch_folder("splashdeck-restore-") as scratch:
        await stage(git, due, files := scratch / "files", wanted)
        # The rules go back first: a file that they ignore was there all along, and is no part of the work.
        rules = [step for step in due if step.path.rpartition(b"/")[2] == b".gitignore"]
        await whole(swap, seen, rules, files)
        going = listed(b"./" + step.path for step in due if not step.after.file)
        ignored = (await git.attempt("check-ignore", "-z", "--stdin", stdin=going)).output.split(b"\0")
        spared = {*(path.removeprefix(b"./") for path in ignored), *(step.path for step in rules)}
        await whole(swap, seen, [step for step in due if step.path not in spared], files)
    await whole(mend_folders, git.folder, steps)
