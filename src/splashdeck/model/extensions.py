"""An agent's own skills, commands and MCP servers, and where it keeps them."""

from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem

ExtensionKind = Literal["skill", "command", "server"]
ExtensionScope = Literal["user", "project"]


class ExtensionSource(Record, frozen=True, forbid_unknown_fields=True):
    kind: ExtensionKind
    form: Literal["markdown", "toml", "json", "jsonc"]
    """Markdown has its fields in front matter. `jsonc` allows comments and trailing commas."""
    at: tuple[str, ...]
    """Files, or folders. A relative one is in the project. `${NAME:-other}` is a variable, as in a shell."""
    key: tuple[str, ...] = ()
    """For a file: the way to its table of them, in which `$PROJECT` is the project's path. Empty for a folder."""
    deep: bool = True
    """Whether a folder's subfolders are searched, beyond the one that each skill has."""
    joiner: str | None = None
    """What joins subfolders to a command's name. None if they are no part of it."""


class Extension(Record, frozen=True):
    kind: ExtensionKind
    name: str
    scope: ExtensionScope
    file: str
    description: str = ""
    target: tuple[str, ...] = ()
    """A server's command or its address, without what may be secret."""
    variables: tuple[str, ...] = ()
    """The names of a server's variables and headers. Never their values."""
    enabled: bool = True


class Extensions(Record, frozen=True):
    kinds: tuple[ExtensionKind, ...]
    """Those whose places are known for this agent."""
    found: tuple[Extension, ...]
    problems: tuple[Problem, ...]
    places: tuple[str, ...]
    """Everywhere that was looked."""
