"""Reads another program's settings. A problem names the file and the line, and never quotes it."""

import json
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from splashdeck.model.copied import copying_hint
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.toml import parse_toml
from splashdeck.system.files import NOT_WAITING
from splashdeck.system.front_matter import front_matter

MAX_ENTRIES = 5000
"""Looked at under one folder, or taken from one file."""
MAX_FILE_BYTES = 1024 * 1024
MAX_SETTINGS_BYTES = 16 * MAX_FILE_BYTES

_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"?'
_COMMENT = re.compile(rf"({_STRING})|//.*|/\*[\s\S]*?(?:\*/|\Z)")
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])")
_BEYOND_JSON = {"json": (), "commented-json": (_COMMENT,), "jsonc": (_COMMENT, _LAST_COMMA)}
_LIMITS = {
    "json": "This agent allows no comments and no trailing commas.",
    "commented-json": "This agent allows no trailing commas.",
}


def read_document(path: Path, form: str, max_bytes: int) -> dict[str, Any] | None:
    """None if there is no such file."""
    if (text := read_text(path, max_bytes)) is None:
        return None
    if form == "markdown":
        return front_matter(text)[0] or {}
    return parse_document(text, path, form)


def plain_json(text: str, form: str) -> str:
    """With spaces for what the form allows beyond JSON, so that all else keeps its place."""
    for pattern in _BEYOND_JSON[form]:
        text = pattern.sub(lambda match: match[1] or re.sub(".", " ", match[0]), text)
    return text


def parse_document(text: str, path: Path, form: str) -> dict[str, Any]:
    text = f"{text}\n" if form == "toml" else plain_json(text, form)
    try:
        document = parse_toml(text) if form == "toml" else json.loads(text if text.strip() else "{}")
    except (ValueError, RecursionError) as error:
        where = f"{path}, line {line}" if (line := _line_of(error, text)) else path
        language = "TOML" if form == "toml" else "JSON"
        hint = (line and copying_hint(text.split("\n")[line - 1])) or _LIMITS.get(form, "")
        raise usage(f"{where}: not valid {language}.", f"Correct the file. {hint}".strip()) from None
    if not isinstance(document, dict):
        raise usage(f"{path} does not hold an object of settings.", "Correct the file.")
    return document


def _line_of(error: Exception, text: str) -> int | None:
    if isinstance(error, json.JSONDecodeError):
        before = text[: error.pos].rstrip()
        is_last_comma = before.endswith(",") and text.startswith(("}", "]"), error.pos)
        return before.count("\n") + 1 if is_last_comma else error.lineno
    if found := re.search(r"line (\d+),? column", str(error)):
        return int(found[1])
    return text.rstrip().count("\n") + 1 if "end of document" in str(error) else None


def users_text(data: bytes, what: str) -> str:
    """A prompt, a brief or a plan, in whichever of Unicode's encodings it was saved."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise usage(f"{what} is not valid UTF-8.", "Save it in that encoding.") from None
    if "\0" in text:
        raise usage(f"{what} is binary.", "Save it as UTF-8 text.")
    return re.sub(r"\r\n?", "\n", text)


def read_bytes(path: Path, max_bytes: int) -> bytes | None:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise usage(f"{path} is not an ordinary file, so it was not read.")
        # It may have become a pipe since.
        with os.fdopen(os.open(path, os.O_RDONLY | NOT_WAITING), "rb") as file:
            data = file.read(max_bytes + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise usage(f"Cannot read {path}: {error.strerror}.", "Check its permissions.") from None
    if len(data) > max_bytes:
        raise usage(f"{path} is larger than {max_bytes // 1024**2} MiB, so it was not read.")
    return data


def read_text(path: Path, max_bytes: int) -> str | None:
    if (data := read_bytes(path, max_bytes)) is None:
        return None
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise usage(f"{path} is not UTF-8.", "Save it again as UTF-8.")
    return re.sub(r"\r\n?", "\n", text)


def documents_under(
    folder: Path, suffix: str | None, note: Callable[[DeckError], None], *, deep: bool
) -> Iterator[Path]:
    """With no suffix, each SKILL.md. `deep` searches subfolders, beyond the one that each skill has."""
    for here, folders, files in walk(folder, note):
        wanted = [name for name in files if (name.endswith(suffix) if suffix else name == "SKILL.md")]
        yield from (here / name for name in wanted)
        # What lies inside a skill is its own material.
        if (not deep) if suffix else (here != folder and (wanted or not deep)):
            folders.clear()


def walk(folder: Path, note: Callable[[DeckError], None]) -> Iterator[tuple[Path, list[str], list[str]]]:
    """As `os.walk`, but in order, through links, and within bounds."""

    def unreadable(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            note(usage(f"Cannot read {error.filename}: {error.strerror}."))

    seen, entries = set(), 0
    for top, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(top)) in seen:
            folders.clear()
            continue
        seen.add(real)
        if (entries := entries + len(folders) + len(files)) > MAX_ENTRIES:
            note(usage(f"{folder} has more than {MAX_ENTRIES} entries, so some were not looked at."))
            return
        folders[:] = sorted(set(folders) - {".git", "node_modules", "__pycache__", ".venv"})
        yield Path(top), folders, sorted(files)


def entries_in(
    table: Any, keys: Sequence[str], file: Path, note: Callable[[DeckError], None]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The named tables that the keys lead to, such as a file's servers."""
    for key in keys:
        table = table.get(key) or {}
        if not isinstance(table, dict):
            raise usage(f"In {file}, {key} is not a table of names.", "Correct it in the file.")
    if len(table) > MAX_ENTRIES:
        raise usage(f"{file} has more than {MAX_ENTRIES} entries in {'.'.join(keys[-1:])}, so it was passed over.")
    for name, fields in table.items():
        if isinstance(fields, dict):
            yield name, fields
        else:
            note(usage(f"In {file}, {name} has no settings of its own.", "Correct it in the file."))
