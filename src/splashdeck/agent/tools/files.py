"""`read`, `edit` and `write`."""

import asyncio
import errno
import hashlib
import re
import threading
from pathlib import Path
from typing import Annotated

import msgspec

from splashdeck.agent.entries import Picture
from splashdeck.agent.safety.gate import Gate
from splashdeck.agent.tools import disk
from splashdeck.agent.tools.arguments import Arguments, Positive, tool
from splashdeck.agent.tools.base import MAX_CHARS, MAX_IMAGE_BYTES, Action, Output, Progress, Rewrite, Tool, ToolError
from splashdeck.agent.tools.matching import line_of, spans
from splashdeck.agent.tools.text import UNKNOWN, Text, Unwritable
from splashdeck.system.threads import whole

MAX_LINES = 2000
_IMAGES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a.{0,800}\x00",
    "image/webp": rb"RIFF....WEBPVP8",
}
_STALE = "{} has changed since {}. Nothing was written. Read it again, and make the change anew."


class Read(Arguments, frozen=True):
    path: str
    offset: Annotated[int, msgspec.Meta(ge=0, description="The first line, from 1")] = 1
    limit: Annotated[Positive, msgspec.Meta(description="How many lines")] = MAX_LINES
    column: Annotated[Positive, msgspec.Meta(description="Where to begin in a very long first line")] = 1


class Replacement(Arguments, frozen=True, rename="camel"):
    old_text: str
    new_text: str


class Edit(Arguments, frozen=True):
    path: str
    edits: Annotated[list[Replacement], msgspec.Meta(min_length=1)]


class Write(Arguments, frozen=True):
    path: str
    content: str


class Files:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._seen: dict[Path, bytes] = {}
        """A digest of each file as the model last knew it."""
        self._unread: dict[Path, int] = {}
        """Of those that it knows only in part, the line at which it should go on."""
        self._noting = threading.Lock()

    def tools(self) -> list[Tool]:
        return [
            tool(
                "read",
                f"Read a text file (up to {MAX_LINES} lines at once), see an image, or list a folder.",
                Read,
                self._read,
            ),
            tool(
                "edit",
                "Replace text in a file. Each oldText must match exactly one place in the file as it is now, and "
                "none may overlap. All are applied, or none. Line ends are kept for you.",
                Edit,
                self._edit,
            ),
            tool("write", "Make a file and its folders, or replace all of one that you have read.", Write, self._write),
        ]

    async def _read(self, given: Read) -> Action:
        path = self._gate.bounds.resolve(given.path)
        name = self._gate.bounds.shown(path)

        def read() -> Output:
            try:
                data = disk.load(path)
            except IsADirectoryError:
                return Output(_window("\n".join(disk.entries(path)), given)[0] or "The folder is empty.")
            if kind := next((kind for kind, start in _IMAGES.items() if re.match(start, data, re.DOTALL)), None):
                if len(data) > MAX_IMAGE_BYTES:
                    raise ToolError(f"{name} is an image of over {MAX_IMAGE_BYTES:,} bytes. Read a smaller copy.")
                return Output(f"{name} is this image.", (Picture(kind, data),))
            text = _text(data, name)
            shown, rest = _window(text.view, given)
            with self._noting:
                self._note_read(path, _digest(data), given.offset, rest)
            shown = shown or "The file is empty."
            return Output(
                shown + "\n[The file is not UTF-8. It is shown as Windows-1252.]" * (text.encoding == UNKNOWN)
            )

        async def run(progress: Progress) -> Output:
            try:
                return await asyncio.to_thread(read)
            except OSError as error:
                raise _failure("read", name, error) from None

        return Action(f"Read {name}", "read", "read", run, (path,))

    def _note_read(self, path: Path, digest: bytes, first: int, rest: int | None) -> None:
        if self._seen.get(path) != digest:
            self._seen[path], self._unread[path] = digest, 1
        if path in self._unread and first <= self._unread[path]:
            if rest is None:
                del self._unread[path]
            else:
                self._unread[path] = max(self._unread[path], rest)

    async def _edit(self, given: Edit) -> Action:
        def plan() -> Action:
            path, name, old = self._present(given.path)
            if old is None:
                raise ToolError(f"{name} does not exist. Find the file with glob, or make it with write.")
            if not (text := _text(old, name)).view:
                raise ToolError(f"{name} is empty, so there is nothing to replace. Use write.")
            try:
                changes = spans(text.view, [(_plain(each.old_text), _plain(each.new_text)) for each in given.edits])
            except ToolError as error:
                raise ToolError(f"Nothing in {name} was changed: {error}") from None
            if (new := _encoded(text, changes, name)) == old:
                raise ToolError(f"That would leave {name} as it is. To convert its line ends, use bash.")
            lines = ", ".join(dict.fromkeys(str(line_of(text.view, start)) for start, _, _ in changes))
            return self._rewrite(f"Edit {name}", path, old, new, f"Edited {name} at line {lines}.")

        return await asyncio.to_thread(plan)

    async def _write(self, given: Write) -> Action:
        def plan() -> Action:
            if given.path.endswith("/"):
                raise ToolError(f"{given.path} names a folder. Give the path of a file.")
            path, name, old = self._present(given.path)
            text = _text(old or b"", name)
            if old and path not in self._seen:
                raise ToolError(f"{name} exists, and you have not read it. Nothing was written. Read it first.")
            if old and (line := self._unread.get(path)):
                raise ToolError(
                    f"You have not read all of {name}, so the rest would be lost. Nothing was written. "
                    f"Use edit, or read on from offset={line}."
                )
            if text.view:
                new = _encoded(text, [(0, len(text.view), _plain(given.content.removeprefix("\ufeff")))], name)
            else:
                new = _encoded(text, [(0, 0, given.content)], name)
            return self._rewrite(f"Write {name}", path, old, new, f"{'Made' if old is None else 'Replaced'} {name}.")

        return await asyncio.to_thread(plan)

    def _present(self, given: str) -> tuple[Path, str, bytes | None]:
        path = self._gate.bounds.resolve(given)
        name = self._gate.bounds.shown(path)
        # Already here, since the words of a failed match would tell what the file holds.
        self._gate.require_writable(path)
        try:
            old = disk.load(path)
        except FileNotFoundError:
            return path, name, None
        except OSError as error:
            raise _failure("change", name, error) from None
        if self._seen.get(path) not in (None, _digest(old)):
            raise ToolError(_STALE.format(name, "you last read it"))
        return path, name, old

    def _rewrite(self, title: str, path: Path, old: bytes | None, new: bytes, done: str) -> Action:
        name = self._gate.bounds.shown(path)
        if len(new) > disk.MAX_BYTES:
            raise ToolError(f"{name} would be larger than {disk.MAX_BYTES >> 20} MiB. Make it with a command.")
        if not (after := Text.of(new)):
            raise ToolError("The new text holds a NUL character. Make a binary file with a command.")

        def store() -> None:
            disk.store(path, old, new)
            if not old:
                self._unread.pop(path, None)
            elif path not in self._seen:
                self._unread[path] = 1
            self._seen[path] = _digest(new)

        async def run(progress: Progress) -> Output:
            try:
                await whole(store)
            except disk.Changed:
                raise ToolError(_STALE.format(name, "this change was proposed")) from None
            except OSError as error:
                raise _failure("write", name, error) from None
            return Output(done)

        shown = Rewrite(path, None if old is None else _text(old, name).view, after.view)
        return Action(title, "edit", "write", run, (path,), (shown,))


def _window(view: str, given: Read) -> tuple[str, int | None]:
    """And the line at which to go on, unless it reaches the end."""
    lines, first = view.removesuffix("\n").split("\n"), max(given.offset, 1)
    if first > len(lines):
        raise ToolError(f"offset {first} is past the end: there are {len(lines)} lines.")
    wanted = "\n".join(lines[first - 1 : first - 1 + min(given.limit, MAX_LINES)])[given.column - 1 :]
    if len(wanted) > MAX_CHARS:
        if (end := wanted.rfind("\n", 0, MAX_CHARS + 1)) < 0:
            rest = f"offset={first}, column={given.column + MAX_CHARS}"
            return f"{wanted[:MAX_CHARS]}\n[Line {first} is cut. Go on with {rest}.]", first
        wanted = wanted[:end]
    if (last := first + wanted.count("\n")) < len(lines):
        return f"{wanted}\n[Lines {first}-{last} of {len(lines)}. Go on with offset={last + 1}.]", last + 1
    return wanted + "\n" * view.endswith("\n"), None


def _text(data: bytes, name: str) -> Text:
    if not (text := Text.of(data)):
        raise ToolError(f"{name} is binary ({len(data):,} bytes), or UTF-16 with no byte order mark. Use bash on it.")
    return text


def _encoded(text: Text, changes: list[tuple[int, int, str]], name: str) -> bytes:
    try:
        return text.replaced(changes)
    except (Unwritable, UnicodeEncodeError) as error:
        what = repr(error.args[0]) if isinstance(error, Unwritable) else "half of a surrogate pair"
        raise ToolError(
            f"{name} is not UTF-8, and it is not known how its encoding writes {what}. Nothing was written. "
            "Use an ASCII escape, or ask the user whether to convert the file."
        ) from None


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n")


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _failure(verb: str, name: str, error: OSError) -> ToolError:
    if error.errno == errno.ENOENT:
        return ToolError(f"{name} does not exist. Find the file with glob.")
    why = "a part of its path is not a folder, or has become a link" if error.errno == errno.ENOTDIR else error.strerror
    return ToolError(f"Cannot {verb} {name}: {why}.")
