"""Without a sandbox, a worktree is no boundary. This notices a worker that leaves it."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from splashdeck.git.diffs import shown_path
from splashdeck.model.changes import Change, Noted, ToolChanged
from splashdeck.model.problems import DeckError
from splashdeck.model.transcript import ToolKind
from splashdeck.model.words import some_of
from splashdeck.services.sessions.conversation import Conversation
from splashdeck.services.workspace import Workspace
from splashdeck.system.files import changed_ns

_Marks = dict[bytes, object]


class Straying:
    """Watches one turn. Unless it is begun, it has nothing to say."""

    def __init__(self, conversation: Conversation, workspace: Workspace) -> None:
        self._conversation = conversation
        self._checkout = workspace.original
        self._root = workspace.git.folder
        self._folder = Path(conversation.record.session.folder)
        self._before: _Marks | None = None
        self._kinds: dict[str, ToolKind] = {}
        self._paths: dict[str, set[str]] = {}

    async def begin(self) -> None:
        if self._conversation.record.session.worktree:
            self._before = await self._marks()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        self._conversation.watchers.add(self._see)
        try:
            yield
        finally:
            self._conversation.watchers.discard(self._see)

    def _see(self, change: Change) -> None:
        if isinstance(change, ToolChanged):
            if change.kind:
                self._kinds[change.key] = change.kind
            named = (*(change.paths or ()), *(diff.path for diff in change.diffs or ()))
            self._paths.setdefault(change.key, set()).update(path for path in named if "\0" not in path)

    async def warn(self) -> tuple[str, ...]:
        """In the transcript, and for the evidence."""
        if (before := self._before) is None:
            return ()
        writes = (key for key, kind in self._kinds.items() if kind in ("edit", "delete", "move"))
        written = {Path(os.path.realpath(self._folder / path)) for key in writes for path in self._paths[key]}
        found = []
        if outside := tuple(sorted(str(path) for path in written if not path.is_relative_to(self._root))):
            found.append(f"The agent aimed edits outside its worktree, at {some_of(outside)}.")
        if (after := await self._marks()) is not None:
            changed = tuple(shown_path(name) for name in sorted(before | after) if before.get(name) != after.get(name))
            if changed:
                found.append(
                    f"Your own checkout changed during the turn: {some_of(changed)}. If that was not you, the agent "
                    "worked in the wrong folder; those changes are not checked, and do not land."
                )
        for text in found:
            self._conversation.changed(Noted("warning", text))
        return tuple(found)

    async def _marks(self) -> _Marks | None:
        """A file that was changed already shows a further change only by its time."""
        git = self._checkout
        try:
            status = await git.raw("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
            marks: _Marks = {b"HEAD": await git.ask("rev-parse", "--quiet", "--verify", "HEAD")}
        except DeckError:
            return None
        for entry in status.split(b"\0")[:-1]:
            marks[name := entry[3:]] = entry[:2]
            with contextlib.suppress(OSError):
                marks[name] = entry[:2], changed_ns(file := git.folder / os.fsdecode(name), file.lstat())
        return marks
