"""Adds a table to a TOML text, and takes one out. All else stays, comments too."""

import json
import re
import textwrap
import tomllib
from collections.abc import Sequence
from typing import Any

from splashdeck.installation.files import line_end


def with_table(text: str, key: Sequence[str], table: dict[str, Any]) -> str:
    """At the end, unless its parent is an inline table, which nothing outside may add to."""
    lines = [f"[{'.'.join(key)}]", *(line for name, value in table.items() for line in _lines(name, value))]
    added = appended(text, "\n".join(lines) + "\n")
    try:
        tomllib.loads(added)
    except tomllib.TOMLDecodeError:
        entry = f"{key[1]} = {_inline(table)}"
        opening = rf"""^[ \t]*["']?{key[0]}["']?[ \t]*=[ \t]*\{{(?=([ \t]*\}})?)"""
        return re.sub(opening, lambda found: f"{found[0]} {entry}{'' if found[1] else ','}", text, count=1, flags=re.M)
    return added


def without(text: str, key: Sequence[str]) -> str:
    """tomlkit alone would take along the comments that stand above the next table."""
    header = re.compile(r"\s*\[\s*" + r"\s*\.\s*".join(rf"""["']?{part}["']?""" for part in key) + r"\s*[.\]]")
    kept: list[str] = []
    is_inside = False
    for line in re.findall(r".*\n|.+", text):
        if line.lstrip().startswith("["):
            is_inside = bool(header.match(line))
            if is_inside and kept and not kept[-1].strip():
                kept.pop()
        if not is_inside or not line.strip() or line.lstrip().startswith("#"):
            kept.append(line)
    if (rest := "".join(kept)) != text:
        return rest
    import tomlkit

    document: Any = tomlkit.parse(text)
    del (document[key[0]] if key[1:] else document)[key[-1]]
    return tomlkit.dumps(document)


def appended(text: str, paragraph: str) -> str:
    """After an empty line, and with the text's own line ends."""
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    return text + (gap + paragraph).replace("\n", line_end(text))


def _lines(name: str, value: Any) -> list[str]:
    if isinstance(value, dict):
        return [line for inner, item in value.items() for line in _lines(f"{name}.{inner}", item)]
    if isinstance(value, list) and len(value) > 8:
        # Lines break only between items: a null stands for each space in one, and none is left unescaped.
        items = " ".join(_inline(item).replace(" ", "\0") + "," for item in value)
        rows = textwrap.wrap(items, 110, break_long_words=False, break_on_hyphens=False)
        return [f"{name} = [", *("  " + row.replace("\0", " ") for row in rows), "]"]
    return [f"{name} = {_inline(value)}"]


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{name} = {_inline(item)}" for name, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
