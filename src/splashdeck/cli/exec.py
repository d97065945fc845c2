"""`splashdeck exec`."""

from pathlib import Path

from splashdeck.api.client import Client
from splashdeck.api.commands.projects import ListProjects
from splashdeck.api.commands.prompts import RunTurn
from splashdeck.api.commands.sessions import CreateSession, GetSession
from splashdeck.cli import output
from splashdeck.cli.follow import following, result_json, stream_line
from splashdeck.cli.invoke import (
    AgentId,
    Format,
    Json,
    OutputFormat,
    Prompt,
    Timeout,
    cancel_on_interrupt,
    chosen_format,
    full_path,
    invoke,
    policy_for,
    read_prompt,
)
from splashdeck.cli.output import err, out
from splashdeck.model import exits
from splashdeck.model.permissions import Allow
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Session
from splashdeck.model.turns import Turn


def exec_(
    prompt: Prompt,
    /,
    *,
    agent: AgentId = None,
    cwd: Path | None = None,
    worktree: bool = False,
    resume: str | None = None,
    fresh: bool = False,
    add_dir: tuple[Path, ...] = (),
    allow: Allow | None = None,
    timeout: Timeout = None,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Give an agent one turn, with no checks.

    Parameters
    ----------
    cwd
        The folder to work in; by default the present one.
    worktree
        Work in a new worktree, on a branch of its own.
    resume
        Go on with this session.
    fresh
        With --resume: go on without the agent's memory of it.
    add_dir
        Another folder that the agent may use. Repeat for more.
    allow
        What to grant unasked. The rest is asked on a terminal, and denied elsewhere or with `none`.
    """
    format = chosen_format(output_format, json=json)
    policy = policy_for(allow, "none")

    async def work(client: Client) -> int:
        text, folders = read_prompt(prompt), tuple(map(full_path, add_dir))
        if fresh and resume is None:
            raise usage("--fresh means nothing without --resume.", "Leave it out: a new session is always fresh.")
        if resume is None:
            session = await client.call(CreateSession(full_path(cwd or Path()), agent, worktree, folders, prompt=text))
        else:
            session = await _resumed(client, resume, agent, cwd, add_dir, worktree=worktree)
        if format == "stream-json":
            output.json(stream_line("start", {"session": session.id, "agent": session.agent, "folder": session.folder}))
        answers = out if format == "text" else None
        async with following(client, session.id, format, answers=answers, ask=policy.ask, from_start=resume is None):
            with cancel_on_interrupt(client, session.id):
                try:
                    turn = await client.call(RunTurn(session.id, text, policy, timeout, fresh))
                except DeckError as error:
                    turn = Turn("failed", problem=error.problem)
        return _finish(session, turn, format)

    return invoke(work, result_json(format, {"session": None, "state": "failed", "text": ""}))


async def _resumed(
    client: Client, id: str, agent: str | None, cwd: Path | None, folders: tuple[Path, ...], *, worktree: bool
) -> Session:
    session = await client.call(GetSession(id))
    homes = {session.folder, *(p.folder for p in await client.call(ListProjects()) if p.id == session.project)}
    differing = {
        "--agent": agent is not None and agent.lower() != session.agent,
        "--cwd": cwd is not None and str(cwd.resolve()) not in homes,
        "--worktree": worktree and session.worktree is None,
        "--add-dir": any(str(folder.resolve()) not in session.extra_folders for folder in folders),
    }
    for flag in (flag for flag, differs in differing.items() if differs):
        raise usage(
            f"{flag} differs from how session {session.id} began.", f"Leave {flag} out, or start a new session."
        )
    return session


def _finish(session: Session, turn: Turn, format: Format) -> int:
    if turn.problem:
        err.problem(turn.problem)
    result = {
        "session": session.id,
        "state": turn.outcome if turn.outcome in ("completed", "cancelled") else "failed",
        "outcome": turn.outcome,
        "text": turn.text,
        "folder": session.folder,
        "branch": session.worktree and session.worktree.branch,
        "denied": turn.denied,
        "error": turn.problem,
    }
    if (value := result_json(format, result)) is not None:
        output.json(value)
    else:
        where = f" in {session.folder}" if session.worktree else ""
        err.line((f"Turn {turn.outcome}{where}. To go on: splashdeck exec --resume {session.id} PROMPT", "dim"))
    return exits.for_turn(turn)
