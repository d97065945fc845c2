"""Files that hold both what the code needs and what steers the checks, put together from two versions."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath
from typing import Any

from splashdeck.model.checking.edits import Edit
from splashdeck.model.toml import parse_toml

Table = dict[str, Any]

_TOOLS = """
    pytest coverage ruff mypy pyright basedpyright ty pylint black isort flake8 bandit tox nox poe taskipy pytest_env
"""
_STEERING = {
    "pyproject.toml": [
        *(f"tool/{name}" for name in _TOOLS.split()),
        *("tool/hatch/envs", "tool/pdm/scripts", "project/entry-points/pytest11", "tool/poetry/plugins/pytest11"),
        *("project/scripts/pytest", "tool/uv/override-dependencies", "tool/uv/sources/pytest"),
    ],
    "package.json": [
        *("scripts", "config", "jest", "vitest", "mocha", "ava", "babel", "eslintConfig", "prettier", "c8", "nyc"),
        *("overrides", "resolutions", "pnpm", "bin/jest", "bin/vitest"),
    ],
    "Cargo.toml": [
        *("test", "lib/test", "lib/doctest", "lib/harness", "package/autotests", "package/build", "patch", "replace"),
        *("profile", "lints", "workspace/lints", "workspace/default-members", "workspace/exclude"),
    ],
}
_SUBSTITUTE = re.compile(r"(file|link|portal|npm):|\.{0,2}/")
_REPLACE = re.compile(r"^replace\s*(?:\([^)]*\)|.*)\n?", re.MULTILINE)
_BUILD_FILE = re.compile(r"(GNU)?[Mm]akefile|.*\.mk|CMakeLists\.txt")
_CFG_TOOL = re.compile(r"^\[(?:tool:|coverage:|flake8|mypy|pylint|tox|options\.entry_points).*(?:\n(?!\[).*)*", re.M)
_ATTRIBUTE = r"(?:\#\[(?>(?:[^\]\[]|\[[^\]\[]*\])*)\]\s*+)"
_INLINE = re.compile(
    rf"""^[ \t]*(?:
          {_ATTRIBUTE}{{0,20}}? \#\[cfg\((?:all\()?test\b.*?\]\s* {_ATTRIBUTE}{{0,20}}
          (?:pub\S*\s+)? mod\s+(\w+)\s*[{{;]
        | {_ATTRIBUTE}{{0,20}}? \#\[(?:\w+::)?test\b.*?\]\s* {_ATTRIBUTE}{{0,20}} (?:async\s+)? fn\s+(\w+)[^{{]*\{{
        | if\s*\(import\.meta\.(vitest)\)\s*\{{ )""",
    re.VERBOSE | re.MULTILINE,
)
_QUOTED = r"""//[^\n]*|/\*.*?(?:\*/|\Z)|(?<!\\)"(?:\\.|[^"\\])*"|[{}]"""
_RUST_TOKEN = re.compile(rf"""\br(\#*)".*?(?:"\1|\Z)|'(?:\\.|[^'\\])'|{_QUOTED}""", re.DOTALL)
_SCRIPT_TOKEN = re.compile(rf"""(?<!\\)(?:'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)|{_QUOTED}""", re.DOTALL)


def with_old_settings(edit: Edit, new_sources: Collection[str]) -> str | None:
    """The work's version with the base's runner settings in it, or None where the two cannot be told apart."""
    name = edit.file.name
    if not edit.new or edit.is_link or edit.old == "":
        return None
    if name in _STEERING:
        try:
            return _with_old_keys(name, edit.old, edit.new)
        except (ValueError, TypeError, AttributeError, RecursionError):
            return None
    if edit.old is None:
        return None
    if part := {"go.mod": _REPLACE, "setup.cfg": _CFG_TOOL}.get(name):
        old = part.findall(edit.old)
        return edit.new if old == part.findall(edit.new) else "\n".join([part.sub("", edit.new), *old])
    if _BUILD_FILE.fullmatch(name) and _only_lists(edit.old, edit.new, new_sources):
        return edit.new
    return None


def _only_lists(old: str, new: str, sources: Collection[str]) -> bool:
    """Whether all that a build file gained is the names of new source files, or of their objects."""
    files = [PurePosixPath(source) for source in sources]
    words = {str(form) for f in files for form in (f, f.name, f.with_suffix(".o"), f.with_suffix(".o").name)}
    lines = (line for line in new.split("\n") if re.search(r"ignore|deselect|exclude|skip|\brm\b", line))
    if any(word in line for line in lines for word in words):
        return False
    return [w for w in re.findall(r"[^\s()\\]+", new) if w not in words] == re.findall(r"[^\s()\\]+", old)


def _with_old_keys(name: str, old_text: str | None, new_text: str) -> str:
    is_json = name.endswith(".json")

    def parse(text: str) -> Table:
        return dict(json.loads(text)) if is_json else parse_toml(text)

    old, new = parse(old_text) if old_text else {}, parse(new_text)
    keys = [key.split("/") for key in _STEERING[name]]
    if is_json:
        keys += [
            [group, package]
            for group in ("dependencies", "devDependencies")
            for package, version in new.get(group, {}).items()
            if _SUBSTITUTE.match(version) and any(package in old.get(f"{g}ependencies", {}) for g in ("d", "devD"))
        ]
    if not (differing := [key for key in keys if _get(old, key) != _get(new, key)]):
        return new_text
    for *tables, last in differing:
        table = new
        for step in tables:
            table = table.setdefault(step, {})
        table.pop(last, None)
        if (value := _get(old, [*tables, last])) is not None:
            table[last] = value
    if is_json:
        return json.dumps(new, indent=2, ensure_ascii=False) + "\n"
    import tomlkit

    return tomlkit.dumps(new)


def _get(value: Any, key: list[str]) -> Any:
    for step in key:
        value = value.get(step) if isinstance(value, dict) else None
    return value


def inline_tests(text: str) -> Iterator[tuple[str, int, int]]:
    """The name, start and end of each test module or function inside a product file, of Rust or Vitest."""
    if "import.meta.vitest" not in text and "#[" not in text:
        return
    end = 0
    while found := _INLINE.search(text, end):
        end, depth = found.end(), int(found[0].endswith("{"))
        for token in (_SCRIPT_TOKEN if found[3] else _RUST_TOKEN).finditer(text, end) if depth else ():
            end, depth = token.end(), depth + {"{": 1, "}": -1}.get(token[0], 0)
            if not depth:
                break
        yield found[1] or found[2] or found[3], found.start(), end


def without_tests(text: str) -> str:
    """Lines keep their numbers."""
    for _, start, end in reversed(list(inline_tests(text))):
        text = text[:start] + "\n" * text.count("\n", start, end) + text[end:]
    return text


def with_tests_of(code: str, tests: str, elsewhere: Collection[str] = ()) -> str:
    """`code` with the inline tests of `tests` in place of its own, but for those that lie whole `elsewhere`."""
    wanted = [(name, tests[start:end]) for name, start, end in inline_tests(tests)]
    pieces, done = [], 0
    for name, start, end in inline_tests(code):
        match = next((one for one in wanted if one[0] == name), None)
        if match:
            wanted.remove(match)
        stays = not match and squeezed(code[start:end]) in elsewhere
        pieces += [code[done : end if stays else start], match[1] if match else ""]
        done = end
    return "".join([*pieces, code[done:], *(f"\n{text}\n" for _, text in wanted if squeezed(text) not in elsewhere)])


def squeezed(text: str) -> str:
    return "".join(text.split())
