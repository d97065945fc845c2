"""A plan that has been started: how the whole stands, and each task in the order of its dependencies."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from splashdeck.api.commands.plans import GetPlan
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, GetTask
from splashdeck.api.events import Event, FilesChanged, PlanChanged, PlanDeleted, SessionChanged, TaskChanged
from splashdeck.model.board import standing
from splashdeck.model.lines import flat
from splashdeck.model.plan_contracts import title_of
from splashdeck.model.plan_rules import in_order
from splashdeck.model.plans import PlannedTask, WorkPlan
from splashdeck.model.sessions import Session
from splashdeck.model.standings import task_standing
from splashdeck.model.statuses import OF_NODE, plan_status, task_status
from splashdeck.model.task_lines import elapsed
from splashdeck.model.tasks import Task
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.choices import Choices
from splashdeck.tui.plans.review import ReviewView
from splashdeck.tui.text import styled
from splashdeck.tui.words import mark
from splashdeck.tui.work.diff import DiffView
from splashdeck.tui.work.landing import LandingPreview, land
from splashdeck.tui.work.resuming import resume_acts
from splashdeck.tui.work.task import TaskView
from splashdeck.tui.work.view import Act, View

_STATE_WIDTH = 11


class RunView(View[None]):
    DEFAULT_CSS = "RunView #whole { max-height: 4; margin-top: 1; }"
    _plan: WorkPlan
    _whole: Task
    _session: Session

    def __init__(self, deck: DeckApp, id: str) -> None:
        super().__init__(deck)
        self._of = id
        self._standing = Static(id="whole")
        self._choices: Choices[str] = Choices()

    def head(self) -> ComposeResult:
        yield from (*super().head(), self._standing)

    def body(self) -> ComposeResult:
        yield self._choices

    async def load(self) -> None:
        plan = await self.deck.call(GetPlan(self._of))
        whole = await self.deck.call(GetTask(plan.latest))
        self._plan, self._whole, self._session = plan, whole, await self.deck.call(GetSession(whole.session))
        self.files_of = whole.session

    def is_news(self, event: Event) -> bool:
        match event:
            case PlanChanged(plan):
                return plan.id == self._of
            case TaskChanged(task):
                return self._of == task.plan or task.session == self.files_of
            case SessionChanged(session):
                return bool(session.worktree and session.worktree.plan == self._of)
            case FilesChanged(self.files_of):
                return not self._whole.is_running
        return event == PlanDeleted(self._of)

    def has_clock(self) -> bool:
        return self._whole.is_running

    def heading(self) -> str:
        return f"Plan {self._of} · {self._plan.blueprint.title}"

    def draw(self) -> None:
        facts = (elapsed(self._whole), flat(standing(self._whole)).removeprefix("Landed "))
        self._standing.update(
            styled(mark(plan_status(self._plan, self._whole)), *(f" · {fact}" for fact in facts if fact))
        )
        self._choices.show([(self._row(task), task.id) for task in in_order(self._plan.blueprint)])

    def _row(self, planned: PlannedTask) -> Text:
        nodes, mirror = {node.id: node for node in self._plan.nodes}, self.deck.mirror
        node, doing = nodes[planned.id], ""
        state, task = mark(OF_NODE[node.state]), mirror.tasks.get(node.task or "")
        if node.state == "running" and task and task.is_running and (session := mirror.sessions.get(task.session)):
            state, doing = mark(task_status(task, session)), standing(task)
        after = f" · after {', '.join(planned.depends_on)}" if planned.depends_on else ""
        why = flat(doing or node.reason) if node.state != "done" else ""
        return styled(
            (f"{state.label} ".ljust(_STATE_WIDTH), state.style),
            flat(title_of(planned)),
            (f"  {flat(planned.id + after)}", "dim"),
            (f"\n{' ' * _STATE_WIDTH}{why}" if why else "", "red" if node.state == "failed" else "dim"),
        )

    def acts(self) -> dict[str, Act]:
        deck, whole, acts = self.deck, self._whole, {"enter": Act("its task", self._open_node)}
        offered = task_standing(whole, self._session, self._plan).acts
        if "cancel" in offered:
            acts["x"] = Act("cancel", lambda: deck.call(Cancel(whole.id)))
        if "land" in offered:
            acts["a"] = Act("apply", self._apply)
        if "resume" in offered:
            acts |= resume_acts(deck, whole)
        return acts | {
            "w": Act("the whole", lambda: TaskView(deck, whole.id, nested=True).open()),
            "d": Act("diff", lambda: DiffView(deck, whole.id, whole.session).open()),
            "p": Act("plan", lambda: ReviewView(deck, self._of).open()),
        }

    def on_choices_chosen(self) -> None:
        self.act(self._open_node, "enter")

    async def _open_node(self) -> None:
        node = next(node for node in self._plan.nodes if node.id == self._choices.current)
        if node.task:
            await TaskView(self.deck, node.task, nested=True).open()
        else:
            self.deck.say(f"{node.id} has no task to show. P shows what is planned for it.")

    async def _apply(self) -> None:
        if order := await LandingPreview(self.deck, self._whole, self._session).open():
            await TaskView(self.deck, self._whole.id, partial(land, self.deck, order), nested=True).open()
