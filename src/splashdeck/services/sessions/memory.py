"""What a session's agent will remember: a conversation of its own, a fork of one, or else a recap."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from splashdeck.model.base import now
from splashdeck.model.changes import Forkable, Noted
from splashdeck.model.memory import Cursor, Memory, MemoryState
from splashdeck.model.problems import DeckError
from splashdeck.model.prompts import Prompt, is_command
from splashdeck.model.recap import preface, recap
from splashdeck.services.core import Core
from splashdeck.services.sessions.recalling import standing_entries
from splashdeck.services.surroundings import CallerEnv
from splashdeck.store.cursors import cursor_before, prompts_before, save_cursor
from splashdeck.store.store import Written

if TYPE_CHECKING:
    from splashdeck.services.sessions.conversation import Conversation


class AgentMemory:
    def __init__(self, core: Core, conversation: Conversation) -> None:
        self._core = core
        self._conversation = conversation
        self._record = conversation.record
        self._prompt: tuple[int, Memory] | None = None
        """The entry of the latest prompt, and how things stood before it."""
        self._given: Memory | None = None
        """What went with that prompt."""

    @property
    def _now(self) -> Memory:
        return self._record.session.memory

    @property
    def state(self) -> MemoryState:
        return MemoryState(self._record.session.agent_session, replace(self._now, end=self._end()))

    def tell(self, note: str) -> Written:
        return self._set(notes=tuple(dict.fromkeys((*self._now.notes, self._core.redactor.text(note)))))

    async def can_go_back(self, entry: int) -> bool:
        """Whether no recap would be needed to go back to just before a prompt."""
        return await self._is_first(entry) or await self._cursor(entry) is not None

    async def go_back(self, entry: int, caller: CallerEnv) -> bool:
        """False if the agent will be given a recap. Notes that it is yet to be told become those of that moment."""
        async with self._conversation.paused():
            await self._conversation.disconnect()
            memory = Memory(left=self._now.left)
            if await self._is_first(entry):
                await self.put_back(MemoryState(None, memory))
                return True
            cursor = await self._cursor(entry)
            if cursor and (fork := await self.fork(cursor.conversation, cursor.id, caller)):
                await self.put_back(
                    MemoryState(fork, replace(memory, notes=cursor.notes, end=replace(cursor, at=now())))
                )
                return True
            await self.put_back(MemoryState(None, replace(memory, recap=True)))
            return False

    async def put_back(self, state: MemoryState) -> None:
        async with self._conversation.paused():
            await self._conversation.disconnect()
            await self._record.update(agent_session=state.conversation, memory=state.memory)
            # One that was connected meanwhile has the old conversation open.
            await self._conversation.link.close()

    async def fork(self, conversation: str, cursor: str | None, caller: CallerEnv) -> str | None:
        """None if the agent cannot, or if it fails, which the transcript then says."""
        try:
            return await self._conversation.link.fork(conversation, cursor, caller)
        except DeckError as error:
            why = f"{self._record.session.agent_name} could not fork its conversation. {error.problem.message}"
            self._conversation.changed(Noted("warning", why))
            return None

    # Around a turn

    async def prefaced(self, prompt: Prompt, entry: int) -> Prompt:
        """With all that the agent is yet to be told. A slash command must stand alone, so it takes none of that."""
        memory, session = self._now, self._record.session
        self._prompt, self._given = (entry, memory), None
        if end := self._end():
            self._keep(end)
        if memory.end:
            self._set(end=None)
        if is_command(prompt.text):
            if memory.recap:
                self._say("It is given a recap with your next prompt that is no command.")
            return replace(prompt, notes=())
        self._given, earlier = memory, ""
        if memory.recap:
            entries = await standing_entries(self._core.store, session)
            if earlier := recap([each for each in entries if each.id < entry]):
                self._say("It is given a recap with this prompt: the messages, and which tools it used.")
        left = () if memory.knows_folder and not memory.recap else memory.left
        return replace(prompt, preface=preface(earlier, memory.notes, session.folder, left))

    def delivered(self) -> None:
        """The agent has shown that it has the latest prompt."""
        if (given := self._given) and (given.recap or given.notes or given.left):
            notes = tuple(note for note in self._now.notes if note not in given.notes)
            self._set(recap=False, notes=notes, knows_folder=bool(given.left))

    def reached(self, place: Forkable) -> None:
        cursor = Cursor(self._conversation.link.agent_session, place.cursor, now())
        if place.where == "before_prompt":
            self._keep(cursor)
        else:
            self._set(end=cursor)

    def _keep(self, cursor: Cursor) -> None:
        if self._prompt and not self._prompt[1].recap:
            entry, memory = self._prompt
            save_cursor(self._core.store.database, self._record.session.id, entry, replace(cursor, notes=memory.notes))

    def _end(self) -> Cursor | None:
        """A refresh may have added turns that took place elsewhere."""
        end, synced = self._now.end, self._record.session.history.synced
        return None if end and synced and synced > end.at else end

    async def _cursor(self, entry: int) -> Cursor | None:
        return await cursor_before(self._core.store.database, self._record.session.id, entry)

    async def _is_first(self, entry: int) -> bool:
        session = self._record.session
        return all(map(session.is_set_aside, await prompts_before(self._core.store.database, session.id, entry)))

    def _say(self, more: str) -> None:
        text = f"{self._record.session.agent_name} does not remember the conversation above. {more}"
        self._conversation.changed(Noted("info", text))

    def _set(self, **fields: Any) -> Written:
        return self._record.update(memory=replace(self._now, **fields))
