"""The files in a session's folders. A path is relative to its folder, or absolute; none leads outside them.

A byte of a name that is not UTF-8 is written as in a diff, such as `\\xe9`.
"""

from typing import Literal

from splashdeck.api.commands import Command
from splashdeck.model.base import Record
from splashdeck.model.problems import Problem


class FolderEntry(Record, frozen=True):
    name: str
    folder: bool
    link: bool = False
    ignored: bool = False


class Listing(Record, frozen=True):
    entries: tuple[FolderEntry, ...]
    """Folders first, then by name."""
    clipped: bool = False


class FileContent(Record, frozen=True):
    kind: Literal["text", "image", "binary"]
    size: int
    modified: float
    """In seconds since 1970."""
    text: str = ""
    """Without a byte order mark, and with lines that end in a line feed."""
    clipped: bool = False


class ListFiles(Command[Listing], frozen=True):
    method = "files/list"
    id: str
    path: str = ""


class ReadFile(Command[FileContent], frozen=True):
    method = "files/read"
    id: str
    path: str


class FindFiles(Command[tuple[str, ...]], frozen=True):
    """Paths that match what the user typed, best first."""

    method = "files/find"
    id: str
    query: str
    limit: int = 50


class ReadImage(Command[str], frozen=True):
    """An image file as a `data:` address."""

    method = "files/image"
    id: str
    path: str


class WatchFiles(Command[Problem | None], frozen=True):
    """Sends `files` events from its answer on. The answer tells why some changes may go unnoticed, if any may.

    When that reason changes, an event with no paths is sent, and watching again gives the new one.
    """

    method = "files/watch"
    id: str


class UnwatchFiles(Command[None], frozen=True):
    method = "files/unwatch"
    id: str
