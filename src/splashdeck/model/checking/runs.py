"""The runs of one check, and how each test fared between two of them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from splashdeck.model.checks import CheckResult
from splashdeck.model.reports import Case, CaseOutcome, Report
from splashdeck.model.scans import Flaw

_SURPRISE = re.compile(r"XPASS|unexpected success|supposed to fail|expect\w{0,8} (test )?to fail", re.IGNORECASE)
_GRAVITY: dict[CaseOutcome, int] = {"skipped": 0, "passed": 1, "failed": 2}


@dataclass(frozen=True)
class Run:
    result: CheckResult
    report: Report | None = None
    again: "Run | None" = None
    """After a failing test, the check once more in the same checkout."""
    flaws: tuple[Flaw, ...] | None = None
    """What a scan's tool found, if it gave a result."""
    stopped: bool = False
    """That tool went no further than those."""

    @property
    def last(self) -> "Run":
        return self.again or self

    @cached_property
    def cases(self) -> dict[str, Case]:
        """Tests that share an id count as the gravest of them."""
        cases = self.report.cases if self.report else ()
        return {case.id: case for case in sorted(cases, key=lambda case: _GRAVITY[case.outcome])}

    def ids(self, *outcomes: CaseOutcome) -> set[str]:
        return {id for id, case in self.cases.items() if case.outcome in outcomes}

    @cached_property
    def failed(self) -> set[str]:
        return self.ids("failed")

    @cached_property
    def passed(self) -> set[str]:
        return self.ids("passed")

    @cached_property
    def executed(self) -> set[str]:
        """Without the files that could not be loaded."""
        return {id for id in self.passed | self.failed if not self.cases[id].loads}

    @cached_property
    def unloaded(self) -> set[str]:
        return self.failed - self.executed

    @property
    def flaky(self) -> set[str]:
        return (self.failed & self.last.passed) | (self.passed & self.last.failed)

    @property
    def is_whole(self) -> bool:
        return self.report is not None and self.report.whole

    @property
    def is_clean(self) -> bool:
        return not (self.result.exit_code or self.failed)


@dataclass(frozen=True)
class Trial:
    """All that is known of one check. A run that was not needed is None."""

    work: Run
    base: Run | None = None
    trusted: Run | None = None
    """The work's code with the base's tests and settings."""
    lenient: Run | None = None
    """The work's code and tests with the base's settings."""
    afresh: Run | None = None
    """The work in a clean checkout once more, after a flaky test."""
    without_change: Run | None = None
    is_hidden: bool = False
    is_fact: bool = False
    """It must hold, whatever the base does."""
    is_guard: bool = False
    """It need only be no worse than on the base."""
    is_drafted: bool = False
    """An agent wrote it."""

    @property
    def ground(self) -> Run:
        """The run to believe about the base's tests."""
        return (self.trusted or self.work).last

    @property
    def objections(self) -> set[str]:
        """The base's tests that fail on this code, but for those that fail only by passing against expectation."""
        ground, awaited = self.ground, self.base.ids("skipped") & self.work.last.passed if self.base else set()
        return {id for id in ground.failed if not (id in awaited and _SURPRISE.search(ground.cases[id].message))}


@dataclass(frozen=True)
class Losses:
    """Tests that ran on the base, and not in a later run."""

    skipped: set[str]
    vanished: set[str]
    moved: set[str]
    arrived: set[str]
    """Tests of the later run that stand for none of the base."""


def losses(base: Run, later: Run) -> Losses:
    gone = base.executed - later.cases.keys()
    arrived = later.executed - base.cases.keys()
    vanished = set(gone)
    # Ids may come from the product's data or from chance. A failing test is not let off by one with other inputs.
    for key, among in ((_leaf, gone), (_family, gone & base.passed)):
        places = Counter(map(key, arrived))
        taken: Counter[str] = Counter()
        for id in sorted(among & vanished):
            if taken[key(id)] < places[key(id)]:
                taken[key(id)] += 1
                vanished.remove(id)
        arrived = set(_beyond(sorted(arrived), key, taken))
    if not later.executed - base.cases.keys():
        vanished |= _now_loaded(base, later)
    return Losses((base.executed | base.failed) & later.ids("skipped"), vanished, gone - vanished, arrived)


def fixed(base: Run, later: Run) -> set[str]:
    """With those that pass where the base could not even be loaded."""
    reached = later.passed - base.cases.keys() if _now_loaded(base, later) else set()
    return (base.failed & later.passed) | reached


def is_worse(run: Run, other: Run) -> bool:
    return bool(run.failed - other.failed) or (other.is_clean and not run.is_clean)


def added(base: Run, later: Run) -> set[str]:
    """The work's own tests. None can be told from the base's where some of those could not be loaded before."""
    return set() if _now_loaded(base, later) else losses(base, later).arrived


def fails_without_change(id: str, run: Run) -> bool | None:
    if id in run.passed or id in run.failed:
        return id in run.failed
    return True if id not in run.cases and run.unloaded else None


def _now_loaded(base: Run, later: Run) -> set[str]:
    return base.unloaded - later.cases.keys()


def _leaf(id: str) -> str:
    name, _, parameters = id.partition("[")
    return f"{re.split(r'::(?:doc )?| > ', name)[-1]}[{parameters}"


def _family(id: str) -> str:
    """Without its parameters: pytest's brackets, Go's subtest, or the numbers in a title."""
    return re.sub(r"\[.*|(?<=\w)/[^:]*$|\b(0x)?[\da-f]*\d[\da-f]*\b", "", id, flags=re.DOTALL)


def _beyond(ids: Iterable[str], key: Callable[[str], str], taken: Counter[str]) -> Iterable[str]:
    for id in ids:
        taken[key(id)] -= 1
        if taken[key(id)] < 0:
            yield id
