"""A task, as the commands print it."""

from collections.abc import Mapping

import msgspec

from splashdeck.api.client import Client
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import GetTask
from splashdeck.cli.output import Printer
from splashdeck.cli.stream import TaskLine
from splashdeck.model.landing_words import landed_as
from splashdeck.model.lines import status
from splashdeck.model.standings import task_standing
from splashdeck.model.task_lines import ending_lines, evidence_lines, progress_lines, verdict_line
from splashdeck.model.tasks import Task
from splashdeck.system.display import one_line

NO_TASK = {"task": None, "state": "failed", "verdict": "unverified"}


def task_line(task: Task) -> TaskLine:
    return TaskLine(task.id, **{name: getattr(task, name) for name in TaskLine.__struct_fields__[1:]})


def brief_json(task: Task) -> dict[str, object]:
    return msgspec.structs.asdict(task_line(task))


async def task_json(client: Client, task: Task) -> Mapping[str, object]:
    session = await client.call(GetSession(task.session))
    rest = {name: value for name, value in msgspec.structs.asdict(task).items() if name not in ("id", "problem")}
    where = {"folder": session.folder, "branch": session.worktree and session.worktree.branch}
    return {**brief_json(task), **where, "item": session.item and session.item.url, **rest, "error": task.problem}


async def print_task(client: Client, to: Printer, task: Task) -> None:
    to.line((f"Task {task.id}", "bold"), "  ", status(task.state), "  ", one_line(task.title))
    to.lines([*progress_lines(task), *evidence_lines(task), *ending_lines(task), verdict_line(task)])
    if task.landing:
        to.line(landed_as(task.landing))
    elif task.state == "interrupted" and task.problem:  # its daemon may be leaving, and take no further question
        to.problem(task.problem, "")
    elif (session := await client.call(GetSession(task.session))).task not in (None, task.id):
        later = await client.call(GetTask(session.task or ""))
        standing = status(later.verdict if later.state == "finished" else later.state)
        to.line(f"This work has since been given other checks, as task {later.id}: ", standing)
    elif task.problem:
        to.problem(task.problem, "")
    elif not task.is_running and not client.server.single_run:
        can_land = task_standing(task, session).primary == "land"
        if task.contract.in_place:
            to.line(("The work is in your folder, uncommitted.", "dim"))
        to.line((f"Read it with `splashdeck diff {task.id}`{'; land it with `apply`' if can_land else ''}.", "dim"))
