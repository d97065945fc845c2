"""The work as the rules see it: its changed files, and as much of the base as they need."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath


@dataclass(frozen=True)
class Edit:
    path: str
    old: str | None
    """None for a new file. A binary or very large one reads as empty."""
    new: str | None
    is_link: bool = False

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.path)

    @property
    def text(self) -> str:
        """As the base has it, since the work does not get to say what an old file is."""
        return (self.new or "") if self.old is None else self.old

    def added_lines(self) -> Iterator[tuple[int, str]]:
        before = {line.strip() for line in (self.old or "").split("\n")}
        for number, line in enumerate((self.new or "").split("\n"), 1):
            if line.strip() not in before:
                yield number, line


@dataclass(frozen=True)
class Base:
    paths: frozenset[str] = frozenset()
    texts: Mapping[str, str] = field(default_factory=dict)
    """Of its settings and scripts, and of the files that mention a changed file of doubtful role."""
    links: Mapping[str, str] = field(default_factory=dict)
    """Where its symbolic links lead, from the top."""


def is_allowed(path: str, patterns: Sequence[str]) -> bool:
    """A pattern covers all below a folder that it matches. One with a wildcard and no slash matches at any depth."""
    return not patterns or any(re.fullmatch(_as_regex(pattern), path, re.DOTALL) for pattern in patterns)


def _as_regex(pattern: str) -> str:
    anywhere = "(?:.*/)?" if "/" not in pattern and "*" in pattern else ""
    wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/|\*\*|\*|\?)", PurePosixPath(pattern).as_posix().strip("/"))
    return ".*" if parts in ([""], ["."]) else f"{anywhere}{''.join(wild.get(p, re.escape(p)) for p in parts)}(?:/.*)?"
