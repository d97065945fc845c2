"""Carries out `api.commands.history`."""

import asyncio
import contextlib
from collections.abc import Iterator

from splashdeck.api.commands import history as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.base import new_id
from splashdeck.model.sessions import Session
from splashdeck.services.history.visits import Visitor


@contextlib.contextmanager
def _visitor(caller: Caller) -> Iterator[Visitor]:
    id, gone = new_id(), asyncio.Event()
    caller.subscribe("visit", id, gone.set)
    try:
        yield Visitor(caller.env, gone)
    finally:
        caller.unsubscribe("visit", id)


@handles
async def list_history(deck: Deck, command: api.ListHistory, caller: Caller) -> api.HistoryListing:
    with _visitor(caller) as visitor:
        return await deck.history.listings.list(command, visitor)


@handles
async def preview(deck: Deck, command: api.PreviewHistory, caller: Caller) -> api.Preview:
    with _visitor(caller) as visitor:
        return await deck.history.preview(command, visitor)


@handles
async def keep(deck: Deck, command: api.KeepPreview, caller: Caller) -> api.Synced:
    return await deck.history.keep(command.preview, caller.env)


@handles
async def refresh(deck: Deck, command: api.RefreshHistory, caller: Caller) -> api.Synced:
    deck.tasks.require_unreserved(command.id)
    with _visitor(caller) as visitor:
        return await deck.history.copies.refresh(command.id, visitor)


@handles
async def check(deck: Deck, command: api.CheckHistory, caller: Caller) -> Session:
    with _visitor(caller) as visitor:
        return await deck.history.copies.check(command.id, visitor)


@handles
async def delete(deck: Deck, command: api.DeleteHistory, caller: Caller) -> Session:
    deck.tasks.require_unreserved(command.id)
    # Once the agent has been asked, its answer must be recorded, whether or not the client stays.
    return await deck.history.copies.delete(command.id, command.conversation, Visitor(caller.env))
