"""How the user's prompt reaches the agent: as a turn now, from the queue later, or into the turn under way."""

from __future__ import annotations

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Literal

from splashdeck.api.commands.prompts import SendPrompt
from splashdeck.model.base import new_id
from splashdeck.model.controls import QueuedPrompt
from splashdeck.model.loan_rules import require_not_lent
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.turns import checked_prompt
from splashdeck.services.surroundings import CallerEnv
from splashdeck.services.workspace import require_active
from splashdeck.system.background import Background

if TYPE_CHECKING:
    from splashdeck.services.sessions.conversation import Conversation


class Dispatch:
    def __init__(self, conversation: Conversation, background: Background) -> None:
        self._conversation = conversation
        self._queue = conversation.queue
        self._background = background
        self._arrivals = asyncio.Lock()

    async def send(self, command: SendPrompt, caller: CallerEnv) -> int | None:
        """The prompt's entry, or None if it waits in the queue."""
        checked_prompt(command.text, attached=bool(command.attachments))
        require_active(self._conversation.record.session)
        require_not_lent(self._conversation.record.session)
        # Looking attachments up takes a moment, in which a later prompt must not overtake this one.
        async with self._arrivals:
            attachments = await self._conversation.attachments.named(command.attachments)
        prompt, busy = QueuedPrompt(new_id(), command.text, attachments, command.policy), self._conversation.in_turn
        if command.if_busy == "queue" and (busy or self._queue.is_flowing):
            await self._enqueue(prompt)
            return None
        if busy and command.if_busy == "steer":
            if entry := await self._steer(prompt):
                return entry
            if self._conversation.in_turn:
                await self._enqueue(prompt, first=True)
                return None
        return await self._start(prompt, caller, interrupt=command.if_busy == "interrupt")

    async def send_queued(self, id: str, if_busy: Literal["steer", "interrupt"], caller: CallerEnv) -> None:
        with self._queue.sending(id) as prompt:
            if if_busy == "interrupt" or not self._conversation.in_turn:
                await self._start(prompt, caller, interrupt=True, on_stored=functools.partial(self._queue.take, id))
                return
            try:
                if steered := await self._steer(prompt):
                    await self._queue.sent(id)
            except DeckError as error:
                # The agent may have it after all, so only the user can send it again.
                self._queue.hold(error.problem.message)
                raise
        if not steered:
            await self._queue.move(id, 0)
        self.go_on()

    def go_on(self) -> None:
        """Send the next queued prompt, if it is time."""
        if self._queue.due:
            self._background.start(self._send_next())

    async def _enqueue(self, prompt: QueuedPrompt, *, first: bool = False) -> None:
        try:
            await self._queue.add(prompt, first=first)
        finally:
            self.go_on()

    async def _send_next(self) -> None:
        if (id := self._queue.due) and not self._conversation.in_turn:
            try:
                with self._queue.sending(id) as prompt:
                    await self._start(prompt, None, on_stored=functools.partial(self._queue.take, id))
            except DeckError as error:
                self._queue.hold(f"{error.problem.message} {error.problem.hint}".strip())

    async def _steer(self, prompt: QueuedPrompt) -> int | None:
        record = self._conversation.record
        if self._conversation.link.engine and not record.controls.abilities.steering:
            raise usage(f"{record.session.agent_name} cannot be steered in a turn.", "Queue the prompt, or interrupt.")
        return await self._conversation.steer(prompt.text, prompt.attachments)

    async def _start(
        self,
        prompt: QueuedPrompt,
        caller: CallerEnv,
        *,
        interrupt: bool = False,
        on_stored: Callable[[], Awaitable[None]] | None = None,
    ) -> int:
        flowing = not self._queue.held
        if interrupted := interrupt and self._conversation.in_turn:
            await self._conversation.stop()
        entry, _ = await self._conversation.prompt(
            prompt.text, prompt.policy, caller, attachments=prompt.attachments, on_stored=on_stored
        )
        if interrupted and flowing:
            self._queue.release()
        return entry
