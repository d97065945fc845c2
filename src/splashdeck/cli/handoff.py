"""`splashdeck sessions handoff` and `resume`."""

import asyncio
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.handoff import CancelResume, GetBrief, OpenHandoff, RunHandoff, ScheduleResume
from splashdeck.api.commands.sessions import GetSession
from splashdeck.cli import output
from splashdeck.cli.exec import NO_TURN, announce, finish
from splashdeck.cli.follow import following, result_json
from splashdeck.cli.inputs import FileIfAny, read_text
from splashdeck.cli.invoke import (
    AgentId,
    Id,
    Json,
    OutputFormat,
    Timeout,
    cancel_on_interrupt,
    chosen_format,
    invoke,
    policy_for,
)
from splashdeck.cli.output import err, out
from splashdeck.model import exits
from splashdeck.model.base import now
from splashdeck.model.limit_rules import read_time
from splashdeck.model.permissions import Allow
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.words import shown_time
from splashdeck.system.desktop import editing, editor_of
from splashdeck.system.executables import startable


def handoff(
    id: Id,
    /,
    *,
    agent: AgentId = None,
    print_: Annotated[bool, Parameter(name="--print")] = False,
    brief: FileIfAny = None,
    edit: bool = False,
    allow: Allow | None = None,
    timeout: Timeout = None,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Go on with another agent in the same folder. It gets a brief of the conversation, the plan and the diff.

    Parameters
    ----------
    id
        A session's or a task's id, or the start of one.
    print_
        Only print the brief.
    brief
        Send this file as the brief; `-` reads it from standard input.
    edit
        Open the brief in $VISUAL or $EDITOR first.
    allow
        What to grant unasked, as for `exec`.
    """
    format, policy = chosen_format(output_format, json=json), policy_for(allow, "none")

    async def show(client: Client) -> None:
        if brief is not None or edit:
            raise usage("--print sends nothing, so it takes no --brief or --edit.", "Leave one of them out.")
        session, text = await client.call(GetSession(id)), await client.call(GetBrief(id))
        if format == "text":
            out.write(text)
        else:
            output.json(result_json(format, {"session": session.id, "brief": text}))

    async def work(client: Client) -> int:
        if agent is None:
            raise usage("No agent is named.", "Add --agent with an id that `splashdeck agents` lists, or --print.")
        if edit and not client.server.history:
            raise usage("--edit needs a file, and history is off.", "Pipe --print to --brief -, or use the workbench.")
        text = await client.call(GetBrief(id)) if brief is None else read_text(str(brief), "brief", "--brief")
        text = await asyncio.to_thread(_edited, text) if edit else text
        if not text.strip():
            raise usage("The brief is empty, so nothing was handed off.")
        try:
            session = await client.call(OpenHandoff(id, agent))
            await announce(client, session, format)
            answers = out if format == "text" else None
            async with following(client, session.id, format, answers=answers, ask=policy.ask, after=0):
                with cancel_on_interrupt(client, session.id):
                    turn = await client.call(RunHandoff(session.id, text, policy, timeout))
        except DeckError:
            _keep(client, text, own=edit or brief == "-")
            raise
        if turn is None:
            _keep(client, text, own=edit or brief == "-")
            output.report(Problem("failed", "It was stopped, so nothing was handed off."), failure)
            return exits.INTERRUPTED
        return await finish(client, session, turn, format)

    failure = result_json(format, NO_TURN)
    return invoke(show if print_ else work, failure)


def resume(id: Id, /, *, at: str | None = None, cancel: bool = False, json: Json = False) -> int:
    """Have a session that stopped at a usage limit go on by itself when the limit resets.

    Parameters
    ----------
    id
        A session's or a task's id, or the start of one.
    at
        Another time: 15:30, 3pm, 2h30m, 2027-01-31T09:00 or now.
    cancel
        Cancel the resume that is scheduled.
    """

    async def work(client: Client) -> None:
        if cancel and at is not None:
            raise usage("--cancel takes no time.", "Leave out --at, or --cancel.")
        if cancel:
            was = await client.call(CancelResume(id))
            session, words = await client.call(GetSession(id)), "Cancelled." if was else "No resume was scheduled."
        else:
            session = await client.call(ScheduleResume(id, None if at is None else read_time(at, now())))
            time = shown_time(session.limit.resume) if session.limit and session.limit.resume else "once"
            words = f"It goes on at {time}. To cancel, run: splashdeck sessions resume {session.id} --cancel"
        if json:
            limit = session.limit
            output.json({"session": session.id, "resets": limit and limit.resets, "resume": limit and limit.resume})
        else:
            out.line(words)

    return invoke(work, {} if json else None)


def _saved(text: str) -> str:
    """In a file that only the user can read."""
    with tempfile.NamedTemporaryFile("wb", prefix="splashdeck-brief-", suffix=".md", delete=False) as file:
        file.write(text.encode())
    return file.name


def _edited(text: str) -> str:
    editor, path = editor_of(os.environ), _saved(text)
    # Standard output is the result's alone.
    if code := subprocess.run(startable(editing(editor, path)), stdout=sys.stderr).returncode:
        message = f"The editor, {editor}, exited with status {code}, so nothing was handed off."
        raise usage(message, f"To send what it saved, add: --brief {path}")
    try:
        edited = read_text(path, "brief", "--brief")
    except DeckError as error:
        raise DeckError(replace(error.problem, hint=f"Mend it, and add: --brief {path}")) from None
    Path(path).unlink()
    return edited


def _keep(client: Client, text: str, *, own: bool) -> None:
    """A brief that is nowhere else must outlast a failure."""
    if own and client.server.history:
        err.line(f"Your brief is kept. To send it, add: --brief {_saved(text)}")
    elif own:
        err.line("Your brief, which is not saved since history is off:")
        err.block(text, "", "")
