"""Carries out `api.commands.changes`."""

from splashdeck.api.commands import changes as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.diffs import Changes
from splashdeck.services.workspace import clipped


@handles
async def changes(deck: Deck, command: api.GetChanges, caller: Caller) -> Changes:
    changes = await deck.reports.changes(command.id, caller.env)
    return deck.core.redactor.record(changes if command.whole else clipped(changes))
