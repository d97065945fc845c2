"""Carries out `api.commands.races`."""

from splashdeck.api.commands import races as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.races import Race


@handles
async def create_race(deck: Deck, command: api.CreateRace, caller: Caller) -> Race:
    return await deck.races.create(command, caller.env)


@handles
async def get_race(deck: Deck, command: api.GetRace, caller: Caller) -> Race:
    return await deck.races.get(command.id, wait=command.wait)


@handles
async def pick(deck: Deck, command: api.Pick, caller: Caller) -> Race:
    return await deck.races.pick(command.id)
