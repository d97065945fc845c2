"""Forking a session: a copy of its conversation, in the same folder or in a copy of that."""

import itertools
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.forks import Forked, ForkSession
from splashdeck.git.worktrees import take_back
from splashdeck.model.base import new_id, now
from splashdeck.model.changes import Noted
from splashdeck.model.memory import MemoryState
from splashdeck.model.problems import refused
from splashdeck.model.review import review_request
from splashdeck.model.sessions import AGENT_TITLE_CHARS, Parent, Session
from splashdeck.model.transcript import Notice
from splashdeck.model.words import some_of, title_from
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.sessions.worktrees import in_copied_worktree
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import Workspace, base_of, require_folder
from splashdeck.store.copying import copy_conversation

_LANDING_OVER_OWN_WORK = (
    "The project's folder has the same uncommitted changes. Commit or stash them there before you apply this fork."
)


class Forks:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks

    async def fork(self, command: ForkSession, caller: CallerEnv) -> Forked:
        core, parent = self._core, await self._sessions.open(command.id)
        self._require_ready(parent)
        # The parent stands still until its agent has been forked, so that none of its later turns is in the fork.
        async with self._tasks.guard(parent.record.session.folder), parent.paused():
            source = self._require_ready(parent)
            around = await core.environments.of(caller, source.id, source.project)
            agent = choose_agent(source.agent, around)
            launch_for(agent, around, require_folder(source))  # fails before anything is made
            session = await self._draw_up(source, command, caller)
            notes: list[Noted] = []
            if command.worktree:
                self._sessions.require_quiet_folder(source.id)
                session, notes = await self._in_worktree(session, source, caller)
            may_fork = (agent.forks_elsewhere or not command.worktree) and not source.history.deleted
            try:
                await parent.transcript.save()
                session = await copy_conversation(core.store.database, source, session, cursors=may_fork)
            except Exception:
                if command.worktree and (tree := session.worktree):
                    await take_back(around.git(tree.repository), Path(tree.root), tree.branch)
                raise
            core.environments.remember(session.id, around.env)
            inherited = await core.store.last_entry_id(session.id)
            child = await self._sessions.admit(session, agent)
            kept = ("options", "commands", "chosen", "abilities")
            child.record.update_controls(**{name: getattr(parent.record.controls, name) for name in kept})
            async with child.paused():
                native = may_fork and await self._fork_agent(parent, child, caller)
                for note in (_account(source, child.record.session, native=native), *notes):
                    child.changed(note)
                notices = tuple(e for e in child.transcript.live.values() if isinstance(e, Notice) and e.id > inherited)
                if command.worktree and child.link.preparer:
                    child.link.preparer.begin(caller, ask=command.ask_trust)
        await child.transcript.save()
        return Forked(child.record.session, native, notices)

    def _require_ready(self, parent: Conversation) -> Session:
        session = self._sessions.find(parent.record.session.id)
        require_folder(session)
        self._tasks.require_unreserved(session.id)
        parent.require_idle()
        parent.record.require_no_rewind()
        if session.preparation and session.preparation.holds_agent:
            raise refused("This session's worktree is not set up yet.", "Let its setup finish, or skip it.")
        return session

    async def _draw_up(self, source: Session, command: ForkSession, caller: CallerEnv) -> Session:
        """Until the agent has been forked it is owed a recap, so a fork that is cut off still works."""
        for_review, created, memory = command.purpose == "review", now(), source.memory
        taken, word = {other.title for other in self._sessions.all()}, "Review" if for_review else "Fork"
        heads = (f"{word} {number}" if number > 1 else word for number in itertools.count(1))
        usual = next(
            title for head in heads if (title := title_from(f"{head}: {source.title or 'Untitled'}")) not in taken
        )
        remembers = bool(source.agent_session or memory.recap or source.history.deleted)
        return Session(
            new_id(),
            source.project,
            source.agent,
            source.agent_name,
            title_from(self._core.redactor.text(command.title), AGENT_TITLE_CHARS) or usual,
            source.folder,
            created,
            created,
            own_title=True,
            extra_folders=source.extra_folders,
            worktree=source.worktree,
            base=source.base,
            memory=replace(memory, recap=remembers, end=None),
            draft=review_request(await base_of(self._core, source, caller), "") if for_review else "",
            preparation=source.preparation,
            reviews=source.id if for_review else source.reviews,
            parent=Parent(source.id, "fork"),
            handed=source.handed,
            channel=source.channel,
            model=source.model,
            item=source.item,
        )

    async def _in_worktree(self, session: Session, source: Session, caller: CallerEnv) -> tuple[Session, list[Noted]]:
        workspace = await Workspace.of(self._core, source, caller)
        session, copied = await in_copied_worktree(self._core, session, workspace)
        memory = replace(session.memory, left=(*session.memory.left, source.folder), knows_folder=False)
        notes = []
        if copied.missing:
            text = f"A snapshot cannot hold the work in {some_of(copied.missing)}, so the fork does not have it."
            notes.append(Noted("warning", text))
        if copied.uncommitted and not (source.worktree or session.reviews):
            notes.append(Noted("info", _LANDING_OVER_OWN_WORK))
        return replace(session, memory=memory), notes

    async def _fork_agent(self, parent: Conversation, child: Conversation, caller: CallerEnv) -> bool:
        before = parent.memory.state
        if before.conversation is None or before.memory.recap:
            return False
        child.record.update(state="starting")
        try:
            if fork := await child.memory.fork(before.conversation, None, caller):
                memory = replace(child.record.session.memory, recap=False, end=before.memory.end)
                await child.memory.put_back(MemoryState(fork, memory))
        finally:
            child.record.update(state="idle")
        return fork is not None


def _account(source: Session, fork: Session, *, native: bool) -> Noted:
    parts = [f"Forked from “{source.title or 'Untitled'}”."]
    if fork.folder == source.folder:
        parts.append("Both sessions work on the same files.")
    else:
        parts.append("This worktree began as a copy of that session's files, without those that git ignores.")
    if native:
        parts.append(f"{fork.agent_name} remembers the conversation above.")
    elif fork.memory.recap:
        parts.append(f"{fork.agent_name} has no copy of the conversation, so your next prompt will carry a recap.")
    return Noted("info", " ".join(parts))
