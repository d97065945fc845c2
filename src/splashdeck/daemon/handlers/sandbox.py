"""Carries out `api.commands.sandbox`."""

from splashdeck.api.commands import sandbox as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.sandbox import SandboxPolicy
from splashdeck.services.sandbox.policy import policy_of


@handles
async def policy(deck: Deck, command: api.GetSandboxPolicy, caller: Caller) -> SandboxPolicy:
    around = await deck.core.environments.of(caller.env)
    return deck.core.redactor.record(await policy_of(around, deck.core.data, command.agents))
