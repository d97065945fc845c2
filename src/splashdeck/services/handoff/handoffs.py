"""Gives a session's work to another agent, in a new session in the same folder."""

import asyncio

from splashdeck.api.commands.handoff import HandOff, RunHandoff
from splashdeck.model.brief import REQUEST_CHARS
from splashdeck.model.changes import Noted
from splashdeck.model.permissions import Policy
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Handed, Parent, Session
from splashdeck.model.turns import Turn, checked_prompt, out_of_time
from splashdeck.services.core import Core
from splashdeck.services.handoff.briefing import brief_of
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.link import STOPPED_AT_START
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.store.removal import remove_session


class Handoffs:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._unbriefed: dict[str, str] = {}
        """For each new session that is yet to get its brief, the one that it takes over from."""

    async def brief(self, id: str, caller: CallerEnv) -> str:
        return await brief_of(self._core, await self._at_rest(id), self._tasks.book, caller)

    async def start(self, command: HandOff, caller: CallerEnv) -> Session:
        checked_prompt(command.brief)
        heir = await self._sessions.open((await self.open(command.id, command.agent, caller)).id)
        await self._deliver(heir, command.brief, command.policy, caller)
        return heir.record.session

    async def open(self, id: str, agent: str, caller: CallerEnv) -> Session:
        record = (await self._at_rest(id)).record
        source = record.session
        task = self._tasks.book[source.task] if source.task else None
        checks = task.contract.checks if task else source.handed.checks if source.handed else ()
        heir = await self._sessions.beside(
            source,
            agent,
            caller,
            parent=Parent(source.id, "handoff"),
            handed=Handed((await self._sessions.request_of(source) or "")[:REQUEST_CHARS], checks),
            reviews=source.reviews,
            # The agent would name the session after the brief.
            title=source.title or f"Handoff from {source.agent_name}",
            own_title=True,
        )
        if heir.record.session.agent == source.agent:
            # The brief starts a turn at once, which must not be freer than the user had made this agent.
            heir.record.update_controls(options=record.controls.options, chosen=record.controls.chosen)
            await heir.record.update(model=source.model)
        self._unbriefed[heir.record.session.id] = source.id
        return heir.record.session

    async def run(self, command: RunHandoff, caller: CallerEnv) -> Turn | None:
        heir, turn = await self._sessions.open(command.id), None
        late = out_of_time(command.seconds or 0)
        try:
            async with asyncio.timeout(command.seconds):
                turn = await self._deliver(heir, command.brief, command.policy, caller)
                return await asyncio.shield(turn)
        except TimeoutError:
            if turn is None:
                raise DeckError(late) from None
            await heir.stop("failed", late)
            return await turn
        except DeckError as error:
            if error.problem != STOPPED_AT_START:
                raise
            return None
        finally:
            if turn and not heir.in_turn:
                await heir.disconnect()

    async def _at_rest(self, id: str) -> Conversation:
        conversation = await self._sessions.open(id)
        session = conversation.record.session
        self._tasks.require_unreserved(session.id)
        conversation.require_idle()
        conversation.record.require_no_rewind()
        if session.preparation and session.preparation.state == "running":
            raise usage("Its worktree is still being set up.", "Wait for that to end.")
        return conversation

    async def _deliver(self, heir: Conversation, brief: str, policy: Policy, caller: CallerEnv) -> asyncio.Task[Turn]:
        """The first session is left as it is until the new agent is ready."""
        if (source_id := self._unbriefed.pop(heir.record.session.id, None)) is None:
            raise usage("This session is not waiting for a brief.", "Send it a prompt instead.")
        try:
            checked_prompt(brief)
            await heir.link.connect(caller)
            source = await self._at_rest(source_id)
            origin = source.record.session
            heir.changed(Noted("info", f"Handed off from {origin.agent_name}, session `{origin.id}`, with this brief."))
            _, turn = await heir.prompt(brief, policy, caller, origin="splashdeck")
        except BaseException:
            await self._discard(heir)
            raise
        self._release(source, heir.record.session)
        return turn

    def _release(self, source: Conversation, heir: Session) -> None:
        source.queue.hold(f"The work was handed off to {heir.agent_name}.")
        queued = " The queued prompts stay here, unsent." if source.queue.prompts else ""
        source.changed(Noted("info", f"Handed off to {heir.agent_name}, session `{heir.id}`.{queued}"))
        if not source.in_turn:
            source.record.settle()
            self._core.background.start(source.disconnect())

    async def _discard(self, heir: Conversation) -> None:
        id = heir.record.session.id
        # The user may have found it, and sent a prompt of their own.
        if not heir.in_turn and heir.record.session.opening is None and not heir.record.session.draft:
            await heir.disconnect()
            if id in self._sessions.records:
                self._sessions.forget(id)
                await remove_session(self._core.store.database, id)
