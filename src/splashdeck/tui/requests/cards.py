"""The card for each kind of request."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from rich.text import Text
from textual.app import ComposeResult
from textual.events import Key
from textual.widget import Widget

from splashdeck.api.commands.prompts import AnswerQuestion
from splashdeck.api.commands.tasks import Cancel
from splashdeck.model.transcript import Permission, Question, Request
from splashdeck.system.desktop import open_aside, opens_links
from splashdeck.tui.app import DeckApp
from splashdeck.tui.composer.composer import Composer
from splashdeck.tui.composer.field import TextField
from splashdeck.tui.drawing.rows import Rows
from splashdeck.tui.requests.card import Card
from splashdeck.tui.requests.form import Form
from splashdeck.tui.requests.offers import Offer, label
from splashdeck.tui.requests.permission import draw_permission, offers_for
from splashdeck.tui.requests.question import draw_question
from splashdeck.tui.watched import Watched

_begun: WeakKeyDictionary[DeckApp, dict[str, Form]] = WeakKeyDictionary()
"""By session, so that a look at another one loses nothing."""


def card_for(deck: DeckApp, watched: Watched, request: Request, composer: Composer) -> Card:
    if isinstance(request, Permission):
        return PermissionCard(deck, watched, request, composer)
    return QuestionCard(deck, watched, request, composer)


class PermissionCard(Card):
    request: Permission

    def heading(self) -> str:
        return f"{self.watched.session.agent_name} asks for permission"

    def draw_body(self, width: int) -> Sequence[Text]:
        return draw_permission(self.request.tool, self.watched.session.folder, width)

    def offers(self) -> list[Offer]:
        return offers_for(self.request, self.watched.id)


class QuestionCard(Card):
    DEFAULT_CSS = "QuestionCard > TextField, QuestionCard > TextField:focus { max-height: 4; margin-left: 2; }"

    def __init__(self, deck: DeckApp, watched: Watched, question: Question, composer: Composer) -> None:
        super().__init__(deck, watched, question, composer)
        forms = _begun.setdefault(deck, {})
        if watched.id not in forms or forms[watched.id].question != question:
            forms[watched.id] = Form(question)
        self._form, self._url = forms[watched.id], question.url
        self._is_ours = question.ours
        self._field = TextField(self._field_takes, self._typed)
        self._field.prompt_with("Your answer")

    def fields(self) -> ComposeResult:
        yield self._field

    def on_mount(self) -> None:
        self._field.display = self._form.is_typed
        self._field.fill(self._form.text)

    @property
    def keyboard(self) -> Widget:
        return self._field if self._form.is_typed else self

    def heading(self) -> str:
        who = "Splashdeck" if self._is_ours else self.watched.session.agent_name
        return f"{who} {'asks you to open an address' if self._url else 'has a question'}"

    def draw_body(self, width: int) -> Sequence[Text]:
        return draw_question(self._form, width)

    def offers(self) -> list[Offer]:
        if self._form.is_typed:
            return []
        offers = [Offer("d", Text("Decline"), self._reply(given=False))]
        if url := self._url:
            offers[:0] = [
                *([Offer("o", Text("Open it"), self._visit)] if opens_links(self.deck.link.env) else []),
                Offer("y", Text("Copy it"), lambda: self._copy(url)),
                Offer("a", Text("I will open it myself"), self._reply(given=True)),
            ]
        elif not self._form.field:
            offers[:0] = [Offer("a", Text("Send" if self._form.question.fields else "Accept"), self._reply(given=True))]
        return [*offers, Offer("c", Text("Cancel the turn"), Cancel(self.watched.id))]

    def hints(self) -> list[Text]:
        form = self._form
        if form.is_typed:
            keys = ["Enter goes on", "Ctrl+D declines"]
        elif form.field:
            keys = ["1-9 or Space choose", "Enter goes on"] if form.field.kind == "many" else ["1-9 or Enter choose"]
        else:
            keys = ["Enter sends"] if form.question.fields else []
        keys += ["Shift+Tab goes back"] if form.place else []
        return list(filter(None, (label(form.trouble, "red"), Text(" · ".join(keys), "dim"))))

    def takes(self, event: Key) -> bool:
        form, key = self._form, event.key
        picks = bool(form.choices) and (key == "space" or key in tuple("123456789"))
        if key == "shift+tab" and form.place:
            form.go_back()
        elif key in ("up", "down") and form.choices and 0 <= form.cursor + (key == "down") * 2 - 1 < len(form.choices):
            form.cursor += 1 if key == "down" else -1
        elif not (picks or (key in ("enter", "ctrl+d") and form.question.fields)):
            return False
        elif not self.guard.is_read(event.time):
            return True
        elif picks:
            form.pick(form.cursor if key == "space" else int(key) - 1)
        elif key == "ctrl+d" or not form.field:
            self.act(self._reply(given=key == "enter"))
        else:
            form.go_on()
        self._follow_form()
        return True

    def _field_takes(self, event: Key) -> bool:
        if event.key == "tab" or (event.key == "shift+tab" and not self._form.place):
            self._composer.focus()
            return True
        if not self._form.is_typed:
            # It was on its way here when an earlier key left this field.
            self.post_message(event.copy())
            return True
        return (event.key != "ctrl+d" or not self._field.text) and self.takes(event)

    def _typed(self, _: str) -> None:
        if self._form.is_typed and self._form.field:
            self._form.typed[self._form.field.id] = self._field.value

    def _follow_form(self) -> None:
        form, body = self._form, self.body
        self._field.display = form.is_typed
        if self._field.value != form.text:
            self._field.fill(form.text)
        self.take_keyboard(asked=True)
        body.show(self.draw_body)
        self.draw_frame()
        self.call_after_refresh(self._reveal)

    def _reveal(self) -> None:
        """The choice at the cursor, or else the end, which is what the field below is for."""
        form, body = self._form, self.body
        if isinstance(body.lines, Rows):
            part = len(body.lines.starts) - 1 - (len(form.choices) - form.cursor if form.choices else 1)
            start, end = body.lines.starts[part : part + 2]
            body.scroll_to_line(min(max(body.top, end - body.size.height), start))

    def _reply(self, *, given: bool) -> AnswerQuestion:
        return AnswerQuestion(self.watched.id, self.request.id, self._form.values if given else None)

    def _copy(self, url: str) -> None:
        self.deck.copy_to_clipboard(url)
        self.deck.say("The address is copied, if this terminal allows that.")

    def _visit(self) -> None:
        open_aside(self._url or "", self.deck.link.env)
        self.act(self._reply(given=True))
