"""One file of a diff, cut to a size that a face can draw."""

import asyncio
import base64
from pathlib import PurePosixPath

from msgspec.structs import replace

from splashdeck.git.command import Git
from splashdeck.git.diffs import TreeChange, file_diffs, tree_changes
from splashdeck.git.modes import NO_MODE, SUBMODULE
from splashdeck.git.stand_ins import LARGEST_TRACKED, MIB, size_stood_for
from splashdeck.model.diffs import LINE_CHARS, Changes, FileDiff, FileView, Side
from splashdeck.model.problems import usage
from splashdeck.services.changes.glances import require_trees
from splashdeck.system.redaction import Redactor

PATCH_CHARS = 200_000
LARGEST_IMAGE = 4 * MIB

_MARGIN_CHARS = 20_000
_MARGIN_LINES = 300
"""The redactor sees this much beyond a cut, since part of a secret does not look like one."""
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".avif": "avif"}
_IMAGES |= {".bmp": "bmp", ".ico": "x-icon"}


async def find_change(
    git: Git, redactor: Redactor, base: str, tree: str, path: str, old_path: str | None
) -> TreeChange:
    """By its names as a face has them, which are decoded and redacted."""
    await require_trees(git, base, tree)
    changes = await tree_changes(git, base, tree)

    def named(name: str) -> TreeChange:
        found = [c for c in changes if c.path == name] or [c for c in changes if redactor.text(c.path) == name]
        if len(found) > 1:
            raise usage(f"Several changed files are shown as {name}.", "Rename one of them.")
        if not found:
            raise usage(f"{name} is not among these changes.")
        return found[0]

    new = await asyncio.to_thread(named, path)
    if old_path is None:
        return new
    old = await asyncio.to_thread(named, old_path)
    if (old.letter, new.letter) != ("D", "A"):
        raise usage(f"{old_path} was not renamed to {path}.")
    return TreeChange("R", new.raw_path, old.raw_path, old.old_mode, new.mode, old.old_id, new.id)


async def view_of(git: Git, redactor: Redactor, base: str, tree: str, change: TreeChange, *, whole: bool) -> FileView:
    files = await file_diffs(git, base, tree, change.raw_old_path, change.raw_path)
    file = next((file for file in files if file.path == change.path), None)
    if file is None:
        raise usage(f"{change.path} is not among these changes.")
    return FileView(
        await asyncio.to_thread(_for_drawing, file, redactor, None if whole else PATCH_CHARS),
        await _side(git, file, file.old_path or file.path, change.old_mode, change.old_id),
        await _side(git, file, file.path, change.mode, change.id),
    )


async def context_of(git: Git, redactor: Redactor, change: TreeChange, start: int, count: int) -> str:
    """Lines of the new side, from number `start`, in the form that they have in a patch."""

    def cut(lines: list[str]) -> str:
        first = max(start - 1 - _MARGIN_LINES, 0)
        wide = [f" {line[: LINE_CHARS + _MARGIN_CHARS]}" for line in lines[first : start + count + _MARGIN_LINES]]
        shown = redactor.text("\n".join(wide)).split("\n")[start - 1 - first :][:count] if wide else []
        return "".join(map(_shortened, shown))

    return await asyncio.to_thread(cut, await text_lines(git, change.id) or [])


async def text_lines(git: Git, blob: str) -> list[str] | None:
    """None if there is no such file, or it is too large."""
    size = await git.attempt("cat-file", "-s", blob)
    if size.code or int(size.output) > LARGEST_TRACKED:
        return None
    content = await git.attempt("cat-file", "blob", blob)
    return None if content.code else content.output.decode(errors="replace").removesuffix("\n").split("\n")


def clipped(changes: Changes, redactor: Redactor) -> Changes:
    """Redacted too. It takes a while for thousands of files, so it belongs in a thread."""
    files = tuple(_for_drawing(file, redactor, PATCH_CHARS) for file in changes.files)
    return replace(changes, files=files, root=redactor.text(changes.root))


def _for_drawing(file: FileDiff, redactor: Redactor, limit: int | None) -> FileDiff:
    lines, size = [], 0
    for line in file.patch.split("\n")[:-1]:
        lines.append(line[: LINE_CHARS + _MARGIN_CHARS])
        size += min(len(line), LINE_CHARS) + 1
        if limit and size > limit + _MARGIN_CHARS:
            break
    patch = "".join(map(_shortened, redactor.text("\n".join(lines)).split("\n"))) if lines else ""
    is_cut = limit is not None and max(size, len(patch)) > limit
    if is_cut:
        patch = patch[: patch.rfind("\n", 0, limit) + 1]
    return replace(redactor.record(replace(file, patch="")), patch=patch, clipped=is_cut)


def _shortened(line: str) -> str:
    if len(line) <= LINE_CHARS + 1:
        return f"{line}\n"
    return f"{line[: LINE_CHARS + 1]}\n\\ This line goes on past the {LINE_CHARS:,} characters shown\n"


async def _side(git: Git, file: FileDiff, path: str, mode: str, id: str) -> Side | None:
    if mode == NO_MODE:
        return None
    if mode == SUBMODULE:
        return Side(size_stood_for(id))
    size = int(await git.text("cat-file", "-s", id))
    if not (file.binary or file.left_out) and size <= LARGEST_TRACKED:
        content = await git.raw("cat-file", "blob", id)
        return Side(size, lines=content.count(b"\n") + (content[-1:] not in (b"", b"\n")))
    kind = _IMAGES.get(PurePosixPath(path).suffix.lower())
    if kind and size <= LARGEST_IMAGE:
        return Side(
            size, image=f"data:image/{kind};base64,{base64.b64encode(await git.raw('cat-file', 'blob', id)).decode()}"
        )
    return Side(size)
