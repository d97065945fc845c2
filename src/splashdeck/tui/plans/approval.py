"""The question before a plan runs: who does it, every command, and what its critic holds against it."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from splashdeck.api.commands.plans import ApprovePlan, GetPlan, PlanPreview, PreviewPlan
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.api.consents import to_approve
from splashdeck.api.events import Event, PlanChanged
from splashdeck.model.agents import AgentReport
from splashdeck.model.base import new_key
from splashdeck.model.lines import Line, flat
from splashdeck.model.plan_rules import require_approvable
from splashdeck.model.plans import WorkPlan
from splashdeck.model.words import count
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line
from splashdeck.tui.work.asking import named, settle_extensions, settle_terms, settle_trust, usable_agents
from splashdeck.tui.work.page import Page
from splashdeck.tui.work.view import Act


async def ask_approval(deck: DeckApp, plan: WorkPlan) -> bool:
    """Whether it was started."""
    require_approvable(plan, plan.revision_count, override=True)
    agents, drafter = await usable_agents(deck), deck.mirror.sessions.get(plan.design or "")
    wanted = plan.writer or (drafter and drafter.agent)
    agent = max(agents, key=lambda one: (one.id == wanted, one.default))
    asked = CreateTask(new_key(), plan.folder, "", (), agent.id, base=plan.base)
    terms = await settle_trust(deck, plan.folder) and await settle_terms(deck, "Approve the plan", asked, ())
    return bool(terms and await _Approval(deck, plan, terms, agents).open())


class _Approval(Page[bool]):
    """The answer is about the revision that it opened on."""

    decides = True
    _preview: PlanPreview

    def __init__(self, deck: DeckApp, plan: WorkPlan, terms: CreateTask, agents: list[AgentReport]) -> None:
        super().__init__(deck, width=95)
        self._plan, self._terms, self._names = plan, terms, {agent.id: named(agent) for agent in agents}
        self._overrides = self._is_outdated = False

    async def load(self) -> None:
        plan = await self.deck.call(GetPlan(self._plan.id))
        if plan.state == "review" or not self.is_mounted:
            self._preview = await self.deck.call(PreviewPlan(self._terms, plan.id))
        self._is_outdated = plan.revisions[-1:] != self._plan.revisions[-1:] and not plan.terms

    def is_news(self, event: Event) -> bool:
        return isinstance(event, PlanChanged) and event.plan.id == self._plan.id

    def heading(self) -> str:
        return f"Approve revision {self._plan.revision_count} of {self._plan.blueprint.title}?"

    def lines(self) -> Iterator[Line]:
        preview = self._preview
        if self._is_outdated:
            yield [("The plan has changed since you opened this. Read it again first.", "yellow")]
        if preview.blocked:
            yield [(flat(preview.blocked.message), "yellow")]
            yield ["[x] " if self._overrides else "[ ] ", ("Run it all the same. This is recorded.", "bold")]
            yield []
        shares = Counter(self._names.get(task.agent, task.agent) for task in preview.tasks)
        yield [
            flat(", ".join(f"{count(n, 'task')} for {name}" for name, n in shares.items())),
            ", on the plan's own branch.",
        ]
        yield ["If the whole passes, it lands." if self._terms.apply else "Nothing lands until you say so."]
        yield []
        setup = preview.whole.setup.recipe.setup if preview.whole.setup else ()
        yield [(f"{count(len(setup) + len(preview.checks), 'command')} will run:", "bold")]
        for command in (*setup, *preview.checks):
            yield from to_approve(command)
        if preview.caution:
            yield [(preview.caution, "yellow")]
        if not preview.checks:
            yield [("With no check, no task can pass.", "yellow")]
        yield [("A task's tier may add the project's own linters and security tools.", "dim")]

    def acts(self) -> dict[str, Act]:
        acts: dict[str, Act] = {}
        if self._is_outdated:
            return acts
        if self._overrides or not self._preview.blocked:
            acts["y"] = Act("override and run" if self._overrides else "approve and run", self._run)
        if self._preview.blocked:
            acts["t"] = Act("untick" if self._overrides else "tick the box", self._tick_box)
        landing = Act("wait for me" if self._terms.apply else "land if it passes", self._turn_landing)
        return acts | {"g": Act("agent", self._choose_agent), "l": landing}

    def _tick_box(self) -> None:
        self._overrides = not self._overrides

    def _turn_landing(self) -> None:
        self._terms = replace(self._terms, apply=not self._terms.apply)

    async def _choose_agent(self) -> None:
        if id := await self.deck.ask(
            Picker("Who does its tasks?", [(line(name), id) for id, name in self._names.items()])
        ):
            # One that cannot start is refused here, and the one that is shown stays.
            self._preview = await self.deck.call(PreviewPlan(terms := replace(self._terms, agent=id), self._plan.id))
            self._terms = terms

    async def _run(self) -> None:
        if await settle_extensions(self.deck, self._plan.folder, [task.agent for task in self._preview.tasks]):
            await self.deck.call(ApprovePlan(self._plan.id, self._plan.revision_count, self._terms, self._overrides))
            self.finish(True)
