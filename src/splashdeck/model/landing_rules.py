"""What may land, and what its commit says."""

from splashdeck.model.checks import Verification
from splashdeck.model.problems import refused
from splashdeck.model.sessions import title_from
from splashdeck.model.tasks import Task

_SUBJECT_CHARS = 72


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
