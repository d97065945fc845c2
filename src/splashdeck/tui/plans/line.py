"""How a design session's plan stands, in the line above the composer."""

from typing import TYPE_CHECKING

from textual.widgets import Static

from splashdeck.model.lines import flat
from splashdeck.model.plan_rules import needs_override
from splashdeck.tui.drawing.wrapping import fitted
from splashdeck.tui.text import styled
from splashdeck.tui.watched import Watched
from splashdeck.tui.words import plan_status

if TYPE_CHECKING:
    from splashdeck.tui.app import DeckApp


class PlanLine(Static):
    DEFAULT_CSS = "PlanLine { height: 1; padding: 0 1; }"

    def __init__(self, deck: "DeckApp", watched: Watched) -> None:
        super().__init__()
        self._deck, self._watched = deck, watched

    def on_mount(self) -> None:
        self._deck.mirror.listeners.append(self.on_resize)

    def on_unmount(self) -> None:
        self._deck.mirror.listeners.remove(self.on_resize)

    def on_resize(self) -> None:
        mirror = self._deck.mirror
        row, ways = styled(("No plan yet · talk the change through", "dim")), "/crystallize · /exec"
        if plan := mirror.plan_of(self._watched.session):
            status, text = plan_status(plan, mirror.tasks.get(plan.latest)), ""
            ways = "/plans" if plan.revisions or plan.is_running else ways
            if plan.revisions and not (plan.is_running or plan.terms):
                last = plan.revisions[-1]
                text = f"revision {last.number}{', blocked' if needs_override(last) else ''}"
                ways = "/plans · /revise · /approve"
            text = flat(plan.problem.message) if plan.problem else text
            row = styled(status, (f" · {text}" if text else "", "red" if plan.problem else "dim"))
        self.update(fitted(row, self.size.width or self.app.size.width - 2, styled((f"  {ways}", "dim"))))
