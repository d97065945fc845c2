"""How a turn ends, in plain words."""

import re

from splashdeck.acp.editor import Editor, text_content
from splashdeck.acp.markdown import escaped, fenced, listing
from splashdeck.model import exits
from splashdeck.model.landing_words import landed_as
from splashdeck.model.problems import Problem
from splashdeck.model.task_lines import evidence_lines
from splashdeck.model.tasks import Task
from splashdeck.system.acp_shapes import Json
from splashdeck.system.jsonrpc import RemoteError

NOT_DONE = -32010
"""ACP's `end_turn` means success, and none of its other reasons fits. So any other ending is this error."""

_HEADLINES = {
    "passed": "Passed.",
    "failed": "Not passed: a check failed.",
    "suspect": "Not passed: suspect, so you decide.",
    "unverified": "Not passed: unverified.",
}
_AS_COMMAND = re.compile(r"splashdeck (apply|undo|verify|resume|diff|explain|status) [0-9a-f]{4,}\b(?: --verify\b)?")


def headline(task: Task) -> str:
    if task.is_running:
        return "Still running."
    if task.landing:
        return "Passed, and landed." if task.verdict == "passed" else f"Landed on your word, though {task.verdict}."
    if task.state not in ("finished", "applied"):
        return f"Not done: {'the agent gave up' if task.state == 'gave_up' else 'it stopped early'}."
    return "Passed, but not landed." if task.problem and task.verdict == "passed" else _HEADLINES[task.verdict]


def tell_standing(editor: Editor, task: Task) -> None:
    """The card is what a worker's own words cannot imitate."""
    status = "completed" if task.is_running or not _exit_code(task) else "failed"
    editor.card(f"Task {task.id}: {headline(task)}", status, text_content(listing(evidence_lines(task))))
    reason = "" if task.is_running or (task.problem and not task.verification) else escaped(task.reason)
    problem = told(task.problem) if task.problem and not task.landing else ""
    editor.say(f"**{headline(task)}** {reason}".strip(), problem, _ways_on(task))


def told(problem: Problem) -> str:
    """With the thread's commands in place of the command line's."""
    hints = _AS_COMMAND.sub(r"/\1", problem.hint).split("\n")
    return "\n\n".join(filter(None, (escaped(problem.message), fenced(problem.detail), *map(escaped, hints))))


def ending_of(task: Task) -> Json:
    """Raises unless `splashdeck run` would exit with 0."""
    code = _exit_code(task)
    facts = {"task": task.id, "state": task.state, "verdict": task.verdict, "landed": bool(task.landing), "exit": code}
    if code and task.state != "cancelled":
        raise RemoteError(NOT_DONE, f"{headline(task)} {task.problem.message if task.problem else task.reason}", facts)
    return {"stopReason": "cancelled" if code else "end_turn", "_meta": {"splashdeck": facts}}


def _exit_code(task: Task) -> int:
    """Suspect work that the user had landed is what they asked for."""
    return 0 if task.landing else exits.for_task(task)


def _ways_on(task: Task) -> str:
    if task.landing:
        return f"{escaped(landed_as(task.landing))} `/undo` takes it back, and your next prompt begins a new task."
    if task.is_running:
        return "`/resume` follows it here."
    if not (task.verification and task.verification.changed):
        return "Nothing has landed."
    if task.verdict == "suspect":
        way = "Read it with `/diff`. If it is right as it is, `/apply --accept-suspect` lands it."
    elif task.verdict == "passed":
        way = "`/diff` shows the work, `/apply` lands it, and a further prompt goes on with it."
    elif not (task.contract.checks or task.contract.hidden):
        way = "Name a check with `/verify COMMAND`."
    else:
        way = "A further prompt goes on with it. `/diff` shows the work, and `/explain` what happened."
    return f"Nothing has landed, so your own files are as they were. {way}"
