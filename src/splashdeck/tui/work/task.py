"""A task's view, and the commands that lead to it: /task, /verify, /apply and /undo."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import cast

from msgspec.structs import replace

from splashdeck.api.commands.archive import RestoreSession
from splashdeck.api.commands.landing import Apply
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import Cancel, Explain, GetTask
from splashdeck.api.events import Event, FilesChanged, PlanChanged, SessionChanged, SessionDeleted, TaskChanged
from splashdeck.model.evidence import Explanation
from splashdeck.model.landing_rules import evidence_to_land
from splashdeck.model.landing_words import landed_as, told
from splashdeck.model.lines import Line, Part, block, flat, problem_lines
from splashdeck.model.problems import Problem, refused, usage
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import task_status
from splashdeck.model.task_lines import doing, evidence_lines, pass_lines, progress_lines, story_lines, verdict_line
from splashdeck.model.task_rules import WAITING
from splashdeck.model.tasks import Task
from splashdeck.tui.app import DeckApp
from splashdeck.tui.hinting import hint_here
from splashdeck.tui.words import mark
from splashdeck.tui.work.checking import start_checks
from splashdeck.tui.work.diff import DiffView
from splashdeck.tui.work.landing import LandingPreview, confirm_undo, file_lines, land
from splashdeck.tui.work.page import Page
from splashdeck.tui.work.resuming import resume_acts
from splashdeck.tui.work.view import Act


async def show(deck: DeckApp, argument: str) -> None:
    id = argument.strip()
    if not (task := await (deck.call(GetTask(id)) if id else _task_here(deck))):
        raise usage("This session has no task.", "/verify checks its work, /run starts a task, and /tasks lists all.")
    if id and task.race and task.race.startswith(id):
        await _open_race(deck, task.race)
    else:
        await (_open_plan(deck, task.id) if task.plan == task.id else TaskView(deck, task.id).open())


async def verify(deck: DeckApp, argument: str) -> None:
    named = (argument.strip(),) if argument.strip() else ()
    if task := await start_checks(deck, deck.here.watched.session, await _task_here(deck), named):
        if task.landing:
            deck.say("Nothing is new since it landed.")
        await TaskView(deck, task.id).open()


async def apply(deck: DeckApp, argument: str) -> None:
    _require_bare("apply", argument)
    session, task = deck.here.watched.session, await _task_here(deck)
    if not session.worktree:
        raise refused("This session works in your own folder, so there is nothing to land.", "Commit its work there.")
    if not task:
        raise refused("This work has not been checked.", "Run /verify first.")
    if task.landing:
        raise refused(landed_as(task.landing), "/verify checks what is new since, and /undo takes it back.")
    standing = deck.mirror.standing_of(task, session)
    if "land" not in standing.acts:

        async def tell_why() -> None:
            evidence_to_land(task, accept_suspect=True)
            if why := standing.instead or standing.obstacle:
                raise refused(why)

        await TaskView(deck, task.id, tell_why).open()
    elif "send_back" in standing.acts:
        await TaskView(deck, task.id).open()
    elif order := await LandingPreview(deck, task, session).open():
        await TaskView(deck, task.id, partial(land, deck, order)).open()


async def undo(deck: DeckApp, argument: str) -> None:
    _require_bare("undo", argument)
    task = await _task_here(deck)
    if not (task and task.landing):
        hint = "An earlier landing is undone from /tasks, and a rewind by /rewind undo."
        raise usage("This session's latest work has not landed.", hint)
    if order := await confirm_undo(deck, task):
        await TaskView(deck, task.id, partial(deck.call, order)).open()


def _require_bare(name: str, argument: str) -> None:
    """An id that was ignored would have the wrong work landed."""
    if argument.strip():
        raise usage(f"/{name} is for this session's work, and takes nothing more.", "For another task: /task ID")


async def _task_here(deck: DeckApp) -> Task | None:
    id = deck.here.watched.session.task
    return await deck.call(GetTask(id)) if id else None


async def _open_race(deck: DeckApp, id: str) -> None:
    from splashdeck.tui.work.race import RaceView

    await RaceView(deck, id).open()


async def _open_plan(deck: DeckApp, id: str) -> None:
    from splashdeck.tui.plans.running import RunView

    await RunView(deck, id).open()


class TaskView(Page[None]):
    _told: Explanation
    _session: Session

    def __init__(
        self, deck: DeckApp, id: str, first: Callable[[], Awaitable[object]] | None = None, *, nested: bool = False
    ) -> None:
        """`first` is begun once it shows, so that its progress and its failure are seen here."""
        super().__init__(deck)
        self._of, self._first, self._nested = id, first, nested
        self._story = self._full = self._hook_objects = False

    @property
    def _now(self) -> Task:
        return self._told.task

    def on_mount(self) -> None:
        if self._first:
            self.act(self._first)

    async def load(self) -> None:
        told = await self.deck.call(Explain(self._of))
        self._session, self._told = await self.deck.call(GetSession(told.task.session)), told
        self.files_of = told.task.session

    def is_news(self, event: Event) -> bool:
        match event:
            case TaskChanged(task):
                return task.id == self._of
            case SessionChanged(session):
                return session.id == self.files_of
            case PlanChanged(plan):
                return plan.id == self._of
            case FilesChanged(self.files_of) | SessionDeleted(self.files_of):
                return not self._now.is_running
        return False

    def has_clock(self) -> bool:
        return bool(self._now.progress and self._now.progress.began)

    def heading(self) -> str:
        return f"Task {self._now.id} · {self._now.title}"

    def redraw(self) -> None:
        refusal = self._now.refusal
        self._hook_objects |= bool(self.problem and self.problem.remedy == "skip_hooks")
        self.problem = self.problem and self._with_keys(self.problem)
        if self.problem and refusal and self.problem.message == refusal.problem.message:
            self.problem = None
        super().redraw()

    def lines(self) -> Iterator[Line]:
        task, session = self._now, self._session
        branch = f" · {session.worktree.branch}" if session.worktree else " · in place, so there is nothing to land"
        yield [cast(Part, mark(task_status(task, session))), (f" · {flat(session.agent_name + branch)}", "dim")]
        yield from self._standing()
        yield []
        if self._story:
            yield from story_lines(self._told.story, full=self._full, way="W")
            return
        yield from pass_lines(self._told.passes)
        if task.stale:
            yield [("The last run, on earlier content:", "yellow")]
        yield from evidence_lines(task, full=self._full)
        if not task.verification and task.contract.source == "named":
            for check in task.contract.checks:
                yield ["Check: ", check]
        for finding in task.verification.findings if task.verification else ():
            yield from block(finding.quote, "  │ ", "")
        yield []
        for note in (*self._told.notes, *self._told.confinement):
            yield [(note, "dim")]

    def _standing(self) -> Iterator[Line]:
        task = self._now
        if task.queued:
            yield [(task.queued.text, "cyan")]
        asks = task_status(task, self._session) == "waiting"
        if not (asks and doing(task) == WAITING):
            yield from progress_lines(task)
        if task.is_running and task.on_pass != "wait":
            yield [("It lands by itself if it passes.", "dim")]
        if asks:
            yield [("It waits for your answer. O opens its session.", "yellow")]
        if task.is_running or task.queued:
            return
        yield verdict_line(task)
        if past := task.landing or task.undone:
            text, detail = told(past)
            yield [text]
            yield from block(detail, "", "yellow" if past.notes else "dim")
        if task.landing:
            return
        if self._session.task != task.id:
            yield [(f"This work has since been given other checks, as task {self._session.task}.", "yellow")]
        if refusal := task.refusal:
            yield []
            yield from problem_lines(self._with_keys(refusal.problem), ("Nothing has landed. ", "red"))
            yield from file_lines(refusal.files)
        problem = task.problem or (task.verification.problem if task.verification else None)
        if problem and not (refusal and problem.message == refusal.problem.message):
            yield from problem_lines(self._with_keys(problem), style="red")

    def _with_keys(self, problem: Problem) -> Problem:
        return replace(problem, hint=hint_here(problem.hint, self._now.id, "".join(self.acts())))

    def acts(self) -> dict[str, Act]:
        return self._offered() | self._looks()

    def _offered(self) -> dict[str, Act]:
        task, session, deck, acts = self._now, self._session, self.deck, {}
        offered = deck.mirror.standing_of(task, session).acts
        if "cancel" in offered:
            acts["x"] = Act("cancel", lambda: deck.call(Cancel(task.id)))
        if "undo" in offered:
            acts["u"] = Act("undo", self._undo)
            if self._hook_objects:
                acts["h"] = Act("skip hooks and undo", partial(self._undo, no_verify=True))
        if "send_back" in offered:
            acts["b"] = Act("send back to the agent", partial(self._apply, Apply(task.id, resolve=True)))
        if "land" in offered:
            acts["a"] = Act("apply", self._apply)
            if task.refusal and task.refusal.problem.remedy == "skip_hooks":
                acts["h"] = Act("skip hooks and land", partial(self._apply, Apply(task.id, no_verify=True)))
        if "restore" in offered:
            acts["r"] = Act("restore its session", lambda: deck.call(RestoreSession(session.id)))
        if "resume" in offered:
            acts |= resume_acts(deck, task)
        if "verify" in offered:
            acts["v"] = Act("verify", self._verify)
        return acts

    def _looks(self) -> dict[str, Act]:
        task, session, deck = self._now, self._session, self.deck
        acts = {"d": Act("diff", lambda: DiffView(deck, task.id, session.id).open())}
        acts["s"] = Act("evidence" if self._story else "story", self._turn_page)
        if self._is_cut():
            acts["w"] = Act("less output" if self._full else "whole output", self._turn_full)
        acts["o"] = Act("open session", lambda: deck.open_session(session.id))
        if task.race and not self._nested:
            acts["g"] = Act("race", partial(_open_race, deck, task.race))
        if task.plan and not self._nested:
            acts["g"] = Act("plan", partial(_open_plan, deck, task.plan))
        return acts

    def _is_cut(self) -> bool:
        lines = partial(story_lines, self._told.story, way="W") if self._story else partial(evidence_lines, self._now)
        return list(lines(full=True)) != list(lines(full=False))

    def _turn_page(self) -> None:
        self._story = not self._story
        self.sheet.scroll_to_line(0)

    def _turn_full(self) -> None:
        self._full = not self._full

    async def _verify(self) -> None:
        if task := await start_checks(self.deck, self._session, self._now):
            self._of = task.id

    async def _apply(self, way: Apply | None = None) -> None:
        if self._now.verification and (order := await LandingPreview(self.deck, self._now, self._session, way).open()):
            self.sheet.scroll_to_line(0)
            await land(self.deck, order)

    async def _undo(self, *, no_verify: bool = False) -> None:
        if order := await confirm_undo(self.deck, self._now, no_verify=no_verify):
            await self.deck.call(order)
