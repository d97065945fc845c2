"""What an open file or folder holds, within limits. All of it blocks."""

import base64
import itertools
import os
import re
from collections.abc import Iterable

from splashdeck.api.commands.files import FileContent
from splashdeck.model.attachments import MAX_ATTACHMENT_BYTES, image_type
from splashdeck.model.problems import usage
from splashdeck.system.files import is_linked
from splashdeck.system.redaction import Redactor, Stream

TEXT_BYTES = 2 * 1024 * 1024
LISTED_ENTRIES = 2000
_SORTED_ENTRIES = 50_000
_SNIFFED_BYTES = 8000
"""Git looks this far for a NUL, to tell a binary file."""


def content_of(descriptor: int, redactor: Redactor) -> FileContent:
    status, data = os.fstat(descriptor), _start_of(descriptor, TEXT_BYTES + 1)
    if image_type(data):
        return FileContent("image", status.st_size, status.st_mtime)
    if b"\0" in data[:_SNIFFED_BYTES]:
        return FileContent("binary", status.st_size, status.st_mtime)
    text = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if len(data) <= TEXT_BYTES:
        return FileContent("text", status.st_size, status.st_mtime, redactor.text(text))
    # A stream holds back a secret that the limit has cut in two.
    start = Stream(redactor).feed(text)
    return FileContent("text", status.st_size, status.st_mtime, start.rpartition("\n")[0] or start, clipped=True)


def image_address(descriptor: int, path: str) -> str:
    data = _start_of(descriptor, MAX_ATTACHMENT_BYTES + 1)
    if not (kind := image_type(data)):
        raise usage(f"{path} is not a PNG, JPEG, GIF or WebP image.")
    if len(data) > MAX_ATTACHMENT_BYTES:
        raise usage(f"{path} is too large to show. The limit for an image is {MAX_ATTACHMENT_BYTES >> 20} MiB.")
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def entries_of(entries: Iterable[os.DirEntry[str]]) -> list[tuple[str, bool, bool]]:
    """Each name, whether it is a folder and whether it is a link. One more than is listed shows that there are more."""
    found = [
        (entry.name, entry.is_dir(follow_symlinks=False) and not is_linked(entry), is_linked(entry))
        for entry in itertools.islice(entries, _SORTED_ENTRIES)
        if entry.name != ".git"
    ]
    return sorted(found, key=lambda entry: order_of(*entry[:2]))[: LISTED_ENTRIES + 1]


def order_of(name: str, folder: bool) -> tuple[bool, str, str]:
    """Folders first, and 2 before 10."""
    return not folder, re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name


def _start_of(descriptor: int, size: int) -> bytes:
    with os.fdopen(descriptor, "rb", closefd=False) as file:
        return file.read(size)
