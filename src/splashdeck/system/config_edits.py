"""Rewrites the user's `config.toml` with its encoding, line ends and mode kept. It blocks."""

import codecs
import difflib
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from tomlkit.items import Array

from splashdeck.model.problems import usage
from splashdeck.system.config import MAX_BYTES
from splashdeck.system.files import replace_file

editing = threading.Lock()
"""Held from reading the file to writing it."""


def rewrite(path: Path, edit: Callable[[str], str], by_hand: str) -> None:
    """`edit` raises ValueError where it cannot make its change and no other. `by_hand` is the way out."""
    try:
        _rewrite(path.resolve(), edit, by_hand)
    except OSError as error:
        raise usage(f"Cannot write {path}: {error.strerror}.", "Check its folder, and the free space.") from None


def _rewrite(path: Path, edit: Callable[[str], str], by_hand: str) -> None:
    if path.exists() and not os.access(path, os.W_OK):
        raise usage(f"{path} is read-only.", by_hand)
    before = path.read_bytes() if path.exists() else b""
    text = before.decode("utf-8-sig")
    line_end = "\r\n" if 0 < text.count("\r\n") == text.count("\n") else "\n"
    text = text.replace(line_end, "\n")
    try:
        edited = edit(text if text.endswith("\n") or not text else f"{text}\n")
    except ValueError:
        raise usage(f"{path} is laid out in a way that cannot be edited safely.", by_hand) from None
    after = edited.replace("\n", line_end).encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8")
    if len(after) > MAX_BYTES:
        raise usage(f"{path} would grow past {MAX_BYTES // 1024} KiB.", "Shorten it, or what you are saving.")
    _replace(path, after)


def change_words(array: Array, words: Sequence[str]) -> None:
    """The words that stay keep their quotes, lines and comments."""
    changes = difflib.SequenceMatcher(a=array.unwrap(), b=list(words), autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind == "equal":
            continue
        for index in reversed(range(start + new_end - new_start, end)):
            del array[index]
        for index, word in enumerate(words[new_start:new_end], start):
            if index < end:
                array[index] = word
            else:
                array.insert(index, word)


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
        replace_file(Path(name), path)
    finally:
        Path(name).unlink(missing_ok=True)
