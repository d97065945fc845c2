"""Drawing up the terms of a plan's run. Bad input is refused here, before anything is made."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from splashdeck.api.commands.plans import PlanPreview, TaskTerms
from splashdeck.api.commands.tasks import CreateTask
from splashdeck.model.acceptance import checks_of
from splashdeck.model.casting import writers_model
from splashdeck.model.plan_contracts import caution_for, for_part, for_whole, may_defer, request_of
from splashdeck.model.plan_files import checked
from splashdeck.model.plan_rules import waves
from splashdeck.model.plans import Blueprint, PlanTerms
from splashdeck.model.problems import usage
from splashdeck.model.route_words import require_choice
from splashdeck.model.routes import Route
from splashdeck.model.stages import Hand
from splashdeck.services.agents.catalogue import catalogue
from splashdeck.services.agents.launching import choose_agent, launch_for
from splashdeck.services.core import Core
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.tasks.tasks import Tasks


class Drawn(NamedTuple):
    terms: PlanTerms
    route: Route | None
    """Set where the agent is left to routing."""


async def draw_up(
    core: Core,
    tasks: Tasks,
    blueprint: Blueprint,
    wanted: CreateTask,
    caller: CallerEnv,
    *,
    drafted: Sequence[str] = (),
    dry: bool = False,
) -> Drawn:
    around = await core.environments.of(caller)
    checked(blueprint, catalogue(around.config))
    if wanted.in_place or wanted.attachments:
        raise usage("A plan cannot work in place, and takes no images.", "Leave out --in-place, and --image.")
    if wanted.limits.passes == 0:
        raise usage("Each task of a plan needs at least one pass.")
    wanted, own = replace(wanted, request=request_of(blueprint)), [task.agent for task in blueprint.tasks]
    agent = tasks.choosing.named(wanted, [wanted.agent], caller)[0] or around.config.settings.default_agent
    agent = agent or (own[0] if all(own) else None)
    if dry:
        rehearsal = await tasks.choosing.rehearse(wanted, [agent], caller)
        contract, route = replace(rehearsal.contract, routed=None), rehearsal.route
    else:
        terms, route = await tasks.choosing.terms(wanted, [agent], caller)
        contract = terms.contract
    if not contract.base:
        raise usage(f"A plan needs a git repository with a commit, and {wanted.folder} is not in one.")
    for each in dict.fromkeys(filter(None, (agent, *own))):
        launch_for(choose_agent(each, around), around, Path(wanted.folder))
    contract = replace(contract, agent="" if route else choose_agent(agent, around).id)
    contract = replace(contract, drafted=tuple(check for check in drafted if check not in contract.checks))
    if pipeline := contract.pipeline:
        # Each task's tier is read from its own prompt, and a model stays with the agent that it was named for.
        cast = (
            replace(pipeline.cast, write=Hand(contract.agent, model))
            if (model := writers_model(contract))
            else pipeline.cast
        )
        contract = replace(contract, pipeline=replace(pipeline, tier=wanted.pipeline.tier, why="", cast=cast))
    if named := tuple(check for check in checks_of(for_whole(contract, blueprint)) if check not in contract.checks):
        # For the files that they name.
        all_named = replace(wanted, checks=named, changes="exclude")
        await tasks.contracts.draw_up(all_named, caller, at=contract.included or "", dry=True)
    return Drawn(PlanTerms(contract, wanted.limits, wanted.keep), route)


def preview_of(blueprint: Blueprint, drawn: Drawn, drafted_facts: Sequence[str]) -> PlanPreview:
    contract = drawn.terms.contract
    agent = require_choice(drawn.route).agent if drawn.route else contract.agent
    parts = tuple(
        TaskTerms(
            task.id,
            number,
            task.agent or agent,
            checks_of(for_part(contract, blueprint, task)),
            bool(contract.checks) and may_defer(blueprint, task),
        )
        for number, wave in enumerate(waves(blueprint), 1)
        for task in wave
    )
    whole = replace(for_whole(contract, blueprint), agent=agent)
    return PlanPreview(
        blueprint,
        parts,
        whole,
        checks_of(whole),
        contract.limits,
        is_routed=drawn.route is not None,
        caution=caution_for(whole, drafted_facts),
    )
