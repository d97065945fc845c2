"""Reads settings from TOML files. A mistake is reported with its line and its fix."""

import difflib
import functools
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import inspect as shapes

from splashdeck.model.copied import copying_hint
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.settings import Settings, full_access
from splashdeck.model.toml import parse_toml
from splashdeck.system.spellings import is_full

Key = tuple[str, ...]
T = TypeVar("T", bound=msgspec.Struct)

MAX_BYTES = 256 * 1024
_MOST_REREAD = 4 * MAX_BYTES
"""Characters that are parsed again to find a mistake's line."""
NO_KEYS_HERE = (
    "Keys are never kept in this file. Remove it. Then name a variable that holds it, as key_env, or save it in the "
    "keyring with `splashdeck providers login NAME`."
)
_SECRETS = ("key", "api_key", "api-key", "apikey", "apiKey", "API_KEY", "token", "secret", "client_secret", "password")

# Settings are read anew for each command, and working out their shape costs more than parsing the file.
_shape_of = functools.cache(shapes.type_info)


class _KeyProblem(Exception):
    def __init__(self, key: Key, message: str, hint: str) -> None:
        self.key, self.message, self.hint = key, message, hint


class TomlFile(Generic[T]):
    """The settings of one file, with the means to point at a line of it."""

    def __init__(self, path: Path, kind: type[T], elsewhere: Mapping[str, str]) -> None:
        """`elsewhere` says, of keys that are unknown where they stand, where they belong."""
        self.path = path
        self._text = _read(path)
        try:
            table = parse_toml(self._text)
        except ValueError as error:
            raise self._syntax_error(str(error)) from None
        try:
            _check(table, _shape_of(kind), (), elsewhere)
        except _KeyProblem as problem:
            raise self.error(problem.key, problem.message, problem.hint) from None
        self.settings: T = msgspec.convert(table, kind)
        self.written: dict[str, Any] = table
        """Without the defaults."""

    def error(self, key: Key, message: str, hint: str) -> DeckError:
        return usage(f"{self.path}, line {self._line_of(key)}: {message}", hint)

    def _syntax_error(self, error: str) -> DeckError:
        lines = self._text.rstrip().split("\n")
        found = re.search(r"at line (\d+)", error)
        number = min(int(found[1]), len(lines)) if found else len(lines)
        line = lines[number - 1]
        if "overwrite" in error or "twice" in error:
            hint = "This key or table is already set above. Keep one of the two."
        elif copied := copying_hint(line):
            hint = copied
        elif "\\" in line:
            hint = "Put text with backslashes in single quotes, as in 'C:\\tools'."
        else:
            hint = 'Write each setting as key = "text", key = true or key = ["a", "b"], and each table as [name].'
        return usage(f"{self.path}, line {number}: not valid TOML: {error.partition(' (at ')[0]}.", hint)

    def _line_of(self, key: Key) -> int:
        """The parser keeps no positions, so find the last line that names the key while the lines above lack it."""
        lines = self._text.split("\n")
        candidates = [i for i, line in enumerate(lines) if key[-1] in line and not line.lstrip().startswith("#")]
        for index in reversed(candidates[: _MOST_REREAD // (len(self._text) + 1)]):
            try:
                table: Any = tomllib.loads("\n".join([*lines[:index], ""]))
                for part in key:
                    table = table[part]
            except KeyError:
                return index + 1
            except tomllib.TOMLDecodeError:
                continue
        return candidates[0] + 1 if candidates else 1


class Config(TomlFile[Settings]):
    """The user's `config.toml`."""

    def __init__(self, path: Path) -> None:
        at_top = "It belongs at the top of the file, above the first [table]."
        elsewhere = dict.fromkeys(Settings.__struct_fields__, at_top) | dict.fromkeys(_SECRETS, NO_KEYS_HERE)
        super().__init__(path, Settings, elsewhere)


def require_settings(table: Mapping[str, Any]) -> None:
    """For settings that are yet to be written."""
    try:
        _check(table, _shape_of(Settings), (), {})
    except _KeyProblem as problem:
        raise usage(problem.message, problem.hint.replace(", without quotes", "")) from None


def _read(path: Path) -> str:
    try:
        if path.exists() and not path.is_file() and not path.samefile(os.devnull):
            raise usage(f"Cannot read {path}: it is not a plain file.", "Put a file in its place, or remove it.")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise usage(f"{path} is larger than {MAX_BYTES // 1024} KiB.", "Check that it is the right file.")
        return re.sub(r"\r\n?", "\n", data.decode("utf-8-sig"))
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise usage(f"{path}, line {line}: the file is not UTF-8.", "Save it again as UTF-8.") from None
    except OSError as error:
        raise usage(f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions.") from None


def _check(value: Any, shape: shapes.Type, key: Key, elsewhere: Mapping[str, str]) -> None:
    """Walk the file beside its type, so that a mistake is tied to its key."""
    match shape, value:
        case shapes.UnionType(types=types), _:
            options = [option for option in types if not isinstance(option, shapes.NoneType)]
            fitting = (option for option in options if not _mismatch(value, option))
            _check(value, next(fitting, options[-1]), key, elsewhere)
        case shapes.StructType(fields=fields), dict():
            known = {field.name: field.type for field in fields}
            for name, item in value.items():
                if name not in known:
                    hint = elsewhere.get(name) or _suggest(name, known)
                    raise _KeyProblem((*key, name), f"unknown setting {'.'.join((*key, name))}.", hint)
                _check(item, known[name], (*key, name), elsewhere)
        case shapes.DictType(value_type=item_shape), dict():
            for name, item in value.items():
                _check(item, item_shape, (*key, name), elsewhere)
        case shapes.LiteralType(values=(int(newest),)), int() if key == ("schema_version",) and value > newest:
            message = (
                f"this file is for a newer Splashdeck: its schema_version is {value}, and this one reads {newest}."
            )
            raise _KeyProblem(key, message, "Run: splashdeck update")
        case shapes.LiteralType(), str() if "full-access" in value:
            raise _KeyProblem(key, full_access(".".join(key)), f"Set it to {_mismatch(value, shape)}.")
        case _ if wanted := _mismatch(value, shape):
            raise _KeyProblem(key, f"{'.'.join(key)} has a value that it cannot take.", f"Set it to {wanted}.")


def _mismatch(value: Any, shape: shapes.Type) -> str | None:
    """What the value should have been, if it is not."""
    match shape:
        case shapes.LiteralType(values=(int(), *_) as values) if type(value) is not int or value not in values:
            return f"{' or '.join(map(str, values))}, without quotes"
        case shapes.LiteralType(values=values) if value not in values:
            return "one of " + ", ".join(f'"{option}"' for option in values)
        case shapes.StrType() if not isinstance(value, str):
            return 'text in quotes, such as "1"'
        case shapes.BoolType() if not isinstance(value, bool):
            return "true or false, without quotes"
        case shapes.IntType(gt=0) if type(value) is not int or not 0 < value < 2**63:
            return "a whole number above zero, without quotes"
        case shapes.IntType(ge=0) if type(value) is not int or not 0 <= value < 2**63:
            return "a whole number, zero or more, without quotes"
        case shapes.FloatType(lt=1) if type(value) not in (int, float) or not 0 <= value < 1:
            return "a share from 0 to below 1, such as 0.1 for 10%, without quotes"
        case shapes.FloatType(lt=None) if type(value) not in (int, float) or not 0 < value < 1e9:
            return "a number above zero, without quotes"
        case shapes.VarTupleType(min_length=1) if not (value and _is_list_of_text(value)):
            return 'a list of words, such as ["my-agent", "--acp"]'
        case shapes.VarTupleType() if not _is_list_of_text(value):
            return 'a list of texts in quotes, such as ["one", "two"]'
        case shapes.VarTupleType(item_type=shapes.StrType(pattern=str())) if not all(map(_is_full_path, value)):
            return 'a list of full paths, such as ["~/notes"]'
        case shapes.StructType() | shapes.DictType():
            return 'a table, such as { key = "value" }'
        case _:
            return None


def _is_list_of_text(value: Any) -> bool:
    return isinstance(value, list) and all(type(item) is str for item in value)


def _is_full_path(text: str) -> bool:
    return "\0" not in text and (text.startswith("~/") or is_full(text))


def _suggest(name: str, known: dict[str, shapes.Type]) -> str:
    if close := difflib.get_close_matches(name.lower(), known, n=1):
        return f"Did you mean {close[0]}?"
    return f"Remove it. The settings here are: {', '.join(known)}."
