"""Carrying out a rewind. An undo is a rewind too, to just before another, so it loses nothing."""

import asyncio
import contextlib
import dataclasses
from collections.abc import AsyncIterator

from msgspec.structs import replace

from splashdeck.api.commands.rewind import ApplyRewind
from splashdeck.model import rewind_words as words
from splashdeck.model.base import now
from splashdeck.model.problems import DeckError, refused, usage
from splashdeck.model.rewinds import Point, Rewound
from splashdeck.model.sessions import Rewind, Session, Standing
from splashdeck.model.transcript import Message, Notice
from splashdeck.services.core import Core
from splashdeck.services.rewind.outlook import FileWork, Outlook, explained, names_of
from splashdeck.services.rewind.targets import Targets
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.swaps.records import clear_expired
from splashdeck.services.tasks.reports import Reports
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import require_active

UNDOABLE = 50


class Rewinds:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks, reports: Reports) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._reports = reports
        self.outlook = Outlook(core, sessions, tasks)

    async def points(self, id: str) -> tuple[Point, ...]:
        return (await Targets.of(self._core, await self._sessions.open(id))).points()

    async def apply(self, command: ApplyRewind, caller: CallerEnv) -> Rewound:
        if not (command.files or command.conversation):
            raise usage("Neither the files nor the conversation were chosen.")
        # A client that leaves must not leave half a rewind.
        return await asyncio.shield(self._core.background.start(self._apply(command, caller)))

    async def _apply(self, command: ApplyRewind, caller: CallerEnv) -> Rewound:
        conversation = await self._sessions.open(command.id)
        async with self._holding(conversation, whole_folder=bool(command.files)):
            targets = await Targets.of(self._core, conversation)
            point, files = targets.find(command.entry, undo=command.undo), None
            if command.conversation:
                _require_same(
                    command.conversation, (await self.outlook.conversation_part(conversation, targets, point)).id
                )
            try:
                if command.files:
                    with explained("Could not keep a copy of the files", "Nothing was changed."):
                        files = await self.outlook.files(targets, point, caller)
                        _require_same(command.files, files.id_for(point))
                        await self._prepare(files)
                return await self._carry_out(conversation, targets, point, files, bool(command.conversation), caller)
            finally:
                if files:
                    await asyncio.to_thread(files.swap.tidy)
                    await self._look_at_verdicts(targets.session, caller)

    @contextlib.asynccontextmanager
    async def _holding(self, conversation: Conversation, *, whole_folder: bool) -> AsyncIterator[None]:
        """No turn begins meanwhile, and nothing is archived, committed, verified or landed."""
        async with self._tasks.guard(conversation.record.session.folder):
            session = conversation.record.session
            require_active(session)
            conversation.record.require_no_rewind()
            held = [
                self._sessions.records[s.id] for s in (self.outlook.sharers(session) if whole_folder else [session])
            ]
            for record in held:
                record.rewinding += 1
            try:
                yield
            finally:
                for record in held:
                    record.rewinding -= 1

    async def _prepare(self, files: FileWork) -> None:
        """Copy what is there and what is to come. Nothing in the folder changes yet."""
        plan, swap = files.plan, files.swap
        if plan.paths:
            await asyncio.to_thread(clear_expired, self._core.data)
            await plan.stage(plan.paths, swap.incoming)
            await asyncio.to_thread(swap.keep, plan.paths)
            _require_same(files.state, await asyncio.to_thread(plan.state))
            await asyncio.to_thread(swap.record)

    async def _carry_out(
        self,
        conversation: Conversation,
        targets: Targets,
        point: Point,
        files: FileWork | None,
        talk: bool,
        by: CallerEnv,
    ) -> Rewound:
        record, transcript, session = conversation.record, conversation.transcript, conversation.record.session
        count = len(files.plan.paths) if files else 0
        if not (count or talk or point.undo):
            raise usage("The files are already as they were then.")
        conversation.queue.hold("The session was rewound.")
        if talk:
            await conversation.disconnect()
        if files and files.looks and session.last_turn and not session.last_turn.tree:
            record.update(last_turn=replace(session.last_turn, tree=files.looks[1].tree))
        session, targets = record.session, dataclasses.replace(targets, last=transcript.last_id)
        before = Standing(
            session.set_aside, session.opening, session.outcome, session.last_turn, conversation.memory.state
        )
        then = await targets.standing_at(self._core, point) if talk else before
        then = replace(then, memory=self.outlook.memory_after(targets, point))
        # Until it is done, its mark says that it was cut off. So that is what a crash leaves.
        mark = transcript.add(lambda id: Notice(id, "warning", words.cut_off(point))).id
        swap = files.swap.name if files and count else None
        rewind = Rewind(mark, now(), words.title(point), point.undo, swap, before if talk else None)
        await transcript.save()
        if count or talk:
            await record.update(rewinds=(*session.rewinds[1 - UNDOABLE :], rewind), limit=None, active=True)
        if files and count:
            with explained("Could not put all the files back", "Undo the rewind to get back what was there."):
                await asyncio.to_thread(files.swap.put, files.plan.spare, files.plan.modes)
            await self._tell_sharers(session, point, names_of(files.plan.paths))
        remembers = await self._restore_conversation(conversation, point, then, by) if talk else True
        turns = set(targets.standing(session.set_aside)), set(targets.standing(then.set_aside))
        if turns[1] and (note := words.for_agent(point, names_of(files.plan.paths) if files else None, talk=talk)):
            await conversation.memory.tell(note)
        moved = (len(turns[0] - turns[1]), len(turns[1] - turns[0])) if talk else None
        text = words.done(point, count if files else None, moved, None if remembers else session.agent_name)
        transcript.put(Notice(mark, "info", text))
        rewinds = _without(record.session.rewinds, point, files=files is not None, talk=talk)
        await asyncio.gather(transcript.save(), record.update(rewinds=rewinds, reviewed=None))
        if talk or record.session.attention != session.attention:
            await record.dismiss(None)
        if files and files.earlier and not files.plan.left_alone:
            await asyncio.to_thread(files.earlier.discard)
        prompt = await self._sessions.entry(session.id, point.entry) if talk else None
        own = prompt if isinstance(prompt, Message) and prompt.origin == "turn" else None
        return Rewound(mark, text, count, talk, own)

    async def _restore_conversation(
        self, conversation: Conversation, point: Point, then: Standing, caller: CallerEnv
    ) -> bool:
        """Whether the agent remembers it by itself."""
        await conversation.record.update(
            set_aside=then.set_aside,
            opening=then.opening,
            outcome=then.outcome,
            last_turn=then.last_turn,
            state="idle",
            problem=None,
        )
        conversation.record.update_controls(usage=replace(conversation.record.controls.usage, context_used=None))
        if then.memory is None:
            return await conversation.memory.go_back(point.entry, caller)
        await conversation.memory.put_back(then.memory)
        return not then.memory.memory.recap

    async def _tell_sharers(self, session: Session, point: Point, names: list[str]) -> None:
        """The agents that may have seen the files since, such as one that the work was handed to."""
        for other in self.outlook.sharers(session):
            has_seen = (other.agent_session or other.memory.recap) and point.at and other.updated >= point.at
            if has_seen and other.id != session.id:
                with contextlib.suppress(DeckError):
                    await (await self._sessions.open(other.id)).memory.tell(words.for_sharer(names))

    async def _look_at_verdicts(self, session: Session, caller: CallerEnv) -> None:
        """A verdict is about the files as they were checked."""
        for other in self.outlook.sharers(session):
            if other.task:
                with contextlib.suppress(DeckError):
                    await self._reports.task(other.task, caller)


def _without(rewinds: tuple[Rewind, ...], point: Point, *, files: bool, talk: bool) -> tuple[Rewind, ...]:
    """Each part of a rewind is undone once at most."""
    left = (
        replace(rewind, swap=None if files else rewind.swap, before=None if talk else rewind.before)
        if point.undo and rewind.mark == point.entry
        else rewind
        for rewind in rewinds
    )
    return tuple(rewind for rewind in left if rewind.swap or rewind.before)


def _require_same(previewed: str, present: str) -> None:
    if previewed != present:
        message = "The session has changed since the preview, so nothing was rewound."
        raise refused(message, "Look at what would happen now, and confirm again.")
