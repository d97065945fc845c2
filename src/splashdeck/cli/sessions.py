"""`splashdeck sessions`."""

from collections.abc import Callable

import msgspec
from cyclopts import App, Group

from splashdeck.api.client import Client
from splashdeck.api.commands.sessions import ListSessions, WatchSession
from splashdeck.cli import archive, attention, fork, handoff, history, library, output, rewind, wire_log
from splashdeck.cli.entries import print_whole, unclipped
from splashdeck.cli.follow import all_entries
from splashdeck.cli.invoke import AgentId, Json, invoke
from splashdeck.cli.output import out
from splashdeck.model.lines import status as coloured
from splashdeck.model.words import shown_time

app = App(name="sessions", help="Find, read, organise and go on with sessions: Splashdeck's, and the agents' own.")


def list_(
    *, project: library.ProjectName = None, agent: AgentId = None, status: library.Status = None, json: Json = False
) -> int:
    """List sessions, the most recently active first."""

    async def work(client: Client) -> None:
        sessions = await client.call(ListSessions(library.filter_of(project, agent, status)))
        if json:
            output.json(sessions)
        elif sessions:
            rows = [
                [
                    s.id,
                    coloured("archived" if s.archived else s.state),
                    s.agent,
                    f"{s.updated.astimezone():%b %d %H:%M}",
                    f"{s.item.label} {s.title}" if s.item else s.title,
                    s.folder,
                ]
                for s in sessions
            ]
            out.table(["SESSION", "STATE", "AGENT", "ACTIVE", "TITLE", "FOLDER"], rows)
        elif project or agent or status:
            out.line("No session passes these filters.")
        else:
            out.line('No sessions yet. Start one with `splashdeck web`, or: splashdeck exec "PROMPT"')

    return invoke(work, {} if json else None)


def show(id: library.SessionId, /, *, json: Json = False) -> int:
    """Print a session's transcript. With --json, nothing is cut short."""

    async def work(client: Client) -> None:
        view = await client.call(WatchSession(id))
        session, entries = view.session, await all_entries(client, view.session.id, view.page.entries)
        if json:
            whole = await unclipped(client, session.id, entries)
            output.json({**msgspec.structs.asdict(session), "controls": view.controls, "entries": whole})
            return
        out.line((" ".join(session.title.split()) or "Untitled", "bold"))
        out.line((f"{session.id}  {session.agent_name}  {session.folder}  ", "dim"), coloured(session.state))
        for entry in entries:
            if any(span.first == entry.id for span in session.set_aside):
                out.line(("\n--- Set aside by a rewind ---", "yellow"))
            print_whole(out, entry)
            if any(span.last == entry.id for span in session.set_aside):
                out.line(("--- End of what is set aside ---", "yellow"))
        if session.problem and not (entries and getattr(entries[-1], "problem", None) == session.problem):
            out.problem(session.problem)
        if session.limit and session.limit.resume:
            out.line((f"It resumes at {shown_time(session.limit.resume)}.", "yellow"))
        for queued in view.controls.queue.prompts:
            out.line(("Queued:", "yellow"))
            out.block(queued.text, "> ", "")
        if session.draft:
            out.line(("Not sent:", "yellow"))
            out.block(session.draft, "> ", "")

    return invoke(work, {} if json else None)


_GROUPS: dict[str, tuple[Callable[..., int], ...]] = {
    "Find and read": (
        list_,
        show,
        library.search,
        library.export,
        wire_log.log,
        attention.attention,
        attention.dismiss,
    ),
    "Go on": (fork.fork, rewind.rewind, handoff.handoff, handoff.resume, history.disconnect),
    "Organise": (library.rename, library.pin, library.unpin),
    "Put away": (archive.archive, archive.restore, archive.delete, archive.disk, archive.tidy),
    "What the agents keep": (
        history.history,
        history.preview,
        history.import_,
        history.refresh,
        history.source,
        history.delete_history,
    ),
}

for _title, _commands in _GROUPS.items():
    _group = Group.create_ordered(_title)
    for _place, _command in enumerate(_commands):
        app.command(_command, group=_group, sort_key=_place)
