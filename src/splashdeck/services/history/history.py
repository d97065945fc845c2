"""Previewing a conversation that an agent keeps, and making a local copy of it."""

import asyncio
import contextlib

from msgspec.structs import replace

from splashdeck.api.commands.history import Preview, PreviewHistory, Synced
from splashdeck.git.repository import resolve
from splashdeck.model.agents import Agent
from splashdeck.model.base import new_id, now
from splashdeck.model.history import PREVIEW_PREFIX, AgentHistory, Imported, Listed
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import AGENT_TITLE_CHARS, Session
from splashdeck.model.transcript import Message
from splashdeck.model.words import title_from
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.history.copies import Copies, require_folders
from splashdeck.services.history.listings import Listings
from splashdeck.services.history.previews import Held, Previews
from splashdeck.services.history.replays import replay
from splashdeck.services.history.visits import Visitor, Visits
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv, Surroundings
from splashdeck.store.replays import save_copy
from splashdeck.system.paths import existing_folder

_ID_CHARS = 1000


class History:
    def __init__(self, core: Core, projects: Projects, sessions: Sessions) -> None:
        self._core = core
        self._projects = projects
        self._sessions = sessions
        self._adding = asyncio.Lock()
        self.visits = Visits(core)
        self.previews = Previews()
        self.listings = Listings(core, sessions, self.visits)
        self.copies = Copies(core, sessions, self.visits, self.listings, self.previews)

    async def preview(self, command: PreviewHistory, visitor: Visitor) -> Preview:
        id = command.conversation.strip()
        if not 0 < len(id) <= _ID_CHARS:
            raise usage("That is not the id of a conversation.", "Run: splashdeck sessions history")
        around = await self._core.environments.of(visitor.env)
        agent = choose_agent(command.agent, around)
        if copy := self.listings.copies(agent.id).get(id):
            held, news = await self._of_copy(copy, agent, around, visitor)
        else:
            held, news = (
                await self._of_new(
                    await self._locate(agent, id, command.folder, around, visitor), agent, around, visitor
                ),
                0,
            )
        self.previews.add(held)
        return Preview(held.session, len(held.replay.entries), self.previews.seconds, copy.id if copy else None, news)

    async def keep(self, preview: str, caller: CallerEnv) -> Synced:
        async with self._adding:
            held = self.previews[preview]
            if (copy := self.listings.copies(held.agent.id).get(held.session.agent_session or "")) is None:
                return await self._add(held, caller)
        async with self.copies.alone(copy.id) as conversation:
            if conversation.record.session.agent_session != held.session.agent_session:
                raise usage("The session has moved to another of the agent's conversations.", "Preview it again.")
            synced = await self.copies.update(conversation, held.replay)
            await conversation.record.update(extra_folders=_joined(synced.session, held.session.extra_folders))
            return replace(synced, session=conversation.record.session)

    async def _locate(
        self, agent: Agent, id: str, folder: str | None, around: Surroundings, visitor: Visitor
    ) -> Listed:
        """The agent's list decides, since only that tells the extra folders."""
        given = None if folder is None else str(existing_folder(folder))
        launch = self.listings.launch(agent.id, around)
        try:
            loaded = await self.listings.find(launch, id, given, visitor)
        except DeckError as error:
            if given is None or error.problem.kind != "failed":
                raise
            return Listed(id, given)
        if id in loaded.rows:
            return loaded.rows[id]
        if given is None:
            why = "does not list this conversation" if loaded.abilities.lists else "cannot list its conversations"
            raise usage(f"{agent.name} {why}, so its folder is not known.", "Check the id, and give the folder too.")
        return Listed(id, given)

    async def _of_new(self, listed: Listed, agent: Agent, around: Surroundings, visitor: Visitor) -> Held:
        require_folders((listed.folder, *listed.extra_folders))
        launch = launch_for(agent, around, existing_folder(listed.folder))
        extra = tuple(str(existing_folder(folder)) for folder in listed.extra_folders)
        told = await replay(self._core, self.visits, launch, visitor, listed.id, extra)
        first = next((entry.text for entry in told.entries if isinstance(entry, Message) and entry.text), "")
        title = title_from(told.title or listed.title, AGENT_TITLE_CHARS) or title_from(first)
        imported = Imported(told.at, told.version, self.copies.arguments(launch))
        history = AgentHistory(self._core.redactor.record(imported), listed.title, listed.updated, told.at, told.at)
        session = Session(
            PREVIEW_PREFIX + new_id(), "", agent.id, agent.name, title, str(launch.folder), told.at, told.at
        )
        return Held(replace(session, extra_folders=extra, agent_session=listed.id, history=history), agent, told)

    async def _of_copy(self, copy: Session, agent: Agent, around: Surroundings, visitor: Visitor) -> tuple[Held, int]:
        async with self.copies.alone(copy.id) as conversation:
            record, id = conversation.record, copy.agent_session or ""
            extra: tuple[str, ...] = ()
            with contextlib.suppress(DeckError):
                loaded = await self.listings.find(self.listings.launch(agent.id, around), id, copy.folder, visitor)
                extra = loaded.rows[id].extra_folders if id in loaded.rows else ()
            shown = replace(record.session, extra_folders=_joined(record.session, extra))
            told = await self.copies.replay(shown, visitor)
            count = (await self.copies.compare(conversation, told)).count
            if copy.id in self._sessions.records:
                record.update(history=replace(record.session.history, seen=told.at, newer=count > 0))
        return Held(replace(shown, id=PREVIEW_PREFIX + new_id(), state="idle", set_aside=()), agent, told), count

    async def _add(self, held: Held, caller: CallerEnv) -> Synced:
        core, told, session = self._core, held.replay, held.session
        require_folders((session.folder, *session.extra_folders))
        project = await self._projects.describe(session.folder, caller)
        around = await core.environments.of(caller, project.id)
        self._sessions.require_history_as_set(around)
        base = await resolve(around.git(project.folder), "HEAD") if project.repository else None
        project, at = await self._projects.save(project), now()
        # The preview may be of a copy that has been removed since, so only what the agent told is taken from it.
        added = Session(new_id(), project.id, session.agent, session.agent_name, session.title, project.folder, at, at)
        history = replace(session.history, synced=told.at, seen=told.at, newer=False)
        added = replace(
            added, extra_folders=session.extra_folders, base=base, agent_session=session.agent_session, history=history
        )
        await save_copy(core.store.database, added.id, told.entries, list(told.images.values()), new=added)
        core.environments.remember(added.id, caller)
        conversation = await self._sessions.admit(added, held.agent)
        conversation.record.update_controls(abilities=told.abilities)
        await conversation.transcript.save()
        count = len(told.entries)
        summary = f"Added, with {count:,} {'entry' if count == 1 else 'entries'}."
        return Synced(conversation.record.session, None, count, summary)


def _joined(session: Session, extra_folders: tuple[str, ...]) -> tuple[str, ...]:
    """Most agents forget extra folders, so ours are never dropped for a list that lacks them."""
    return tuple(dict.fromkeys((*session.extra_folders, *extra_folders)))
