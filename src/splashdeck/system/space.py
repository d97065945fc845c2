"""Telling that a failure came of a full disk, and of which. Git and SQLite often say neither."""

import contextlib
import errno
import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from splashdeck.model.problems import DeckError, Problem
from splashdeck.system.files import temporary_folder

NEARLY_FULL_BYTES = 16 << 20
"""What failed may have given some back."""
WAY_OUT = "Free some space, then try again."

_REASONS = (os.strerror(errno.ENOSPC), "Disk quota exceeded", "Disc quota exceeded", "not enough space on the disk")
_CERTAIN = re.compile("|".join((*_REASONS, "database or disk is full", "Out of diskspace")))
_NAMED = re.compile(r"The disk that holds .* is full\.|A disk was full")
# Git gives no reason for these.
_FAILED_WRITE = re.compile(r"couldn't write '.*\.lock'|unable to write (file |new.index file)", re.I)
_POSSIBLE = re.compile(r"disk I/O error|(unable to|could not|couldn't|cannot|failed to) (write|close|create)", re.I)


def explained(problem: Problem, places: Iterable[Path | str]) -> Problem:
    """With a full disk named first, if that is its cause. `places` are where it may have been writing."""
    told = f"{problem.message}\n{problem.detail}"
    is_certain, is_likely = _CERTAIN.search(told), _FAILED_WRITE.search(told)
    if _NAMED.search(problem.message) or not (is_certain or _POSSIBLE.search(told)):
        return problem
    if place := _fullest((*places, os.environ.get("TMPDIR") or temporary_folder())):
        cause = f"The disk that holds {place} is full."
    elif is_certain:
        cause = "A disk was full, or your quota on it."
    elif is_likely:
        cause = "A disk was full, or is failing."
    else:
        return problem
    commands = [line for line in problem.hint.splitlines() if "run: splashdeck" in line.lower()]
    problem = problem if commands else replace(problem, remedy=None)
    return replace(problem, message=f"{cause} {problem.message}", hint="\n".join((WAY_OUT, *commands)))


def is_failed_write(errors: str) -> bool:
    return bool(_CERTAIN.search(errors) or _FAILED_WRITE.search(errors))


def problem_of(error: DeckError | OSError) -> Problem:
    if isinstance(error, DeckError):
        return error.problem
    message = f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
    return Problem("failed", message, "Check its permissions, and the free disk space, then try again.")


def _fullest(places: Iterable[Path | str]) -> Path | str | None:
    free = {}
    for place in places:
        with contextlib.suppress(OSError):
            free[place] = shutil.disk_usage(place).free
    return min((place for place in free if free[place] < NEARLY_FULL_BYTES), key=free.__getitem__, default=None)
