"""`splashdeck sessions search`, `export`, `rename`, `pin` and `unpin`."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.library import ExportSession, Pin, Rename, Search
from splashdeck.cli import output
from splashdeck.cli.invoke import AgentId, Json, invoke
from splashdeck.cli.offers import session_ids
from splashdeck.cli.output import err, out
from splashdeck.model.library import ExportFormat, Filter, Hit, StatusFilter
from splashdeck.model.lines import Part
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.system.display import one_line, plain
from splashdeck.system.far import far, file_name, resolved
from splashdeck.system.paths import full_path
from splashdeck.system.spellings import SEPARATORS

SessionId = Annotated[str, Parameter(help="A session's id, or the start of one.", completer=session_ids)]
ProjectName = Annotated[
    str | None, Parameter(metavar="PROJECT", help="Only this project: its name, or a path such as `.`.")
]
Status = Annotated[StatusFilter | None, Parameter(help="Only sessions with this status.")]
Limit = Annotated[int | None, Parameter(help="Stop after this many hits.", validator=validators.Number(gt=0))]


def project_named(typed: str) -> str:
    is_path = any(sign in typed for sign in SEPARATORS) or typed in (".", "..", "~")
    return resolved(Path(typed)) if is_path else typed


def filter_of(project: str | None, agent: str | None, status: StatusFilter | None) -> Filter:
    return Filter(project and project_named(project), agent and agent.lower(), status)


async def _hits(client: Client, command: Search) -> AsyncIterator[tuple[Session, Hit]]:
    if (page := await client.call(command)).indexing:
        err.line(("Indexing older sessions…", "dim"))
    while page.indexing:
        await asyncio.sleep(0.5)
        page = await client.call(command)
    while True:
        for found in page.found:
            for hit in found.hits:
                yield found.session, hit
        if page.cursor is None:
            return
        page = await client.call(replace(command, cursor=page.cursor))


def search(
    *words: str,
    project: ProjectName = None,
    agent: AgentId = None,
    status: Status = None,
    limit: Limit = None,
    json: Json = False,
) -> int:
    """Search titles, folders, messages and tool output, archived sessions included.

    Parameters
    ----------
    words
        Each must begin a word of the same message. Put `--` before one that begins with a hyphen.
    """

    async def work(client: Client) -> None:
        if not (typed := os.fsencode(" ".join(words)).decode(errors="replace").strip()):
            raise usage("There is nothing to search for.", "Run: splashdeck sessions search WORDS")
        rows, count, shown = [], 0, None
        async for session, hit in _hits(client, Search(typed, filter_of(project, agent, status))):
            if json:
                place = {"session": session.id, "title": session.title, "entry": hit.entry, "kind": hit.kind}
                rows.append({**place, "snippet": "".join(hit.parts), "parts": hit.parts})
            else:
                if session.id != shown:
                    archived = "  archived" if session.archived else ""
                    out.line((shown := session.id, "cyan"), "  ", (one_line(session.title), "bold"), (archived, "dim"))
                marked: list[Part] = [(part, "yellow" if n % 2 else "") for n, part in enumerate(hit.parts)]
                out.line((f"  {hit.kind:<8} ", "dim"), *marked)
            if (count := count + 1) == limit:
                break
        if json:
            output.json(rows)
        elif not count:
            out.line("Nothing matches.")

    return invoke(work, {} if json else None)


def export(
    id: SessionId,
    /,
    *,
    format: Annotated[ExportFormat, Parameter(help="`--json` also chooses JSON.")] = "markdown",
    to: Annotated[Path | None, Parameter(name="--output", help="A new file, or a folder to make one in.")] = None,
    json: Json = False,
) -> int:
    """Print a whole session as Markdown or JSON, or save it."""

    async def work(client: Client) -> None:
        made = await client.call(ExportSession(id, "json" if json else format))
        name = made.name
        if far.name:
            name = f"{file_name(Path(name).stem)}.{'json' if json or format == 'json' else 'md'}"
        if to is None:
            sys.stdout.buffer.write((plain(made.text) if far.name and sys.stdout.isatty() else made.text).encode())
            sys.stdout.buffer.flush()
        elif json:
            output.json({"file": _save(to, name, made.text)})
        else:
            out.line(f"Saved {_save(to, name, made.text)}")

    return invoke(work, {} if json else None)


def _save(to: Path, name: str, text: str) -> str:
    path = Path(full_path(to))
    try:
        with (path := path / name if path.is_dir() else path).open("xb") as file:
            file.write(text.encode())
    except OSError as error:
        raise usage(f"Cannot write {path}: {error.strerror}.", "Give another --output.") from None
    return str(path)


def _change(command: Rename | Pin, done: str, *, json: bool) -> int:
    async def work(client: Client) -> None:
        session = await client.call(command)
        if json:
            output.json(session)
        else:
            out.line(f"{done} {session.id}: {one_line(session.title)}")

    return invoke(work, {} if json else None)


def rename(id: SessionId, /, *title: Annotated[str, Parameter(help="The new title.")], json: Json = False) -> int:
    """Give a session a title, which the agent then leaves alone."""
    return _change(Rename(id, os.fsencode(" ".join(title)).decode(errors="replace")), "Renamed", json=json)


def pin(id: SessionId, /, *, json: Json = False) -> int:
    """Keep a session at the top of the sidebar and the library."""
    return _change(Pin(id), "Pinned", json=json)


def unpin(id: SessionId, /, *, json: Json = False) -> int:
    """Let a pinned session take its usual place."""
    return _change(Pin(id, pinned=False), "Unpinned", json=json)
