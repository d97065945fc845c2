"""Carries out `api.commands.prompts`."""

from splashdeck.api.commands import prompts as api
from splashdeck.daemon.attachments import find_attachment
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.deck import Deck
from splashdeck.daemon.handlers import handles
from splashdeck.model.attachments import Attachment, Upload
from splashdeck.model.problems import usage
from splashdeck.model.turns import Turn
from splashdeck.services.sessions.queue import PAUSED
from splashdeck.system.redaction import MASK


@handles
async def prompt(deck: Deck, command: api.SendPrompt, caller: Caller) -> int | None:
    deck.tasks.require_unreserved(command.id)
    return await (await deck.sessions.open(command.id)).dispatch.send(command, caller.env)


@handles
async def turn(deck: Deck, command: api.RunTurn, caller: Caller) -> Turn:
    deck.tasks.require_unreserved(command.id)
    return await deck.sessions.run_turn(command, caller.env)


@handles
async def answer(deck: Deck, command: api.Answer, caller: Caller) -> None:
    (await deck.sessions.open(command.id)).approvals.answer(command.entry, command.choice)


@handles
async def answer_question(deck: Deck, command: api.AnswerQuestion, caller: Caller) -> None:
    (await deck.sessions.open(command.id)).questions.answer(command.entry, command.values)


@handles
async def keep_draft(deck: Deck, command: api.KeepDraft, caller: Caller) -> None:
    await (await deck.sessions.open(command.id)).record.update(draft=command.text)


@handles
async def list_prompts(deck: Deck, command: api.ListPrompts, caller: Caller) -> tuple[str, ...]:
    session = deck.sessions.find(command.id)
    others = [other.id for other in deck.sessions.all() if other.project == session.project]
    texts = await deck.core.store.prompts(session.id, others)
    # Sent again, a mask would take the secret's place unnoticed.
    return tuple(dict.fromkeys(text for text in texts if text.strip() and MASK not in text))


@handles
async def add_attachment(deck: Deck, command: api.AddAttachment, caller: Caller) -> Attachment:
    return await (await deck.sessions.open(command.id)).attachments.add(command.name, command.data)


@handles
async def get_attachment(deck: Deck, command: api.GetAttachment, caller: Caller) -> Upload:
    if (found := await find_attachment(deck, command.id)) is None:
        raise usage("There is no such attachment.", "Its session may have been deleted.")
    return Upload(found[0].name, found[1])


@handles
async def edit_queued(deck: Deck, command: api.EditQueued, caller: Caller) -> None:
    await (await deck.sessions.open(command.id)).queue.edit(command.prompt, command.text)


@handles
async def remove_queued(deck: Deck, command: api.RemoveQueued, caller: Caller) -> None:
    await (await deck.sessions.open(command.id)).queue.remove(command.prompt)


@handles
async def move_queued(deck: Deck, command: api.MoveQueued, caller: Caller) -> None:
    await (await deck.sessions.open(command.id)).queue.move(command.prompt, command.to)


@handles
async def send_queued(deck: Deck, command: api.SendQueued, caller: Caller) -> None:
    deck.tasks.require_unreserved(command.id)
    await (await deck.sessions.open(command.id)).dispatch.send_queued(command.prompt, command.if_busy, caller.env)


@handles
async def hold_queue(deck: Deck, command: api.HoldQueue, caller: Caller) -> None:
    conversation = await deck.sessions.open(command.id)
    if command.held:
        conversation.queue.hold(PAUSED)
    else:
        conversation.queue.release()
        conversation.dispatch.go_on()
