"""Carries out `api.commands.changes`."""

import asyncio

from splashdeck.api.commands import changes as api
from splashdeck.api.commands.prompts import SendPrompt
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.daemon.handlers.prompts import prompt
from splashdeck.model.diffs import Changes, FileView, Revert
from splashdeck.services.changes.comments import places_of, review_message
from splashdeck.services.changes.file_views import clipped, context_of, find_change, view_of
from splashdeck.services.workspace import Workspace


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


@handles
async def revert(deck: Deck, command: api.RevertFile, caller: Caller) -> Revert:
    deck.tasks.require_unreserved(command.id)
    return deck.core.redactor.record(await deck.reverts.revert(command, caller.env))


@handles
async def reverts(deck: Deck, command: api.ListReverts, caller: Caller) -> tuple[Revert, ...]:
    return deck.core.redactor.record(await deck.reverts.all(command.id))


@handles
async def undo_revert(deck: Deck, command: api.UndoRevert, caller: Caller) -> None:
    deck.tasks.require_unreserved(command.id)
    await deck.reverts.undo(command.id, command.revert, caller.env)


@handles
async def locate_comments(deck: Deck, command: api.LocateComments, caller: Caller) -> tuple[int | None, ...]:
    return await places_of(await Workspace.of(deck.core, deck.sessions.find(command.id), caller.env), command.comments)


@handles
async def send_comments(deck: Deck, command: api.SendComments, caller: Caller) -> int | None:
    workspace = await Workspace.of(deck.core, deck.sessions.find(command.id), caller.env)
    text = await review_message(workspace, command.comments, command.note)
    return await prompt(deck, SendPrompt(command.id, text, if_busy="queue"), caller)
