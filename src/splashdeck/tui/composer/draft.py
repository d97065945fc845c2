"""What the user has written for one session, until the daemon has it. It outlasts the session's screen."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from splashdeck.api.commands.prompts import AddAttachment, SendPrompt
from splashdeck.model.attachments import MAX_ATTACHMENTS, Attachment
from splashdeck.model.problems import usage
from splashdeck.tui.app import DeckApp
from splashdeck.tui.composer.history import History
from splashdeck.tui.composer.images import LEAVE_OUT, Image, read_image
from splashdeck.tui.composer.pastes import Pastes

Delivery = Literal["queue", "steer", "interrupt"]


class Outgoing(NamedTuple):
    written: str
    text: str
    images: tuple[Image, ...]
    carried: tuple[Attachment, ...]
    delivery: Delivery


class Draft:
    def __init__(self, deck: DeckApp, session: str) -> None:
        self._texts, self._link, self._session = deck.drafts, deck.link, session
        self.history = History()
        self.pastes = Pastes()
        self.wanted: dict[Path, bool] = {}
        """Whether to attach an image, where the way that its path is written does not decide."""
        self.carried: tuple[Attachment, ...] = ()
        """Those of a prompt that was taken back, which the daemon has already."""
        self.outbox: list[Outgoing] = []
        """Entered, and not yet accepted. The field is free meanwhile, since an agent may take seconds to start."""
        self.offered = ""
        """The session's undelivered prompt, once it has been put in the field."""
        self.on_change: Callable[[], None] = lambda: None

    @property
    def text(self) -> str:
        """What the field holds. The application's draft has the outbox before it, so that it counts as unsent."""
        return self._texts.get(self._session, "").removeprefix(self._ahead)

    @text.setter
    def text(self, text: str) -> None:
        self._texts[self._session] = self._ahead + text

    @property
    def _ahead(self) -> str:
        return "".join(f"{prompt.written}\n\n" for prompt in self.outbox)

    def post(self, prompt: Outgoing) -> None:
        """The text moves to the outbox."""
        self.outbox.append(prompt)
        self.text, self.carried = "", ()

    def wants(self, image: Image) -> bool:
        return image.size is not None and self.wanted.get(image.path, image.explicit)

    def as_prompt(self, given: str) -> str:
        """What the daemon gave. A host's must be no command, since some of those read files here."""
        return f" {given}" if self._link.remote and given.startswith("/") else given

    def put_back(self, *texts: str) -> None:
        """Ahead of whatever has been written since."""
        self.text = "\n\n".join(text for text in (*texts, self.text) if text)
        self.on_change()

    async def deliver(self) -> None:
        """Empties the outbox, in order. After a failure all of it is the draft again, and nothing is resent."""
        try:
            while self.outbox:
                await self._send(self.outbox[0])
                text = self.text
                self.history.remember(self.outbox.pop(0).written)
                self.text = text
                if not (self.text or self.outbox):
                    self.wanted.clear()
                self.on_change()
        except Exception:
            failed, text, self.outbox = self.outbox, self.text, []
            self.text = text
            self.carried += tuple(one for prompt in failed for one in prompt.carried)
            self.put_back(*(prompt.written for prompt in failed))
            raise

    async def _send(self, prompt: Outgoing) -> None:
        if len(prompt.images) > MAX_ATTACHMENTS:
            raise usage(f"A prompt takes up to {MAX_ATTACHMENTS} images, and this has {len(prompt.images)}.", LEAVE_OUT)
        contents = [(image.path.name, await asyncio.to_thread(read_image, image)) for image in prompt.images]
        ids = [(await self._link.call(AddAttachment(self._session, *content))).id for content in contents]
        ids += [attachment.id for attachment in prompt.carried]
        await self._link.call(SendPrompt(self._session, prompt.text, attachments=tuple(ids), if_busy=prompt.delivery))


_drafts: WeakKeyDictionary[DeckApp, dict[str, Draft]] = WeakKeyDictionary()


def draft_of(deck: DeckApp, session: str) -> Draft:
    return _drafts.setdefault(deck, {}).setdefault(session, Draft(deck, session))
