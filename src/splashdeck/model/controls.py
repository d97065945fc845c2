"""What a session's agent offers and reports, and the prompts that wait for it."""

from datetime import datetime
from typing import Literal

from splashdeck.model.attachments import Attachment
from splashdeck.model.base import Record
from splashdeck.model.permissions import Policy

OptionCategory = Literal["model", "mode", "effort", "other"]


class OptionValue(Record, frozen=True):
    id: str
    label: str
    description: str = ""


class Option(Record, frozen=True):
    """A setting that the agent offers."""

    id: str
    label: str
    category: OptionCategory
    current: str
    values: tuple[OptionValue, ...]


class SlashCommand(Record, frozen=True):
    name: str
    description: str = ""
    hint: str = ""


class RateLimit(Record, frozen=True):
    """One of the account's allowances."""

    id: str
    label: str
    used: float | None
    """From 0 to 1."""
    resets: datetime | None = None
    exceeded: bool = False


class Usage(Record, frozen=True):
    """What the agent reports. A figure that it does not report is None."""

    context_used: int | None = None
    context_size: int | None = None
    cost: float | None = None
    currency: str | None = None
    limits: tuple[RateLimit, ...] | None = None
    turn_tokens: int | None = None
    """All that the last turn read and wrote."""
    least_cost: float | None = None
    """In place of `cost` once the price of a request was not known: the sum of the others."""


class Abilities(Record, frozen=True):
    """What the agent said that it can do, when it last connected."""

    images: bool = False
    steering: bool = False
    lists: bool = False
    replays: bool = False
    """It can tell an earlier conversation again."""
    deletes: bool = False
    forks: bool = False


class QueuedPrompt(Record, frozen=True):
    id: str
    text: str
    attachments: tuple[Attachment, ...] = ()
    policy: Policy = Policy()
    masked: bool = False
    """The text held a secret, which only the running daemon knows."""


class Queue(Record, frozen=True):
    """Prompts that wait for the turn to end. Each is sent once, as a turn of its own."""

    prompts: tuple[QueuedPrompt, ...] = ()
    held: str = ""
    """Why none is sent until the user says so. Empty while they flow."""


class Controls(Record, frozen=True):
    options: tuple[Option, ...] = ()
    commands: tuple[SlashCommand, ...] = ()
    usage: Usage = Usage()
    chosen: dict[str, str] = {}  # noqa: RUF012 - msgspec copies it
    """Option values that the user picked, set again on each reconnect."""
    abilities: Abilities = Abilities()
    queue: Queue = Queue()
