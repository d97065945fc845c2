"""Where a checkout and its git folders are. Git is asked again only once a file that decides this has changed."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

from splashdeck.git.command import LOCATING_VARIABLES, Git
from splashdeck.system.files import changed_ns

_REMEMBERED = 64
_SECOND = 1_000_000_000

Stamp = tuple[object, ...]


class Layout(NamedTuple):
    top: Path
    own: Path
    common: Path
    """The git folder that all worktrees share."""


_known: dict[Path, tuple[Layout, Stamp | None]] = {}


async def own_folder(git: Git) -> Path:
    return found.own if (found := await layout_of(git)) else await _ask(git, "--git-dir")


async def common_folder(git: Git) -> Path:
    return found.common if (found := await layout_of(git)) else await _ask(git, "--git-common-dir")


async def git_folders(git: Git) -> tuple[Path, Path]:
    """Its own, and the common one."""
    found = await layout_of(git)
    return (found.own, found.common) if found else (await _ask(git, "--git-dir"), await _ask(git, "--git-common-dir"))


async def top_folder(git: Git) -> Path:
    return found.top if (found := await layout_of(git)) else await _ask(git, "--show-toplevel")


async def index_file(git: Git) -> Path:
    return found.own / "index" if (found := await layout_of(git)) else await _ask(git, "--git-path", "index")


async def layout_of(git: Git) -> Layout | None:
    """Only for the top of a sound checkout. Anywhere else, each question is put to git by itself."""
    if any(name in git.env for name in LOCATING_VARIABLES) or not os.path.lexists(f"{git.folder}/.git"):
        return None
    last, stamped = _known.get(git.folder, (None, None))
    # Taken before git is asked, so that a change while it answers shows the next time.
    stamp = last and _stamp(git, last)
    if stamp and stamp == stamped:
        return last
    reply = await git.attempt("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
    _known.pop(git.folder, None)
    # A path may hold a line end.
    if reply.code or len(lines := os.fsdecode(reply.output).split("\n")[:-1]) != len(Layout._fields):
        return None
    found = Layout(*map(Path, lines))
    _known[git.folder] = found, stamp if found == last else None
    if len(_known) > _REMEMBERED:
        del _known[next(iter(_known))]
    return found


async def _ask(git: Git, *question: str) -> Path:
    return Path(await git.text("rev-parse", "--path-format=absolute", *question))


def _stamp(git: Git, layout: Layout) -> Stamp | None:
    """The state of what git goes by as it finds a repository and judges it sound. None if that cannot be told."""
    top, own, common = map(str, layout)
    if [os.path.realpath(folder) for folder in (git.folder, own)] != [top, own]:
        return None
    home = git.env.get("HOME", "")
    paths = (
        *(top, f"{top}/.git", f"{top}/.git/HEAD"),
        *(f"{own}/{name}" for name in ("", "HEAD", "commondir", "config.worktree")),
        *(f"{common}/{name}" for name in ("", "config", "objects", "refs")),
        git.env.get("GIT_CONFIG_GLOBAL", f"{home}/.gitconfig"),
        f"{git.env.get('XDG_CONFIG_HOME') or f'{home}/.config'}/git/config",
    )
    stamp: list[object] = [{name: value for name, value in git.env.items() if name.startswith("GIT_")}]
    for path in paths:
        try:
            facts = os.stat(path)  # noqa: PTH116 - a Path for each would cost more than the call
        except OSError as error:
            stamp.append(error.errno)
            continue
        # A folder's times change with all work in it. A clock of whole seconds could hide a file's second change.
        changed = None if stat.S_ISDIR(facts.st_mode) else (changed_ns(path, facts), facts.st_size)
        if changed and not changed[0] % _SECOND:
            return None
        stamp.append((facts.st_dev, facts.st_ino, facts.st_mode, facts.st_uid, changed))
    return tuple(stamp)
