"""Carries out `api.commands.hosts`."""

from splashdeck.api.commands import hosts as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.hosts import Remote


@handles
async def list_hosts(deck: Deck, command: api.ListHosts, caller: Caller) -> tuple[Remote, ...]:
    return ()
