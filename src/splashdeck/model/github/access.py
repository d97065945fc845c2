"""What is left of the user's quota at GitHub, and how old an answer is."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem

GITHUB = "github.com"

Urgency = Literal["background", "asked", "write"]
RESERVES: dict[Urgency, float] = {"background": 0.25, "asked": 0.05, "write": 0}
"""The share of a quota that each leaves for the user's other tools, and for what is more urgent."""


class Quota(Record, frozen=True):
    resource: str
    """GitHub counts `core` and `graphql` apart."""
    limit: int
    remaining: int
    resets: datetime

    def allows(self, urgency: Urgency, at: datetime) -> bool:
        return at >= self.resets or self.remaining > self.limit * RESERVES[urgency]


class Freshness(Record, frozen=True):
    at: datetime
    """When GitHub last said that it was so."""
    problem: Problem | None = None
    """Why it could not be asked just now."""
    retry_at: datetime | None = None
    """When a limit that is in the way ends."""
