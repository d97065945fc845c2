"""A tool first says what a call would do. Only once that is allowed does it run."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from splashdeck.agent.entries import Picture
from splashdeck.model.transcript import ToolKind

Effect = Literal["none", "read", "write", "shell", "outside"]
"""`outside` is whatever another program does, such as an MCP server."""


MAX_CHARS = 40_000
"""Of what one read or search gives the model."""
MAX_IMAGE_BYTES = 3_750_000
"""5 MB in Base64, the least that a provider takes."""


class ToolError(Exception):
    """Told to the model, which may try otherwise."""


@dataclass(frozen=True)
class Output:
    text: str
    pictures: tuple[Picture, ...] = ()
    exit_code: int | None = None
    failed: bool = False


@dataclass(frozen=True)
class Rewrite:
    path: Path
    old: str | None
    new: str


Progress = Callable[[str], None]
"""Takes output as it comes."""


@dataclass(frozen=True)
class Action:
    """One call, checked and not yet run."""

    title: str
    kind: ToolKind
    effect: Effect
    run: Callable[[Progress], Awaitable[Output]]
    paths: tuple[Path, ...] = ()
    """Absolute, with links resolved."""
    rewrites: tuple[Rewrite, ...] = ()
    command: str = ""
    network: bool = False
    elevated: bool = False
    """It asks to run outside the sandbox."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Mapping[str, Any]
    prepare: Callable[[Mapping[str, Any]], Awaitable[Action]]
    """Changes nothing. Raises `ToolError`."""
