"""Conversations on disk: one private file each, with a line for each entry, redacted."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from splashdeck.agent.entries import Answered, Called, Entry, Heading, Text, Thought, Told
from splashdeck.model.problems import DeckError, failed, usage
from splashdeck.system.locks import try_lock
from splashdeck.system.paths import open_private, write_private
from splashdeck.system.redaction import Redactor

_ID = re.compile(r"[0-9a-f]{20}")
_STRING = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"')
_ENTRY: msgspec.json.Decoder[Entry] = msgspec.json.Decoder(Entry)
_DAMAGED = Told("[A part of this conversation could not be read back.]")


class UnknownConversation(DeckError):
    def __init__(self, id: str) -> None:
        super().__init__(failed(f"There is no conversation {id!r}.", "It may have been deleted.").problem)


def state_folder(env: Mapping[str, str]) -> Path:
    """As `state_folders` in the catalogue names it."""
    home = Path(env.get("HOME") or Path.home())
    return Path(env.get("XDG_STATE_HOME") or home / ".local/state", "splashdeck-agent")


@dataclass(frozen=True)
class Listed:
    id: str
    heading: Heading
    updated: datetime


class Journals:
    def __init__(self, state: Path, redactor: Redactor) -> None:
        self._folder = state / "conversations"
        self._redactor = redactor

    def read(self, id: str) -> tuple[Heading, list[Entry]]:
        """A line that cannot be read keeps its place, since cursors and summaries count entries."""
        with self._errors(id):
            first, *lines = self._path(id).read_bytes().split(b"\n")
        try:
            heading = msgspec.json.decode(first, type=Heading)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise failed(f"{self._path(id)} is damaged: its first line cannot be read.") from None
        if heading.format > 1:
            raise usage(f"The conversation {id} was saved by a newer Splashdeck.", "Run: splashdeck update")
        return heading, [_entry(line) for line in lines[:-1]]

    def create(self, id: str, heading: Heading, entries: Iterable[Entry]) -> None:
        with self._errors():
            for folder in (self._folder.parent, self._folder):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            first = msgspec.json.encode(replace(heading, title=self._redactor.text(heading.title)))
            write_private(self._path(id), b"".join([first, b"\n", *map(self._line, entries)]))

    def append(self, id: str, entry: Entry) -> None:
        with self._errors(id), os.fdopen(os.open(self._path(id), os.O_WRONLY | os.O_APPEND), "ab") as file:
            file.write(self._line(entry))

    @contextlib.contextmanager
    def held(self, id: str) -> Iterator[int]:
        """Be its only writer. Gives the number of entries, once half a line that a crash left is gone."""
        with self._errors(id):
            self._path(id).stat()
            file = os.fdopen(open_private(self._path(id), os.O_RDWR), "r+b")
        with file:
            if not try_lock(file.fileno()):
                raise failed("This conversation is at work in another process.", "Wait for it, or fork it.")
            content = file.read()
            if not content.endswith(b"\n"):
                file.truncate(content.rfind(b"\n") + 1)
            count, content = content.count(b"\n") - 1, b""
            yield count

    def listed(self) -> list[Listed]:
        """Newest first."""
        found = []
        for path in self._folder.glob("*.jsonl"):
            with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeDecodeError), path.open("rb") as file:
                heading = msgspec.json.decode(file.readline(), type=Heading)
                found.append(Listed(path.stem, heading, datetime.fromtimestamp(path.stat().st_mtime, UTC)))
        return sorted(found, key=lambda each: (each.updated, each.id), reverse=True)

    def delete(self, id: str) -> None:
        with contextlib.suppress(UnknownConversation), self.held(id), self._errors(id):
            self._path(id).unlink()

    def _path(self, id: str) -> Path:
        if not _ID.fullmatch(id):
            raise UnknownConversation(id)
        return self._folder / f"{id}.jsonl"

    def _line(self, entry: Entry) -> bytes:
        if isinstance(entry, Answered):
            entry = replace(entry, parts=tuple(map(self._part, entry.parts)))
        else:
            entry = self._redactor.record(entry)
        return msgspec.json.encode(entry) + b"\n"

    def _part(self, part: Text | Thought | Called) -> Text | Thought | Called:
        if isinstance(part, Called):
            return replace(part, arguments=self._arguments(part.arguments))
        clean = replace(part, text=self._redactor.text(part.text))
        native = msgspec.json.encode(part.native.get("provider_details")).decode()
        # A signature holds only for the very words, and some providers repeat those among their details.
        is_altered = isinstance(part, Thought) and (clean != part or self._redactor.text(native) != native)
        return replace(clean, native={}) if is_altered else clean

    def _arguments(self, written: str) -> str:
        """String by string, since JSON's escapes would hide a secret's shape."""

        def redacted(found: re.Match[str]) -> str:
            with contextlib.suppress(msgspec.DecodeError):
                text = msgspec.json.decode(found[0], type=str)
                if (clean := self._redactor.text(text)) != text:
                    return msgspec.json.encode(clean).decode()
            return found[0]

        return self._redactor.text(_STRING.sub(redacted, written))

    @contextlib.contextmanager
    def _errors(self, id: str | None = None) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if id and isinstance(error, FileNotFoundError):
                raise UnknownConversation(id) from None
            hint = "Check its permissions and the free disk space, or set XDG_STATE_HOME to another folder."
            raise failed(f"Cannot keep conversations in {self._folder}: {error.strerror}.", hint) from None


def _entry(line: bytes) -> Entry:
    try:
        return _ENTRY.decode(line)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _DAMAGED
