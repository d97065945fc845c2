"""/run: draws up a task or a race. What is typed is kept until it has started."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath

import msgspec
from msgspec.structs import replace

from splashdeck.api.commands.projects import ListBranches
from splashdeck.api.commands.races import CreateRace
from splashdeck.api.commands.routing import GetPolicy
from splashdeck.api.commands.tasks import CreateTask, PreviewTask, TaskPreview
from splashdeck.api.consents import project_of
from splashdeck.model.agents import AgentReport
from splashdeck.model.base import new_key
from splashdeck.model.preparation import PROJECT_FILE
from splashdeck.model.problems import usage
from splashdeck.model.races import MOST_ENTRANTS
from splashdeck.model.stages import Pipeline
from splashdeck.model.tasks import AskedLimits
from splashdeck.model.words import duration
from splashdeck.system.display import exact
from splashdeck.tui.app import DeckApp
from splashdeck.tui.dialogs.field import Field
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.text import line
from splashdeck.tui.work.asking import named, settle_terms, settle_trust, usable_agents
from splashdeck.tui.work.checking import CHECKS
from splashdeck.tui.work.editor import Editor, edited, edited_lines
from splashdeck.tui.work.form import Form, Setting
from splashdeck.tui.work.race import RaceView
from splashdeck.tui.work.stage_terms import stage_settings
from splashdeck.tui.work.task import TaskView

_REQUEST = "What should be different when it is done?"
_SOURCES = {"named": "", "project": f"from {PROJECT_FILE}", "detected": "detected"}
_LIMITS = {"passes": "Passes", "seconds": "Seconds", "tokens": "Tokens", "cost": "Cost"}
_DRAFTS: dict[tuple[str | None, str], CreateRace] = {}
"""By host and folder. With one agent it is a plain task."""


async def run(deck: DeckApp, argument: str) -> None:
    folder = (await project_of(deck, deck.open.watched.session)).folder if deck.open else deck.folder
    draft = _DRAFTS.get((deck.link.remote, folder)) or CreateRace(CreateTask("", folder, "", ()), ())
    request, goes_on = argument.strip() or draft.task.request, True
    if not request.strip():
        goes_on = bool(await deck.ask(editor := Editor(_REQUEST)))
        request = editor.text
    _DRAFTS[deck.link.remote, folder] = replace(draft, task=replace(draft.task, request=request))
    if not goes_on:
        return
    routes = (await deck.call(GetPolicy(folder))).default_agent is None
    if await settle_trust(deck, folder) and (
        view := await _NewTask(deck, folder, await usable_agents(deck), routes=routes).open()
    ):
        await view.open()


class _NewTask(Form[TaskView | RaceView]):
    _preview: TaskPreview

    def __init__(self, deck: DeckApp, folder: str, agents: list[AgentReport], *, routes: bool) -> None:
        super().__init__(deck)
        self._folder, self._agents = folder, {agent.id: agent for agent in agents}
        self._draft = _DRAFTS[deck.link.remote, folder]
        self._sent: tuple[CreateRace, str] | None = None
        self._shows_more = False
        self._names: dict[str | None, str] = {None: "The best eligible worker"} if routes else {}
        self._names |= {agent.id: named(agent) for agent in agents}
        usual = None if routes else next((agent for agent in agents if agent.default), agents[0]).id
        self._keep(replace(self._draft, agents=tuple(id for id in self._draft.agents if id in self._names) or (usual,)))

    def _keep(self, draft: CreateRace) -> None:
        self._draft = _DRAFTS[self.deck.link.remote, self._folder] = draft

    def _change(self, **terms: object) -> None:
        self._keep(replace(self._draft, task=replace(self._draft.task, **terms)))

    async def load(self) -> None:
        self._preview = await self.deck.call(PreviewTask(self._folder))

    def heading(self) -> str:
        return f"New task in {PurePath(self._folder).name}"

    def verb(self) -> str:
        return f"Start a race of {len(self._draft.agents)}" if self._draft.agents[1:] else "Start the task"

    def settings(self) -> Iterator[Setting]:
        task, preview, agents = self._draft.task, self._preview, self._draft.agents
        yield Setting("Request", task.request, self._edit_request)
        checks = task.checks or preview.checks
        source = "" if task.checks else _SOURCES[preview.source]
        none = "none" if task.hidden else "none was found, so the work ends unverified"
        yield Setting("Checks", exact("; ".join(checks)), self._edit_checks, source if checks else none)
        attempts = Counter(self._names[id] for id in agents)
        entered = (f"{name} ({n} attempts)" if n > 1 else name for name, n in attempts.items())
        yield Setting("Agents", ", ".join(entered), self._choose_agents, "" if agents[1:] else "add more for a race")
        if agents[1:]:
            judge = self._agents.get(self._draft.judge or "")
            yield Setting("Judge", judge.name if judge else "None", self._choose_judge, "orders equal results")
        landing = "Land it" if task.apply else "Wait for me"
        yield Setting("If it passes", landing, lambda: self._change(apply=not task.apply))
        is_plain = task.limits == AskedLimits() and task.pipeline == Pipeline("trivial")
        if is_plain and not (self._shows_more or task.base or task.hidden or task.allowed):
            yield Setting("More", "", self._show_more, "base, hidden checks, limits, tier, model, facts…")
            return
        yield Setting("Base", task.base or "", self._choose_base, "" if task.base else "your present commit")
        hidden = partial(self._edit_list, "hidden", "Checks that the agent is not shown, one per line")
        yield Setting("Hidden checks", exact("; ".join(task.hidden)), hidden, "" if task.hidden else "none")
        paths = partial(self._edit_list, "allowed", "Paths that the work may change, one glob per line")
        yield Setting("Allowed paths", ", ".join(task.allowed), paths, "" if task.allowed else "any")
        yield from stage_settings(self.deck, task.pipeline, lambda pipeline: self._change(pipeline=pipeline))
        for name, label in _LIMITS.items():
            most = getattr(task.limits, name) or getattr(preview.limits, name)
            note = "no limit" if not most else f"at most: {duration(most)}" if name == "seconds" else "at most"
            yield Setting(label, f"{most:.15g}" if most else "", partial(self._edit_limit, name), note)

    def _show_more(self) -> None:
        self._shows_more = True

    async def _edit_request(self) -> None:
        self._change(request=await edited(self.deck, _REQUEST, self._draft.task.request))

    async def _edit_checks(self) -> None:
        checks = await edited_lines(self.deck, CHECKS, self._draft.task.checks or self._preview.checks)
        # Having looked at detected checks is no consent to them.
        self._change(checks=() if checks == self._preview.checks and not self._draft.task.checks else checks)

    async def _edit_list(self, name: str, title: str) -> None:
        self._change(**{name: await edited_lines(self.deck, title, getattr(self._draft.task, name))})

    async def _edit_limit(self, name: str) -> None:
        typed = await self.deck.ask(Field(f"{_LIMITS[name]} at most. Empty for the default"))
        if typed is None:
            return
        try:
            value = getattr(msgspec.convert({name: typed.strip() or None}, AskedLimits, strict=False), name)
        except msgspec.ValidationError:
            value = 0
        if value is not None and not 0 < value < 1e15:
            kind = "whole number" if name in ("passes", "tokens") else "number"
            raise usage(f"{typed.strip()!r} is no limit on {name}.", f"Give a {kind} above 0, in plain digits.")
        self._change(limits=replace(self._draft.task.limits, **{name: value}))

    async def _choose_agents(self) -> None:
        ids = list(self._names)
        rows = [(line(name), id or "") for id, name in self._names.items()]
        ways = [(line("Use another agent"), "other"), (line("Add an attempt, for a race"), "add")]
        agents = self._draft.agents
        ways += [(line("Remove the last attempt"), "remove")] if agents[1:] else []
        way = await self.deck.ask(Picker("Agents", ways, start=1 if agents[1:] else 0))
        if way == "remove":
            self._keep(replace(self._draft, agents=agents[:-1]))
        elif way == "add" and len(agents) == MOST_ENTRANTS:
            raise usage(f"A race has at most {MOST_ENTRANTS} attempts.")
        elif (
            way
            and (id := await self.deck.ask(Picker("By which agent?", rows, start=ids.index(agents[-1])))) is not None
        ):
            self._keep(replace(self._draft, agents=(*agents, id or None) if way == "add" else (id or None,)))

    async def _choose_judge(self) -> None:
        rows = [(line("None"), ""), *((line(named(agent)), id) for id, agent in self._agents.items())]
        if (id := await self.deck.ask(Picker("The judge, who is not told the authors", rows))) is not None:
            self._keep(replace(self._draft, judge=id or None))

    async def _choose_base(self) -> None:
        branches = await self.deck.call(ListBranches(self._folder))
        rows = [(line("Your present commit"), ""), *((line(branch.name), branch.name) for branch in branches)]
        if (name := await self.deck.ask(Picker("Start from, and land on", rows))) is not None:
            self._change(base=name or None)

    async def submit(self) -> None:
        deck, draft = self.deck, self._draft
        if not (terms := await settle_terms(deck, "New task", draft.task, draft.agents)):
            return
        wanted = replace(draft, task=terms)
        # The same key again, after an answer that was lost, starts nothing twice.
        if not self._sent or self._sent[0] != wanted:
            self._sent = (wanted, new_key())
        task = replace(wanted.task, key=self._sent[1])
        self.busy("Checking out a worktree…" if all(wanted.agents) else "Choosing a worker…")
        view: TaskView | RaceView
        if wanted.agents[1:]:
            view = RaceView(deck, (await deck.call(replace(wanted, task=task))).id)
        else:
            view = TaskView(deck, (await deck.call(replace(task, agent=wanted.agents[0]))).id)
        _DRAFTS.pop((deck.link.remote, self._folder), None)
        if deck.screen is not self:
            deck.say("The task has started. /tasks shows it.")
        self.finish(view)
