"""Saves an agent's launch arguments in the user's `config.toml`, and changes nothing else there. It blocks."""

import codecs
import difflib
import os
import re
import shutil
import tempfile
import threading
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import Array, InlineTable, Table

from splashdeck.model.problems import usage
from splashdeck.model.settings import AgentSettings, Settings
from splashdeck.services.agents.catalogue import built_in, catalogue, named
from splashdeck.services.agents.concealing import concealed
from splashdeck.system.config import MAX_BYTES, Config
from splashdeck.system.redaction import MASK, Redactor

MAX_ARGUMENTS = 100
MAX_LENGTH = 4096
_saving = threading.Lock()


def save_arguments(path: Path, id: str, given: Sequence[str | int], seen: Sequence[str], redactor: Redactor) -> None:
    """A number in `given` stands for the present argument in that place. `seen` is how those were shown."""
    with _saving:
        config = Config(path)
        agent = named(catalogue(config), id)
        command = (agent.command[0], *_resolved(given, seen, agent.command[1:], redactor))
        if command == agent.command:
            return
        try:
            _rewrite(path.resolve(), agent.id, command)
        except OSError as error:
            raise usage(f"Cannot write {path}: {error.strerror}.", "Check its folder, and the free space.") from None


def _resolved(given: Sequence[str | int], seen: Sequence[str], old: Sequence[str], redactor: Redactor) -> list[str]:
    if tuple(seen) != redactor.record(concealed(old)) or any(type(w) is int and not 0 <= w < len(old) for w in given):
        raise usage("The arguments were changed elsewhere since they were shown.", "Reload the page, and edit again.")
    typed = [word for word in given if isinstance(word, str)]
    if len(given) > MAX_ARGUMENTS or any(len(word) > MAX_LENGTH for word in typed):
        raise usage(f"At most {MAX_ARGUMENTS} arguments of {MAX_LENGTH} characters each can be saved.")
    if any(MASK in word for word in typed):
        raise usage(f"An argument has {MASK} in it, in place of a secret.", "Type all of it, or leave it as it was.")
    if any(re.search(r"[\x00-\x1f\x7f]", word) for word in typed):
        raise usage("An argument has a line break, a tab or another control character in it.", "Take that out.")
    words = [word if isinstance(word, str) else old[word] for word in given]
    for word, shown in zip(given, redactor.record(concealed(words)), strict=True):
        if isinstance(word, int) and MASK in seen[word] and shown not in (seen[word], MASK):
            raise usage("A hidden value has lost the option before it.", "Remove the value too, or type it again.")
    return words


def _rewrite(path: Path, id: str, command: tuple[str, ...]) -> None:
    by_hand = f"Set command under [agents.{id}] yourself."
    if path.exists() and not os.access(path, os.W_OK):
        raise usage(f"{path} is read-only.", by_hand)
    before = path.read_bytes() if path.exists() else b""
    text = before.decode("utf-8-sig")
    line_end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
    text = text.replace(line_end, "\n")
    try:
        edited = _edited(text if text.endswith("\n") or not text else f"{text}\n", id, command)
        if _meaning(edited, id) != (command, _meaning(text, id)[1]):
            raise ValueError
    except ValueError:
        raise usage(f"{path} is laid out in a way that cannot be edited safely.", by_hand) from None
    after = edited.replace("\n", line_end).encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8")
    if len(after) > MAX_BYTES:
        raise usage(f"{path} would grow past {MAX_BYTES // 1024} KiB.", "Use fewer or shorter arguments.")
    _replace(path, after)


def _edited(text: str, id: str, command: tuple[str, ...]) -> str:
    document: Any = tomlkit.parse(text)
    agents = document.get("agents", {})
    entry, line = agents.get(id), tomlkit.dumps({"command": list(command)})
    if entry is None and isinstance(agents, InlineTable):
        agents[id] = {"command": list(command)}
    elif entry is None:
        gap = "\n" if text and not text.endswith("\n\n") else ""
        return f"{text}{gap}[agents.{tomlkit.key(id).as_string()}]\n{line}"
    elif "command" not in entry and isinstance(entry, Table) and not entry.is_super_table():
        # Straight below the header: at the table's end it would follow the comments on the next table.
        entry.trivia.trail += line
    elif "command" not in entry:
        entry["command"] = list(command)
    elif command == _usual(id) and "#" not in entry["command"].as_string() + entry["command"].trivia.comment:
        # Without the key, the entry follows the catalogue again.
        del entry["command"]
    else:
        _change_words(entry["command"], command)
    return tomlkit.dumps(document)


def _change_words(array: Array, command: Sequence[str]) -> None:
    """The words that stay keep their quotes, lines and comments."""
    changes = difflib.SequenceMatcher(a=array.unwrap(), b=list(command), autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind == "equal":
            continue
        for index in reversed(range(start + new_end - new_start, end)):
            del array[index]
        for index, word in enumerate(command[new_start:new_end], start):
            if index < end:
                array[index] = word
            else:
                array.insert(index, word)


def _usual(id: str) -> tuple[str, ...] | None:
    return built_in()[id].command if id in built_in() else None


def _meaning(text: str, id: str) -> tuple[tuple[str, ...] | None, object]:
    """The agent's command, and all the other settings."""
    settings = msgspec.convert(tomllib.loads(text), Settings)
    own = settings.agents.pop(id, AgentSettings())
    return own.command or _usual(id), (settings, msgspec.structs.replace(own, command=None))


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            shutil.copymode(path, name)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
