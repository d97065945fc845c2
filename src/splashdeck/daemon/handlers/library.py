"""Carries out `api.commands.library`."""

from msgspec.structs import replace

from splashdeck.api.commands import library as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.daemon.standings import standings_of
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import session_status


@handles
async def search(deck: Deck, command: api.Search, caller: Caller) -> api.Findings:
    findings = await deck.library.search(command)
    book = deck.tasks.book
    found = (
        replace(one, status=session_status(one.session, book.get(one.session.task or ""))) for one in findings.found
    )
    return replace(findings, found=tuple(found))


@handles
async def shelf(deck: Deck, command: api.GetShelf, caller: Caller) -> api.Shelf:
    while True:
        found = deck.library.shelf(command, deck.tasks.book, deck.plans.book.all())
        # After a wait it is made again, or it could be older than an event that went out meanwhile.
        if not await deck.tasks.book.recall_all(found.tasks):
            return replace(found, standings=standings_of(deck, found.sessions, found.tasks, found.plans))


@handles
async def rename(deck: Deck, command: api.Rename, caller: Caller) -> Session:
    return await deck.library.rename(command.id, command.title)


@handles
async def pin(deck: Deck, command: api.Pin, caller: Caller) -> Session:
    return await deck.library.pin(command.id, pinned=command.pinned)


@handles
async def export(deck: Deck, command: api.ExportSession, caller: Caller) -> api.Export:
    return await deck.library.export(command.id, command.format)
