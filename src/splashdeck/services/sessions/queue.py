"""The stored prompts that wait for a session's turn to end."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from splashdeck.model.controls import Queue, QueuedPrompt
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.turns import checked_prompt
from splashdeck.services.sessions.record import SessionRecord
from splashdeck.store.store import Written
from splashdeck.system.redaction import MASK, Redactor

PAUSED = "You paused the queue."
MAX_QUEUED = 100
MAX_QUEUED_CHARS = 1_000_000


class PromptQueue:
    def __init__(self, record: SessionRecord, redactor: Redactor) -> None:
        self._record = record
        self._redactor = redactor
        self._unmasked: dict[str, str] = {}
        """Texts as they were typed. The stored ones are redacted."""
        self._sending: set[str] = set()
        self._storing: set[str] = set()
        self._urgent: set[str] = set()
        """Those that were put first. They keep their order among themselves."""
        self.hold("Splashdeck was restarted.")

    @property
    def prompts(self) -> tuple[QueuedPrompt, ...]:
        return self._record.controls.queue.prompts

    @property
    def held(self) -> str:
        return self._record.controls.queue.held

    @property
    def due(self) -> str | None:
        """The prompt to send when no turn is under way."""
        is_ready = self.prompts and not (self.held or self._sending or self.prompts[0].id in self._storing)
        return self.prompts[0].id if is_ready else None

    @property
    def is_flowing(self) -> bool:
        return bool(self.prompts) and not self.held

    def hold(self, why: str) -> None:
        """The first reason stays, unless that is only a pause, which a face may lift by itself."""
        if self.prompts and self.held in ("", PAUSED):
            self._save(self.prompts, why)

    def release(self) -> None:
        if self.held:
            self._save(self.prompts, "")

    async def add(self, prompt: QueuedPrompt, *, first: bool = False) -> None:
        """One that cannot be stored is taken out again: its user is told so, and will send it anew."""
        if len(self.prompts) >= MAX_QUEUED:
            raise usage(f"The queue holds {MAX_QUEUED} prompts at most.", "Remove one, or wait for the next to go.")
        prompt = self._as_stored(prompt)
        ahead = list(takewhile(lambda other: not first or other.id in self._urgent, self.prompts))
        if first:
            self._urgent.add(prompt.id)
        self._storing.add(prompt.id)
        try:
            await self._save((*ahead, prompt, *self.prompts[len(ahead) :]), self.held)
        except DeckError:
            self.sent(prompt.id)
            raise
        finally:
            self._storing.discard(prompt.id)

    def edit(self, id: str, text: str) -> Written:
        prompt = self._waiting(id)
        checked_prompt(text, attached=bool(prompt.attachments))
        if prompt.masked and MASK in text:
            raise usage(f"{MASK} stands for a secret, and would be sent as it is.", "Type the secret in its place.")
        edited = self._as_stored(replace(prompt, text=text))
        return self._save([edited if other is prompt else other for other in self.prompts], self.held)

    def move(self, id: str, to: int) -> Written:
        prompt = self._waiting(id)
        others = [other for other in self.prompts if other is not prompt]
        return self._save([*others[:to], prompt, *others[to:]], self.held)

    def remove(self, id: str) -> Written:
        return self.sent(self._waiting(id).id)

    @contextlib.contextmanager
    def sending(self, id: str) -> Iterator[QueuedPrompt]:
        """The prompt as it was typed. It stays in the queue, where nothing can change it, until it is taken or sent."""
        prompt = self._waiting(id)
        if prompt.masked and id not in self._unmasked:
            raise usage("A queued prompt held a secret, which was not stored.", "Edit it, and type the secret again.")
        self._sending.add(id)
        try:
            yield replace(prompt, text=self._unmasked.get(id, prompt.text))
        finally:
            self._sending.discard(id)

    async def take(self, id: str) -> None:
        """Just before it is sent. If that cannot be stored, it is not sent, and stays."""
        place, prompt = next((place, prompt) for place, prompt in enumerate(self.prompts) if prompt.id == id)
        try:
            await self._save([other for other in self.prompts if other is not prompt], self.held)
        except DeckError:
            self._save((*self.prompts[:place], prompt, *self.prompts[place:]), self.held)
            raise
        self._unmasked.pop(id, None)
        self._urgent.discard(id)

    def sent(self, id: str) -> Written:
        self._unmasked.pop(id, None)
        self._urgent.discard(id)
        return self._save([prompt for prompt in self.prompts if prompt.id != id], self.held)

    def _waiting(self, id: str) -> QueuedPrompt:
        prompt = next((prompt for prompt in self.prompts if prompt.id == id), None)
        if prompt is None or id in self._sending:
            raise usage("That prompt is no longer in the queue.", "It has been sent or removed.")
        return prompt

    def _as_stored(self, prompt: QueuedPrompt) -> QueuedPrompt:
        if (
            len(prompt.text) + sum(len(other.text) for other in self.prompts if other.id != prompt.id)
            > MAX_QUEUED_CHARS
        ):
            raise usage(f"The queue holds {MAX_QUEUED_CHARS:,} characters at most.", "Attach long text as a file.")
        self._unmasked[prompt.id], shown = prompt.text, self._redactor.text(prompt.text)
        return replace(prompt, text=shown, masked=shown != prompt.text)

    def _save(self, prompts: Sequence[QueuedPrompt], held: str) -> Written:
        return self._record.update_queue(Queue(tuple(prompts), held if prompts else ""))
