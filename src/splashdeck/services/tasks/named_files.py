"""Refuses checks that count on a file which they would not get, or which the agent could put in its place."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path, PurePosixPath

from splashdeck.git.command import Git
from splashdeck.git.repository import resolve
from splashdeck.model.checking.names import is_code, is_installed, is_named_as_test
from splashdeck.model.problems import usage
from splashdeck.system.spellings import is_full
from splashdeck.verify.walls import words_of


async def require_named_files(git: Git, top: Path, base: str, checks: Sequence[str], hidden: Sequence[str]) -> None:
    """`git` is in the folder where they run. A file that is named twice may be one that the checks make."""
    named = [(check in hidden, *one) for check in (*checks, *hidden) for one in _paths(check, git)]
    times = Counter(path for _, _, path in named)
    for is_hidden, word, path in named:
        is_whole = is_full(word)
        if path.is_relative_to(top):
            is_made = times[path] > 1 and not is_named_as_test(PurePosixPath(path))
            place = PurePosixPath(path.relative_to(top))
            if is_made or is_installed(place) or not _holds_code(path):
                continue
            if await _is_uncommitted(git.at(top), base, place, ignored_too=is_hidden or is_whole):
                raise usage(
                    f"A check names {place}, which is not committed, so it would not get your version.",
                    "Commit it, or `git add` it and give --include-changes, or move it out of the repository."
                    if not is_hidden
                    else "Move it out of the repository, where it can be hidden, and name it by its full path.",
                )
        elif is_hidden and not is_whole and _holds_code(path):
            raise usage(f"A hidden check names {word}, which cannot be hidden by that path.", f"Name it as {path}.")
        elif is_hidden and is_whole and times[path] == 1 and _is_mistyped(path):
            raise usage(f"A hidden check names {path}, which does not exist.", "Check the path.")


def _paths(check: str, git: Git) -> Iterator[tuple[str, Path]]:
    folder = git.folder
    for before, word in pairwise(["", *words_of(check, git.env)]):
        path = Path(os.path.normpath(folder / word))
        if before == "cd":
            folder = path
        elif word and not before.endswith(">"):
            yield word, path


def _holds_code(path: Path) -> bool:
    """A script, or a folder of tests."""
    try:
        if path.is_dir():
            return any(is_code(file) and is_named_as_test(file) for file in map(PurePosixPath, path.iterdir()))
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return is_code(PurePosixPath(path)) or file.read(2) == b"#!"
    except OSError:
        return False


def _is_mistyped(path: Path) -> bool:
    """A path whose folder is not here either may be a container's."""
    is_pattern = any(sign in path.name for sign in "*?[{$ ")
    is_absent = os.access(path.parent, os.F_OK) and not os.path.lexists(path)
    return is_absent and is_code(PurePosixPath(path)) and not is_pattern


async def _is_uncommitted(git: Git, base: str, place: PurePosixPath, *, ignored_too: bool) -> bool:
    """What git ignores may be a build's output, which the checks make again."""
    if not place.parts or await resolve(git, f"{base}:{place}") or await resolve(git, f"HEAD:{place}"):
        return False
    ignoring = () if ignored_too else ("--exclude-standard",)
    literal = git.setting(GIT_LITERAL_PATHSPECS="1")
    return bool((await literal.attempt("ls-files", "--cached", "--others", *ignoring, "--", str(place))).output)
