"""Carries out `api.commands.board`."""

from splashdeck.api.commands import board as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.board import Column, board


@handles
async def get_board(deck: Deck, command: api.GetBoard, caller: Caller) -> tuple[Column, ...]:
    sessions = {one.id: one for one in deck.sessions.all() if command.project in (None, one.project)}
    tasks = [task for task in deck.tasks.book.all() if task.session in sessions]
    return board(tasks, deck.races.all(), sessions, command.most)
