"""Carries out `api.commands.rewind`."""

from splashdeck.api.commands import rewind as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.rewinds import Point, RewindPreview, Rewound


@handles
async def points(deck: Deck, command: api.ListPoints, caller: Caller) -> tuple[Point, ...]:
    return await deck.rewinds.points(command.id)


@handles
async def preview(deck: Deck, command: api.PreviewRewind, caller: Caller) -> RewindPreview:
    return await deck.rewinds.outlook.preview(command, caller.env)


@handles
async def apply(deck: Deck, command: api.ApplyRewind, caller: Caller) -> Rewound:
    return await deck.rewinds.apply(command, caller.env)
