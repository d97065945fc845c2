"""A task, as the commands print it."""

from collections.abc import Mapping

import msgspec

from splashdeck.api.client import Client
from splashdeck.api.commands.sessions import GetSession
from splashdeck.cli.output import Part, Printer, status
from splashdeck.model.base import now
from splashdeck.model.checks import CheckResult
from splashdeck.model.story import count, duration
from splashdeck.model.tasks import Task
from splashdeck.model.verdict_words import has_failed, summary, tally_in_words
from splashdeck.system.display import one_line

NO_TASK = {"task": None, "state": "failed", "verdict": "unverified"}
_OUTPUT_LINES = 30


def brief_json(task: Task) -> dict[str, object]:
    fields = ("session", "title", "state", "verdict", "reason", "stale", "created", "progress", "race")
    return {"task": task.id, "agent": task.contract.agent, **{name: getattr(task, name) for name in fields}}


async def task_json(client: Client, task: Task) -> Mapping[str, object]:
    session = await client.call(GetSession(task.session))
    rest = {name: value for name, value in msgspec.structs.asdict(task).items() if name not in ("id", "problem")}
    where = {"folder": session.folder, "branch": session.worktree and session.worktree.branch}
    return {**brief_json(task), **where, **rest, "error": task.problem}


def doing(task: Task) -> str:
    progress = task.progress
    return one_line(f"{progress.text}: {progress.check}" if progress.check else progress.text) if progress else ""


def elapsed(task: Task) -> str:
    began = task.progress.began if task.progress else None
    return duration(max(int((now() - began).total_seconds()), 0)) if began else ""


def print_check(to: Printer, result: CheckResult) -> None:
    mark: Part = ("✗ ", "red") if has_failed(result) else ("✓ ", "green")
    tests = f", {tally_in_words(result.tests)}" if result.tests else ""
    to.line(mark, result.command, (f"  exit {result.exit_code}, {result.seconds:.1f} s{tests}", "dim"))
    if has_failed(result):
        to.block(result.output, last=_OUTPUT_LINES)


async def print_task(client: Client, to: Printer, task: Task) -> None:
    to.line((f"Task {task.id}", "bold"), "  ", status(task.state), "  ", one_line(task.title))
    if task.progress:
        to.line((doing(task), "cyan"), (f"  {elapsed(task)}".rstrip(), "dim"))
    if verification := task.verification:
        to.line((f"{count(len(verification.changed), 'file')} changed, snapshot {verification.tree[:10]}", "dim"))
        for result in verification.results:
            print_check(to, result)
        if verification.restored:
            to.line((f"With the base's own {', '.join(verification.restored[:5])}:", "dim"))
        for result in verification.base_results:
            print_check(to, result)
        if verification.hidden_results:
            to.line(("Hidden from the agent:", "dim"))
        for result in verification.hidden_results:
            print_check(to, result)
        for line in summary(verification):
            to.line((one_line(line), "dim"))
    for title in task.denied:
        to.line(("Denied to the agent: ", "yellow"), one_line(title))
    to.line("Verdict: ", status(task.verdict), f". {task.reason}")
    if task.landing:
        to.line(f"Landed on {task.landing.branch} as {task.landing.commit[:10]}.")
    elif task.problem:
        to.problem(task.problem, "")
    elif not task.is_running and not client.server.single_run:
        can_land = task.verdict == "passed" and (await client.call(GetSession(task.session))).worktree
        to.line((f"Read it with `splashdeck diff {task.id}`{'; land it with `apply`' if can_land else ''}.", "dim"))
