"""What each stage has to do, and what it came to."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from splashdeck.model import scan_words
from splashdeck.model.acceptance import checks_of, facts_of, last_result
from splashdeck.model.checking import names
from splashdeck.model.checking.edits import is_allowed
from splashdeck.model.checking.scripts import may_run_tests
from splashdeck.model.checks import Verification
from splashdeck.model.diffs import FileDiff
from splashdeck.model.evidence import Continued, Evidence, Staged
from splashdeck.model.repair import quoted, what_was_asked
from splashdeck.model.scans import ScanKind, Scanned
from splashdeck.model.stages import FactResult, Stage, StageState, Tier
from splashdeck.model.tasks import Contract, Spent, StageRun
from splashdeck.model.tiers import is_at_least, stages_of
from splashdeck.model.verdict_words import has_failed
from splashdeck.model.words import count, some_of

LOCAL: tuple[Stage, ...] = ("static", "security", "tests", "acceptance")
"""The stages that need no model. One verification runs them all."""
_GRAVEST_FIRST: tuple[StageState, ...] = ("failed", "suspect", "not run", "passed", "skipped")
_INLINE_TEST = re.compile(r"^\+.*(?:#\[(?:\w+::)?test\]|import\.meta\.vitest)", re.MULTILINE)
_NAMED_FILES = 30


def scans_for(tier: Tier) -> tuple[Scanned, ...]:
    brought: dict[Scanned, Tier] = {"secrets": "trivial", "static": "light", "security": "substantial"}
    return tuple(kind for kind, least in brought.items() if is_at_least(tier, least))


def product_files(files: Sequence[FileDiff]) -> tuple[str, ...]:
    return tuple(f.path for f in files if f.status != "deleted" and names.is_product_code(PurePosixPath(f.path)))


def files_with_tests(files: Sequence[FileDiff]) -> tuple[str, ...]:
    return tuple(
        file.path
        for file in files
        if file.status != "deleted"
        and (names.is_test_side(PurePosixPath(file.path)) or _INLINE_TEST.search(file.patch))
    )


def why_no_tests(contract: Contract, files: Sequence[FileDiff]) -> str:
    """Empty where the stage that writes tests has something to do."""
    if not (code := product_files(files)):
        return "the work changes no product code"
    if files_with_tests(files):
        return "the work has tests of its own"
    if not any(map(may_run_tests, checks_of(contract))):
        return "no check runs tests"
    return "" if _may_hold_tests(contract.allowed, code) else "the allowed paths have no place for tests"


def _may_hold_tests(allowed: Sequence[str], code: Sequence[str]) -> bool:
    """A pattern is for tests, or it covers where this code's language keeps them."""
    if any(names.is_test_side(PurePosixPath(place)) for each in allowed for place in (each, f"{each}/any")):
        return True
    for file in map(PurePosixPath, code):
        beside = {".go": f"{file.stem}_test.go", ".rs": file.name}.get(file.suffix, f"{file.stem}.test{file.suffix}")
        places = [f"tests/test_{file.name}", f"test/{file.name}"]
        places += [str(file.with_name(beside))] if file.suffix in (".go", ".rs", *names.SCRIPT_SUFFIXES) else []
        if any(is_allowed(place, allowed) for place in places):
            return True
    return False


def has_had_tests_turn(evidence: Sequence[Evidence], unrecorded: Sequence[StageRun]) -> bool:
    """Since the task's latest prompt. One that was cut off is owed still."""
    runs = list(unrecorded)
    for piece in reversed(evidence):
        if isinstance(piece, Continued) and piece.prompt:
            break
        runs += piece.stages if isinstance(piece, Staged) else ()
    return any(run.stage == "write_tests" and run.state in ("passed", "failed", "not run") for run in runs)


def prompt_for_tests(request: str, evidence: Sequence[Evidence], code: tuple[str, ...]) -> str:
    opening = "Write tests for the work that is in this folder. It was done for this request:"
    return "\n\n".join(
        (
            *what_was_asked(opening, request, evidence),
            f"It changed these files, and no test:\n\n{quoted(some_of(code, _NAMED_FILES))}",
            "Add tests where the project keeps its own and in their style, so that its checks run them. Each should "
            "show something that the request asks for, and fail without this work. Change no other file. If a test "
            "that is right fails, leave it failing, and say so.",
        )
    )


def local_runs(
    number: int, tier: Tier, contract: Contract, found: Verification, facts: Sequence[FactResult]
) -> Iterator[StageRun]:
    if "static" in stages_of(tier):
        yield _scanned(number, "static", found)
    yield _scanned(number, "security", found)
    yield _tested(number, contract, found)
    if facts:
        yield _accepted(number, found, facts)


def _scanned(number: int, kind: ScanKind, found: Verification) -> StageRun:
    if not (scans := [scan for scan in found.scans if scan.kind == kind]):
        if found.changed and (found.scans or found.results) and kind == "static":
            return StageRun(number, kind, "skipped", "the project has no such tool")
        return _without_results(number, kind, found)
    state = min((scan.state for scan in scans), key=_GRAVEST_FIRST.index)
    # The stage's own state is shown before this.
    words = ((scan, scan.reason if scan.state == state and state in ("not run", "skipped") else "") for scan in scans)
    summary = " · ".join(
        f"{scan_words.title(scan)}, as {why}" if why else f"{scan_words.title(scan)}: {scan_words.outcome(scan)}"
        for scan, why in sorted(words, key=lambda pair: _GRAVEST_FIRST.index(pair[0].state))
    )
    return StageRun(number, kind, state, summary, spent=Spent(round(sum(scan.seconds for scan in scans), 1)))


def _tested(number: int, contract: Contract, found: Verification) -> StageRun:
    if not (contract.checks or contract.hidden):
        return StageRun(number, "tests", "not run", "there is no check")
    results = [*filter(None, (last_result(found, check) for check in contract.checks)), *found.hidden_results]
    if not results:
        return _without_results(number, "tests", found)
    spent = Spent(round(sum(result.seconds for result in results), 1))
    failing, checks = sum(map(has_failed, results)), count(len(contract.checks) + len(contract.hidden), "check")
    if failing and found.verdict not in ("passed", "suspect"):
        return StageRun(number, "tests", "failed", f"{failing} of {checks} failed", spent=spent)
    if failing:
        return StageRun(number, "tests", "passed", "only tests fail that fail on the base too", spent=spent)
    if found.verdict != "passed" and any(map(has_failed, found.base_results)):
        return StageRun(number, "tests", "suspect", f"{checks} passed, but not with the base's tests", spent=spent)
    return StageRun(number, "tests", "passed", f"{checks} passed", spent=spent)


def _accepted(number: int, found: Verification, facts: Sequence[FactResult]) -> StageRun:
    states, commands = [each.state for each in facts], {each.fact.command for each in facts}
    spent = Spent(round(sum(result.seconds for result in found.results if result.command in commands), 1))
    held = states.count("held") + states.count("held before")
    state: StageState = "failed" if "failed" in states else "passed" if held else "not run"
    return StageRun(number, "acceptance", state, f"{held} of {count(len(facts), 'fact')} held", spent=spent)


def _without_results(number: int, stage: Stage, found: Verification) -> StageRun:
    if not found.changed:
        return StageRun(number, stage, "skipped", "nothing changed")
    return StageRun(number, stage, "not run", "the work could not be checked")


def due_locally(tier: Tier, contract: Contract) -> list[Stage]:
    return [s for s in stages_of(tier) if s in LOCAL and (s != "acceptance" or facts_of(contract))]
