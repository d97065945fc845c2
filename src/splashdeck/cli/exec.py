"""`splashdeck exec`."""

import contextlib
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.attention import Attend
from splashdeck.api.commands.projects import ListProjects
from splashdeck.api.commands.prompts import RunTurn
from splashdeck.api.commands.sessions import CreateSession, GetSession, Prepare
from splashdeck.api.consents import project_of
from splashdeck.cli import output
from splashdeck.cli.follow import following, result_json
from splashdeck.cli.inputs import Images, PromptFile, read_images, read_prompt
from splashdeck.cli.invoke import (
    AgentId,
    Format,
    Json,
    NoHistory,
    OutputFormat,
    PromptIfAny,
    Timeout,
    cancel_on_interrupt,
    chosen_format,
    invoke,
    out_of_reach,
    policy_for,
)
from splashdeck.cli.offers import session_ids
from splashdeck.cli.output import err, out
from splashdeck.cli.preparing import Base, Trust, making_worktree, settle_extensions, settle_trust, show_setup
from splashdeck.cli.stream import StartLine, emit
from splashdeck.cli.tools import ListTools, ModeFlag, Only, Unsafe, Without, no_prompt, print_tools, tool_terms
from splashdeck.model import exits
from splashdeck.model.permissions import Allow
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Session
from splashdeck.model.turns import Turn
from splashdeck.system.far import daemons_path, resolved

NO_TURN = {"session": None, "state": "failed", "text": ""}


def exec_(
    prompt: PromptIfAny = None,
    /,
    *,
    file: PromptFile = None,
    image: Images = (),
    agent: AgentId = None,
    cwd: Path | None = None,
    worktree: bool = False,
    base: Base = None,
    trust: Trust = False,
    resume: Annotated[str | None, Parameter(metavar="ID", completer=session_ids)] = None,
    fresh: bool = False,
    add_dir: tuple[Path, ...] = (),
    allow: Allow | None = None,
    mode: ModeFlag = None,
    unsafe: Unsafe = False,
    tool: Only = (),
    no_tool: Without = (),
    list_tools: ListTools = False,
    timeout: Timeout = None,
    no_history: NoHistory = False,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Give an agent one turn, with no checks.

    With no --agent it is your default_agent, or else the first that is installed. Its words go to standard output,
    and all else to standard error. Ctrl+C stops the turn; a second one leaves at once.

    Parameters
    ----------
    cwd
        The folder to work in, in git or not; by default the present one.
    worktree
        Work in a new worktree of the present commit, or of --base, on a branch of its own.
    resume
        Go on with this session.
    fresh
        With --resume, for a session that the agent cannot restore: go on without its memory of it.
    add_dir
        Another folder that the agent may use. Repeat for more. An agent that cannot take one is refused.
    allow
        What to grant unasked. The rest is asked on a terminal, and denied elsewhere or with `none`.
    """
    format = chosen_format(output_format, json=json)
    policy = replace(policy_for(allow, "none"), tools=tool_terms(mode, tool, no_tool))
    if list_tools:
        return print_tools(policy.tools, json=format != "text")
    if prompt is None and file is None:
        return output.report(no_prompt().problem, result_json(format, NO_TURN))

    async def work(client: Client) -> int:
        text, images, folders = (
            read_prompt(prompt, file),
            read_images(image),
            tuple(daemons_path(each, "--add-dir") for each in add_dir),
        )
        if fresh and resume is None:
            raise usage("--fresh means nothing without --resume.", "Leave it out: a new session is always fresh.")
        if unsafe and mode:
            raise usage("--unsafe is a mode of its own.", "Leave out --mode, or --unsafe.")
        if no_history and resume is not None:
            raise usage("--no-history cannot go on with a saved session.", "Leave out --resume, or --no-history.")
        if resume is None:
            folder = daemons_path(cwd or Path(), "--cwd")
            if worktree or trust:
                await settle_trust(client, folder, trust=trust)
            await settle_extensions(client, folder, [agent], trust=trust)
            with making_worktree() if worktree else contextlib.nullcontext():
                session = await client.call(CreateSession(folder, agent, worktree, folders, prompt=text, base=base))
        else:
            session = await _resumed(client, resume, agent, cwd, add_dir, base, worktree=worktree)
            await _prepare_again(client, session, trust=trust)
            if trust:
                await settle_extensions(client, (await project_of(client, session)).folder, [session.agent], trust=True)
        await announce(client, session, format)
        answers = out if format == "text" else None
        async with following(client, session.id, format, answers=answers, ask=policy.ask, after=None if resume else 0):
            with cancel_on_interrupt(client, session.id):
                try:
                    turn = await client.call(RunTurn(session.id, text, policy, timeout, fresh, unsafe, images))
                except DeckError as error:
                    turn = Turn("failed", problem=error.problem)
        return await finish(client, session, turn, format)

    return invoke(work, result_json(format, NO_TURN), no_history=no_history)


async def _resumed(
    client: Client,
    id: str,
    agent: str | None,
    cwd: Path | None,
    folders: tuple[Path, ...],
    base: str | None,
    *,
    worktree: bool,
) -> Session:
    session = await client.call(GetSession(id))
    homes = {session.folder, *(p.folder for p in await client.call(ListProjects()) if p.id == session.project)}
    differing = {
        "--agent": agent is not None and agent.lower() != session.agent,
        "--cwd": cwd is not None and resolved(cwd, "--cwd") not in homes,
        "--worktree": worktree and session.worktree is None,
        "--base": base is not None and base != (session.worktree and session.worktree.target),
        "--add-dir": any(resolved(folder, "--add-dir") not in session.extra_folders for folder in folders),
    }
    for flag in (flag for flag, differs in differing.items() if differs):
        raise usage(
            f"{flag} differs from how session {session.id} began.", f"Leave {flag} out, or start a new session."
        )
    return session


async def _prepare_again(client: Client, session: Session, *, trust: bool) -> None:
    """Setup that failed is tried again. One that was skipped runs only if the user says --trust."""
    state = session.preparation and session.preparation.state
    due = state in ("untrusted", "failed") or (trust and state == "skipped")
    if due or trust:
        file = await settle_trust(client, (await project_of(client, session)).folder, trust=trust)
        if due:
            await client.call(Prepare(session.id, skip=file is None))


async def announce(client: Client, session: Session, format: Format) -> None:
    await client.call(Attend(session.id))
    await show_setup(client, session.id)
    if format == "stream-json":
        emit(StartLine(session.id, session.agent, session.folder))


async def finish(client: Client, session: Session, turn: Turn, format: Format) -> int:
    resumable = not client.server.single_run
    if turn.problem and not resumable:
        turn = replace(turn, problem=out_of_reach(turn.problem))
    limit = None
    if turn.problem:
        err.problem(turn.problem)
        with contextlib.suppress(DeckError):  # the daemon's going may be the problem
            limit = (await client.call(GetSession(session.id))).limit
    result = {
        "session": session.id,
        "state": turn.outcome if turn.outcome in ("completed", "cancelled") else "failed",
        "outcome": turn.outcome,
        "text": turn.text,
        "folder": session.folder,
        "branch": session.worktree and session.worktree.branch,
        "denied": turn.denied,
        "error": turn.problem,
        "limit": limit and {"resets": limit.resets},
    }
    if (value := result_json(format, result)) is not None:
        output.json(value)
    else:
        where = f" in {session.folder}" if session.worktree else ""
        next_step = f" To go on: splashdeck exec --resume {session.id} PROMPT" if resumable and not limit else ""
        err.line((f"Turn {turn.outcome}{where}.{next_step}", "dim"))
    return exits.for_turn(turn)
