"""What an engine reports while an agent works, free of any protocol. Nothing here is redacted yet."""

from collections.abc import Callable
from typing import Any, Literal

from splashdeck.model.attachments import Upload
from splashdeck.model.base import Record
from splashdeck.model.controls import Abilities, Option, SlashCommand, Usage
from splashdeck.model.diffs import FileDiff
from splashdeck.model.forms import FormField
from splashdeck.model.frames import Source
from splashdeck.model.transcript import Level, PlanItem, Role, ToolKind, ToolStatus


class Said(Record, frozen=True):
    """More text of a message. Without a key, it continues the last entry if that has the same role."""

    role: Role
    text: str
    key: str | None = None
    image: Upload | None = None
    clears: bool = False
    """Empties the message, and adds nothing."""


class PermissionAsked(Record, frozen=True):
    """What a request says of itself, which leaves its call as it is. A field that is None is the call's."""

    title: str
    description: str = ""
    kind: ToolKind | None = None
    command: str | None = None
    input: str | None = None
    sources: tuple[str, ...] = ()
    """Files that the call moves or copies, which a policy must cover too."""


class ToolChanged(Record, frozen=True):
    """A field that is None keeps its value."""

    key: str
    starts: bool = False
    title: str | None = None
    kind: ToolKind | None = None
    status: ToolStatus | None = None
    paths: tuple[str, ...] | None = None
    command: str | None = None
    input: str | None = None
    output: str | None = None
    more_output: str | None = None
    result: str | None = None
    """Stands in for the output of a call that has no other."""
    exit_code: int | None = None
    diffs: tuple[FileDiff, ...] | None = None
    images: tuple[Upload, ...] | None = None
    asked: PermissionAsked | None = None
    """Only in a request for permission. One that is about no call has an empty key."""


class Planned(Record, frozen=True):
    items: tuple[PlanItem, ...]


class Noted(Record, frozen=True):
    level: Level
    text: str


class Unrecognized(Record, frozen=True):
    kind: str
    payload: str


class OptionsChanged(Record, frozen=True):
    options: tuple[Option, ...]


class CommandsChanged(Record, frozen=True):
    commands: tuple[SlashCommand, ...]


class UsageChanged(Record, frozen=True):
    usage: Usage


class Titled(Record, frozen=True):
    title: str


class AbilitiesChanged(Record, frozen=True):
    abilities: Abilities


class Forkable(Record, frozen=True):
    """The conversation can be forked just before the present prompt, or at the end of the turn that is just over."""

    cursor: str
    where: Literal["before_prompt", "after_turn"]


class Exchanged(Record, frozen=True):
    """A message as it was on the wire, for the protocol log."""

    source: Source
    data: bytes
    describe: Callable[[Any], tuple[str, Any]] | None
    """Gives a label and a form that is fit to show, from the decoded JSON. None for plain text."""


class Asked(Record, frozen=True):
    """A question for the user."""

    text: str
    fields: tuple[FormField, ...] = ()
    url: str | None = None
    ours: bool = False


Content = Said | ToolChanged | Planned | Noted | Unrecognized
Change = Content | OptionsChanged | CommandsChanged | UsageChanged | Titled | AbilitiesChanged | Forkable | Exchanged
