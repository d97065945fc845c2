"""All sessions: making them, finding them, and opening and closing them in the daemon."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec.structs import replace

from splashdeck.api.commands.prompts import RunTurn
from splashdeck.api.commands.sessions import CreateSession, SessionView
from splashdeck.api.events import SessionDeleted
from splashdeck.git.repository import has_uncommitted, resolve
from splashdeck.model.agents import Agent
from splashdeck.model.base import new_id, now
from splashdeck.model.changes import Noted
from splashdeck.model.controls import Controls
from splashdeck.model.github.items import PullHead, begins_at
from splashdeck.model.github.strangers import HELD_BACK, TRUST_IT
from splashdeck.model.ids import complete
from splashdeck.model.loan_rules import require_not_lent
from splashdeck.model.problems import DeckError, blocked, refused, usage
from splashdeck.model.prompts import without_mentions
from splashdeck.model.sessions import Purpose, Session, shares_files
from splashdeck.model.transcript import Entry, Message, Page, TurnEnd, abandoned, page_of
from splashdeck.model.turns import DAEMON_STOPPED, Turn, out_of_time
from splashdeck.model.words import title_from
from splashdeck.model.workers import Channel
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.link import STOPPED_AT_START
from splashdeck.services.sessions.preparer import CUT_OFF, Preparer
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.worktrees import in_new_worktree
from splashdeck.services.surroundings import CallerEnv, Surroundings, with_users_config
from splashdeck.services.workspace import require_active, require_folder
from splashdeck.system.paths import existing_folder
from splashdeck.system.ports import free_port

KEPT_LOGS = 20
"""So many sessions whose agent has gone keep its protocol log and its diagnostics: those that were last active."""


class Sessions:
    throw_away: Callable[[str, CallerEnv], Awaitable[None]]
    """Archives a session that read a copy, and removes that. It is set once there is an archive."""

    def __init__(self, core: Core, projects: Projects, saved: list[Session]) -> None:
        self._core = core
        self.projects = projects
        self.records = {session.id: SessionRecord(core, session) for session in saved}
        self._open: dict[str, Conversation] = {}
        self._opening = asyncio.Lock()

    def all(self) -> tuple[Session, ...]:
        return tuple(sorted((r.session for r in self.records.values()), key=lambda s: s.updated, reverse=True))

    def find(self, id: str) -> Session:
        return self.record(id).session

    def record(self, id: str) -> SessionRecord:
        """By its own id, or by that of its latest task."""
        if id not in self.records:
            owners = {key: id for id, record in self.records.items() for key in (id, record.session.task or id)}
            id = owners[complete(id, owners, "session", "splashdeck sessions list")]
        return self.records[id]

    async def open(self, id: str) -> Conversation:
        """Opening starts no agent."""
        id = self.find(id).id
        if id not in self._open:
            async with self._opening:
                if id not in self._open:
                    await self.records[id].load_controls()
                    record = self.records[id]
                    opened = self._open[id] = Conversation(self._core, record, await self._core.store.last_entry_id(id))
                    # One that shares a worktree may outlast the session that it was made for.
                    if record.session.owns_worktree or record.session.preparation:
                        opened.link.preparer = Preparer(self._core, self.projects, record, opened.transcript)
                    self._drop_old_logs()
        return self._open[id]

    def _drop_old_logs(self) -> None:
        resting = (one for one in self._open.values() if one.link.has_ended and not one.in_turn)
        for old in sorted(resting, key=lambda one: one.record.session.updated, reverse=True)[KEPT_LOGS:]:
            old.log.clear()
            old.link.forget()

    def forget(self, id: str) -> None:
        del self.records[id]
        self._open.pop(id, None)
        self._core.bus.publish(SessionDeleted(id))

    def require_quiet_folder(self, id: str) -> None:
        """Files are reverted, committed, merged or landed only while no session at all is working on them."""
        session = self.find(id)
        for other in (record.session for record in self.records.values()):
            if other.lent and shares_files(session, other):
                require_not_lent(other, "This session" if other is session else f"Session {other.id}, in this folder,")
        for conversation in self._open.values():
            other = conversation.record.session
            setting_up = other.preparation is not None and other.preparation.state == "running"
            if (setting_up or conversation.in_turn) and shares_files(session, other):
                who = "Setup" if setting_up else "The agent" if other is session else "Another session's agent"
                hint = f"Wait for it, stop it, or run: splashdeck cancel {other.id}"
                raise refused(f"{who} is at work in this folder.", hint)

    def require_history_as_set(self, around: Surroundings) -> None:
        if self._core.keeps_history and not around.config.settings.history.enabled:
            raise blocked("History was turned off after the daemon started.", "Run `splashdeck stop`, then try again.")

    async def create(
        self,
        command: CreateSession,
        caller: CallerEnv,
        *,
        at: str | None = None,
        prepare: bool = True,
        channel: Channel | None = None,
        read_only_for: Purpose | None = None,
        model: str = "",
        inherited: PullHead | None = None,
    ) -> Session:
        """A task fixes the commit that its worktree starts `at`, and may `prepare` that itself."""
        core, caller = self._core, with_users_config(caller) if channel else caller
        on, pull = command.on, command.on.pull if command.on else inherited
        if on and pull and (command.base is not None or not command.worktree):
            raise usage("Work on a pull request begins at its head, in a worktree.", "Name no base, nor work in place.")
        if command.base is not None and not command.worktree:
            raise usage("A base needs a worktree: work in place is on what is checked out.", "Add --worktree.")
        extra = tuple(str(existing_folder(folder)) for folder in command.extra_folders)
        project = await self.projects.describe(command.folder, caller)
        around = await core.environments.of(caller, project.id)
        self.require_history_as_set(around)
        git, agent = around.git(project.folder), choose_agent(command.agent, around)
        launch_for(agent, around, git.folder)  # fails before anything is made
        title, created = core.redactor.text(command.title) or title_from(core.redactor.text(command.prompt)), now()
        base = await resolve(git, "HEAD") if project.repository else None
        session = Session(new_id(), project.id, agent.id, agent.name, title, project.folder, created, created)
        session = replace(
            session, own_title=bool(command.title), extra_folders=extra, base=base, channel=channel, model=model
        )
        session = replace(session, draft=core.redactor.text(command.draft))
        if on:
            # A title can end up in a prompt.
            title = title_from(without_mentions(core.redactor.text(on.title))) or title
            session = replace(session, item=on.item, title=title, own_title=bool(on.title))
        if command.worktree:
            if not pull and (start := at or command.base) and any(other.is_strangers for other in self.all()):
                from splashdeck.services.sandbox.strangers import inherited_head

                pull = await inherited_head(git, start, command.base, self.all())
            named = on.pull.commit if on and on.pull else command.base
            session = await in_new_worktree(core, session, git, named, at, pull)
        if read_only_for and session.worktree:
            tree = replace(session.worktree, sandboxed=True, purpose=read_only_for, read_only=True)
            # A design's target is that of its plan.
            session = replace(session, worktree=tree if read_only_for == "design" else replace(tree, target=None))
        session = replace(session, project=(await self.projects.save(project)).id)
        core.environments.remember(session.id, caller)
        conversation = await self.admit(session, agent)
        if command.worktree and session.base == base and await has_uncommitted(git, in_submodules=False):
            conversation.changed(Noted("info", "The project's uncommitted changes are not in this worktree."))
        if session.worktree and command.base and session.worktree.target is None and not read_only_for:
            text = f"{command.base} is not a local branch, so this work cannot be applied. Push or merge its branch."
            conversation.changed(Noted("info", text))
        if on and on.pull:
            conversation.changed(Noted("info", begins_at(on.pull)))
        if session.is_strangers:
            conversation.changed(Noted("warning", HELD_BACK))
        if prepare and (preparer := conversation.link.preparer):
            preparer.begin(caller, ask=command.ask_trust)
        return conversation.record.session

    async def admit(self, session: Session, agent: Agent) -> Conversation:
        """Save, announce and open a new session."""
        if session.worktree and session.owns_worktree:
            # Nothing yields between the choice and the record that holds it.
            port = free_port({other.worktree.port for other in self.all() if other.worktree})
            session = replace(session, worktree=replace(session.worktree, port=port))
        record = self.records[session.id] = SessionRecord(self._core, session)
        await record.update()
        conversation = await self.open(session.id)
        if not (agent.asks or session.is_read_only):
            conversation.changed(Noted("warning", f"{agent.name} never asks before it edits files or runs commands."))
        return conversation

    async def beside(self, other: Session, agent_id: str, caller: CallerEnv, **fields: Any) -> Conversation:
        """A new session in another's folder. With an agent that cannot start, nothing is made."""
        caller = with_users_config(caller) if fields.get("channel") else caller
        around = await self._core.environments.of(caller, other.id, other.project)
        agent, created = choose_agent(agent_id, around), now()
        launch_for(agent, around, require_folder(other))
        session = Session(new_id(), other.project, agent.id, agent.name, other.title, other.folder, created, created)
        place = {"extra_folders": other.extra_folders, "worktree": other.worktree, "base": other.base}
        session = replace(session, item=other.item)
        if other.in_place and other.in_place.left is None:
            # Its task has the folder, so this is one of that task's workers.
            session = replace(session, in_place=other.in_place)
        if other.preparation and not other.preparation.holds_agent:
            session = replace(session, preparation=other.preparation)
        self._core.environments.remember(session.id, around.env)
        return await self.admit(replace(session, **place | fields), agent)

    async def prepare(self, id: str, caller: CallerEnv, *, skip: bool) -> Session:
        conversation = await self.open(id)
        require_active(conversation.record.session)
        if (preparer := conversation.link.preparer) is None:
            raise usage("This session has no worktree of its own to set up.")
        if conversation.record.session.is_strangers:
            raise blocked("Setup would run a stranger's code with the network and your copied files.", TRUST_IT)
        if skip:
            preparer.skip()
        else:
            if not (conversation.in_turn or conversation.record.session.is_busy):
                self.require_quiet_folder(id)
            if conversation.link.engine:
                conversation.require_idle()
                await conversation.disconnect()
            preparer.begin(caller, ask=True)
        return conversation.record.session

    async def view(self, id: str) -> SessionView:
        conversation = await self.open(id)
        page = await conversation.transcript.newest_page()
        record, pending = conversation.record, conversation.pending
        return SessionView(record.session, record.controls, page, pending, conversation.transcript.patch_number)

    async def page(self, id: str, before: int) -> Page:
        conversation = await self.open(id)
        stored = await self._core.store.page(conversation.record.session.id, before)
        conversation.transcript.flush()
        return page_of([*stored, *(entry for entry in conversation.transcript.live.values() if entry.id < before)])

    async def entry(self, id: str, number: int) -> Entry:
        conversation = await self.open(id)
        live = conversation.transcript.live.get(number)
        if entry := live or await self._core.store.entry(conversation.record.session.id, number):
            return entry
        raise usage(f"The session has no entry {number}.")

    async def request_of(self, session: Session) -> str | None:
        """What the user asked for since its work last landed. A brief, or a resume, only carries that on."""
        prompt = await self.entry(session.id, session.opening) if session.opening else None
        if not isinstance(prompt, Message):
            return None
        if prompt.origin != "splashdeck":
            return prompt.text
        return (session.handed and session.handed.request) or session.title

    async def set_option(self, id: str, option: str, value: str, caller: CallerEnv) -> Controls:
        conversation = await self.open(id)
        await conversation.link.options.set_option(await conversation.link.connect(caller), option, value)
        conversation.record.update_controls(chosen={**conversation.record.controls.chosen, option: value})
        if conversation.record.session.model and (models := conversation.link.options.models) and models.id == option:
            conversation.record.update(model=value)
        return conversation.record.controls

    async def run_turn(self, command: RunTurn, caller: CallerEnv) -> Turn:
        conversation = await self.open(command.id)
        attached = await conversation.attachments.add_all(command.attachments)
        conversation.require_idle()
        borrowed, turn = conversation.link.engine is not None, None
        late = out_of_time(command.seconds or 0)
        try:
            async with asyncio.timeout(command.seconds):
                _, turn = await conversation.prompt(
                    command.text,
                    command.policy,
                    caller,
                    fresh=command.fresh,
                    unsafe=command.unsafe,
                    attachments=attached,
                    needs_sight=True,
                )
                return await asyncio.shield(turn)
        except TimeoutError:
            await conversation.stop("failed", late)
            if turn is None:
                raise DeckError(late) from None
            return await turn
        except DeckError as error:
            if error.problem != STOPPED_AT_START:
                raise
            return Turn("cancelled")
        finally:
            if not borrowed and not conversation.in_turn:
                await conversation.disconnect()

    async def recover(self) -> None:
        """Close the turns that a daemon left open when it died."""
        for id, record in self.records.items():
            if record.session.is_busy or record.session.connected:
                transcript = (await self.open(id)).transcript
                for entry in await self._core.store.unsettled(id):
                    transcript.put(abandoned(entry))
                if record.session.state in ("working", "waiting", "stopping"):
                    transcript.add(lambda id: TurnEnd(id, "interrupted", problem=DAEMON_STOPPED))
                    record.update(state="interrupted", outcome="interrupted", problem=DAEMON_STOPPED)
                if (preparation := record.session.preparation) and preparation.state == "running":
                    record.update(preparation=replace(preparation, state="failed", problem=CUT_OFF, step=""))
                await transcript.save()
                await record.update(connected=False, state="idle" if record.session.is_busy else record.session.state)

    async def close(self) -> None:
        async def close_one(conversation: Conversation) -> None:
            await conversation.stop("interrupted", DAEMON_STOPPED)
            await conversation.disconnect()

        await asyncio.gather(*map(close_one, self._open.values()), return_exceptions=True)
