"""Readies a session's worktree, and holds its agent back until that is settled."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from splashdeck.git.diffs import tree_changes
from splashdeck.model.attention import SETUP_STOPPED
from splashdeck.model.preparation import Preparation, ProjectFile
from splashdeck.model.problems import DeckError, Problem, usage
from splashdeck.model.transcript import Notice, ToolCall, ToolKind, ToolStatus
from splashdeck.model.words import some_of
from splashdeck.services.core import Core
from splashdeck.services.faults import problem_from
from splashdeck.services.projects.projects import Projects
from splashdeck.services.sandbox.workers import for_setup
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.services.sessions.transcript import Transcript
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import Workspace, session_env
from splashdeck.system.executables import SHELL
from splashdeck.system.import_path import importing_from
from splashdeck.verify.setup import Setup

CUT_OFF = replace(SETUP_STOPPED, message="The daemon stopped during setup.")
_NAMED_FILES = 20


class Preparer:
    """Its steps are written straight to the transcript, so they never count as the agent's use of tools."""

    def __init__(self, core: Core, projects: Projects, record: SessionRecord, transcript: Transcript) -> None:
        self._core = core
        self._projects = projects
        self._record = record
        self._transcript = transcript
        self._work: asyncio.Task[None] | None = None
        self._moved = asyncio.Event()

    @property
    def _now(self) -> Preparation:
        return self._record.session.preparation or Preparation("skipped")

    def begin(self, caller: CallerEnv, *, ask: bool) -> None:
        """Without `ask`, a file that is not trusted is passed over. With it, the user must decide."""
        self._require_rest()
        if self._record.session.is_strangers:
            return
        try:
            file = self._projects.files.find(self._projects[self._record.session.project])
        except DeckError as error:
            self._move("failed" if ask else "skipped", replace(error.problem, kind="blocked"))
            return
        if file is None or not file.recipe.prepares:
            if self._record.session.preparation:
                self._move("done")
        elif not file.trusted:
            self._move("untrusted" if ask else "skipped")
        else:
            self.begin_with(file, caller)

    def begin_with(self, file: ProjectFile, caller: CallerEnv) -> None:
        """With a file that was trusted, whatever it says by now."""
        self._move("running")
        self._work = self._core.background.start(self._run(file, caller))
        self._work.add_done_callback(self._ended)

    def skip(self) -> None:
        self._require_rest()
        if self._now.holds_agent or self._now.problem:
            self._move("skipped")

    async def wait(self) -> None:
        """Returns once the agent may start."""
        while self._now.state in ("untrusted", "running"):
            await self._moved.wait()
        if self._now.state == "failed":
            raise DeckError(self._now.problem or SETUP_STOPPED)

    async def stop(self) -> None:
        if work := self._work:
            if not work.cancelling():
                work.cancel()
            await asyncio.wait([work])

    def _require_rest(self) -> None:
        if self._record.session.is_busy:
            raise usage("Setup or the agent is still at work.", "Wait for it, or stop it.")

    def _move(self, state: str, problem: Problem | None = None) -> None:
        running = state == "running"
        session = {"state": "starting" if running else "idle", "problem": None} if running or self._work else {}
        self._show(replace(self._now, state=state, problem=problem, step=""), **session)
        moved, self._moved = self._moved, asyncio.Event()
        moved.set()

    def _show(self, preparation: Preparation, **session: str | None) -> None:
        self._record.update(active=False, preparation=self._core.redactor.record(preparation), **session)

    def _ended(self, work: asyncio.Task[None]) -> None:
        # Here, since a task that is cancelled before its first step runs none of its own code.
        if work.cancelled():
            self._move("failed", SETUP_STOPPED)
        elif error := work.exception():
            self._move("failed", replace(problem_from(error, "Setup"), kind="blocked"))
        else:
            self._move("done")
        self._work = None

    async def _run(self, file: ProjectFile, caller: CallerEnv) -> None:
        session = self._record.session
        workspace = await Workspace.of(self._core, session, caller)
        setup, root = Setup.of(file, workspace.original), workspace.git.folder
        if patterns := file.recipe.copy:
            with self._step(f"Copy {', '.join(patterns)}", "other") as show:
                show("\n".join(await setup.copy_to(workspace.git)))
        if not file.recipe.setup:
            return
        env = importing_from(workspace.git.env, workspace.original.folder, root, root / setup.below)
        env, folder = session_env(session, env), root / setup.below
        around = await self._core.environments.of(caller, session.id, session.project)
        before = await workspace.snapshot()
        try:
            async with for_setup(session, around, self._core.data) as confined:
                for command in file.recipe.setup:
                    with self._step(command, "execute") as show:
                        start = confined((SHELL, "-c", command), folder, env), folder, env
                        await setup.run_as(self._core.supervisor, command, start, show)
        finally:
            await self._note_changes(workspace, before)

    @contextlib.contextmanager
    def _step(self, what: str, kind: ToolKind) -> Iterator[Callable[[str], None]]:
        transcript, what = self._transcript, self._core.redactor.text(what)
        command = what if kind == "execute" else ""
        id = transcript.add(lambda id: ToolCall(id, f"Setup: {what}", kind, "in_progress", command=command)).id
        self._show(replace(self._now, step=what))
        status: ToolStatus = "failed"
        try:
            yield lambda text: transcript.extend(id, text)
            status = "completed"
        except asyncio.CancelledError:
            status = "cancelled"
            raise
        finally:
            transcript.finish(id)
            transcript.put(replace(transcript.live[id], status=status))
            transcript.save()

    async def _note_changes(self, workspace: Workspace, before: str) -> None:
        tree = await workspace.snapshot()
        if tree == before:
            return
        paths = (change.path for change in await tree_changes(workspace.git, before, tree))
        changed = tuple(dict.fromkeys((*self._now.changed, *paths)))[:_NAMED_FILES]
        untouched = self._record.session.outcome is None and self._record.session.parent is None
        self._show(replace(self._now, changed=changed, tree=tree if untouched else None))
        text = f"Setup changed {some_of(changed)}, which git does not ignore. That will land with the agent's work."
        self._transcript.add(lambda id: Notice(id, "warning", self._core.redactor.text(text)))
        await self._transcript.save()
