"""Carries out `api.commands.files`."""

from splashdeck.api.commands import files as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.problems import Problem


@handles
async def list_files(deck: Deck, command: api.ListFiles, caller: Caller) -> api.Listing:
    return await deck.files.listing(command.id, command.path, caller.env)


@handles
async def read(deck: Deck, command: api.ReadFile, caller: Caller) -> api.FileContent:
    return await deck.files.read(command.id, command.path)


@handles
async def find(deck: Deck, command: api.FindFiles, caller: Caller) -> tuple[str, ...]:
    return await deck.files.find(command.id, command.query, command.limit, caller.env)


@handles
async def image(deck: Deck, command: api.ReadImage, caller: Caller) -> str:
    return await deck.files.image(command.id, command.path)


@handles
async def watch(deck: Deck, command: api.WatchFiles, caller: Caller) -> Problem | None:
    id = deck.sessions.find(command.id).id
    caller.subscribe("files", id, deck.files.watch(id, caller.send, caller.env))
    return await deck.files.blind_spot(id)


@handles
async def unwatch(deck: Deck, command: api.UnwatchFiles, caller: Caller) -> None:
    caller.unsubscribe("files", deck.sessions.find(command.id).id)
