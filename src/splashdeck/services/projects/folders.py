"""Lists the server's folders, for choosing a project."""

import itertools
import os
from pathlib import Path

from splashdeck.model.places import FolderListing, Subfolder
from splashdeck.model.problems import usage
from splashdeck.system.git_marks import has_repository
from splashdeck.system.paths import existing_folder

MAX_LISTED = 200
MAX_READ = 100_000


def list_folder(path: str, matching: str, *, hidden: bool) -> FolderListing:
    """Names that hold `matching`, in any case, with those that start with it first. This blocks."""
    folder, wanted = existing_folder(path), matching.casefold()
    hidden = hidden or matching.startswith(".")
    try:
        with os.scandir(folder) as entries:
            read = list(itertools.islice(entries, MAX_READ))
    except OSError as error:
        raise usage(f"Cannot read {folder}: {error.strerror}.", "Choose another folder.") from None
    names = [
        entry.name
        for entry in read
        if wanted in entry.name.casefold() and (hidden or not entry.name.startswith(".")) and _can_be_chosen(entry)
    ]
    names.sort(key=lambda name: (name != matching, not name.casefold().startswith(wanted), name.casefold(), name))
    listed = tuple(_describe(folder / name) for name in names[:MAX_LISTED])
    return FolderListing(str(folder), listed, more=len(names) > MAX_LISTED or len(read) == MAX_READ)


def _can_be_chosen(entry: os.DirEntry[str]) -> bool:
    try:
        entry.path.encode()  # JSON cannot carry a name that is not UTF-8
        return entry.is_dir()
    except (OSError, UnicodeEncodeError):
        return False


def _describe(folder: Path) -> Subfolder:
    return Subfolder(folder.name, has_repository(folder), os.access(folder, os.R_OK | os.X_OK))
