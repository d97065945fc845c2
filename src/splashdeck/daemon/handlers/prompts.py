"""Carries out `api.commands.prompts`."""

from splashdeck.api.commands import prompts as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.turns import Turn


@handles
async def prompt(deck: Deck, command: api.SendPrompt, caller: Caller) -> int:
    deck.tasks.require_unreserved(command.id)
    entry, _ = await (await deck.sessions.open(command.id)).prompt(command.text, command.policy, caller.env)
    return entry


@handles
async def turn(deck: Deck, command: api.RunTurn, caller: Caller) -> Turn:
    deck.tasks.require_unreserved(command.id)
    return await deck.sessions.run_turn(command, caller.env)


@handles
async def answer(deck: Deck, command: api.Answer, caller: Caller) -> None:
    (await deck.sessions.open(command.id)).approvals.answer(command.entry, command.choice)
