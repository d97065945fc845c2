"""/queue: the prompts that wait for the turn to end."""

from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.events import Key

from splashdeck.api.commands import Command
from splashdeck.api.commands.prompts import EditQueued, HoldQueue, MoveQueued, RemoveQueued, SendQueued
from splashdeck.api.commands.sessions import WatchSession
from splashdeck.model.controls import QueuedPrompt
from splashdeck.model.problems import DeckError, usage
from splashdeck.tui.app import DeckApp
from splashdeck.tui.composer.dialog import TextDialog
from splashdeck.tui.composer.draft import draft_of
from splashdeck.tui.composer.notes import Notes, draw_queued
from splashdeck.tui.dialogs.choices import Choices
from splashdeck.tui.dialogs.overlay import Overlay
from splashdeck.tui.text import line
from splashdeck.tui.watched import Aspect, Watched


async def run(app: DeckApp, argument: str) -> None:
    watched = app.here.watched
    if argument in ("hold", "release"):
        await app.call(HoldQueue(watched.id, argument == "hold"))
    elif argument:
        raise usage(f"/queue does not know {argument}.", "Say hold or release, or nothing for the list.")
    elif watched.controls.queue.prompts or draft_of(app, watched.id).outbox:
        while prompt := await app.ask(QueueDialog(app, watched)):
            await _edit(app, watched, prompt)
    else:
        app.say("Nothing is queued. While the agent works, Enter queues a prompt.")


class QueueDialog(Overlay[QueuedPrompt]):
    DEFAULT_CSS = """
    QueueDialog Choices { max-height: 60vh; }
    QueueDialog Notes { margin-top: 1; }
    QueueDialog #frame #keys { padding-top: 0; }
    """

    def __init__(self, deck: DeckApp, watched: Watched) -> None:
        super().__init__("Queue", "Enter edit · X remove · Shift+↑↓ move · Esc close")
        self._deck, self._watched = deck, watched
        self._prompts: tuple[QueuedPrompt, ...] = ()
        self._list: Choices[str] = Choices()
        self._notes = Notes()

    def body(self) -> ComposeResult:
        yield from (self._list, self._notes)

    def on_mount(self) -> None:
        self._watched.listeners.append(self._follow)
        self._follow("controls")

    def on_unmount(self) -> None:
        self._watched.listeners.remove(self._follow)

    @property
    def _chosen(self) -> QueuedPrompt | None:
        return self._prompts[self._list.cursor] if self._prompts else None

    @property
    def _can_steer(self) -> bool:
        return self._watched.controls.abilities.steering and self._watched.session.is_busy

    def _follow(self, aspect: Aspect) -> None:
        if aspect == "entries":
            return
        queue = self._watched.controls.queue
        if queue.prompts != self._prompts:
            self._prompts = queue.prompts
            self._list.show([(draw_queued(number, one), one.id) for number, one in enumerate(queue.prompts, 1)])
        keys = ["S steer with it"] if self._can_steer else []
        keys += ["N interrupt and send it now" if self._watched.session.is_busy else "N send it now"]
        keys += ["H release" if queue.held else "H hold"]
        held = [line(f"Held: {queue.held}", "yellow")] if queue.held else []
        self._notes.show([*held, Text(" · ".join(keys), "dim")] if queue.prompts else [Text("Nothing is queued.")])

    def on_key(self, event: Key) -> None:
        if command := self._command(event.key):
            event.stop()
            self._deck.attempt(self._deck.call(command))
            if isinstance(command, SendQueued):
                self.finish(None)
            elif isinstance(command, RemoveQueued) and (removed := self._chosen):
                draft_of(self._deck, self._watched.id).history.remember(removed.text)

    def _command(self, key: str) -> Command[Any] | None:
        id, prompt, place = self._watched.id, self._chosen, self._list.cursor
        match key.lower():
            case "h":
                return HoldQueue(id, not self._watched.controls.queue.held)
            case "x" | "delete" if prompt:
                return RemoveQueued(id, prompt.id)
            case "shift+up" | "k" if prompt:
                return MoveQueued(id, prompt.id, max(place - 1, 0))
            case "shift+down" | "j" if prompt:
                return MoveQueued(id, prompt.id, place + 1)
            case "s" if prompt and self._can_steer:
                return SendQueued(id, prompt.id, "steer")
            case "n" if prompt:
                return SendQueued(id, prompt.id, "interrupt")
        return None

    def on_choices_chosen(self) -> None:
        self.finish(self._chosen)


async def _edit(app: DeckApp, watched: Watched, prompt: QueuedPrompt) -> None:
    """The queue is held meanwhile, so that the prompt is not sent as it was."""
    hold = ""
    if not watched.controls.queue.held:
        await app.call(HoldQueue(watched.id, True))
        hold = (await app.call(WatchSession(watched.id))).controls.queue.held
    text = await app.ask(TextDialog("Edit a queued prompt", prompt.text))
    try:
        if text is not None and text != prompt.text:
            await app.call(EditQueued(watched.id, prompt.id, text))
    except DeckError as error:
        draft_of(app, watched.id).put_back(text or "")
        raise usage(error.problem.message, "Your edit is in the composer.") from None
    finally:
        # A hold for another reason, such as an interrupt in the meantime, is the user's to lift.
        if hold and hold == watched.controls.queue.held and app.link.ready.is_set():
            await app.call(HoldQueue(watched.id, False))
