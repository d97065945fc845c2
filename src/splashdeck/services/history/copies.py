"""A session and the conversation that its agent keeps: checking it, refreshing from it, and deleting it."""

import asyncio
import contextlib
import shlex
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.history import Synced
from splashdeck.engines.base import Launch
from splashdeck.model.base import now
from splashdeck.model.catching_up import CatchUp, catch_up
from splashdeck.model.history import Deleted
from splashdeck.model.history_rules import claimed_by_others, conversations_of, require_writable
from splashdeck.model.problems import DeckError, blocked, refused, usage
from splashdeck.model.sessions import AGENT_TITLE_CHARS, Session
from splashdeck.model.transcript import Message
from splashdeck.model.words import title_from
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.history.listings import Listings
from splashdeck.services.history.previews import Previews
from splashdeck.services.history.replays import Replay, replay
from splashdeck.services.history.visits import Visit, Visitor, Visits
from splashdeck.services.sandbox.workers import for_session
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.recalling import standing_entries
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.workspace import require_active, require_folder
from splashdeck.store.replays import save_copy
from splashdeck.system.concealing import concealed

_SUMMARIES = {
    "same": "The local copy is up to date.",
    "ahead": "Nothing is new. {agent} replayed less than the local copy holds, and all of that is kept.",
    "behind": "{count} from {agent}.",
    "apart": "{count} from {agent}. Its replay lacks some earlier turns, which are kept here.",
}


def require_folders(folders: Sequence[str]) -> None:
    for folder in folders:
        if not (Path(folder).is_absolute() and Path(folder).is_dir()):
            hint = "The agent needs each of its folders. Put it back; an empty one will do for reading."
            raise blocked(f"A folder of this conversation is gone: {folder or '(none was named)'}", hint)


class Copies:
    def __init__(self, core: Core, sessions: Sessions, visits: Visits, listings: Listings, previews: Previews) -> None:
        self._core = core
        self._sessions = sessions
        self._visits = visits
        self._listings = listings
        self._previews = previews

    @contextlib.asynccontextmanager
    async def alone(self, id: str) -> AsyncIterator[Conversation]:
        """An agent may allow a conversation only one process, so a prompt that comes meanwhile waits."""
        conversation = await self._sessions.open(id)
        _require_disconnected(conversation)
        async with conversation.paused(), conversation.link.holding:
            _require_disconnected(conversation)
            yield conversation

    async def check(self, id: str, visitor: Visitor) -> Session:
        record = (await self._sessions.open(id)).record
        known, launch = _known(record.session), await self._elsewhere(record.session, visitor)
        loaded = await self._listings.find(launch, known, record.session.folder, visitor, fresh=True)
        record.update_controls(abilities=loaded.abilities)
        return record.session

    async def refresh(self, id: str, visitor: Visitor) -> Synced:
        async with self.alone(id) as conversation:
            return await self.update(conversation, await self.replay(conversation.record.session, visitor))

    async def replay(self, session: Session, visitor: Visitor) -> Replay:
        known, folder = _known(session), require_folder(session)
        require_folders(session.extra_folders)
        around = await self._core.environments.of(visitor.env, session.id, session.project)
        launch = launch_for(choose_agent(session.agent, around), around, folder)
        confined, _ = await for_session(launch, session, around, self._core.data)
        try:
            return await replay(self._core, self._visits, confined, visitor, known, session.extra_folders)
        except DeckError as error:
            imported = session.history.imported
            if imported is None or imported.arguments == self.arguments(launch):
                raise
            hint = f"Its arguments have changed since this was added with: {shlex.join(imported.arguments) or '(none)'}"
            raise DeckError(replace(error.problem, hint=f"{error.problem.hint} {hint}".strip())) from None

    def arguments(self, launch: Launch) -> tuple[str, ...]:
        return self._core.redactor.record(concealed(launch.agent.command[1:]))

    async def compare(self, conversation: Conversation, told: Replay) -> CatchUp:
        await conversation.transcript.save()
        session = conversation.record.session
        ours = await standing_entries(self._core.store, session)
        return await asyncio.to_thread(catch_up, ours, told.entries, session.agent_name)

    async def update(self, conversation: Conversation, told: Replay) -> Synced:
        """The caller is `alone` with it."""
        record, news = conversation.record, await self.compare(conversation, told)
        id, database, images = record.session.id, self._core.store.database, told.images_of(news.added + news.mended)
        require_active(record.session)  # it may have been archived or deleted meanwhile
        await conversation.transcript.adopt(news.added, news.mended, lambda own: save_copy(database, id, own, images))
        require_active(session := record.session)
        history, count = session.history, news.count
        # A listing since the replay was made may know of more than it holds.
        newer = history.newer and history.updated is not None and told.at < history.updated <= now()
        history = replace(history, synced=told.at, seen=max(told.at, history.seen or told.at), newer=newer)
        title = "" if session.own_title or not count else title_from(told.title or history.title, AGENT_TITLE_CHARS)
        record.update_controls(abilities=told.abilities)
        if session.limit and any(isinstance(entry, Message) and entry.role == "user" for entry in news.added):
            record.settle()  # the user has gone on at the agent, so a resume would do the work twice
        reviewed = None if count else session.reviewed
        await record.update(active=count > 0, history=history, title=title or session.title, reviewed=reviewed)
        words = f"{count:,} new {'entry' if count == 1 else 'entries'}"
        summary = _SUMMARIES[news.standing].format(count=words, agent=session.agent_name)
        return Synced(record.session, news.standing, count, summary)

    async def delete(self, id: str, confirmed: str, visitor: Visitor) -> Session:
        conversation = await self._sessions.open(id)
        record = conversation.record

        def confirmed_ones() -> list[str]:
            session = record.session
            require_writable(session)
            if (session.agent_session or "") != confirmed:
                message = "The session is in another of the agent's conversations now, so nothing was deleted."
                raise refused(message, "Look at its history, and confirm again.")
            spared = claimed_by_others(session, self._sessions.all()) - {confirmed}
            return [id for id in conversations_of(session) if id not in spared] or [_known(session)]

        async def delete_one(visit: Visit, known: str) -> None:
            await visit.engine.delete(known)
            self._listings.drop(known)
            self._previews.drop(known)

        async def delete_former(visit: Visit, former: list[str]) -> list[str]:
            """Returns those that are left. One may be free to go only once its fork has gone."""
            left = list(former)
            for known in reversed(former):
                # It may be gone already, which no agent tells from another failure.
                with contextlib.suppress(DeckError):
                    await delete_one(visit, known)
                    left.remove(known)
                    history = record.session.history
                    record.update(history=replace(history, former=tuple(id for id in history.former if id != known)))
            return left if len(left) in (0, len(former)) else await delete_former(visit, left)

        async def delete(visit: Visit) -> None:
            record.update_controls(abilities=visit.abilities)
            if not visit.abilities.deletes:
                raise blocked(f"{visit.name} cannot delete a conversation.", "Delete it in the agent itself.")
            *former, latest = confirmed_ones()
            try:
                await delete_one(visit, latest)
            except DeckError as error:
                if error.problem.kind != "refused":
                    raise
                # The fork in its way may be the session's own, from a rewind that was undone.
                former = await delete_former(visit, former)
                await delete_one(visit, latest)
            history = replace(record.session.history, deleted=Deleted(now(), latest), newer=False, former=tuple(former))
            state = "idle" if record.session.state in ("failed", "interrupted") else record.session.state
            memory = replace(record.session.memory, end=None)
            record.update(history=history, agent_session=None, memory=memory, state=state, problem=None, limit=None)
            await delete_former(visit, former)

        confirmed_ones()
        conversation.require_idle()
        launch = await self._elsewhere(record.session, visitor)
        conversation.require_idle()
        await conversation.disconnect()
        async with self.alone(id):
            await self._visits.pay(launch, visitor, delete)
        await conversation.transcript.save()
        return record.session

    async def _elsewhere(self, session: Session, visitor: Visitor) -> Launch:
        """For what needs no folder, and so works for an archived session too."""
        return self._listings.launch(
            session.agent, await self._core.environments.of(visitor.env, session.id, session.project)
        )


def _known(session: Session) -> str:
    require_writable(session)
    if session.agent_session is None:
        what = "takes this session up afresh" if session.history.former else "has no history of this session yet"
        raise usage(f"{session.agent_name} {what}.", "Its conversation begins with the next prompt.")
    return session.agent_session


def _require_disconnected(conversation: Conversation) -> None:
    conversation.record.require_no_rewind()
    conversation.require_idle()
    session = conversation.record.session
    if conversation.link.engine or session.is_busy:
        hint = f"Run: splashdeck sessions disconnect {session.id}"
        raise usage(f"{session.agent_name} is connected to this conversation in Splashdeck.", hint)
