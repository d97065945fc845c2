"""Carries out `api.commands.handoff`."""

from splashdeck.api.commands import handoff as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.sessions import Session
from splashdeck.model.turns import Turn


@handles
async def brief(deck: Deck, command: api.GetBrief, caller: Caller) -> str:
    return await deck.handoffs.brief(command.id, caller.env)


@handles
async def hand_off(deck: Deck, command: api.HandOff, caller: Caller) -> Session:
    return await deck.handoffs.start(command, caller.env)


@handles
async def open_handoff(deck: Deck, command: api.OpenHandoff, caller: Caller) -> Session:
    return await deck.handoffs.open(command.id, command.agent, caller.env)


@handles
async def run_handoff(deck: Deck, command: api.RunHandoff, caller: Caller) -> Turn | None:
    return await deck.handoffs.run(command, caller.env)


@handles
async def resume(deck: Deck, command: api.ScheduleResume, caller: Caller) -> Session:
    return await deck.resumes.schedule(command.id, command.at, caller.env)


@handles
async def cancel_resume(deck: Deck, command: api.CancelResume, caller: Caller) -> bool:
    return await deck.resumes.cancel(command.id)
