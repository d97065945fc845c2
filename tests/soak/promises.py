"""What the soak was told, kept apart from the product, for the checks to hold it to."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Promises:
    sessions: dict[str, Path] = field(default_factory=dict)
    """Those that a person talks in, with their folders."""
    tasks: dict[str, str] = field(default_factory=dict)
    """By key."""
    plans: list[str] = field(default_factory=list)
    prompts: dict[str, tuple[str, int | None]] = field(default_factory=dict)
    """By text: the session, and the entry unless it was queued."""
    refused: set[str] = field(default_factory=set)
    """Prompts that were answered with an error. Their user will send them again, so they must not go by themselves."""
    answers: dict[str, str] = field(default_factory=dict)
    """The texts of turns that were reported as completed, with their sessions."""
    entries: dict[tuple[str, int], dict] = field(default_factory=dict)
    """All that has ever been seen in the database."""
    files: dict[Path, str] = field(default_factory=dict)
    """As the user last saved them, until they are committed."""
    commits: list[str] = field(default_factory=list)
    """The user's own."""
    landings: dict[str, str] = field(default_factory=dict)
    """Commits, by task."""
    taken_back: set[str] = field(default_factory=set)
    """The tasks for which an undo was asked, whatever came of it."""
