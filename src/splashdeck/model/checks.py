"""What checks showed about one snapshot."""

from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.problems import Problem
from splashdeck.model.sandbox import Enforced

Verdict = Literal["passed", "failed", "suspect", "unverified"]
CheckSource = Literal["named", "project", "detected"]


class CheckResult(Record, frozen=True):
    command: str
    exit_code: int
    """Negative if a signal ended it."""
    seconds: float
    output: str
    """Standard output and error together. Of a long one, the start and the end."""
    rewrote: tuple[str, ...] = ()
    """Files of the snapshot that it changed."""
    timed_out: bool = False


class Verification(Record, frozen=True, tag="verification"):
    """Checks run against one snapshot. It says nothing about any other tree."""

    at: datetime
    base: str
    tree: str
    changed: tuple[str, ...]
    verdict: Verdict
    reason: str
    results: tuple[CheckResult, ...] = ()
    restored: tuple[str, ...] = ()
    """Tests and runner settings that were put back as the base has them, for a second run."""
    base_results: tuple[CheckResult, ...] = ()
    """That second run."""
    problem: Problem | None = None
    """Why the checks could not run."""
    enforced: Enforced | None = None
    """How the checks were confined."""
