"""Tasks and races as lines for a terminal."""

from collections.abc import Iterator, Sequence

from splashdeck.model import scan_words
from splashdeck.model.base import now
from splashdeck.model.checks import CheckResult, Verification
from splashdeck.model.decisions import PassReport
from splashdeck.model.evidence import Step
from splashdeck.model.lines import OUTPUT_LINES, Line, Part, block, flat, status
from splashdeck.model.races import Entrant, Race
from splashdeck.model.scans import Scan
from splashdeck.model.stage_words import MARKS, stage_lines
from splashdeck.model.tasks import Task
from splashdeck.model.verdict_words import has_failed, summary, tally_in_words
from splashdeck.model.words import count, duration

_DETAIL_LINES = 8


def doing(task: Task) -> str:
    progress = task.progress
    return flat(f"{progress.text}: {progress.check}" if progress.check else progress.text) if progress else ""


def elapsed(task: Task) -> str:
    began = task.progress.began if task.progress else None
    return duration(max(int((now() - began).total_seconds()), 0)) if began else ""


def progress_lines(task: Task) -> Iterator[Line]:
    if task.progress:
        yield [(doing(task), "cyan"), (f"  {elapsed(task)}".rstrip(), "dim")]


def evidence_lines(task: Task, *, full: bool = False) -> Iterator[Line]:
    """Without `full`, only the end of a failed check's output."""
    yield from stage_lines(task)
    if task.verification:
        yield from _verification(task.verification, 0 if full else OUTPUT_LINES)
    for title in task.denied:
        yield [("Denied to the agent: ", "yellow"), flat(title)]


def pass_lines(passes: Sequence[PassReport]) -> Iterator[Line]:
    """A single pass that needed no other says nothing that its verdict does not."""
    if all(one.rule == "done" for one in passes):
        return
    width = max(len(str(one.points)) for one in passes)
    yield [("Passes, with their scores:", "dim")]
    for one in passes:
        present = " (put back)" if one.is_present and one is not passes[-1] else ""
        yield [(f"  {one.number}  ", "dim"), (f"{one.points:>{width}}", "bold"), f"  {one.facts}", (present, "cyan")]
        indent = " " * (len(str(one.number)) + width + 6)
        if one.rule != "done":
            yield [
                indent,
                (f"{one.decision}. ", "" if one.rule in ("progress", "failing") else "yellow"),
                (flat(one.reason), "dim"),
            ]
        yield from block("\n".join(filter(None, (one.adviser, one.advice, one.kept and f"Kept as {one.kept}"))), indent)
    yield []


def ending_lines(task: Task) -> Iterator[Line]:
    """Why work that did not pass was not sent back."""
    if (last := task.decision) and last.action == "stop" and last.rule != "done" and not task.landing:
        yield [(f"Stopped after pass {last.number}. ", "yellow"), flat(last.reason)]
        if (back := last.restored) and not task.stale:
            yield [f"The files are those of pass {back.number}, the best. The later ones are kept as {back.kept}"]


def verdict_line(task: Task) -> Line:
    return ["Verdict: ", status(task.verdict), f". {task.reason}"]


def story_lines(story: Sequence[Step], *, full: bool, way: str) -> Iterator[Line]:
    """`way` names what makes it `full`."""
    for step in story:
        yield [(f"{step.at.astimezone():%H:%M:%S}  ", "dim"), step.text]
        lines = step.detail.rstrip().split("\n")
        if not full and step is not story[0] and (more := len(lines) - _DETAIL_LINES) > 0:
            lines[:more] = [f"[{more:,} more above; {way} shows them]"]
        yield from block("\n".join(lines), " " * 12)


def entrant_name(race: Race, entrant: Entrant) -> str:
    """With what the judge calls it."""
    labels = dict(zip(race.judgement.trees, race.judgement.labels, strict=True)) if race.judgement else {}
    return f"{entrant.name} (patch {labels[entrant.tree]})" if entrant.tree in labels else entrant.name


def entrant_size(entrant: Entrant) -> str:
    return f"+{entrant.added} -{entrant.removed}" if entrant.files else ""


def way_on(race: Race) -> str:
    lands = "" if race.on_pass == "wait" else ", and land its leader if that passes"
    return f"To go on with the whole race{lands}, run: splashdeck resume {race.id}"


def judging(race: Race) -> str:
    return f"The evidence is equal. Asking {race.judge} to judge"


def judgement_lines(race: Race) -> Iterator[Line]:
    if race.judgement and race.judgement.problem:
        yield [("The judge gave no order. ", "yellow"), race.judgement.problem.message]
    elif race.judgement and race.judgement.reasons:
        yield [f"The judge, {race.judge}:"]
        yield from block(race.judgement.reasons)


def _verification(found: Verification, last: int) -> Iterator[Line]:
    yield [(f"{count(len(found.changed), 'file')} changed, snapshot {found.tree[:10]}", "dim")]
    yield from _checks(found.results, last)
    if found.restored:
        yield [(f"With the base's own {flat(', '.join(found.restored[:5]))}:", "dim")]
    yield from _checks(found.base_results, last)
    if found.hidden_results:
        yield [("Hidden from the agent:", "dim")]
    yield from _checks(found.hidden_results, last)
    yield from _scans(found.scans, last)
    for line in summary(found):
        yield [(flat(line), "dim")]


def _scans(scans: Sequence[Scan], last: int) -> Iterator[Line]:
    """Its stage's line says all there is of a clean one."""
    for scan in scans:
        if scan.new or scan.state not in ("passed", "skipped"):
            yield [MARKS[scan.state], flat(scan_words.title(scan)), (f"  {flat(scan_words.outcome(scan))}", "dim")]
            # The gravest come first.
            lines = scan_words.details(scan).splitlines()
            more = [f"[{len(lines) - last:,} more]"] if last and lines[last:] else []
            yield from block("\n".join([*lines[: last or None], *more]))


def _checks(results: Sequence[CheckResult], last: int) -> Iterator[Line]:
    for result in results:
        mark: Part = ("✗ ", "red") if has_failed(result) else ("✓ ", "green")
        tests = f", {tally_in_words(result.tests)}" if result.tests else ""
        yield [mark, result.command, (f"  exit {result.exit_code}, {result.seconds:.1f} s{tests}", "dim")]
        if has_failed(result):
            yield from block(result.output, last=last)
