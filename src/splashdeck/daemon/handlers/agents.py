"""Carries out `api.commands.agents`."""

import asyncio
from pathlib import Path

from splashdeck.api.commands import agents as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.agents import AgentReport
from splashdeck.model.extensions import Extensions
from splashdeck.model.problems import usage
from splashdeck.services.agents.catalogue import catalogue, named


@handles
async def list_agents(deck: Deck, command: api.ListAgents, caller: Caller) -> tuple[AgentReport, ...]:
    if command.probe:
        deck.core.environments.ask_shells_again()
    around = await deck.core.environments.of(caller.env)
    reports = await deck.core.agents.reports(around, probe=command.probe, only=command.only)
    return deck.core.redactor.record(reports)


@handles
async def set_arguments(deck: Deck, command: api.SetArguments, caller: Caller) -> AgentReport:
    from splashdeck.services.agents.arguments import save_arguments

    path = (await deck.core.environments.of(caller.env)).config.path
    await asyncio.to_thread(save_arguments, path, command.id, command.arguments, command.seen, deck.core.redactor)
    return (await list_agents(deck, api.ListAgents(only=(command.id,)), caller))[0]


@handles
async def list_extensions(deck: Deck, command: api.ListExtensions, caller: Caller) -> Extensions:
    from splashdeck.services.agents.extensions import extensions_of

    project = next((project for project in deck.projects.all() if project.id == command.project), None)
    if command.project and project is None:
        raise usage(f"There is no project {command.project!r}.", "Choose another one.")
    if command.folder:
        project = await deck.projects.describe(command.folder, caller.env)
    around = await deck.core.environments.of(caller.env, command.project or "")
    agent = named(catalogue(around.config), command.id)
    if agent.takes_handover:
        from splashdeck.services.agents.own_extensions import listed

        return await asyncio.to_thread(listed, deck.core, around, Path(project.folder) if project else None)
    return await asyncio.to_thread(extensions_of, agent, {**around.env, **agent.env}, project, deck.core.redactor)


@handles
async def check_agent(deck: Deck, command: api.CheckAgent, caller: Caller) -> AgentReport:
    from splashdeck.services.agents.remembered import checked

    return await checked(deck.core, await deck.core.environments.of(caller.env), command.id, again=command.again)
