"""/design, /crystallize, /revise, /approve, /exec and /plans."""

from splashdeck.api.commands.design import Crystallize, RevisePlan
from splashdeck.api.commands.plan_review import OpenPlan
from splashdeck.api.commands.plans import GetPlan, ListPlans
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.model.base import new_key
from splashdeck.model.plan_review_lines import plan_title
from splashdeck.model.plans import WorkPlan
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import plan_status
from splashdeck.tui.app import DeckApp
from splashdeck.tui.browse.rows import columns
from splashdeck.tui.browse.starting import choose_agent, project_folder, start
from splashdeck.tui.dialogs.picker import Picker
from splashdeck.tui.plans.approval import ask_approval
from splashdeck.tui.plans.files import read_plan
from splashdeck.tui.plans.review import ReviewView
from splashdeck.tui.plans.running import RunView
from splashdeck.tui.words import mark, when
from splashdeck.tui.work.asking import settle_terms, settle_trust
from splashdeck.tui.work.task import TaskView


async def design(deck: DeckApp, argument: str) -> None:
    before = deck.open
    if not (agent := before.watched.session.agent if before else await choose_agent(deck)):
        return
    await start(deck, project_folder(deck), agent, worktree=True, design=True)
    if argument.strip() and deck.open and deck.open is not before:
        deck.here.composer.send(argument.strip())


async def crystallize(deck: DeckApp, argument: str) -> None:
    await deck.call(Crystallize(_design_here(deck, "crystallize").id, argument))


async def revise(deck: DeckApp, argument: str) -> None:
    await deck.call(RevisePlan(_plan_here(deck, "revise").id, argument))


async def approve(deck: DeckApp, argument: str) -> None:
    plan = _plan_here(deck, "approve")
    if argument.strip():
        raise usage("/approve takes nothing more.", "To change the plan first, use /revise.")
    if plan.terms or await ask_approval(deck, plan):
        await RunView(deck, plan.id).open()


async def exec_(deck: DeckApp, argument: str) -> None:
    if not argument.strip():
        raise usage("/exec needs a request.", "Write it after the command.")
    folder, agent = project_folder(deck), deck.open.watched.session.agent if deck.open else None
    wanted = CreateTask(new_key(), folder, argument, (), agent)
    if not (await settle_trust(deck, folder) and (terms := await settle_terms(deck, "New task", wanted, [agent]))):
        raise usage("The task was not started.")
    await TaskView(deck, (await deck.call(terms)).id).open()


async def plans(deck: DeckApp, argument: str) -> None:
    name, folder = argument.strip(), project_folder(deck)
    if not name and deck.open and (here := deck.mirror.plan_of(deck.open.watched.session)):
        name = here.id
    elif name in ("", "all"):
        name = await _choose(deck)
    elif not any(plan.id.startswith(name) for plan in await deck.call(ListPlans())):
        name = (await deck.call(OpenPlan(folder, read_plan(deck, folder, name)))).id
    if name:
        await show(deck, name)


async def show(deck: DeckApp, id: str) -> None:
    plan = await deck.call(GetPlan(id))
    if plan.terms or await ReviewView(deck, plan.id).open():
        await RunView(deck, plan.id).open()


async def _choose(deck: DeckApp) -> str:
    known = await deck.call(ListPlans())
    if not known:
        raise usage("There is no plan yet.", "/design leads to one, and /plans FILE opens a plan's file.")
    cells = [
        [
            (plan_title(plan), ""),
            mark(plan_status(plan, deck.mirror.tasks.get(plan.latest))),
            (when(plan.created), "dim"),
        ]
        for plan in known
    ]
    rows = zip(columns(cells, deck.size.width - 10), (plan.id for plan in known), strict=True)
    return await deck.ask(Picker("Plans", list(rows))) or ""


def _design_here(deck: DeckApp, name: str) -> Session:
    if not (session := deck.here.watched.session).is_design:
        raise usage(f"/{name} is for a design session.", "/design starts one.")
    return session


def _plan_here(deck: DeckApp, name: str) -> WorkPlan:
    plan = deck.mirror.plan_of(_design_here(deck, name))
    if not (plan and plan.revisions):
        raise usage("There is no plan yet.", "/crystallize makes one.")
    return plan
