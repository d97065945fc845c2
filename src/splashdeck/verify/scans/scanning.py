"""Runs the scans of one verification: each further run is made only where the earlier ones leave a question."""

import asyncio
import contextlib
import dataclasses
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec
from msgspec.structs import replace

from splashdeck.git.diffs import file_diffs
from splashdeck.model.checking import names
from splashdeck.model.checking.runs import Run
from splashdeck.model.checks import CheckResult
from splashdeck.model.dependencies import UNRESOLVED
from splashdeck.model.problems import DeckError
from splashdeck.model.scans import SECRETS, UNREAD, Flaw, Scan, Scanned, Scanner, ScanState, blocks, with_findings
from splashdeck.model.verdicts import NOT_FOUND
from splashdeck.model.words import clipped, some_of
from splashdeck.system.processes import describe_exit
from splashdeck.system.redaction import MASK, Redactor
from splashdeck.system.spellings import slashed
from splashdeck.verify.baselines import Baselines
from splashdeck.verify.checkout import Checkout
from splashdeck.verify.scans.comparing import Moves
from splashdeck.verify.scans.jobs import Job, jobs_for
from splashdeck.verify.scans.leaks import scan_for_secrets
from splashdeck.verify.scans.readers import UNREADABLE
from splashdeck.verify.scans.silencing import silenced
from splashdeck.verify.scans.started import Started
from splashdeck.verify.trials import Runner
from splashdeck.verify.variants import Work

TOOL_SECONDS = 300
_OUTPUT_CHARS = 1500
_DEPENDENCIES = re.compile(r"pyproject\.toml|setup\.(py|cfg)|requirements.*|Pipfile|package\.json")
_RUFF_SECURITY = re.compile(r"S\d{3}")
_NO_BASE = "the base gave no whole result, so only the lines that the work wrote were judged"
_NO_CONSENT = "there is no sandbox, and `--allow all` was not given"


class _NoResultError(Exception):
    """Keeps a run that says nothing of the base out of the cache."""

    def __init__(self, run: Run) -> None:
        self.run = run


class Scanning:
    def __init__(self, runner: Runner, baselines: Baselines | None, work: Work) -> None:
        self._runner = runner
        self._subject = runner.subject
        self._baselines = baselines
        self._work = work
        self._secrets: set[str] = set()
        self._open: tuple[str, Checkout | DeckError] | None = None
        self._stack = contextlib.AsyncExitStack()
        self._moves: Moves | None = None

    async def conduct(self, kinds: Collection[Scanned], scanners: Sequence[Scanner], *, consented: bool) -> list[Scan]:
        work, runner = self._work, self._runner
        folder = "/".join(self._subject.subfolder.parts)
        started = Started(tuple((folder, check) for check in runner.checks), work.base.texts)
        scans = []
        if SECRETS in kinds:
            scan, self._secrets = await scan_for_secrets(work)
            scans.append(scan)
        jobs = await asyncio.to_thread(jobs_for, kinds, work.edits, work.base, scanners, started)
        wanted = [job for job in jobs if not job.skipped]
        if wanted and not consented and not (await runner.bench.enforced(self._subject)).by:
            # The project's own commands were trusted.
            wanted = [job for job in wanted if not job.tool.marks]
        async with self._stack:
            found = dict(zip(map(id, wanted), await self._run_all(wanted), strict=True))
        for job in jobs:
            scan = found.get(id(job)) or _scan(job, "skipped" if job.skipped else "not run", job.skipped or _NO_CONSENT)
            scans.append(replace(scan, suppressions=silenced(job.edits, job.tool.silencers)))
        return scans

    async def _run_all(self, jobs: Sequence[Job]) -> list[Scan]:
        """Tree by tree, since each checkout may cost a whole setup."""
        if not jobs:
            return []
        tree = await self._work.tree_with({path: text for job in jobs for path, text in (job.settings or {}).items()})
        works = [await self._run(job, job.command, tree, "Scanning the work") for job in jobs]
        bases = [await self._on_base(job, run) for job, run in zip(jobs, works, strict=True)]
        scans = []
        for job, run, base in zip(jobs, works, bases, strict=True):
            scan = await self._judged(job, run, base)
            scans.append(replace(scan, seconds=round(run.result.seconds + (base.result.seconds if base else 0), 2)))
        return scans

    async def _on_base(self, job: Job, work: Run) -> Run | None:
        """None where the work's own run says all."""
        bench, subject = self._runner.bench, self._subject
        is_missing = work.result.exit_code == NOT_FOUND and not (bench.setup and bench.setup.recipe.setup)
        if work.flaws == () or (is_missing and job.tool.marks):
            return None
        if not job.base_command:
            return Run(CheckResult("", 0, 0, ""), flaws=())
        tree = await subject.git.text("rev-parse", f"{subject.base}^{{tree}}")

        async def make() -> tuple[Run, ...]:
            if (run := await self._run(job, job.base_command, tree, "Scanning the base")).flaws is None:
                raise _NoResultError(run)
            return (run,)

        try:
            if self._baselines is None:
                return (await make())[0]
            facts = ("scan", tree, job.folder, job.base_command, await bench.fingerprint(subject))
            (run,), is_reused = await self._baselines.get(facts, make)
            return dataclasses.replace(run, result=replace(run.result, seconds=0)) if is_reused else run
        except _NoResultError as error:
            return error.run

    async def _judged(self, job: Job, work: Run, base: Run | None) -> Scan:
        if work.flaws is None:
            scan = replace(_scan(job, "not run", work.result.hint), output=work.result.output)
            is_there = bool(job.base_command) or work.result.exit_code != NOT_FOUND
            is_broken = base is not None and base.flaws is not None and is_there
            return replace(scan, fault="time" if _now() >= self._subject.until else "work" if is_broken else None)
        if base is None:
            return _scan(job, "passed")
        subject = self._subject
        moves = self._moves = self._moves or Moves(await file_diffs(subject.git, subject.base, subject.tree))
        new = await asyncio.to_thread(moves.new, work.flaws, base.flaws or ())
        scan = _scan(job, "passed")
        if base.flaws is None or base.stopped:
            new, scan = list(filter(moves.is_written, new)), replace(scan, reason=_NO_BASE)
        scan = with_findings(replace(scan, old=len(work.flaws) - len(new)), new)
        if blocking := list(filter(blocks, new)):
            doubt = _NO_BASE if base.flaws is None else await self._doubt(job, blocking, base)
            return replace(scan, state="suspect", reason=doubt) if doubt else replace(scan, state="failed")
        if work.stopped:
            fault: Literal["work"] | None = "work" if base.flaws is not None and not base.stopped else None
            return replace(scan, state="not run", reason="it stopped at an error that is not new", fault=fault)
        return scan

    async def _doubt(self, job: Job, blocking: Sequence[Flaw], base: Run) -> str:
        """Why the agent may be unable to mend them."""
        if all(flaw.rule == UNREAD for flaw in blocking):
            return "it could not read some of the work"
        if any(flaw.rule in job.tool.unresolved for flaw in blocking):
            lacks_some = any(flaw.rule in job.tool.unresolved for flaw in base.flaws or ())
            if lacks_some or any(_DEPENDENCIES.fullmatch(edit.file.name) for edit in self._work.edits):
                return UNRESOLVED
        if job.settings:
            own = await self._run(job, job.command, self._subject.tree, "Scanning with the work's settings")
            left = {(flaw.rule, flaw.path, flaw.line) for flaw in own.flaws or () if blocks(flaw)}
            if own.flaws is not None and left.isdisjoint((flaw.rule, flaw.path, flaw.line) for flaw in blocking):
                return f"it passes only with this work's own changes to {some_of(tuple(sorted(job.settings)))}"
        return ""

    async def _run(self, job: Job, command: str, tree: str, doing: str) -> Run:
        """One with no result has the reason as its hint."""
        if _now() >= self._subject.until:
            return Run(CheckResult(command, 0, 0, "", timed_out=True, hint="the time had run out"))
        self._runner.on_step(doing, job.tool.name)
        try:
            checkout = await self._checkout(tree)
            result, report = await checkout.capture(command, Path(job.folder), _now() + TOOL_SECONDS)
        except DeckError as error:
            if error.problem.kind != "blocked":
                raise
            why = f"its checkout could not be used ({error.problem.message.rstrip('.')})"
            return Run(CheckResult(command, 1, 0, self._masked(error.problem.detail), hint=why))
        try:
            if not result.timed_out and 0 <= result.exit_code < NOT_FOUND - 1:
                flaws, is_whole = await asyncio.to_thread(self._read, job, report, result.exit_code, checkout.seen_at)
                return Run(replace(result, command=job.tool.name, output=""), flaws=flaws, stopped=not is_whole)
        except UNREADABLE:
            pass
        # A report may quote the code, so it is shown only where it is plain text.
        said = result.output.strip() or ("" if report.lstrip("\ufeff \n").startswith(("{", "[")) else report.strip())
        output = self._masked(said[-10 * _OUTPUT_CHARS :])[-_OUTPUT_CHARS:]
        return Run(replace(result, output=output, hint=_why_no_result(result)))

    def _read(self, job: Job, report: str, code: int, top: Path) -> tuple[tuple[Flaw, ...], bool]:
        reading, flaws = job.tool.read(report, code), []
        for flaw in msgspec.json.decode(msgspec.json.encode(reading.flaws), type=list[Flaw]):
            path = flaw.path and _from_top(top, Path(top, job.folder, flaw.path))
            message = clipped(self._masked(" ".join(flaw.message.replace(f"{top}{os.sep}", "").split())))
            is_of_security = job.tool.kind == "security" or _RUFF_SECURITY.fullmatch(flaw.rule)
            is_harmless = is_of_security and names.is_test_side(PurePosixPath(path))
            flaws.append(Flaw(clipped(flaw.rule), "low" if is_harmless else flaw.severity, message, path, flaw.line))
        return tuple(flaws), reading.is_whole

    def _masked(self, text: str) -> str:
        for value in self._secrets:
            text = text.replace(value, MASK)
        return Redactor().text(text)

    async def _checkout(self, tree: str) -> Checkout:
        """One is open at a time, so that the bench can use its files for the next."""
        if not self._open or self._open[0] != tree:
            await self._stack.aclose()
            try:
                self._open = (
                    tree,
                    await self._stack.enter_async_context(self._runner.bench.checkout(self._subject, tree)),
                )
            except DeckError as error:
                self._open = tree, error
        if isinstance(checkout := self._open[1], DeckError):
            raise checkout
        return checkout


def _now() -> float:
    return asyncio.get_running_loop().time()


def _scan(job: Job, state: ScanState, reason: str = "") -> Scan:
    return Scan(job.tool.name, job.tool.kind, state, reason=reason, folder=job.folder)


def _why_no_result(result: CheckResult) -> str:
    if result.timed_out:
        return f"it was still running after {result.seconds:.0f} s"
    if result.exit_code == NOT_FOUND or re.search("no such command: .clippy|'cargo-clippy' is not inst", result.output):
        return "it was not found"
    return f"it {describe_exit(result.exit_code)}, and gave no result that could be read"


def _from_top(top: Path, file: Path) -> str:
    return slashed(os.path.relpath(file, top) if file.drive == top.drive else file)
