"""Carries out `api.commands.board`."""

from splashdeck.api.commands import board as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.daemon.scopes import shows_task
from splashdeck.model.abridging import abridged
from splashdeck.model.board import Column, board
from splashdeck.model.overview import Overview, overview


@handles
async def get_board(deck: Deck, command: api.GetBoard, caller: Caller) -> tuple[Column, ...]:
    sessions = {id: record.session for id, record in deck.sessions.records.items()}
    tasks = deck.tasks.book.headings
    if command.project is not None:
        tasks = {id: one for id, one in tasks.items() if sessions[one.session].project == command.project}
    return board(tasks, deck.tasks.book.__getitem__, deck.races.all(), sessions, command.most)


@handles
async def get_overview(deck: Deck, command: api.GetOverview, caller: Caller) -> Overview:
    book = deck.tasks.book
    shown = [one for one in book.headings.values() if shows_task(deck, one.id, caller)]
    return overview(shown, lambda id: abridged(book[id]))
