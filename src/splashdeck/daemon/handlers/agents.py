"""Carries out `api.commands.agents`."""

from splashdeck.api.commands import agents as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.agents import AgentReport


@handles
async def list_agents(deck: Deck, command: api.ListAgents, caller: Caller) -> tuple[AgentReport, ...]:
    if command.probe:
        deck.core.environments.ask_shells_again()
    around = await deck.core.environments.of(caller.env)
    reports = await deck.core.agents.reports(around, probe=command.probe, only=command.only)
    return deck.core.redactor.record(reports)
