"""Carries out `api.commands.forks`."""

from splashdeck.api.commands import forks as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles


@handles
async def fork(deck: Deck, command: api.ForkSession, caller: Caller) -> api.Forked:
    return await deck.forks.fork(command, caller.env)
