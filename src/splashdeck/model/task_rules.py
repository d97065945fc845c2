"""The decisions of the task loop, and the words that go with them."""

import textwrap

from msgspec.structs import replace

from splashdeck.model.problems import Problem, usage
from splashdeck.model.tasks import Task
from splashdeck.model.turns import DAEMON_STOPPED

_FAILURE_CHARS = 6000


def repair_prompt(task: Task) -> str | None:
    """What to tell the agent for another pass, or None if the loop is over."""
    verification = task.verification
    if not verification or verification.verdict != "failed" or task.passes >= task.contract.limits.passes:
        return None
    failures = "\n\n".join(
        f"`{result.command}` exited with status {result.exit_code}:\n\n"
        + textwrap.indent(result.output[-_FAILURE_CHARS:].strip() or "(no output)", "    ")
        for result in verification.results
        if result.exit_code
    )
    return (
        f"The checks were run on a clean copy of your work, and failed.\n\n{failures}\n\n"
        "Fix the cause, without weakening the tests or their settings. If you cannot, change nothing and say why."
    )


def seen_as(task: Task, tree: str) -> Task:
    """The task, given that its folder now holds `tree`. Evidence is valid for one tree alone."""
    verification = task.verification
    if not verification or task.landing:
        return task
    if tree == verification.tree:
        return replace(task, stale=False, verdict=verification.verdict, reason=verification.reason)
    return replace(task, stale=True, verdict="unverified", reason="The files have changed since the checks ran.")


def interruption(task: str) -> Problem:
    return replace(DAEMON_STOPPED, hint=f"The work is kept. To check it, run: splashdeck verify {task}")


def checked_commands(checks: tuple[str, ...]) -> tuple[str, ...]:
    # A shell runs an empty command, or a comment, with success.
    for check in checks:
        if all(not line.strip() or line.lstrip().startswith("#") for line in check.split("\n")):
            raise usage(f"The check {check!r} runs nothing.", "Give a command that fails when the work is wrong.")
    return checks
