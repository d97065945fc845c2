"""Where a prompt is written and sent."""

import contextlib
import os
from pathlib import Path
from typing import Self

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.events import Key
from textual.widget import Widget
from textual.widgets import Static

from splashdeck.api.commands.prompts import ListPrompts
from splashdeck.model.problems import DeckError
from splashdeck.model.prompts import is_command
from splashdeck.model.transcript import Message
from splashdeck.tui.app import DeckApp
from splashdeck.tui.composer.completion import draw_suggestions
from splashdeck.tui.composer.draft import Delivery, Outgoing, draft_of
from splashdeck.tui.composer.field import TextField
from splashdeck.tui.composer.images import Image, images_in, only_paths
from splashdeck.tui.composer.notes import Notes, draw_images, draw_waiting
from splashdeck.tui.composer.suggesting import Suggesting
from splashdeck.tui.slash import COMMANDS, Slash
from splashdeck.tui.text import line
from splashdeck.tui.watched import Aspect, Watched

_QUEUE_ROWS = 3


class Composer(Widget):
    DEFAULT_CSS = """
    Composer { height: auto; }
    Composer > Notes { padding: 0 1; }
    Composer > Horizontal { height: auto; padding: 0 1; border-top: solid $border-blurred; }
    Composer #mark { width: 2; text-style: dim; }
    Composer #mark.-focused { color: ansi_cyan; text-style: bold; }
    """

    def __init__(self, deck: DeckApp, watched: Watched) -> None:
        super().__init__()
        self._deck, self._watched = deck, watched
        self._draft = draft_of(deck, watched.id)
        self.field = TextField(self._takes, self._changed, self._draft.pastes)
        self._suggesting = Suggesting(self.field, watched, self._draw)
        self._above, self._below, self._mark = Notes(), Notes(), Static("❯", id="mark")
        self._images: list[Image] = []
        self._doubted = ""
        """A text that looks like a command and is none. A second Enter sends it."""

    def compose(self) -> ComposeResult:
        yield from (self._above, Horizontal(self._mark, self.field), self._below)

    def on_mount(self) -> None:
        self._draft.on_change = self._take_draft
        self._watched.listeners.append(self._on_watched)
        self.watch(self.field, "has_focus", self._on_field_focus)
        self._take_draft()
        self._on_watched("session")
        self.screen.set_focus(self.field)

    def on_unmount(self) -> None:
        self._watched.listeners.remove(self._on_watched)
        if self._draft.on_change == self._take_draft:
            self._draft.on_change = lambda: None

    def focus(self, scroll_visible: bool = True) -> Self:
        self.screen.set_focus(self.field, scroll_visible)
        return self

    @property
    def text(self) -> str:
        return self._draft.text

    def set_draft(self, text: str) -> None:
        """What it replaces is one Up away."""
        replaced = self.text
        self._draft.history.remember(self._draft.history.restart())
        self._draft.history.remember(replaced)
        self._fill(text, is_own=True)

    def send(self, text: str) -> None:
        """As if it had been typed."""
        self.set_draft(text)
        self._enter("queue")

    def take_back(self, message: Message) -> None:
        """A prompt to be written anew. It follows any draft, with its attachments."""
        self._draft.carried = tuple(dict.fromkeys((*self._draft.carried, *message.attachments)))
        # Its images come from the daemon, as they were then.
        self._draft.wanted |= {image.path: False for image in self._images_in(message.text)}
        texts = (self.text,) if message.text in self.text else (self.text, self._draft.as_prompt(message.text))
        self._fill("\n\n".join(filter(None, texts)))

    async def edit(self) -> None:
        from splashdeck.tui.composer.editor import edit_text

        self.set_draft(await edit_text(self._deck, self.text))
        self.focus()

    # Keys

    def _takes(self, event: Key) -> bool:
        if self._suggesting.takes(event.key):
            return True
        field = self.field
        match event.key:
            case "enter":
                self._enter("queue")
            case "alt+enter" | "ctrl+enter":
                self._enter(self._urgent)
            case "ctrl+shift+enter":
                self._enter("interrupt")
            case "up" if field.navigator.is_first_wrapped_line(field.cursor_location):
                self._walk(1)
            case "down" if field.navigator.is_last_wrapped_line(field.cursor_location):
                self._walk(-1)
            case "ctrl+g":
                self._deck.attempt(self.edit())
            case "ctrl+p":
                attach = not (self._draft.carried or any(map(self._draft.wants, self._images)))
                self._draft.carried = ()
                self._draft.wanted |= {image.path: attach for image in self._images}
            case "tab" | "shift+tab":
                self._deck.here.requests.enter()
            case _:
                return False
        return True

    @property
    def _urgent(self) -> Delivery:
        """How a prompt goes ahead of the queue."""
        joinable = self._watched.session.state in ("working", "waiting")
        if not self._watched.controls.abilities.steering:
            return "interrupt" if joinable else "queue"
        return "steer" if joinable else "queue"

    def _enter(self, delivery: Delivery) -> None:
        draft, written = self._draft, self.text
        if not (written.strip() or draft.carried):
            return
        self._deck.messages.clear()
        # A space before it makes anything a plain prompt.
        name = written.split(maxsplit=1)[0][1:] if written.startswith("/") and is_command(written) else None
        if name in COMMANDS:
            self._fill(draft.history.restart())
            draft.history.remember(written)
            self._deck.attempt(self._run(COMMANDS[name], written))
            return
        agents = {command.name for command in self._watched.controls.commands}
        if name and name not in agents and written != self._doubted and not os.path.lexists(f"/{name}"):
            self._doubted = written
            return
        text = written[1:] if written.startswith("//") and is_command(written[1:]) else written
        draft.post(Outgoing(written, text, tuple(filter(draft.wants, self._images)), draft.carried, delivery))
        self._fill(draft.history.restart())
        if len(draft.outbox) == 1:
            self._deck.attempt(draft.deliver())
        self._deck.here.transcript.to_latest()
        self._deck.here.requests.invite()

    async def _run(self, command: Slash, written: str) -> None:
        argument = written[len(command.name) + 1 :].strip()
        try:
            await command.run(self._deck, argument)
        except DeckError:
            if argument and not self.text:
                self._draft.put_back(written)
            raise

    def _walk(self, by: int) -> None:
        if by > 0 and not self._draft.history.loaded:
            self.run_worker(self._begin_walk())
        elif (text := self._draft.history.step(by, self.text)) is not None:
            self._fill(text)

    async def _begin_walk(self) -> None:
        text, prompts = self.text, [self._watched.session.draft]
        with contextlib.suppress(DeckError):  # What was written here can be recalled without the daemon.
            prompts += await self._deck.call(ListPrompts(self._watched.id))
        if not self._draft.history.loaded:
            if text != self.text:
                return
            self._draft.history.load(map(self._draft.as_prompt, filter(None, prompts)), text)
        self._walk(1)

    # Following the text and the session

    def _settle_images(self, images: list[Image], *, attach: bool) -> None:
        """A host may have written what the user did not type, and must not choose which files here it is sent."""
        if self._deck.link.remote:
            self._draft.wanted = {image.path: attach and image.explicit for image in images} | self._draft.wanted

    def _fill(self, text: str, *, is_own: bool = False) -> None:
        if not is_own:
            self._settle_images(self._images_in(text), attach=False)
        self.field.fill(text)
        self._suggesting.follow(offer=False)
        self._changed("")

    def _take_draft(self) -> None:
        if self.text != self.field.value:
            self._fill(self.text)
        self._draw()

    def _changed(self, pasted: str) -> None:
        self._draft.text = self.field.value
        if pasted and (named := self._images_in(pasted)):
            # A pasted log or stack trace is no request to upload the files that it names.
            dropped, earlier = only_paths(pasted), {image.path for image in self._images}
            self._draft.wanted |= {image.path: dropped for image in named if dropped or image.path not in earlier}
        self._images = self._images_in(self.field.text)
        self._settle_images(self._images, attach=True)
        if self._doubted != self.text:
            self._doubted = ""
        self._suggesting.follow()
        self._draw()

    def _images_in(self, text: str) -> list[Image]:
        # Images are read here, where nothing lies below a host's folder.
        folder = os.devnull if self._deck.link.remote else self._watched.session.folder
        return images_in(text, folder, self._deck.link.env.get("HOME") or str(Path.home()))

    def _on_field_focus(self, focused: bool) -> None:
        self._mark.set_class(focused, "-focused")
        self._draw()

    def on_text_area_selection_changed(self) -> None:
        self._suggesting.follow()
        self._draw()

    def _on_watched(self, aspect: Aspect) -> None:
        if aspect == "entries":
            return
        draft, session = self._draft, self._watched.session
        if draft.outbox or not session.draft:
            draft.offered = session.draft
        # While the session is busy, the prompt that it keeps may yet be delivered.
        elif session.draft != draft.offered and not (session.is_busy or self.text):
            draft.offered = session.draft
            self._fill(draft.as_prompt(session.draft))
        self._draw()

    def _draw(self) -> None:
        watched, suggesting = self._watched, self._suggesting
        self.field.prompt_with(self._placeholder())
        self._above.show(draw_waiting(watched.controls.queue, self._draft, 0 if watched.pending else _QUEUE_ROWS))
        if suggesting.choices:
            self._below.show(draw_suggestions(suggesting.choices, suggesting.chosen, self.size.width - 2))
            return
        visible = watched.controls.abilities.images or not watched.session.connected
        self._below.show([*draw_images(self._images, self._draft, visible=visible), *filter(None, [self._hint()])])

    def _placeholder(self) -> str:
        session = self._watched.session
        task = self._deck.mirror.tasks.get(session.task or "")
        if self._watched.pending and not self.field.has_focus:
            return "Tab to write a prompt"
        if task and task.is_running:
            return "A task is running here · / commands · F1 keys"
        verb = "Queue a prompt for" if session.is_busy else "Message"
        return f"{verb} {session.agent_name} · / commands · @ files · F1 keys"

    def _hint(self) -> Text | None:
        if self._doubted:
            return line(f"No command {self._doubted.split()[0][:30]} · Enter again sends it as a prompt", "yellow")
        if self._suggesting.note:
            return line(self._suggesting.note, "dim")
        if self._draft.history.aside:
            return Text("Your draft is kept · ↓ goes back to it", "dim")
        if self._watched.session.is_busy and self.text and self.field.has_focus and not self.text.startswith("/"):
            urgent = {"steer": " · Alt+Enter steers", "interrupt": " · Alt+Enter interrupts and sends"}
            return Text(f"Enter queues{urgent.get(self._urgent, '')}", "dim")
        return None
