"""Carries out `api.commands.attention`."""

from splashdeck.api.commands import attention as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.sessions import Session


@handles
async def list_attention(deck: Deck, command: api.ListAttention, caller: Caller) -> tuple[Session, ...]:
    if pulls := deck.watch_pulls():
        await pulls.tracking.caught_up()
    waiting = [(session.attention.since, session) for session in deck.sessions.all() if session.attention]
    return tuple(session for _, session in sorted(waiting, key=lambda pair: pair[0]))


@handles
async def dismiss(deck: Deck, command: api.Dismiss, caller: Caller) -> Session:
    record = deck.sessions.record(command.id)
    await record.dismiss(command.since)
    return record.session


@handles
async def attend(deck: Deck, command: api.Attend, caller: Caller) -> None:
    record = deck.sessions.record(command.id)

    def leave() -> None:
        record.attendants -= 1

    record.attendants += 1
    caller.subscribe("attending", record.session.id, leave)
