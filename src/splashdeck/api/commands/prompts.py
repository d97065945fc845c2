"""Talking to an agent: prompts, their queue and attachments, and answers to what it asks."""

from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.api.commands import Command
from splashdeck.model.attachments import Attachment, Upload
from splashdeck.model.forms import Value
from splashdeck.model.permissions import Policy
from splashdeck.model.turns import Turn


class SendPrompt(Command[int | None], frozen=True):
    """Connects if need be. Answers once the prompt is stored: with its entry's id, or None if it was queued.

    `@path` and `@"path with spaces"` in the text point the agent at files of the session.
    """

    method = "sessions/prompt"
    id: str
    text: str
    policy: Policy = Policy()
    attachments: tuple[str, ...] = ()
    """Ids from `attachments/add`."""
    if_busy: Literal["refuse", "queue", "steer", "interrupt"] = "refuse"
    """`steer` joins the turn, where the agent can do that. `interrupt` stops it, and goes ahead of the queue."""


class RunTurn(Command[Turn], frozen=True):
    """Like `sessions/prompt`, but answers when the turn is over, and ends an agent that it had to start."""

    method = "sessions/turn"
    id: str
    text: str
    policy: Policy = Policy()
    seconds: Annotated[float, Meta(gt=0)] | None = None
    fresh: bool = False
    unsafe: bool = False
    """Lifts the built-in agent's sandbox. It is no part of the policy, since a policy may be stored."""
    attachments: tuple[Upload, ...] = ()
    """An image is refused if the agent takes none."""


class Answer(Command[None], frozen=True):
    """Fails if the request is no longer pending."""

    method = "sessions/answer"
    id: str
    entry: int
    choice: str


class AnswerQuestion(Command[None], frozen=True):
    """Fails if the question is no longer pending, or a value does not fit its field."""

    method = "sessions/answer_question"
    id: str
    entry: int
    values: dict[str, Value] | None
    """By field id. None declines."""


class KeepDraft(Command[None], frozen=True):
    """For a face that cannot keep it: the session offers it to the next composer that is empty."""

    method = "sessions/keep_draft"
    id: str
    text: str


class ListPrompts(Command[tuple[str, ...]], frozen=True):
    """What the user has sent, newest first and each once: in this session, and then in the project's others."""

    method = "sessions/prompts"
    id: str


class GetAttachment(Command[Upload], frozen=True):
    """For a page on another machine, to which nothing is served over HTTP."""

    method = "attachments/get"
    id: str


class AddAttachment(Command[Attachment], frozen=True):
    """Keeps an image or a file of up to 10 MiB, for a prompt to name."""

    method = "attachments/add"
    id: str
    name: str
    data: bytes
    """In Base64."""


class EditQueued(Command[None], frozen=True):
    """Like the other commands on a queued prompt, it fails if that has been sent."""

    method = "queue/edit"
    id: str
    prompt: str
    text: str


class RemoveQueued(Command[None], frozen=True):
    method = "queue/remove"
    id: str
    prompt: str


class MoveQueued(Command[None], frozen=True):
    method = "queue/move"
    id: str
    prompt: str
    to: Annotated[int, Meta(ge=0)]


class SendQueued(Command[None], frozen=True):
    """Sends a queued prompt now."""

    method = "queue/send"
    id: str
    prompt: str
    if_busy: Literal["steer", "interrupt"]


class HoldQueue(Command[None], frozen=True):
    """Keeps the queue from sending, or lets it go on. Stop, a failed turn and a restart hold it too."""

    method = "queue/hold"
    id: str
    held: bool
