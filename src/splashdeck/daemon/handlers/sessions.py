"""Carries out `api.commands.sessions`."""

from splashdeck.api.commands import sessions as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.controls import Controls
from splashdeck.model.history import PREVIEW_PREFIX
from splashdeck.model.sessions import Session
from splashdeck.model.transcript import Entry, Page


@handles
async def list_sessions(deck: Deck, command: api.ListSessions, caller: Caller) -> tuple[Session, ...]:
    return deck.library.allowed(command.filter)


@handles
async def create_session(deck: Deck, command: api.CreateSession, caller: Caller) -> Session:
    return await deck.sessions.create(command, caller.env)


@handles
async def prepare(deck: Deck, command: api.Prepare, caller: Caller) -> Session:
    deck.tasks.require_unreserved(command.id)
    return await deck.sessions.prepare(command.id, caller.env, skip=command.skip)


@handles
async def get_session(deck: Deck, command: api.GetSession, caller: Caller) -> Session:
    return deck.sessions.find(command.id)


@handles
async def watch(deck: Deck, command: api.WatchSession, caller: Caller) -> api.SessionView:
    view = await deck.sessions.view(command.id)
    record = deck.sessions.records[view.session.id]

    def left() -> None:
        record.watchers -= 1

    record.watchers += 1
    # Nothing yields between the page and the reply, so the next patch follows both.
    caller.subscribe("session", view.session.id, left)
    return view


@handles
async def unwatch(deck: Deck, command: api.UnwatchSession, caller: Caller) -> None:
    caller.unsubscribe("session", deck.sessions.find(command.id).id)


@handles
async def page(deck: Deck, command: api.GetPage, caller: Caller) -> Page:
    if command.id.startswith(PREVIEW_PREFIX):
        return deck.history.previews.page(command.id, command.before)
    return await deck.sessions.page(command.id, command.before)


@handles
async def entry(deck: Deck, command: api.GetEntry, caller: Caller) -> Entry:
    if command.id.startswith(PREVIEW_PREFIX):
        return deck.history.previews.entry(command.id, command.entry)
    return await deck.sessions.entry(command.id, command.entry)


@handles
async def diagnostics(deck: Deck, command: api.GetDiagnostics, caller: Caller) -> str:
    return (await deck.sessions.open(command.id)).link.diagnostics()


@handles
async def connect(deck: Deck, command: api.Connect, caller: Caller) -> Session:
    conversation = await deck.sessions.open(command.id)
    await conversation.link.connect(caller.env, fresh=command.fresh)
    if conversation.record.session.state == "failed":
        conversation.record.update(state="idle", problem=None)
    return conversation.record.session


@handles
async def disconnect(deck: Deck, command: api.Disconnect, caller: Caller) -> Session:
    conversation = await deck.sessions.open(command.id)
    conversation.require_idle()
    await conversation.disconnect()
    return conversation.record.session


@handles
async def set_option(deck: Deck, command: api.SetOption, caller: Caller) -> Controls:
    return await deck.sessions.set_option(command.id, command.option, command.value, caller.env)
