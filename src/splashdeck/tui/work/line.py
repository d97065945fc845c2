"""How a task stands, in a word and in the line above the composer."""

from typing import TYPE_CHECKING

from textual.widgets import Static
from textual.worker import Worker

from splashdeck.api.commands.tasks import GetTask
from splashdeck.api.events import Event, FilesChanged, TaskChanged
from splashdeck.model.board import standing
from splashdeck.model.lines import flat
from splashdeck.model.problems import DeckError
from splashdeck.model.task_lines import doing
from splashdeck.model.tasks import Task
from splashdeck.tui.drawing.wrapping import fitted
from splashdeck.tui.text import styled
from splashdeck.tui.watched import Aspect, Watched
from splashdeck.tui.words import mark

if TYPE_CHECKING:
    from splashdeck.tui.app import DeckApp


class TaskLine(Static):
    DEFAULT_CSS = "TaskLine { height: 1; padding: 0 1; }"

    def __init__(self, deck: "DeckApp", watched: Watched) -> None:
        super().__init__()
        self._deck, self._watched = deck, watched
        self._shown: Task | None = None
        self._watch: Worker[None] | None = None
        """Set while there is a verdict that an edit would make stale."""
        self.display = False

    def on_mount(self) -> None:
        self._deck.link.listeners.append(self._hear)
        self._deck.link.on_change.append(self._ask)
        self._watched.listeners.append(self._see)
        self._ask()

    def on_unmount(self) -> None:
        self._deck.link.listeners.remove(self._hear)
        self._deck.link.on_change.remove(self._ask)
        self._watched.listeners.remove(self._see)

    def on_resize(self) -> None:
        self._draw()

    def _hear(self, event: Event) -> None:
        match event:
            case TaskChanged(task) if task.id == self._watched.session.task:
                self._shown = task
                self._draw()
            # Asking is what makes the daemon see whether the verdict still holds.
            case FilesChanged(self._watched.id) if self._watch and not self._watched.session.is_busy:
                self._ask()

    def _see(self, aspect: Aspect) -> None:
        if aspect == "session":
            if self._watched.session.task != (self._shown and self._shown.id):
                self._shown = None
                self._ask()
            self._draw()

    def _ask(self) -> None:
        async def ask() -> None:
            try:
                if id := self._watched.session.task:
                    self._shown = await self._deck.call(GetTask(id))
            except DeckError:
                return
            self._draw()

        self.run_worker(ask, group="ask", exclusive=True)  # type: ignore[arg-type]

    def _draw(self) -> None:
        task, session = self._shown, self._watched.session
        self.display = task is not None
        has_verdict = task and task.verification and not (task.is_running or task.landing or session.archived)
        if has_verdict and not self._watch:
            self._watch = self.run_worker(self._deck.folders.watch(session.id, self._ask))
        elif self._watch and not has_verdict:
            self._watch.cancel()
            self._watch = None
        if task:
            now = self._deck.mirror.standing_of(task, session)
            is_stale = task.stale and "verify" in now.acts
            way = "/undo" if "undo" in now.acts else "/verify" if is_stale else "/apply" if "land" in now.acts else ""
            keys = styled((f"  {way + ' · ' if way else ''}/task", "dim"))
            text = standing(task) if task.queued or not task.progress else doing(task)
            row = styled(("Task · ", "dim"), mark(now.status), (f" · {flat(text).removeprefix('Landed ')}", "dim"))
            self.update(fitted(row, self.size.width or self.app.size.width - 2, keys))
