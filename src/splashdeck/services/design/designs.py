"""The door to design: starting a conversation, and each thing that the user can do to a plan before it runs."""

import asyncio
from collections.abc import Collection, Coroutine
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from splashdeck.api.commands import design as api
from splashdeck.api.commands.sessions import CreateSession
from splashdeck.api.events import Event, PlanDeleted
from splashdeck.model.base import new_id, now
from splashdeck.model.casting import merged
from splashdeck.model.designing import OPENING, last_critique
from splashdeck.model.plan_files import blueprint_text, read_blueprint
from splashdeck.model.plan_rules import numbered
from splashdeck.model.plans import Revision, WorkPlan
from splashdeck.model.problems import usage
from splashdeck.model.sessions import Session
from splashdeck.model.stages import Cast, Hand
from splashdeck.model.submissions import STOPPED
from splashdeck.model.task_rules import checked_commands
from splashdeck.model.words import title_from
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.design.following import CUT_OFF
from splashdeck.services.design.rounds import Round
from splashdeck.services.plans.book import PlanBook
from splashdeck.services.sessions.sessions import Sessions
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import require_folder


class Designs:
    def __init__(self, core: Core, sessions: Sessions, book: PlanBook) -> None:
        self._core = core
        self._sessions = sessions
        self._book = book
        self._rounds: dict[str, tuple[Round, asyncio.Task[None]]] = {}
        core.bus.listeners.add(self._on_event)

    async def start(self, command: api.StartDesign, caller: CallerEnv) -> Session:
        hand = merged(Cast(plan=command.drafter), self._core.environments.config(caller).settings.stages).plan
        wanted = CreateSession(command.folder, hand.agent or None, True, prompt=command.prompt, base=command.base)
        made = await self._sessions.create(wanted, caller, prepare=False, model=hand.model, read_only_for="design")
        conversation = await self._sessions.open(made.id)
        await conversation.memory.tell(OPENING)
        return conversation.record.session

    async def crystallize(self, command: api.Crystallize, caller: CallerEnv) -> WorkPlan:
        conversation = await self._sessions.open(command.session)
        session, checks = conversation.record.session, checked_commands(command.checks)
        if not session.is_design:
            raise usage(f"{session.id} is not a design session.", "Start one, or run: splashdeck run --spec PROMPT")
        plan = self._draft_of(session) or _new_plan(session)
        if not (session.opening or plan.revisions or command.note.strip()):
            raise usage("There is nothing to make a plan of yet.", "Describe the change first.")
        critic = await self._critic(plan, command.critic, caller)
        require_folder(session)
        if not (session.title and session.opening):
            # The agent would name it after our own words, with which this prompt begins.
            title = session.title or title_from(self._core.redactor.text(command.note))
            await conversation.record.update(title=title, own_title=True)
        # Nothing yields from here to the record that says it is being drafted.
        plan = self._idle(known.id) if (known := self._draft_of(session)) else plan
        conversation.require_idle()
        plan = replace(plan, critic=critic, checks=checks or plan.checks, writer=command.writer or plan.writer)
        round = Round(self._core, self._sessions, self._book, plan.id, caller, command.seconds)
        work = round.draft(conversation, command.note, self._agents(caller), attended=command.attended)
        return await self._begin(replace(plan, state="drafting"), round, work)

    async def revise(self, command: api.RevisePlan, caller: CallerEnv) -> WorkPlan:
        if (plan := self._idle(command.id)).design is None:
            raise usage(f"Plan {plan.id} has no drafter to revise it.", f"Run: splashdeck plans edit {plan.id}")
        critique = last_critique(plan.revisions)
        if plan.revisions and not (command.note.strip() or (critique and critique.concerns)):
            raise usage("There is no concern to deal with.", "Say what should change.")
        return await self.crystallize(
            api.Crystallize(plan.design, command.note, command.critic, command.attended), caller
        )

    async def edit(self, command: api.EditPlan, caller: CallerEnv) -> WorkPlan:
        blueprint = read_blueprint(command.text, self._agents(caller))
        before = self._book.find(command.id)
        is_usual = before.design is not None or last_critique(before.revisions) is not None
        is_read = is_usual if command.critique is None else command.critique
        critic = await self._critic(before, command.critic, caller) if is_read else None
        plan = self._idle(command.id)
        if (number := numbered(plan).number) != command.revision:
            hint = "Make the change to that one. Nothing was stored."
            raise usage(f"The latest revision of plan {plan.id} is {number}, not {command.revision}.", hint)
        if blueprint == plan.blueprint:
            return plan
        plan = replace(plan, revisions=(*plan.revisions, Revision(number + 1, now(), blueprint)))
        if critic is None:
            return await self._book.write(replace(plan, state="review", problem=None))
        return await self._critique(plan, critic, caller)

    async def critique(self, command: api.CritiquePlan, caller: CallerEnv) -> WorkPlan:
        critic = await self._critic(self._book.find(command.id), command.critic, caller)
        if (last := numbered(plan := self._idle(command.id))).critique:
            hint = "Revise or edit it, or override the critique when you approve it."
            raise usage(f"Revision {last.number} has its critique, which a second one cannot replace.", hint)
        return await self._critique(plan, critic, caller)

    def export(self, id: str, number: int | None) -> str:
        return blueprint_text(numbered(self._book.find(id), number).blueprint)

    async def cancel(self, id: str) -> None:
        if running := self._rounds.get(id):
            running[0].stop(STOPPED)
            await asyncio.wait([running[1]])

    async def close(self) -> None:
        for round, _ in self._rounds.values():
            round.stop(CUT_OFF)
        await asyncio.gather(*(task for _, task in self._rounds.values()), return_exceptions=True)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, PlanDeleted) and event.plan in self._rounds:
            self._rounds[event.plan][0].stop(STOPPED)

    async def _critique(self, plan: WorkPlan, critic: Hand, caller: CallerEnv) -> WorkPlan:
        round = Round(self._core, self._sessions, self._book, plan.id, caller, None)
        return await self._begin(replace(plan, state="critiquing", critic=critic), round, round.critique())

    async def _begin(self, plan: WorkPlan, round: Round, work: Coroutine[Any, Any, None]) -> WorkPlan:
        saved, begun = self._book.put(replace(plan, problem=None)), self._book[plan.id]
        self._rounds[plan.id] = entry = round, self._core.background.start(round.play(work))
        entry[1].add_done_callback(lambda _: self._rounds.get(plan.id) is entry and self._rounds.pop(plan.id))
        if saved:
            await saved
        return begun

    async def _critic(self, plan: WorkPlan, asked: Hand, caller: CallerEnv) -> Hand:
        """One that cannot start is refused before any work is done."""
        around = await self._core.environments.of(caller, plan.project)
        hand = merged(merged(Cast(critic=asked), Cast(critic=plan.critic)), around.config.settings.stages).critic
        if not hand.agent and plan.design:
            drafter = self._sessions.find(plan.design)
            hand = Hand(drafter.agent, hand.model or drafter.model)
        launch_for(agent := choose_agent(hand.agent or None, around), around, Path(plan.folder))
        return replace(hand, agent=agent.id)

    def _draft_of(self, session: Session) -> WorkPlan | None:
        plans = (plan for plan in self._book.all() if plan.design == session.id)
        return next((plan for plan in plans if not (plan.terms or plan.is_discarded)), None)

    def _idle(self, id: str) -> WorkPlan:
        if (plan := self._book.find(id)).terms or plan.is_discarded:
            hint = f"To run a changed copy, begin with: splashdeck plans export {plan.id}"
            raise usage(
                f"Plan {plan.id} has been {'started' if plan.terms else 'discarded'}, so it cannot change.", hint
            )
        if plan.is_running:
            raise usage(f"An agent is at work on plan {plan.id}.", f"Wait for it, or run: splashdeck cancel {plan.id}")
        return plan

    def _agents(self, caller: CallerEnv) -> Collection[str]:
        return catalogue(self._core.environments.config(caller)).keys()


def _new_plan(session: Session) -> WorkPlan:
    tree = session.worktree
    assert tree
    folder = str(Path(tree.repository, Path(session.folder).relative_to(tree.root)))
    base = tree.target or session.base
    return WorkPlan(new_id(), session.project, folder, now(), "review", design=session.id, base=base)
