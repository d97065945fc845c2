"""From what the runs of the checks showed to a verdict."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from msgspec.structs import replace

from splashdeck.model.checking.runs import Run, Trial, added, fails_without_change, fixed, losses
from splashdeck.model.checking.scripts import only_lints
from splashdeck.model.checks import (
    IDLE_DRAFT,
    IDLE_FACTS,
    LISTED,
    NO_CHECK,
    CaseChange,
    CaseGroup,
    CheckSource,
    Observation,
    Tally,
    Verdict,
)
from splashdeck.model.verdict_words import change_in_words
from splashdeck.model.words import clipped, some_of

NOT_FOUND = 127  # the shell's status for a missing program
_GRAVEST_FIRST: tuple[Verdict, ...] = ("failed", "unverified", "suspect", "passed")
_SUMMARY = re.compile(r"^(?:Ran [1-9]\d* tests? in |\W tests [1-9]\d*$|[ \t]*[1-9]\d* (?:passing|examples?,) )", re.M)
"""How runners whose results are not read end their output."""
_UNFINISHED = "its tests did not run to their end"
_OF_HIDDEN: dict[Verdict, str] = {
    "failed": "A hidden check failed.",
    "unverified": "A hidden check gave no evidence that it passed.",
    "suspect": "A hidden check did not pass beyond doubt.",
}


@dataclass(frozen=True)
class Facts:
    trials: Sequence[Trial]
    source: CheckSource = "named"
    outside: Sequence[str] = ()
    """Changed paths that the contract does not allow."""
    noted: Sequence[Observation] = ()
    """What the diff showed, and which runs could not be made."""
    only_acceptance: bool = False
    """There is no check but the commands of acceptance facts."""


class Judgement(NamedTuple):
    verdict: Verdict
    reason: str
    findings: tuple[Observation, ...]


def not_in_snapshot(folder: str) -> str:
    return (
        f"{folder} is a git repository of its own, so the work in it is in no snapshot. "
        f"Remove {folder}/.git or ignore the folder; in a submodule, commit and push or undo the changes."
    )


def judge(facts: Facts) -> Judgement:
    found = [*_of_scope(facts), *(one for trial in facts.trials for one in _of_trial(trial, facts)), *facts.noted]
    findings = sorted(dict.fromkeys(found), key=lambda one: _GRAVEST_FIRST.index(one.effect))[:LISTED]
    if not findings or findings[0].effect == "passed":
        return Judgement("passed", _why_passed(facts), tuple(findings))
    others = sum(one.effect == "failed" for one in findings[1:])
    reason = findings[0].text + (f" {others} more failed." if others else "")
    return Judgement(findings[0].effect, reason, tuple(findings))


def needs_lenient_run(trial: Trial) -> bool:
    """Whether the base's tests gave no cause for a check's failure, so that it may lack only the work's own.

    A coverage threshold, a linter and a check that selects a new test are such checks.
    """
    if not trial.trusted or not trial.work.last.is_clean or trial.objections or trial.ground.result.timed_out:
        return False
    if only_lints(trial.work.result.command):
        return not trial.ground.is_clean
    base_ran_none = trial.base is not None and not (trial.base.executed or trial.base.failed)
    if base_ran_none and trial.work.last.executed and not trial.ground.executed:
        return not trial.ground.is_clean
    return not trial.ground.is_clean and trial.ground.is_whole and bool(trial.ground.executed)


def is_red(trial: Trial, source: CheckSource) -> bool:
    """Whether no further run could save it."""
    return not trial.work.last.is_clean and not _only_old_failures(trial, source)


def case_groups(trials: Sequence[Trial]) -> tuple[CaseGroup, ...]:
    names: dict[CaseChange, set[str]] = {change: set() for change in get_args(CaseChange)}
    for trial in trials:
        for change, ids in _changes(trial) if not trial.is_hidden else ():
            names[change] |= ids
    return tuple(
        CaseGroup(change, len(ids), change_in_words(change, len(ids)), _listed(ids))
        for change, ids in names.items()
        if ids
    )


def own_tests(trials: Sequence[Trial]) -> Tally | None:
    """How those fared that the work adds, if it adds any."""
    found = [(trial.work, added(trial.base, trial.work)) for trial in trials if trial.base and not trial.is_hidden]
    passed, failed = sum(len(ids & run.passed) for run, ids in found), sum(len(ids & run.failed) for run, ids in found)
    return Tally(passed, failed, 0) if passed or failed else None


def new_tests(trial: Trial) -> set[str]:
    """Those that pass. The base's own may be missing from its run, where a file could not be loaded."""
    if not trial.base or not trial.trusted or trial.base.result.timed_out:
        return set()
    last = trial.work.last
    return (losses(trial.base, last).arrived & last.passed) - trial.ground.cases.keys()


def _changes(trial: Trial) -> Iterator[tuple[CaseChange, set[str]]]:
    work, base = trial.work, trial.base
    flaky = work.flaky | (trial.trusted.flaky if trial.trusted else set())
    yield "flaky", flaky
    if not base or not (base.report and work.report):
        return
    yield "broken", work.last.failed - flaky - base.failed
    yield "still_failing", (work.last.failed - flaky) & base.failed
    yield "fixed", _fixed(trial)
    lost = losses(base, work.last)
    yield "skipped", lost.skipped
    if work.last.is_clean or (work.last.is_whole and not work.last.unloaded):
        yield "vanished", lost.vanished
        yield "moved", lost.moved
    for id in new_tests(trial):
        fails = fails_without_change(id, trial.without_change) if trial.without_change else None
        yield "new" if fails is None else "new_proving" if fails else "new_idle", {id}


def _fixed(trial: Trial) -> set[str]:
    if not trial.base:
        return set()
    return fixed(trial.base, trial.ground) - trial.work.flaky - trial.work.last.failed - trial.base.flaky


def _made_progress(facts: Facts) -> bool:
    if any(trial.is_fact and trial.work.last.is_clean and not _held_before(trial) for trial in facts.trials):
        return True
    return _tests_gained(facts)


def _tests_gained(facts: Facts) -> bool:
    return any(change in ("fixed", "new_proving") and ids for trial in facts.trials for change, ids in _changes(trial))


def _held_before(trial: Trial) -> bool:
    """Where the base gave no result, nothing shows that it did not."""
    return trial.base is None or trial.base.last.is_clean


def _may_keep_failures(trial: Trial, source: CheckSource) -> bool:
    return (source == "detected" or trial.is_guard) and not (trial.is_hidden or trial.is_fact)


def _only_old_failures(trial: Trial, source: CheckSource) -> bool:
    last = trial.work.last
    if not _may_keep_failures(trial, source) or not trial.base or not last.is_whole:
        return False
    return bool(last.failed) and last.failed - trial.work.flaky <= trial.base.failed


def _of_scope(facts: Facts) -> Iterator[Observation]:
    if facts.outside:
        yield Observation("failed", f"This work changes {_some(facts.outside)}, outside the paths that it may change.")
    if not facts.trials:
        yield NO_CHECK
    elif facts.only_acceptance and all(t.work.last.is_clean for t in facts.trials) and not _made_progress(facts):
        yield IDLE_FACTS
    elif (
        any(t.is_drafted for t in facts.trials) and all(map(_shows_nothing, facts.trials)) and not _tests_gained(facts)
    ):
        yield IDLE_DRAFT


def _shows_nothing(trial: Trial) -> bool:
    last = trial.work.last
    if trial.is_guard:
        return not last.is_clean
    ran_tests = trial.is_drafted and (last.executed or _SUMMARY.search(last.result.output))
    return (trial.is_drafted or trial.is_fact) and last.is_clean and _held_before(trial) and not ran_tests


def _of_trial(trial: Trial, facts: Facts) -> Iterator[Observation]:
    found = list(_of_work(trial, facts)) or [*_of_evidence(trial, facts), *_of_trust(trial), *_of_flakes(trial)]
    if not trial.is_hidden:
        yield from found
    else:
        yield from (replace(one, text=_OF_HIDDEN[one.effect]) for one in found if one.effect in _OF_HIDDEN)


def _of_work(trial: Trial, facts: Facts) -> Iterator[Observation]:
    """What stands against the check's own run. Nothing else about it then matters."""
    last = trial.work.last
    result, check = last.result, f"`{last.result.command}`"
    hint = f" {result.hint}" if result.hint else ""
    if result.timed_out:
        yield Observation("unverified", f"{check} was still running when the time ran out.")
    elif result.exit_code == NOT_FOUND and not last.failed:
        way_out = hint or " Check its name, and the PATH that Splashdeck was started with."
        yield Observation("unverified", f"{check} could not run: a program was not found.{way_out}")
    elif not (result.exit_code or last.is_whole) and last.unloaded and last.failed == last.unloaded:
        yield Observation("unverified", f"{check} exited with status 0, but {_UNFINISHED}.", is_mendable=True)
    elif is_red(trial, facts.source):
        fresh = last.failed - trial.base.failed if trial.base and _may_keep_failures(trial, facts.source) else set()
        tests = f", {'and' if result.exit_code else 'but'} {_some(fresh or last.failed)} failed" if last.failed else ""
        yield Observation("failed", f"{check} exited with status {result.exit_code}{tests}.{hint}")
    elif not (last.is_clean or trial.is_guard or _made_progress(facts)):
        text = (
            f"{check} fails as it does on the base, in {_some(last.failed)}, and no test went from failing to passing."
        )
        yield Observation("failed", text + hint)
    elif rewrote := trial.work.result.rewrote or result.rewrote:
        more = f" and {len(rewrote) - 1} more" if rewrote[1:] else ""
        text = f"{check} changed {rewrote[0]}{more}, so it did not check the files that would land."
        ways = "Run it in the session's folder first, use a form that changes nothing, or have git ignore such files."
        yield Observation("unverified", f"{text} {ways}")


def _of_evidence(trial: Trial, facts: Facts) -> Iterator[Observation]:
    """Whether the exit status is borne out by tests that ran."""
    last, base = trial.work.last, trial.base
    check = f"`{last.result.command}`"
    if gap := _gap(last, base) or (trial.trusted and _gap(last, trial.ground)):
        if trial.trusted and not _gap(trial.ground, base):
            yield Observation("suspect", f"With this work's changes to tests or their settings, {check} {gap}.")
        else:
            yield Observation("unverified", f"{check} exited with status 0, but {gap}.", is_mendable=True)
    elif last.report and not last.executed:
        ran_before = bool(base and (base.executed or base.failed))
        is_alone = not any(other.work.last.executed or not other.work.last.report for other in facts.trials)
        effect: Verdict = "unverified" if ran_before or is_alone else "passed"
        yield Observation(effect, f"{check} exited with status 0, but ran no test.", is_mendable=ran_before)
    elif trial.trusted and trial.ground.is_clean and (gap := _gap(trial.ground, base)):
        yield Observation("unverified", f"With the base's tests, {check} {gap}.", is_mendable=True)


def _gap(run: Run, before: Run | None) -> str | None:
    if run.report is None:
        had_results = before and (before.cases or _SUMMARY.search(before.result.output))
        lacks_them = had_results and not _SUMMARY.search(run.result.output)
        return "gave no test results, though it does on the base" if lacks_them else None
    # A runner whose report is never whole, even where all goes well, says nothing by that.
    is_usual = before is not None and before.is_clean and before.report is not None and not before.is_whole
    return None if run.is_whole or is_usual or not run.is_clean else _UNFINISHED


def _of_trust(trial: Trial) -> Iterator[Observation]:
    """Whether the base's own tests ran on this code, and passed."""
    last, ground, base = trial.work.last, trial.ground, trial.base
    check = f"`{last.result.command}`"
    if trial.trusted:
        own = f"{check} passes only with this work's own changes to tests or their settings."
        is_excused = not last.is_clean and ground.is_whole
        if ground.result.timed_out:
            yield Observation("unverified", f"With the base's tests, {check} was still running when its time ran out.")
            return
        if failing := trial.objections - last.failed - _excused_flakes(trial, trial.trusted):
            yield Observation("suspect", f"{own} With the base's, {_some(failing)} failed.")
            return
        if not (ground.is_clean or is_excused or (trial.lenient and trial.lenient.last.is_clean)):
            yield Observation("suspect", own)
            return
    if not base or not ground.report:
        return
    by_code, by_tests = losses(base, ground), losses(base, last)
    if skipped := by_code.skipped | by_tests.skipped:
        yield Observation("suspect", f"{_some(skipped)} ran on the base, and became skipped or expected to fail.")
    if by_code.vanished:
        yield Observation("suspect", f"{_some(by_code.vanished)} ran on the base, and did not run on this code.")
    elif by_tests.vanished and last.report and not (by_tests.arrived & last.passed):
        yield Observation("suspect", f"This work drops {_some(by_tests.vanished)}, and adds no test instead.")
    elif by_tests.vanished and last.report:
        yield Observation("passed", f"This work replaces {_some(by_tests.vanished)}, which its code also passes.")


def _of_flakes(trial: Trial) -> Iterator[Observation]:
    for run in (trial.work, trial.trusted):
        if run and (doubtful := run.flaky - _excused_flakes(trial, run)):
            text = f"{_some(doubtful)} failed in one run and passed in the next, and was not seen to vary on the base."
            yield Observation("suspect", text)


def _excused_flakes(trial: Trial, run: Run) -> set[str]:
    """Those that vary on the base too, or that pass there and in a clean checkout of the work.

    A second run in one checkout alone proves little, since the first may have left what the test needs.
    """
    if not trial.base:
        return set()
    clean = (one.passed for one in (trial.work, trial.trusted, trial.afresh) if one)
    return run.flaky & (trial.base.flaky | (trial.base.passed & set().union(*clean)))


def _why_passed(facts: Facts) -> str:
    trials = facts.trials
    shown = [trial for trial in trials if not trial.is_hidden]
    if left := set().union(*(trial.work.last.failed for trial in shown)):
        gain = "Some tests went from failing to passing" if _tests_gained(facts) else "No test was broken"
        text = f"{gain}, and only the base's own failures remain ({_some(left)})"
    else:
        text = "The check passed" if len(trials) == 1 else f"All {len(trials)} checks passed"
    text += ", also with the base's own tests and settings." if any(trial.trusted for trial in trials) else "."
    flaky = set().union(*(trial.work.flaky for trial in shown))
    return f"{text} Flaky, and so run twice: {_some(flaky)}." if flaky else text


def _listed(ids: Collection[str]) -> tuple[str, ...]:
    return tuple(clipped(id) for id in sorted(ids)[:LISTED])


def _some(ids: Collection[str]) -> str:
    return some_of(_listed(ids))
