"""Lends a session to its agent's own terminal interface. The client runs that, so nothing of its output comes here."""

import asyncio
import contextlib
import glob
import uuid
from pathlib import Path

import psutil
from msgspec.structs import replace

from splashdeck.api.commands.loans import Lent
from splashdeck.engines.base import Launch
from splashdeck.model import loan_rules as rules
from splashdeck.model.agents import Agent
from splashdeck.model.base import new_id, now
from splashdeck.model.changes import Noted
from splashdeck.model.history_rules import claimed_by_others, require_writable
from splashdeck.model.loans import ID, NOTES_VARIABLE, REPORT_VARIABLE, Holder, Loan, OwnInterface
from splashdeck.model.problems import blocked, refused, usage
from splashdeck.model.recap import preface
from splashdeck.model.sessions import Session
from splashdeck.services.agents.launching import choose_agent, find_program
from splashdeck.services.core import Core
from splashdeck.services.sandbox.workers import sandbox_of
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.link import launch_in
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv, Surroundings
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import require_folder
from splashdeck.system.paths import write_private
from splashdeck.system.places import expanded
from splashdeck.system.sandbox.sandbox import Sandbox

_GLANCE_SECONDS = 0.5


class Loans:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks
        self._closed = asyncio.Event()

    async def lend(self, id: str, holder: Holder, caller: CallerEnv) -> Lent:
        if caller is None:
            raise usage("A session can be lent only to a terminal.", "Run `splashdeck` in one, and press Ctrl+T.")
        conversation = await self._sessions.open(id)
        record = conversation.record
        around = await self._core.environments.of(caller)
        agent = choose_agent(record.session.agent, around)
        interface, launch = rules.interface_of(agent), await self._launch(record.session, agent, around)
        self._require_rest(conversation)
        lacking = await self._lacking(interface, launch)
        async with self._tasks.guard(record.session.folder), conversation.paused():
            # Nothing yields between the checks and the mark.
            self._require_rest(conversation)
            rules.require_lendable(session := record.session, interface)
            known, memory = session.agent_session or str(uuid.uuid4()), session.memory
            stored = str(expanded(interface.stored, {name: glob.escape(text) for name, text in launch.env.items()}))
            loan = Loan(new_id(), now(), holder, known, stored, None)
            write_private(self._report(loan), b"")
            # The end of our last turn may no longer be the end of the conversation.
            record.update(lent=loan, memory=replace(memory, end=None))
            try:
                self._hold_work(conversation)
                await conversation.disconnect()
                await record.update(lent=replace(loan, size=await asyncio.to_thread(_size, loan, known)))
            except BaseException:
                self._report(loan).unlink(missing_ok=True)
                record.update(lent=None)
                raise
        notes = preface("", memory.notes, session.folder, () if memory.knows_folder else memory.left)
        env = {**launch.env, REPORT_VARIABLE: str(self._report(loan)), NOTES_VARIABLE: notes}
        mode = conversation.link.standing_mode(agent, confined=False) or ""
        arguments = rules.arguments(
            session, interface, known, {**agent.options, **record.controls.chosen, "mode": mode}, lacking
        )
        return Lent(loan.id, (*launch.argv, *arguments), session.folder, env)

    async def end(self, id: str, loan_id: str) -> Session:
        conversation = await self._sessions.open(id)
        record = conversation.record
        if (loan := self._loan(record.session.id, loan_id)) is None:
            return record.session
        claimed = claimed_by_others(record.session, self._sessions.all())
        used = await asyncio.to_thread(self._used, loan, claimed)
        if self._loan(record.session.id, loan_id):
            conversation.changed(rules.account(record.session, loan.conversation, used))
            if used:
                _take_up(record, loan, used)
            await asyncio.gather(record.update(lent=None), conversation.transcript.save())
            self._report(loan).unlink(missing_ok=True)
        return record.session

    def watch(self, id: str, loan_id: str) -> None:
        """For a client that has lost its connection, or its daemon, and whose program may well be running still."""

        async def wait() -> None:
            while (loan := self._loan(id, loan_id)) and not self._closed.is_set():
                if not is_alive(loan.holder):
                    await self.end(id, loan_id)
                    return
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._closed.wait(), _GLANCE_SECONDS)

        self._core.background.start(wait())

    async def recover(self) -> None:
        for session in self._sessions.all():
            if session.lent and is_alive(session.lent.holder):
                self.watch(session.id, session.lent.id)
            elif session.lent:
                await self.end(session.id, session.lent.id)

    def close(self) -> None:
        """Loans stay on record, for the next daemon."""
        self._closed.set()

    async def _launch(self, session: Session, agent: Agent, around: Surroundings) -> Launch:
        interface = rules.interface_of(agent)
        if not find_program(program := interface.command[0], around):
            raise blocked(f"{agent.name}'s own interface is not installed: {program} was not found.", interface.install)
        if isinstance(await sandbox_of(session, around, self._core.data), Sandbox):
            message = (
                f"A sandboxed worker has had this worktree. {agent.name}'s own interface would run outside the "
                "sandbox, and obey any settings and hooks that were left there."
            )
            raise refused(message, "Write to the agent here, or land the work and open it in the project.")
        # It is spoken to by no engine, so none has a say in its command.
        return launch_in(session, replace(agent, command=interface.command, needs={}, engine="acp"), around)

    async def _lacking(self, interface: OwnInterface, launch: Launch) -> list[str]:
        if not interface.optional:
            return []
        answer = await self._core.agents.ask((*launch.argv, "--help"), launch.env)
        return [flag for flag in interface.optional if answer and answer.code == 0 and flag not in answer.output]

    def _require_rest(self, conversation: Conversation) -> None:
        session = self._sessions.find(conversation.record.session.id)
        require_folder(session)
        require_writable(session)
        self._tasks.require_unreserved(session.id)
        conversation.require_idle()
        conversation.record.require_no_rewind()
        if session.task and self._tasks.book[session.task].queued:
            raise refused("A landing is under way in this session.", "Wait for that to end.")

    def _hold_work(self, conversation: Conversation) -> None:
        """What was planned before may not fit what the user does there."""
        session = conversation.record.session
        conversation.queue.hold(f"The session was opened in {session.agent_name}'s own interface.")
        if session.limit and session.limit.resume:
            conversation.record.update(limit=replace(session.limit, resume=None))
            conversation.changed(Noted("info", "The scheduled resume was cancelled, since you have taken over."))

    def _loan(self, id: str, loan_id: str) -> Loan | None:
        record = self._sessions.records.get(id)
        return loan if record and (loan := record.session.lent) and loan.id == loan_id else None

    def _report(self, loan: Loan) -> Path:
        return self._core.data.subfolder("loans") / loan.id

    def _used(self, loan: Loan, claimed: set[str]) -> tuple[str, ...]:
        """The conversations that were stored there, the last one first. Empty if nothing changed."""
        report = ""
        with contextlib.suppress(OSError):
            report = self._report(loan).read_text(errors="replace")
        sizes = {id: _size(loan, id) for id in rules.candidates(loan.conversation, report, claimed)}
        stored = {id: size for id, size in sizes.items() if size is not None}
        return () if stored == {loan.conversation: loan.size} else tuple(stored)


def _take_up(record: SessionRecord, loan: Loan, used: tuple[str, ...]) -> None:
    if loan.conversation in used:
        record.update(agent_session=loan.conversation)  # so that it is among the former ones, if it was left
    title = record.session.title or f"{record.session.agent_name} in its own interface"
    record.update(active=True, agent_session=used[0], title=title, reviewed=None)
    record.update(history=replace(record.session.history, newer=True))
    record.settle()


def _size(loan: Loan, conversation: str) -> int | None:
    for path in glob.iglob(loan.stored.replace(ID, glob.escape(conversation))):  # noqa: PTH207
        with contextlib.suppress(OSError):
            return Path(path).stat().st_size
    return None


def is_alive(holder: Holder) -> bool:
    try:
        process = psutil.Process(holder.pid)
        return process.create_time() == holder.started and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False
