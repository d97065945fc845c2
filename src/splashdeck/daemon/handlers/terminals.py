"""Carries out `api.commands.terminals`. Input keeps its order because its handler never waits."""

from splashdeck.api.commands import terminals as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.terminals import Terminal


@handles
async def list_terminals(deck: Deck, command: api.ListTerminals, caller: Caller) -> tuple[Terminal, ...]:
    return deck.terminals.all()


@handles
async def open_terminal(deck: Deck, command: api.OpenTerminal, caller: Caller) -> Terminal:
    return await deck.terminals.open(command.session, command.size, caller.env)


@handles
async def close_terminal(deck: Deck, command: api.CloseTerminal, caller: Caller) -> tuple[str, ...]:
    return await deck.terminals.end(command.id, force=command.force)


@handles
async def attach(deck: Deck, command: api.AttachTerminal, caller: Caller) -> None:
    shell = deck.terminals.find(command.id)
    caller.unsubscribe("terminal", command.id)
    shell.attach(caller, caller.send, command.size, command.since)
    caller.subscribe("terminal", command.id, lambda: shell.detach(caller))


@handles
async def detach(deck: Deck, command: api.DetachTerminal, caller: Caller) -> None:
    caller.unsubscribe("terminal", command.id)


@handles
async def drawn(deck: Deck, command: api.ReportDrawn, caller: Caller) -> None:
    deck.terminals.find(command.id).drew(caller, command.end)


@handles
async def write(deck: Deck, command: api.WriteTerminal, caller: Caller) -> None:
    data = command.text.encode("latin-1" if command.binary else "utf-8", errors="replace")
    deck.terminals.find(command.id).write(caller, data)


@handles
async def resize(deck: Deck, command: api.ResizeTerminal, caller: Caller) -> None:
    deck.terminals.find(command.id).resize(caller, command.size)
