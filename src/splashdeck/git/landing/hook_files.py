"""Which of a repository's files say what its hooks do. For those, the user's version counts, never the work's."""

import fnmatch
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath

_SETTINGS = (
    *(".pre-commit-config.y*ml", "lefthook*", ".lefthook*", ".overcommit.yml", "prek.toml"),
    *(".huskyrc*", "husky.config.*", "*simple-git-hooks.*", ".lintstagedrc*", "lint-staged.config.*"),
    *(".commitlintrc*", "commitlint.config.*", ".gitlint"),
)
_FOLDERS = (".husky", ".lefthook", ".lefthook-local", ".git-hooks", ".githooks")
_RUNNERS = {
    "package.json": r"\b(npm|npx|pnpm|yarn|bunx?|lint-staged|husky)\b",
    "Makefile": r"\bmake\s",
    "justfile": r"\bjust\s",
}
_ROOTED = re.compile(r'(?:\$\([^()\n]*\)|\$\{?\w+\}?)"?/')
_AS_COMMAND = r"""(?:^|[;&|(`!]|\b(?:exec|if|then|do|else|entry:|run:)|": ")[ \t]*(?=\S{0,300}/)"""
_AS_SCRIPT = r"(?:\b(?:sh|bash|zsh|node|python[\d.]*|ruby|perl|source)|(?<!\S)\.)[ \t]+(?:-[a-lo-z]+[ \t]+)*"
_RUN = re.compile(rf"""(?:{_AS_COMMAND}|{_AS_SCRIPT})["']?(\w[\w./+-]*|\.[\w./+-]+)""", re.MULTILINE)
_READ_BYTES = 256 * 1024


@dataclass(frozen=True)
class HookFiles:
    named: frozenset[str]
    """The scripts that the hooks run, and so on from those."""
    folders: frozenset[str]

    @classmethod
    def find(cls, top: Path, hooks: Iterable[Path]) -> "HookFiles":
        """By reading the user's checkout at `top`."""
        named, folders, seen = set(), set(_FOLDERS), set()
        waiting = [file for pattern in _SETTINGS for file in top.glob(pattern)]
        for hook in hooks:
            # husky keeps its own stubs in `_`, and the user's scripts above that.
            home = hook.parent.parent if hook.parent.name == "_" else hook.parent
            waiting += [hook, hook.resolve(), home / hook.name]
            folders |= {inside} if (inside := _inside(top, home)) else set()
        while waiting:
            if (file := waiting.pop()) in seen or file.is_dir():
                continue
            seen.add(file)
            named |= {inside} if (inside := _inside(top, file)) else set()
            text = _code_of(file)
            scripts = (place / name for name in scripts_in(text) for place in (top, file.parent))
            waiting += [top / inside for script in scripts if (inside := _inside(top, script))]
            waiting += [top / name for name, sign in _RUNNERS.items() if re.search(sign, text)]
        return cls(frozenset(named), frozenset(folders))

    def among(self, paths: Iterable[str]) -> list[str]:
        return sorted(path for path in paths if self._steers(PurePath(path)))

    def _steers(self, path: PurePath) -> bool:
        is_setting = any(fnmatch.fnmatchcase(path.name, pattern) for pattern in _SETTINGS)
        return is_setting or str(path) in self.named or any(map(path.is_relative_to, self.folders))


def scripts_in(text: str) -> set[str]:
    """The paths that a script runs, as opposed to those that it only looks at."""
    return set(_RUN.findall(_ROOTED.sub("./", text)))


def _inside(top: Path, path: Path) -> str | None:
    parts = PurePath(os.path.relpath(path, top)).parts if path.drive in ("", top.drive) else ()
    return "/".join(parts) if parts and parts[0] not in ("..", ".git") else None


def _code_of(file: Path) -> str:
    """Without comments. A runner has many recipes, of which the hooks run few, so those are not followed."""
    if file.name in _RUNNERS or not file.is_file() or not os.access(file, os.R_OK):
        return ""
    with file.open("rb") as opened:
        return re.sub(r"(?m)^\s*#.*", "", opened.read(_READ_BYTES).decode(errors="replace"))
