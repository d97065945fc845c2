"""What a rewind would do if it were done now, and what forbids it."""

import asyncio
import contextlib
import dataclasses
import hashlib
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from splashdeck.api.commands.rewind import PreviewRewind
from splashdeck.git.repository import resolve
from splashdeck.model import rewind_words as words
from splashdeck.model.base import new_id
from splashdeck.model.history_rules import claimed_by_others, require_writable
from splashdeck.model.memory import MemoryState
from splashdeck.model.problems import DeckError, failed, refused, usage
from splashdeck.model.rewinds import ConversationPart, FilesPart, Point, RewindPreview
from splashdeck.model.sessions import Session, shares_files
from splashdeck.services.core import Core
from splashdeck.services.rewind.checkpoints import Checkpoints, Look, bounds_of
from splashdeck.services.rewind.plans import Plan, plan_rewind, plan_undo
from splashdeck.services.rewind.previews import described
from splashdeck.services.rewind.targets import Targets
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.swaps.records import swaps_folder
from splashdeck.services.swaps.swap import Swap
from splashdeck.services.swaps.trees import shown
from splashdeck.services.tasks.tasks import Tasks
from splashdeck.services.workspace import Workspace, require_active


@dataclasses.dataclass(frozen=True)
class FileWork:
    workspace: Workspace
    plan: Plan
    state: str
    """Of the plan's paths, when it was made."""
    swap: Swap
    earlier: Swap | None = None
    """The one that is undone."""
    looks: tuple[Look, Look] | None = None
    """Then and now."""

    def id_for(self, point: Point) -> str:
        return _digest(point.entry, point.undo, self.state)


class Outlook:
    def __init__(self, core: Core, sessions: Sessions, tasks: Tasks) -> None:
        self._core = core
        self._sessions = sessions
        self._tasks = tasks

    async def preview(self, command: PreviewRewind, caller: CallerEnv) -> RewindPreview:
        conversation = await self._sessions.open(command.id)
        targets = await Targets.of(self._core, conversation)
        session, point = targets.session, targets.find(command.entry, undo=command.undo)
        require_active(session)
        try:
            with explained("Could not look at the files"):
                files = await self._files_part(targets, point, caller)
        except DeckError as error:
            files = FilesPart(problem=self._core.redactor.record(error.problem))
        try:
            talk = await self.conversation_part(conversation, targets, point)
        except DeckError as error:
            talk = ConversationPart(problem=error.problem)
        asked = await self._sessions.entry(session.id, command.entry or point.entry)
        return RewindPreview(session.id, point, words.about_turn(asked, point), files, talk)

    async def _files_part(self, targets: Targets, point: Point, caller: CallerEnv) -> FilesPart:
        files = await self.files(targets, point, caller)
        plan, session, git = files.plan, targets.session, files.workspace.git
        notes = list(words.about_sharing(session, shared=len(self.sharers(session)) > 1)) if plan.paths else []
        if files.looks:
            for name in await files.workspace.left_out():
                plan.left_alone.setdefault(Path(name), "another repository")
            then, present = (look.head for look in files.looks)
            if present and present != then:
                counted = await git.attempt("rev-list", "--count", present, *([f"^{then}"] if then else []))
                notes.append(words.about_commits(0 if counted.code else int(counted.output)))
        elif plan.changed_again:
            notes.append(words.about_later_edits(names_of(plan.changed_again)))
        if files.earlier and plan.left_alone:
            notes.append(f"What was there before the rewind is kept in {files.earlier.kept}.")
        part = await described(plan, self._core.redactor)
        return replace(part, id=files.id_for(point), notes=self._core.redactor.record(tuple(notes)))

    async def files(self, targets: Targets, point: Point, caller: CallerEnv) -> FileWork:
        session = targets.session
        workspace = await Workspace.of(self._core, session, caller)
        self._require_quiet(session)
        top, bounds = workspace.git.folder, bounds_of(session, workspace)
        copies = swaps_folder(self._core.data, session.id)
        swap, earlier, looks = Swap(copies / new_id(), top, bounds), None, None
        if point.undo:
            if (name := targets.rewind(point.entry).swap) is None:
                raise usage("That rewind has no files to undo.")
            earlier = Swap(copies / name, top, bounds)
            plan = await asyncio.to_thread(plan_undo, top, earlier)
        else:
            checkpoints, saved = Checkpoints(self._core, session.id), targets.checkpoints.get(point.entry)
            if not (saved and saved.tree):
                raise usage("No snapshot of the files was taken at that prompt.", saved.missed if saved else "")
            if not await resolve(workspace.git, f"{saved.tree}^{{tree}}"):
                raise usage("The repository no longer has the snapshot of that prompt.")
            looks = await checkpoints.open(saved), await checkpoints.look(session, workspace, keep=False)
            plan = await plan_rewind(workspace.git, bounds, swap, *looks, checkpoints.kept)
        plan.spare -= {workspace.subfolder, *workspace.subfolder.parents}
        return FileWork(workspace, plan, await asyncio.to_thread(plan.state), swap, earlier, looks)

    async def conversation_part(self, conversation: Conversation, targets: Targets, point: Point) -> ConversationPart:
        session = targets.session
        require_writable(session)
        self._tasks.require_unreserved(session.id)
        conversation.require_idle()
        if session.is_busy or (session.preparation and session.preparation.state == "running"):
            raise refused("Setup or the agent is starting in this session.", "Wait for that to end.")
        if not point.conversation and point.undo:
            raise usage("That rewind has no conversation to undo.")
        if not point.conversation:
            raise usage("That prompt has been set aside already.", "To bring it back, undo that rewind.")
        present, then = (set(targets.standing(spans)) for spans in (session.set_aside, targets.set_aside_by(point)))
        memory = self.memory_after(targets, point)
        remembers = not memory.memory.recap if memory else await conversation.memory.can_go_back(point.entry)
        notes = [words.about_turns(len(present - then), len(then - present))]
        notes += [words.about_memory(session.agent_name, point, remembers=remembers, is_first=not then)]
        notes += [words.WITHOUT_BRIEF] if targets.is_brief(point.entry) else []
        notes += ["The queue is held until you send it on."] if conversation.queue.prompts else []
        id = _digest(point.entry, point.undo, max(targets.prompts), session.set_aside)
        return ConversationPart(id, None, tuple(notes), len(present - then), remembers)

    def memory_after(self, targets: Targets, point: Point) -> MemoryState | None:
        """What an undo gives back to the agent. Two sessions must never go on with one conversation."""
        before = targets.rewind(point.entry).before if point.undo else None
        state = before.memory if before else None
        if state and state.conversation in claimed_by_others(targets.session, self._sessions.all()):
            return MemoryState(None, replace(state.memory, recap=True, end=None))
        return state

    def sharers(self, session: Session) -> list[Session]:
        """With the session itself."""
        return [other for other in self._sessions.all() if not other.archived and shares_files(session, other)]

    def _require_quiet(self, session: Session) -> None:
        self._sessions.require_quiet_folder(session.id)
        for task in self._tasks.book.active():
            if task.is_running and shares_files(session, self._sessions.find(task.session)):
                self._tasks.require_unreserved(task.session)


def names_of(paths: list[Path]) -> list[str]:
    return list(map(shown, paths))


def _digest(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


@contextlib.contextmanager
def explained(what: str, more: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        hint = f"Check the permissions, and the free disk space. {more}".strip()
        raise failed(f"{what}: {error.strerror or error}{where}.", hint) from None
