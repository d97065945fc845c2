"""Carries out `api.commands.log`."""

from splashdeck.api.commands import log as api
from splashdeck.api.events import Logged
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.frames import Frame


@handles
async def watch(deck: Deck, command: api.WatchLog, caller: Caller) -> tuple[Frame, ...]:
    conversation = await deck.sessions.open(command.id)
    id = conversation.record.session.id

    def send(frames: tuple[Frame, ...]) -> None:
        caller.send(Logged(id, frames))

    frames = conversation.log.watch(send)
    caller.subscribe("log", id, lambda: conversation.log.unwatch(send))
    return frames


@handles
async def unwatch(deck: Deck, command: api.UnwatchLog, caller: Caller) -> None:
    caller.unsubscribe("log", deck.sessions.find(command.id).id)
