"""Brings ignored files from the user's checkout to another."""

import asyncio
import os
import shutil
import stat
from collections.abc import Sequence
from pathlib import Path

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path
from splashdeck.model.problems import blocked
from splashdeck.system.files import has_link_at, set_mode
from splashdeck.system.git_marks import has_repository
from splashdeck.system.threads import whole

MAX_FILES = 5000
MAX_BYTES = 200 * 1024 * 1024


async def ignored_files(git: Git, pattern: str) -> list[str]:
    """As paths from the top. The pattern is relative to git's folder, and git follows no link to a folder."""
    options = ("-z", "--full-name", "--others", "--ignored", "--exclude-standard")
    listing = await git.text("ls-files", *options, "--", f":(glob){pattern}", f":(glob){pattern}/**")
    return listing.split("\0")[:-1]


async def copy_ignored(source: Git, below: Path, patterns: Sequence[str], into: Git) -> list[str]:
    """`source` is at the top, and the patterns are relative to `below` it. Returns a line for each outcome."""
    checkout = into.folder
    matches = {pattern: await ignored_files(source.at(source.folder / below), pattern) for pattern in patterns}
    names = sorted({name for found in matches.values() for name in found})
    if len(names) > MAX_FILES:
        raise blocked(f"Setup failed: `copy` matches more than {MAX_FILES:,} files.", "Have `setup` make them instead.")
    reasons = await asyncio.to_thread(lambda: {name: _obstacle(source.folder, checkout, name) for name in names})
    clear = [name for name in names if reasons[name] is None]
    ignored = await _ignored(into, clear)
    reasons |= {name: "git does not ignore it here, so it would be landed" for name in clear if name not in ignored}
    await whole(_copy_all, source.folder, checkout, sorted(ignored))
    shown = {shown_path(os.fsencode(name)): reason for name, reason in reasons.items()}
    return [
        *(f"Copied {name}" for name, reason in shown.items() if not reason),
        *(f"Left out {name}: {reason}" for name, reason in shown.items() if reason),
        *(f"No ignored file matches {pattern}" for pattern, found in matches.items() if not found),
    ]


def _obstacle(top: Path, checkout: Path, name: str) -> str | None:
    real, target = Path(os.path.realpath(top / name)), checkout / name
    if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
        return "it links to something outside the repository's files"
    if not os.path.isfile(real):  # noqa: PTH113 - this one does not raise
        return "it is not a plain file"
    if target.name == ".gitignore":
        return "it would change what git ignores"
    for folder in (checkout / parent for parent in Path(name).parents[:-1]):
        if has_link_at(folder) or folder.is_file() or has_repository(folder):
            return "its folder is a link, a file or a submodule here"
    return "a file of that name is here already" if os.path.lexists(target) else None


async def _ignored(git: Git, names: Sequence[str]) -> set[str]:
    """A tracked file never counts as ignored."""
    if not names:
        return set()
    command = ("check-ignore", "-z", "--stdin")
    reply = await git.attempt(*command, stdin=b"".join(os.fsencode(f"./{name}\0") for name in names))
    if reply.code > 1:
        raise git.error(command, reply)
    return {name.removeprefix("./") for name in os.fsdecode(reply.output).split("\0")[:-1]}


def _copy_all(top: Path, checkout: Path, names: Sequence[str]) -> None:
    try:
        if sum((top / name).stat().st_size for name in names) > MAX_BYTES:
            message = f"Setup failed: `copy` matches more than {MAX_BYTES // 1024**2} MiB."
            raise blocked(message, "Name fewer files, or have `setup` link to the large ones.")
        for name in names:
            _copy(top / name, checkout / name)
    except OSError as error:
        message = f"Setup failed: cannot copy {shown_path(os.fsencode(error.filename or 'a file'))}: {error.strerror}."
        raise blocked(message, "Check its permissions, and the free disk space.") from None


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with source.open("rb") as reader:
        descriptor = os.open(target, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        try:
            with os.fdopen(descriptor, "wb") as writer:
                shutil.copyfileobj(reader, writer)
                set_mode(descriptor, stat.S_IMODE(os.fstat(reader.fileno()).st_mode) & 0o777)
        except OSError:
            target.unlink()
            raise
