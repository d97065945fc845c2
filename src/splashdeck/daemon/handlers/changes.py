"""Carries out `api.commands.changes`."""

import asyncio

from splashdeck.api.commands import changes as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.diffs import Changes, FileView
from splashdeck.services.file_views import clipped, context_of, find_change, view_of


@handles
async def changes(deck: Deck, command: api.GetChanges, caller: Caller) -> Changes:
    changes, redactor = await deck.reports.changes(command, caller.env), deck.core.redactor
    return await asyncio.to_thread(lambda: redactor.record(changes) if command.whole else clipped(changes, redactor))


@handles
async def file_diff(deck: Deck, command: api.GetFileDiff, caller: Caller) -> FileView:
    git, redactor = await deck.reports.git(command.id, caller.env), deck.core.redactor
    change = await find_change(git, redactor, command.base, command.tree, command.path, command.old_path)
    return await view_of(git, redactor, command.base, command.tree, change, whole=command.whole)


@handles
async def context(deck: Deck, command: api.GetContext, caller: Caller) -> str:
    git, redactor = await deck.reports.git(command.id, caller.env), deck.core.redactor
    change = await find_change(git, redactor, command.base, command.tree, command.path, None)
    return await context_of(git, redactor, change, command.start, command.count)
