"""Finds the lines of review comments in the files as they are now."""

import asyncio
import os
import posixpath
import re
from collections.abc import Sequence

from msgspec.structs import replace

from splashdeck.model.comments import Comment, message_of, place_of
from splashdeck.model.problems import usage
from splashdeck.services.changes.file_views import text_lines
from splashdeck.services.changes.glances import glance
from splashdeck.services.workspace import Workspace
from splashdeck.system.redaction import MASK
from splashdeck.system.spellings import slashed


async def places_of(workspace: Workspace, comments: Sequence[Comment]) -> tuple[int | None, ...]:
    """A comment on the old side is about the past, and keeps its number."""
    tree = await glance(workspace)
    places: list[int | None] = [comment.start for comment in comments]
    for path in {comment.path for comment in comments if comment.side == "new"}:
        content = await _content(workspace, tree, path)
        for index, comment in enumerate(comments):
            if (comment.path, comment.side) == (path, "new"):
                places[index] = await asyncio.to_thread(place_of, comment, content, MASK)
    return tuple(places)


async def review_message(workspace: Workspace, comments: Sequence[Comment], note: str) -> str:
    """Its paths are from the folder that the agent works in."""
    if not comments or not all(comment.text.strip() for comment in comments):
        raise usage("There is no comment to send, or one is empty.", "Write it or delete it.")
    moved = [replace(c, path=posixpath.relpath(f"/{c.path}", f"/{slashed(workspace.subfolder)}")) for c in comments]
    return message_of(list(zip(moved, await places_of(workspace, comments), strict=True)), note)


async def _content(workspace: Workspace, tree: str, path: str) -> list[str]:
    # A name that is not UTF-8 is shown with escapes.
    unescaped = re.sub(rb"\\x([89a-f][0-9a-f])", lambda match: bytes.fromhex(match[1].decode()), path.encode())
    for name in dict.fromkeys([path, os.fsdecode(unescaped)]):
        if "\0" not in name and (lines := await text_lines(workspace.git, f"{tree}:{name}")):
            return lines
    return []
