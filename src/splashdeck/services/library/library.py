"""Searching and listing sessions."""

import asyncio
import heapq
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

import msgspec

from splashdeck.api.commands.library import Export, Findings, GetShelf, Search, Shelf
from splashdeck.model.library import ExportFormat, Filter, Found, has_status
from splashdeck.model.plan_rules import in_brief
from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import usage
from splashdeck.model.sessions import AGENT_TITLE_CHARS, Session
from splashdeck.model.transcript import Entry
from splashdeck.services.core import Core
from splashdeck.services.library.export import exported
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.tasks.book import TaskBook
from splashdeck.store.search import search
from splashdeck.store.words import Query

LISTED = 50

_Rank = tuple[bool, Annotated[datetime, msgspec.Meta(tz=True)], str]
_Document = Annotated[int, msgspec.Meta(ge=1, le=2**62)]


def _rank(session: Session) -> _Rank:
    return session.pinned, session.updated, session.id


def _cursor(place: _Rank | int | None) -> str | None:
    return None if place is None else msgspec.json.encode(place).decode()


def _place(cursor: str | None, kind: Any) -> Any:
    try:
        return None if cursor is None else msgspec.json.decode(cursor, type=kind)
    except msgspec.DecodeError:
        raise usage("That cursor is not from this search.", "Search again from the start.") from None


class Library:
    def __init__(self, core: Core, sessions: Sessions) -> None:
        self._core = core
        self._sessions = sessions

    def allowed(self, filter: Filter) -> tuple[Session, ...]:
        """Most recently active first."""
        sessions: Sequence[Session] = self._sessions.all()
        if filter.project:
            named = {project.id for project in self._sessions.projects.named(filter.project)}
            sessions = [session for session in sessions if session.project in named]
        if filter.agent:
            sessions = [session for session in sessions if session.agent == filter.agent]
        if filter.status:
            sessions = [session for session in sessions if has_status(session, filter.status)]
        return tuple(sessions)

    async def search(self, command: Search) -> Findings:
        query, records = Query(command.words), self._sessions.records
        agents = {record.session.agent: record.session.agent_name for record in records.values()}
        if not query.words:
            after = _place(command.cursor, _Rank)
            rest = (s for s in self.allowed(command.filter) if after is None or _rank(s) < after)
            listed = heapq.nlargest(LISTED + 1, rest, key=_rank)
            cursor = _cursor(_rank(listed[LISTED - 1])) if listed[LISTED:] else None
            return Findings(tuple(map(Found, listed[:LISTED])), cursor, agents)
        among, before = None, _place(command.cursor, _Document)
        if command.session:
            among = [self._sessions.find(command.session).id]
        elif command.filter != Filter():
            among = [session.id for session in self.allowed(command.filter)]
        matches = await self._core.store.database.run(lambda db: search(db, query, among, before, command.each))
        found = tuple(
            Found(records[id].session, hits=tuple(hits), more=_cursor(matches.more.get(id)))
            for id, hits in matches.hits.items()
            if id in records
        )
        return Findings(found, _cursor(matches.before), agents, matches.behind)

    def shelf(self, command: GetShelf, tasks: TaskBook, plans: Sequence[WorkPlan]) -> Shelf:
        sessions, counts = self._sessions.all(), Counter[str]()
        ids = {*command.ids, *(task.session for task in tasks.active() if task.is_running)}
        for session in sessions:
            if session.attention or session.connected or session.is_busy or session.lent:
                ids.add(session.id)
            if not session.archived:
                counts[session.project] += 1
                recent = counts[session.project] <= command.latest and command.project in (None, session.project)
                if recent or session.pinned:
                    ids.add(session.id)
        links = [(one.id, one.reviews) for one in sessions if one.reviews]
        links += [(one.id, one.parent.session) for one in sessions if one.parent]
        ids.update([origin for follower, origin in links if follower in ids])
        ids.update([follower for follower, origin in links if origin in ids])
        held = tuple(session for session in sessions if session.id in ids)
        worked_on = {session.worktree.plan for session in held if session.worktree}
        briefs = tuple(
            in_brief(plan)
            for age, plan in enumerate(plans)
            if age < command.plans
            or not plan.is_over
            or plan.id in worked_on
            or plan.design in ids
            or plan.id == command.plan
        )
        return Shelf(held, tuple(tasks.where(lambda one: one.session in ids)), dict(counts), briefs)

    async def rename(self, id: str, title: str) -> Session:
        title = " ".join(title.split())
        if not any(letter.isprintable() for letter in title.replace(" ", "")):
            raise usage("A title cannot be empty.")
        if len(title) > AGENT_TITLE_CHARS:
            raise usage(f"A title can have at most {AGENT_TITLE_CHARS} characters.", "Shorten it.")
        return await self._update(id, title=title, own_title=True)

    async def pin(self, id: str, *, pinned: bool) -> Session:
        return await self._update(id, pinned=pinned)

    async def export(self, id: str, format: ExportFormat) -> Export:
        conversation = await self._sessions.open(id)
        await conversation.transcript.save()
        session = conversation.record.session
        entries: list[Entry] = []
        while page := await self._core.store.whole(session.id, entries[-1].id if entries else 0):
            entries += page
        # Again, for a secret that has become known since it was stored.
        redact = self._core.redactor.record
        return await asyncio.to_thread(lambda: exported(redact(session), redact(tuple(entries)), format))

    async def _update(self, id: str, **fields: Any) -> Session:
        record = self._sessions.record(id)
        await record.update(**fields)
        return record.session
