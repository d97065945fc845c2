"""Races: several attempts at one contract, side by side."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem
from splashdeck.model.tasks import OnPass

RaceState = Literal["running", "judging", "finished", "cancelled", "interrupted"]

MOST_ENTRANTS = 8


class Entrant(Record, frozen=True):
    task: str
    name: str
    """Its agent's, numbered where that has several attempts."""
    why: str = ""
    """What puts it behind the one before it, or the first ahead of the second."""
    tree: str | None = None
    """The snapshot that was last checked, which the sizes are of."""
    files: int = 0
    added: int = 0
    removed: int = 0


class Judgement(Record, frozen=True):
    """An opinion, which orders only what the evidence leaves equal."""

    trees: tuple[str, ...] = ()
    """The best first. Empty if the judge gave no order."""
    labels: tuple[str, ...] = ()
    """What each was called for the judge, and so in its reasons."""
    reasons: str = ""
    problem: Problem | None = None


class Race(Record, frozen=True):
    id: str
    created: datetime
    entrants: tuple[Entrant, ...]
    """The best first."""
    state: RaceState = "running"
    judge: str | None = None
    judgement: Judgement | None = None
    picked: str | None = None
    """The task that the user chose, or that landed."""
    on_pass: OnPass = "wait"
    """What becomes of the leader. It outlasts an interruption, and ends with the race."""

    @property
    def is_running(self) -> bool:
        return self.state in ("running", "judging")

    @property
    def is_cut_off(self) -> bool:
        return self.state in ("cancelled", "interrupted")

    @property
    def leader(self) -> str:
        return self.picked or self.entrants[0].task


class Placed(Record, frozen=True, tag="placing"):
    """Where a task stood when its race ended."""

    at: datetime
    race: str
    place: int
    of: int
    why: str
    judged: str = ""
    """What the judge made of it."""
