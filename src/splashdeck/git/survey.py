"""One pass of git over a folder, which tells all that a glance needs to know."""

from dataclasses import dataclass, field

from splashdeck.git.command import Git
from splashdeck.git.indexes import OPTIONS

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    *("--untracked-files=all", "--ignored=matching", "--ignore-submodules=dirty", "--", "."),
)
_FIELDS = {b"1": 8, b"u": 10}
"""Before the path, in the line of a changed file and of one with a conflict."""


@dataclass
class Survey:
    """Paths are from the top of the checkout, and a folder's ends with a slash."""

    head: str | None = None
    edited: list[bytes] = field(default_factory=list)
    """In the index, and not as it has them."""
    untracked: list[bytes] = field(default_factory=list)
    """Files, and other repositories."""
    ignored: list[bytes] = field(default_factory=list)


async def survey(git: Git, without: bytes | None) -> Survey:
    found = Survey()
    for line in (await git.raw(*OPTIONS, *_STATUS)).split(b"\0"):
        kind = line[:1]
        if line.startswith(b"# branch.oid ") and not line.endswith(b"(initial)"):
            found.head = line.split()[2].decode()
        elif kind == b"!":
            found.ignored.append(line[2:])
        elif kind == b"?" and not (without and line.startswith(without, 2)):
            found.untracked.append(line[2:])
        elif kind in _FIELDS and line[3:4] != b".":
            found.edited.append(line.split(b" ", _FIELDS[kind])[-1])
    return found
