"""Git for a confined worker: the repository is read-only, and it commits to a throwaway one that borrows from it."""

import contextlib
import os
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.indexes import OPTIONS
from splashdeck.git.modes import SUBMODULE
from splashdeck.git.snapshots import nested_repositories
from splashdeck.system.sandbox.confinement import Mount

_OUR_BRANCHES = (b" refs/heads/splashdeck/", b" refs/heads/splashdeck-")
_CONFIG = """\
[include]
path = {shared}
path = {own}
[core]
repositoryformatversion = 1
bare = false
fsmonitor = false
[extensions]
objectformat = {format}
[commit]
gpgsign = false
[tag]
gpgsign = false
[gc]
auto = 0
[maintenance]
auto = false
"""


@dataclass(frozen=True)
class GitRules:
    readable: tuple[Path, ...] = ()
    writable: tuple[Path, ...] = ()
    mounts: tuple[Mount, ...] = ()


async def git_rules(git: Git, private: Path | None) -> GitRules:
    """`git` is at the top of a worktree. With no `private` folder, git can only read."""
    places = ("--git-common-dir", "--git-dir", "--show-object-format")
    *folders, format = (await git.text("rev-parse", "--path-format=absolute", *places)).split("\n")
    common, own = map(Path, folders)
    # Whatever says where a repository is also says which settings git obeys there, outside the sandbox too.
    readable = (common, git.folder / ".git", *await _submodule_marks(git))
    if private is None:
        return GitRules(readable)
    made = private / "git"
    # In the user's own checkout the throwaway one covers `.git`, so the real one is shown at another path.
    is_covered = (git.folder / ".git").is_dir()
    seen_common, seen_own = (private / "real",) * 2 if is_covered else (common, own)
    for folder in ("objects/info", "refs", "info"):
        (made / folder).mkdir(parents=True)
    refs = await git.raw("for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes")
    branch = await git.ask("symbolic-ref", "--quiet", "HEAD")
    mine = os.fsencode(f" {branch}\n")
    lines = (line for line in refs.splitlines(True) if line.endswith(mine) or not any(b in line for b in _OUR_BRANCHES))
    texts = {
        made / "packed-refs": os.fsdecode(b"".join(lines)),
        made / "HEAD": f"ref: {branch}\n" if branch else f"{await git.text('rev-parse', 'HEAD')}\n",
        made / "objects/info/alternates": f"{seen_common / 'objects'}\n",
        made / "config": _CONFIG.format(
            shared=_quoted(seen_common / "config"), own=_quoted(seen_own / "config.worktree"), format=format
        ),
        private / "git-link": f"gitdir: {made}\n",
    }
    for file, text in texts.items():
        file.write_bytes(os.fsencode(text))
    shared = [(common, name) for name in ("shallow", "info/exclude", "info/attributes")]
    indexes = [(own, file.name) for file in own.glob("sharedindex.*")]
    for source, name in (*shared, *indexes, (own, "index"), (own, "info/sparse-checkout")):
        with contextlib.suppress(FileNotFoundError):
            shutil.copy2(source / name, made / name)
    if not is_covered:
        return GitRules(readable, (made,), (Mount(private / "git-link", git.folder / ".git"),))
    seen_common.mkdir()
    # A submodule's repository finds its files by a relative path, so it stays where it is.
    modules = [Mount(common / "modules", common / "modules")] if (common / "modules").is_dir() else []
    return GitRules(readable, (), (Mount(common, seen_common), Mount(made, common, writable=True), *modules))


async def git_rules_in_place(git: Git, private: Path | None, base: str | None) -> GitRules:
    """`git` is at the top of the user's checkout, and `base` is a commit of all that they have written there.

    That is the worker's HEAD, so that its `git reset --hard`, `stash` or `clean` takes back only its own changes.
    """
    rules = await git_rules(git, private)
    if private and base:
        made, branch = private / "git", await git.ask("symbolic-ref", "--quiet", "HEAD")
        (head := made / (branch or "HEAD")).parent.mkdir(parents=True, exist_ok=True)
        head.write_bytes(f"{base}\n".encode())
        await git.setting(GIT_INDEX_FILE=str(made / "index")).raw(*OPTIONS, "read-tree", "--reset", base)
    hooks = Path(await git.text("rev-parse", "--path-format=absolute", "--git-path", "hooks"))
    guarded = [git.folder / os.fsdecode(path) / ".git" for path in await nested_repositories(git)]
    if git.folder in hooks.parents and not hooks.is_relative_to(git.folder / ".git"):
        guarded.append(hooks)
    return replace(rules, readable=(*rules.readable, *guarded))


async def _submodule_marks(git: Git) -> list[Path]:
    """The `.git` of each submodule, or its folder if it is not checked out."""
    marks = []
    for entry in (await git.raw("ls-files", "--stage", "-z")).split(b"\0"):
        if entry.startswith(SUBMODULE.encode()):
            folder = git.folder / os.fsdecode(entry.partition(b"\t")[2])
            if folder.resolve() != folder:
                continue
            inside = (folder / ".git").is_file()
            marks += [folder / ".git", *await _submodule_marks(git.at(folder))] if inside else [folder]
    return marks


def _quoted(path: Path) -> str:
    return '"{}"'.format(str(path).replace("\\", "\\\\").replace('"', '\\"'))
