"""A plan to read, with its critique and its revisions. It closes with True once it has been started."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from msgspec.structs import replace

from splashdeck.api.commands.design import CritiquePlan, RevisePlan
from splashdeck.api.commands.plans import GetPlan
from splashdeck.api.commands.tasks import Cancel
from splashdeck.api.events import Event, PlanChanged, PlanDeleted
from splashdeck.model.lines import Line, Part, Style, flat, problem_lines
from splashdeck.model.plan_changes import changes_between
from splashdeck.model.plan_review_lines import blueprint_lines, critique_lines, plan_title
from splashdeck.model.plans import WorkPlan
from splashdeck.model.standings import PlanAct, PlanStanding, plan_standing
from splashdeck.tui.app import DeckApp
from splashdeck.tui.hinting import hint_here
from splashdeck.tui.plans import files
from splashdeck.tui.plans.approval import ask_approval
from splashdeck.tui.words import mark, when
from splashdeck.tui.work.editor import EDITS, Editor
from splashdeck.tui.work.page import Page
from splashdeck.tui.work.view import Act

_SIGNS: dict[str, Style] = {"+": "green", "-": "red", " ": "dim"}


class ReviewView(Page[bool]):
    _plan: WorkPlan

    def __init__(self, deck: DeckApp, id: str) -> None:
        super().__init__(deck)
        self._of = id
        self._earlier: int | None = None
        """The revision that is shown, where that is not the last."""
        self._compares = False

    @property
    def _number(self) -> int:
        return self._earlier or len(self._plan.revisions)

    @property
    def _standing(self) -> PlanStanding:
        return plan_standing(self._plan, self.deck.mirror.tasks.get(self._plan.latest))

    async def load(self) -> None:
        self._plan = await self.deck.call(GetPlan(self._of))

    def is_news(self, event: Event) -> bool:
        return event == PlanDeleted(self._of) or (isinstance(event, PlanChanged) and event.plan.id == self._of)

    def heading(self) -> str:
        return f"Plan {self._of} · {plan_title(self._plan)}"

    def lines(self) -> Iterator[Line]:
        plan = self._plan
        revision = plan.revisions[self._number - 1] if plan.revisions else None
        facts = (
            [
                f"revision {revision.number} of {len(plan.revisions)}",
                f"by {revision.author or 'you'}",
                when(revision.at),
            ]
            if revision
            else []
        )
        status = cast(Part, mark(self._standing.status))
        yield [status, ("".join(f" · {flat(fact)}" for fact in facts), "dim")]
        if plan.problem and not plan.terms:
            yield from problem_lines(replace(plan.problem, hint=hint_here(plan.problem.hint)), style="red")
        if path := files.kept_edit(self.deck, plan):
            yield [(f"Your edit is not stored. It is kept in {path}", "yellow")]
        if not revision:
            return
        if not self._earlier and (gate := self._standing.objection):
            yield [(flat(gate.message), "yellow")]
        if self._compares and revision.number > 1:
            yield from ([], *self._changes())
            return
        if revision.critique:
            yield []
            yield [("Critique", "bold")]
            yield from critique_lines(revision.critique)
        if revision.overridden:
            yield [(f"You approved it {'against this' if revision.critique else 'without a'} critique.", "yellow")]
        yield from blueprint_lines(revision.blueprint)

    def _changes(self) -> Iterator[Line]:
        before, after = self._plan.revisions[self._number - 2 : self._number]
        for part in (parts := changes_between(before.blueprint, after.blueprint)):
            yield [(flat(part.title), "bold")]
            for text in part.lines:
                yield [(f"{text[0]} ", _SIGNS[text[0]]), (text[1:], _SIGNS[text[0]])]
            yield []
        if not parts:
            yield [f"Nothing changed from revision {before.number}."]

    def acts(self) -> dict[str, Act]:
        deck, plan = self.deck, self._plan
        keys: dict[PlanAct, tuple[str, Act]] = {
            "cancel": ("x", Act("cancel", lambda: deck.call(Cancel(plan.id)))),
            "approve": ("a", Act("approve", self._approve)),
            "revise": ("r", Act("revise", self._revise)),
            "critique": ("c", Act("critique", lambda: deck.call(CritiquePlan(plan.id)))),
            "edit": ("e", Act("edit", partial(files.edit, deck, plan))),
            "discard": ("x", Act("discard", lambda: deck.call(Cancel(plan.id)))),
        }
        # The others are about the last revision.
        offered = {act for act in self._standing.acts if act == "cancel" or not self._earlier}
        acts = dict(key for act, key in keys.items() if act in offered)
        if path := files.kept_edit(deck, plan):
            acts["z"] = Act("discard the edit", partial(files.discard, deck, path))
        if plan.revisions:
            acts["s"] = Act("save", partial(files.save, deck, plan, self._number))
        if self._number > 1:
            acts["d"] = Act("whole plan" if self._compares else "what changed", self._turn_page)
            acts["p"] = Act("previous", partial(self._step, -1))
        if self._earlier:
            acts["n"] = Act("next", partial(self._step, 1))
        if (design := plan.design) and not (deck.open and deck.open.watched.id == design):
            acts["o"] = Act("open session", lambda: deck.open_session(design))
        return acts

    def _turn_page(self) -> None:
        self._compares = not self._compares
        self.sheet.scroll_to_line(0)

    def _step(self, by: int) -> None:
        self._earlier = number if (number := self._number + by) < len(self._plan.revisions) else None
        self.sheet.scroll_to_line(0)

    async def _approve(self) -> None:
        if await ask_approval(self.deck, self._plan):
            self.finish(True)

    async def _revise(self) -> None:
        mine = f"note {self._of}"
        note = await self.deck.ask(editor := Editor("A note to go with the critique, or none", EDITS.get(mine, "")))
        EDITS[mine] = editor.text
        if note is not None:
            await self.deck.call(RevisePlan(self._of, note))
            del EDITS[mine]
