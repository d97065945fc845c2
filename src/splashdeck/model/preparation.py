"""Getting a new worktree ready to work in, as the project's own file asks."""

from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem

PROJECT_FILE = ".splashdeck.toml"
RUNS_AS_YOU = "Its commands run as you, outside any sandbox."
PARTLY_HIDDEN = "Part of it looks like a secret and is hidden here. Read the file itself first."


class Recipe(Record, frozen=True):
    """What a project's file means, whatever its layout and comments."""

    setup: tuple[str, ...] = ()
    copy: tuple[str, ...] = ()
    verify: tuple[str, ...] = ()
    scan: tuple[str, ...] = ()

    @property
    def prepares(self) -> bool:
        return bool(self.setup or self.copy)

    @property
    def asks(self) -> list[tuple[str, tuple[str, ...]]]:
        """Each part, under the words that follow "asks to"."""
        parts = (
            ("copy", self.copy),
            ("set up with", self.setup),
            ("verify with", self.verify),
            ("scan with", self.scan),
        )
        return [(title, items) for title, items in parts if items]


class ProjectFile(Record, frozen=True):
    path: str
    recipe: Recipe
    digest: str
    """Of the recipe. Trust is given to this."""
    trusted: bool
    checks: tuple[str, ...]
    """`verify`, as commands to run in the project's folder."""
    masked: bool = False
    """Part of the recipe looks like a secret, and is not shown."""


class Preparation(Record, frozen=True):
    state: Literal["untrusted", "running", "done", "failed", "skipped"]
    problem: Problem | None = None
    step: str = ""
    """What is running now."""
    changed: tuple[str, ...] = ()
    """Files, not ignored, that setup changed. Of many, the first."""
    tree: str | None = None
    """The snapshot that setup left, if it changed any."""

    @property
    def holds_agent(self) -> bool:
        return self.state in ("untrusted", "running", "failed")
