"""Reading and writing the files of trees, with no checkout."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from splashdeck.git.command import Git
from splashdeck.git.diffs import shown_path

_LARGEST = 1024 * 1024
_MOST = 48 * _LARGEST


class TreeFile(NamedTuple):
    mode: str
    id: str


async def tree_files(git: Git, tree: str) -> Iterator[tuple[bytes, TreeFile]]:
    """With its links and submodules, each by its path from the top."""
    listing = await git.raw("ls-tree", "-r", "-z", "--full-tree", tree)
    rows = (line.split(b"\t", 1) for line in listing.split(b"\0")[:-1])
    return ((path, TreeFile(*facts.decode().split()[::2])) for facts, path in rows)


async def files_of(git: Git, tree: str) -> dict[str, TreeFile]:
    return {shown_path(path): file for path, file in await tree_files(git, tree)}


async def texts_of(git: Git, ids: Iterable[str], room: int = _MOST) -> dict[str, str]:
    """Of as many of those blobs as fit in `room` bytes, in their order. Binary and very large ones are left out."""
    contents = await contents_of(git, ids, _LARGEST, room)
    return {
        id: one.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        for id, one in contents.items()
        if b"\0" not in one
    }


async def contents_of(git: Git, ids: Iterable[str], largest: int, room: int = _MOST) -> dict[str, bytes]:
    if not (asked := "".join(f"{id}\n" for id in dict.fromkeys(ids))):
        return {}
    listing = await git.text("--no-replace-objects", "cat-file", "--batch-check", stdin=asked.encode())
    sizes = dict(_fitting(listing, largest, room))
    wanted = "".join(f"{id}\n" for id in sizes).encode()
    output = await git.raw("--no-replace-objects", "cat-file", "--batch=", stdin=wanted)
    contents, start = {}, 1
    for id, size in sizes.items():
        contents[id] = output[start : start + size]
        start += size + 2
    return contents


def _fitting(listing: str, largest: int, room: int) -> Iterator[tuple[str, int]]:
    for id, kind, *size in map(str.split, listing.split("\n")):
        if kind == "blob" and int(size[0]) <= min(largest, room):
            room -= int(size[0])
            yield id, int(size[0])


async def files_mentioning(git: Git, commit: str, words: Collection[str]) -> list[str]:
    if not words:
        return []
    patterns = os.fsencode("".join(f"{word}\n" for word in words if word and "\n" not in word))
    options = ("--no-color", "--no-recurse-submodules", "--full-name", "-lzIF")
    reply = await git.attempt("grep", *options, "-f", "-", commit, "--", stdin=patterns)
    return [shown_path(name.partition(b":")[2]) for name in reply.output.split(b"\0")[:-1]]


async def store_text(git: Git, text: str) -> str:
    return await git.text("hash-object", "-w", "--stdin", stdin=text.encode(errors="replace"))
