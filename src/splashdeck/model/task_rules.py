"""The decisions of the task loop and of landing, and the words that go with them."""

import textwrap

from msgspec.structs import replace

from splashdeck.model.checks import Verification
from splashdeck.model.problems import Problem, refused, usage
from splashdeck.model.sessions import title_from
from splashdeck.model.tasks import Task
from splashdeck.model.turns import DAEMON_STOPPED

_FAILURE_CHARS = 6000
_SUBJECT_CHARS = 72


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


def evidence_to_land(task: Task, *, accept_suspect: bool) -> Verification:
    if task.is_running:
        raise refused(f"Task {task.id} is still running.", f"Wait for it, or run: splashdeck cancel {task.id}")
    if task.verdict == "suspect" and not accept_suspect:
        hint = f"Read the diff. If its changes to the tests are right, run: splashdeck apply {task.id} --accept-suspect"
        raise refused(f"The verdict is suspect. {task.reason}", hint)
    if task.verification and not task.verification.changed and not task.stale:
        raise refused("Nothing changed, so there is nothing to land.", f"To see why, run: splashdeck explain {task.id}")
    if not task.verification or task.verdict not in ("passed", "suspect"):
        raise refused(
            f"The verdict is {task.verdict}. {task.reason}", f"To check again, run: splashdeck verify {task.id}"
        )
    return task.verification


def commit_message(task: Task, agent_name: str) -> str:
    request = task.contract.request.strip()
    subject = title_from(request, _SUBJECT_CHARS)
    checks = [f"Checked-with: {' '.join(check.split())}" for check in task.contract.checks]
    trailers = "\n".join([f"Agent: {agent_name}", *checks, f"Verdict: {task.verdict}"])
    return "\n\n".join([subject, *([request] if request != subject else []), trailers]) + "\n"


def interruption(task: str) -> Problem:
    return replace(DAEMON_STOPPED, hint=f"The work is kept. To check it, run: splashdeck verify {task}")


def checked_commands(checks: tuple[str, ...]) -> tuple[str, ...]:
    # A shell runs an empty command, or a comment, with success.
    for check in checks:
        if all(not line.strip() or line.lstrip().startswith("#") for line in check.split("\n")):
            raise usage(f"The check {check!r} runs nothing.", "Give a command that fails when the work is wrong.")
    return checks
