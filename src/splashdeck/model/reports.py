"""What a test runner said of each test."""

from typing import Literal

from splashdeck.model.base import Record

CaseOutcome = Literal["passed", "failed", "skipped"]


class Case(Record, frozen=True):
    """One test. An expected failure counts as skipped, and a file that could not be loaded as one failed case."""

    id: str
    """The same in every checkout and run."""
    outcome: CaseOutcome
    file: str = ""
    """From the top of the checkout, where the runner tells it."""
    message: str = ""
    """Why it failed or was skipped, in short."""
    loads: bool = False
    """It is no test, but stands for a file or package that could not be loaded, built or run to its end."""


class Report(Record, frozen=True):
    """Of one check, which may have started several runners."""

    runners: tuple[str, ...]
    cases: tuple[Case, ...]
    whole: bool
    """Every runner that began also came to its own end, and accounted for each test that it had collected."""
