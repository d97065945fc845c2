"""What the checks start, through the base's package scripts, make targets and shell scripts."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from splashdeck.verify.scans.tools import Tool

_DEPTH = 4
_CD = re.compile(r"""\(?\s*cd\s++["']?([^"';&]++)["']?$""")
_SCRIPT = re.compile(r"\b(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+)*(?:run\s+)?(?:-\S+\s+)*([\w:.-]+)")
_MAKE = re.compile(r"(?:\bmake|\$\(MAKE\))((?:\s+[\w.-]+)+)")
_SHELL_SCRIPT = re.compile(r"(?:(?:ba)?sh\s+)?([\w./-]+)")
_STARTS_NOTHING = re.compile(r"[@\s]*(#|echo\b|printf\b|grep\b|which\b|command\b)|.*\b(install|add|--version)(\s|$)")


@dataclass(frozen=True)
class Started:
    commands: tuple[tuple[str, str], ...]
    """Each after the folder in which it runs."""
    texts: Mapping[str, str]

    def with_commands(self, more: Iterable[tuple[str, str]]) -> "Started":
        return Started((*self.commands, *more), self.texts)

    def running(self, tool: Tool, folder: str) -> str | None:
        """The command that runs the tool for that folder."""
        for start, command in self.commands:
            for where, line in self._lines(start, command, _DEPTH):
                reaches = where == folder or (tool.descends and folder.startswith(f"{where}/".lstrip("/")))
                if reaches and re.search(tool.started_by, line):
                    return command
        return None

    def _lines(self, folder: str, script: str, depth: int) -> Iterator[tuple[str, str]]:
        for line in (part.strip() for part in re.split(r"&&|\|\||[;|\n]", script)):
            if entered := _CD.match(line.rstrip()):
                folder = _joined(folder, entered[1])
            elif line and not _STARTS_NOTHING.match(line):
                yield folder, line
                for called in self._called(folder, line) if depth else ():
                    yield from self._lines(folder, called, depth - 1)

    def _called(self, folder: str, line: str) -> Iterator[str]:
        if named := _SCRIPT.search(line):
            try:
                scripts = json.loads(self.texts[_joined(folder, "package.json")])["scripts"]
                yield from (str(scripts.get(f"{when}{named[1]}", "")) for when in ("pre", "", "post"))
            except (ValueError, LookupError, TypeError, AttributeError):
                return
        elif targets := _MAKE.search(line):
            makefile = self.texts.get(_joined(folder, "Makefile"), "")
            for target in targets[1].split():
                for needed, recipe in re.findall(rf"^{re.escape(target)}\s*:([^=#\n]*).*((?:\n\t.*)*)", makefile, re.M):
                    yield from (f"make {needed}", *recipe.split("\n"))
        elif program := _SHELL_SCRIPT.match(line):
            yield self.texts.get(_joined(folder, program[1]), "")


def _joined(folder: str, path: str) -> str:
    return "" if (found := posixpath.normpath(posixpath.join(folder, path))) == "." else found
