"""The files in a session's folders. A path is relative to its folder, or absolute; none leads outside them."""

from splashdeck.api.commands import Command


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
