"""Measures, copies and removes what is at a path, following no link. It blocks."""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from splashdeck.git.diffs import shown_path
from splashdeck.git.stand_ins import MIB
from splashdeck.model.problems import refused
from splashdeck.system.files import is_link
from splashdeck.system.spellings import git_bytes

LARGEST_KEPT = 256 * MIB


def folders_of(paths: Iterable[Path]) -> set[Path]:
    return {folder for parent in {path.parent for path in paths} for folder in (parent, *parent.parents)}


def shown(path: Path) -> str:
    return shown_path(git_bytes(path))


def kind_at(path: Path | str) -> int:
    """0 where there is nothing."""
    try:
        return stat.S_IFLNK if is_link(facts := os.lstat(path)) else stat.S_IFMT(facts.st_mode)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            raise
        return 0


def is_folder(path: Path) -> bool:
    return kind_at(path) == stat.S_IFDIR


def all_at(path: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """What is at a path and below it, following no link."""
    try:
        facts = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return
    yield path, facts
    if stat.S_ISDIR(facts.st_mode):
        for child in sorted(path.iterdir()):
            yield from all_at(child)


def keepable_size(top: Path, place: Path) -> int:
    """Refuses what cannot be kept."""
    size, hint = 0, "Nothing was reverted. Remove it yourself, if you mean to."
    for path, facts in all_at(top / place):
        if path.name == ".git" or stat.S_IFMT(facts.st_mode) not in (stat.S_IFREG, stat.S_IFDIR, stat.S_IFLNK):
            raise refused(f"{shown(path.relative_to(top))} is in the way, and is no ordinary file.", hint)
        if (size := size + facts.st_size) > LARGEST_KEPT:
            raise refused(f"{shown(place)} is over {LARGEST_KEPT // MIB} MiB, too large to keep for an undo.", hint)
    return size


NOTHING = hashlib.sha256().hexdigest()


def digest_of(root: Path) -> str:
    """Of names, modes and bytes. A folder's own mode is left out, since its parent can alter that."""
    digest = hashlib.sha256()
    for path, facts in all_at(root):
        if stat.S_ISREG(facts.st_mode):
            with path.open("rb", buffering=0) as file:
                # For a small file, `file_digest` spends most of its time on its buffer.
                inner = hashlib.sha256(file.read()) if facts.st_size < MIB else hashlib.file_digest(file, "sha256")
            content = f"{facts.st_mode} {inner.hexdigest()}"
        else:
            content = f"-> {path.readlink()}" if stat.S_ISLNK(facts.st_mode) else str(stat.S_IFMT(facts.st_mode))
        digest.update(os.fsencode(f"{'.' if path is root else path.relative_to(root)}\0{content}\0"))
    return digest.hexdigest()


def copy(source: Path, target: Path) -> None:
    """Times are not copied, so that build tools see the change."""
    if kind := kind_at(source):
        if not is_folder(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
        if kind == stat.S_IFDIR:
            shutil.copytree(source, target, symlinks=True, copy_function=shutil.copy)
        else:
            shutil.copy(source, target, follow_symlinks=False)


def remove(path: Path) -> None:
    if is_folder(path):
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def inherit_permissions(present: Path, incoming: Path) -> None:
    """Git knows only whether a file is executable, and a private file must stay private."""
    if kind_at(present) == kind_at(incoming) == stat.S_IFREG:
        plain = present.stat().st_mode & 0o666
        incoming.chmod(plain | (plain & 0o444) >> 2 if incoming.stat().st_mode & stat.S_IXUSR else plain)
