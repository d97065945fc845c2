"""`splashdeck sessions history`, `preview`, `import`, `refresh`, `disconnect`, `source` and `delete-history`."""

import asyncio
import shlex
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from cyclopts import Parameter

from splashdeck.api.client import Client
from splashdeck.api.commands import history as api
from splashdeck.api.commands.agents import ListAgents
from splashdeck.api.commands.sessions import Disconnect, GetPage, GetSession, WatchSession
from splashdeck.cli import output
from splashdeck.cli.asking import confirm
from splashdeck.cli.entries import print_whole, unclipped
from splashdeck.cli.follow import all_entries
from splashdeck.cli.invoke import AgentId, Id, Json, Yes, invoke
from splashdeck.cli.offers import agent_ids
from splashdeck.cli.output import err, out
from splashdeck.model import exits
from splashdeck.model.history_rules import conversations_of
from splashdeck.model.lines import Part
from splashdeck.model.problems import DeckError, Problem
from splashdeck.model.sessions import Session
from splashdeck.model.words import title_from
from splashdeck.system.display import one_line
from splashdeck.system.far import daemons_path, far
from splashdeck.system.paths import existing_folder

Agent = Annotated[str, Parameter(help="An id that `splashdeck agents` lists.", completer=agent_ids)]
Known = Annotated[str, Parameter(help="The agent's own id for the conversation, whole.")]
Where = Annotated[Path | None, Parameter(help="Its folder, if the agent does not list it.")]


def history(
    words: Annotated[str, Parameter(help="Only those with all these words in their title, folders or id.")] = "",
    /,
    *,
    agent: AgentId = None,
    folder: Annotated[Path | None, Parameter(help="Only those in this folder.")] = None,
    all: Annotated[bool, Parameter(help="Read each list to its end, not only its first part.")] = False,
    json: Json = False,
) -> int:
    """List the conversations that the installed agents keep, the most recently active first."""

    async def load(client: Client, id: str, where: str | None) -> api.HistoryListing | Problem:
        try:
            listing = await client.call(api.ListHistory(id, where, refresh=True))
            while all and listing.more:
                listing = await client.call(api.ListHistory(id, where, more=True))
        except DeckError as error:
            return error.problem
        return listing

    async def work(client: Client) -> int:
        where = _resolved(folder) if folder else None
        reports = await client.call(ListAgents(only=(agent,) if agent else ()))
        asked = [report for report in reports if agent or (report.source == "installed" and not report.problem)]
        results = await asyncio.gather(*(load(client, report.id, where) for report in asked))
        found = [
            (r.agent, row) for r in results if isinstance(r, api.HistoryListing) for row in r.rows if _has(row, words)
        ]
        found.sort(key=lambda pair: -pair[1].listed.updated.timestamp() if pair[1].listed.updated else 0)
        states = [_state(report.id, report.name, result) for report, result in zip(asked, results, strict=True)]
        if json:
            rows = [
                {"agent": id, **msgspec.structs.asdict(row.listed), "session": row.session, "newer": row.newer}
                for id, row in found
            ]
            output.json({"conversations": rows, "agents": states})
        elif found:
            out.table(["AGENT", "ID", "ACTIVE", "SESSION", "TITLE", "FOLDER"], [_cells(*pair) for pair in found])
            err.line(("To add one, run: splashdeck sessions import AGENT ID", "dim"))
        else:
            out.line("No conversation was found." if asked else "No agent is installed. Run: splashdeck agents")
        problems = [result for result in results if isinstance(result, Problem)]
        return exits.for_problem(problems[0]) if problems and len(problems) == len(results) else 0

    return invoke(work, {} if json else None)


def _has(row: api.HistoryRow, words: str) -> bool:
    text = "\n".join((row.listed.title, row.listed.id, row.listed.folder, *row.listed.extra_folders)).casefold()
    return all(word in text for word in words.casefold().split())


def _state(id: str, name: str, result: api.HistoryListing | Problem) -> dict[str, object]:
    if isinstance(result, Problem):
        err.problem(result, (f"{id}: ", "red"))
        return {"id": id, "lists": None, "more": False, "note": "", "error": result}
    if not result.abilities.lists:
        err.line((f"{name} cannot list its conversations.", "dim"))
    elif result.more or result.note:
        err.line((result.note or f"{name} has more. To read on, add --all.", "dim"))
    return {"id": id, "lists": result.abilities.lists, "more": result.more, "note": result.note, "error": None}


def _cells(agent: str, row: api.HistoryRow) -> list[Part]:
    copy: Part = (f"{row.session} (new activity)", "yellow") if row.newer else row.session or ""
    return [agent, row.listed.id, _when(row.listed.updated), copy, title_from(row.listed.title), row.listed.folder]


def _when(moment: datetime | None) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else ""


def preview(agent: Agent, id: Known, /, *, folder: Where = None, json: Json = False) -> int:
    """Print a conversation that an agent keeps. Nothing is saved, and no prompt is sent."""

    async def work(client: Client) -> None:
        seen = await client.call(api.PreviewHistory(agent, id, daemons_path(folder, "--folder") if folder else None))
        session = seen.session
        entries = await all_entries(
            client, session.id, (await client.call(GetPage(session.id, seen.entries + 1))).entries
        )
        if json:
            facts = {"agent": session.agent, "id": session.agent_session, "title": session.title, "session": seen.copy}
            folders = {"folder": session.folder, "extra_folders": session.extra_folders}
            output.json({**facts, **folders, "entries": await unclipped(client, session.id, entries)})
            return
        out.line((one_line(session.title) or "Untitled", "bold"))
        for path in (session.folder, *session.extra_folders):
            out.line((one_line(path), "dim"))
        for entry in entries:
            print_whole(out, entry)

    return invoke(work, {} if json else None)


def import_(agent: Agent, id: Known, /, *, folder: Where = None, json: Json = False) -> int:
    """Add a local copy of a conversation that an agent keeps, or update the one that there is."""

    async def work(client: Client) -> None:
        seen = await client.call(api.PreviewHistory(agent, id, daemons_path(folder, "--folder") if folder else None))
        synced = await client.call(api.KeepPreview(seen.session.id))
        _report(synced, json=json)
        if not json:
            out.line(f"To go on, run: splashdeck exec --resume {synced.session.id} PROMPT")

    return invoke(work, {} if json else None)


def refresh(id: Id, /, *, json: Json = False) -> int:
    """Add what has taken place at the agent since. Nothing of the local copy is removed."""

    async def work(client: Client) -> None:
        _report(await client.call(api.RefreshHistory(id)), json=json)

    return invoke(work, {} if json else None)


def _report(synced: api.Synced, *, json: bool) -> None:
    if json:
        output.json({**msgspec.structs.asdict(synced.session), "standing": synced.standing, "added": synced.entries})
    else:
        out.line(synced.summary)


def disconnect(id: Id, /, *, json: Json = False) -> int:
    """End a session's agent, unless it is in a turn. The next prompt starts it again."""

    async def work(client: Client) -> None:
        session = await client.call(Disconnect(id))
        if json:
            output.json(session)
        else:
            out.line("Disconnected.")

    return invoke(work, {} if json else None)


def source(
    id: Id,
    /,
    *,
    check: Annotated[bool, Parameter(help="Ask the agent now, in place of showing what it last said.")] = False,
    json: Json = False,
) -> int:
    """Show how a session stands to its agent's own history."""

    async def work(client: Client) -> None:
        if check:
            await client.call(api.CheckHistory(id))
        view = await client.call(WatchSession(id))
        session, can = view.session, view.controls.abilities
        if json:
            facts = {
                name: getattr(session, name) for name in ("id", "agent", "agent_session", "folder", "extra_folders")
            }
            output.json({**facts, **msgspec.structs.asdict(session.history), "abilities": can})
            return
        offered = {"list": can.lists, "replay": can.replays, "delete": can.deletes}
        rows = [*_facts(session), ("The agent can", ", ".join(name for name, able in offered.items() if able))]
        out.table([], [[(label, "dim"), value] for label, value in rows if value])

    return invoke(work, {} if json else None)


def _facts(session: Session) -> list[tuple[str, str]]:
    own, imported = session.history, session.history.imported
    return [
        ("Agent", f"{session.agent_name} {imported.version or '' if imported else ''}"),
        ("Its id", own.deleted.id if own.deleted else session.agent_session or "none yet"),
        *(("Earlier id", id) for id in own.former),
        ("Its title", own.title),
        *(("Folder", folder) for folder in (session.folder, *session.extra_folders)),
        ("Added", _when(imported.at) if imported else ""),
        ("Arguments then", shlex.join(imported.arguments) if imported else ""),
        ("Active at the agent", _when(own.updated) + " (new activity)" * own.newer),
        ("Last synced", _when(own.synced) or "never"),
        ("Deleted at the agent", _when(own.deleted.at) if own.deleted else ""),
    ]


def delete_history(id: Id, /, *, yes: Yes = False, json: Json = False) -> int:
    """Delete the agent's own history of a session. The local transcript stays, read-only."""

    async def work(client: Client) -> None:
        session = await client.call(GetSession(id))
        if conversations_of(session) and not (yes or session.history.deleted):
            err.line(
                f"{session.agent_name} will forget “{one_line(session.title)}”, and the session becomes read-only."
            )
            if session.history.former:
                err.line("The versions from before its rewinds and fresh starts go too, unless you imported them.")
            err.line("What took place outside Splashdeck since the last refresh is lost.")
            await confirm("Delete it at the agent?", "Nothing was deleted")
        session = await client.call(api.DeleteHistory(session.id, session.agent_session or ""))
        if left := session.history.former:
            err.line((f"{session.agent_name} did not delete these earlier versions: {', '.join(left)}", "yellow"))
        if json:
            output.json(session)
        else:
            out.line(f"Deleted at {session.agent_name}. The local transcript stays, read-only.")

    return invoke(work, {} if json else None)


def _resolved(folder: Path) -> str:
    path = daemons_path(folder, "--folder")
    return path if far.name else str(existing_folder(path))
