"""How a design session's plan stands, in the line above the composer."""

from typing import TYPE_CHECKING

from textual.widgets import Static

from splashdeck.model.lines import flat
from splashdeck.model.standings import plan_standing
from splashdeck.tui.drawing.wrapping import fitted
from splashdeck.tui.text import styled
from splashdeck.tui.watched import Watched
from splashdeck.tui.words import mark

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
            standing, text = plan_standing(plan, mirror.tasks.get(plan.latest)), ""
            ways = "/plans" if plan.revisions or plan.is_running else ways
            if "approve" in standing.acts:
                text = f"revision {plan.revision_count}{', blocked' if standing.objection else ''}"
                ways = "/plans · /revise · /approve"
            text = flat(plan.problem.message) if plan.problem else text
            row = styled(mark(standing.status), (f" · {text}" if text else "", "red" if plan.problem else "dim"))
        self.update(fitted(row, self.size.width or self.app.size.width - 2, styled((f"  {ways}", "dim"))))
