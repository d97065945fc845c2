"""What a session needs the user for. `attention_rules` decides it."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem

Need = Literal[
    "permission",
    "question",
    "untrusted",
    "setup",
    "limit",
    "failed",
    "blocked",
    "checks",
    "interrupted",
    "finished",
    "plan",
    "pull",
]
NextStep = Literal["answer", "reconnect", "recheck", "resume", "review", "continue", "send"]

SETUP_STOPPED = Problem("blocked", "Setup was stopped before it finished.", "Run it again, or go on without it.")
"""The one failure of setup that the user brought about, and so need not be told of."""


class Attention(Record, frozen=True):
    since: datetime
    """It also tells this item from the session's earlier and later ones."""
    kind: Need
    action: NextStep
    text: str
    """One line on what happened."""
    entry: int | None = None
    """The request that waits for an answer. An item that has one cannot be dismissed."""
    lands: bool = False
    """Its resume also lands the work, if that passes. A face may not hold the task, as of another host."""
