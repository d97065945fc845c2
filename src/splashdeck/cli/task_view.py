"""A task, as the commands print it."""

from collections.abc import Mapping

import msgspec

from splashdeck.api.client import Client
from splashdeck.api.commands import GetSession
from splashdeck.cli.output import Part, Printer, status
from splashdeck.model.story import count
from splashdeck.model.tasks import CheckResult, Task

NO_TASK = {"task": None, "state": "failed", "verdict": "unverified"}
_OUTPUT_LINES = 15


def brief_json(task: Task) -> dict[str, object]:
    fields = ("session", "title", "state", "verdict", "reason", "stale", "created")
    return {"task": task.id, "agent": task.contract.agent, **{name: getattr(task, name) for name in fields}}


async def task_json(client: Client, task: Task) -> Mapping[str, object]:
    session = await client.call(GetSession(task.session))
    rest = {name: value for name, value in msgspec.structs.asdict(task).items() if name not in ("id", "problem")}
    where = {"folder": session.folder, "branch": session.worktree and session.worktree.branch}
    return {**brief_json(task), **where, **rest, "error": task.problem}


def print_check(to: Printer, result: CheckResult) -> None:
    mark: Part = ("✗ ", "red") if result.exit_code else ("✓ ", "green")
    to.line(mark, result.command, (f"  exit {result.exit_code}, {result.seconds:.1f} s", "dim"))
    if result.exit_code:
        to.block("\n".join(result.output.rstrip().split("\n")[-_OUTPUT_LINES:]))


def print_task(to: Printer, task: Task) -> None:
    to.line((f"Task {task.id}", "bold"), "  ", status(task.state), "  ", " ".join(task.title.split()))
    if verification := task.verification:
        to.line((f"{count(len(verification.changed), 'file')} changed, snapshot {verification.tree[:10]}", "dim"))
        for result in verification.results:
            print_check(to, result)
        if verification.restored:
            to.line((f"With the base's own {', '.join(verification.restored[:5])}:", "dim"))
        for result in verification.base_results:
            print_check(to, result)
    to.line("Verdict: ", status(task.verdict), f". {task.reason}")
    if task.landing:
        to.line(f"Landed on {task.landing.branch} as {task.landing.commit[:10]}.")
    elif task.problem:
        to.problem(task.problem, "")
    elif not task.is_running:
        steps = ["explain", "diff", "apply" if task.verdict == "passed" else "verify"]
        to.line((f"Next: splashdeck {' | '.join(steps)} {task.id}", "dim"))
