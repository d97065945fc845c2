"""Going back to before a prompt: the points to go to, what would happen, and the rules for what is set aside."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

from splashdeck.model.base import Record
from splashdeck.model.diffs import FileDiff
from splashdeck.model.problems import Problem
from splashdeck.model.sessions import Span
from splashdeck.model.transcript import Message

Reason = Literal[
    "ignored then",
    "ignored now",
    "too large to record then",
    "too large to keep",
    "another repository",
    "something that stays is in its way",
    "no ordinary file",
]


class Point(Record, frozen=True):
    """A prompt that began a turn, or a rewind that can be undone."""

    entry: int
    text: str
    """Its first line."""
    at: datetime | None
    undo: bool = False
    files: bool = False
    """Whether there are files to go back to."""
    conversation: bool = False


class LeftAlone(Record, frozen=True):
    path: str
    why: Reason


class FilesPart(Record, frozen=True):
    id: str = ""
    """Stands for all that would be touched, down to each file's times. It confirms this part."""
    problem: Problem | None = None
    """Why this part cannot be done."""
    notes: tuple[str, ...] = ()
    count: int = 0
    changes: tuple[FileDiff, ...] = ()
    """From now to then. The first so many, and fewer still have a patch."""
    left_alone: tuple[LeftAlone, ...] = ()
    more_left_alone: int = 0


class ConversationPart(Record, frozen=True):
    id: str = ""
    problem: Problem | None = None
    notes: tuple[str, ...] = ()
    turns: int = 0
    """How many would be set aside."""
    remembers: bool = False
    """The agent goes back itself. Otherwise a fresh agent session is given the conversation so far."""


class RewindPreview(Record, frozen=True):
    session: str
    point: Point
    notes: tuple[str, ...]
    files: FilesPart
    conversation: ConversationPart


class Rewound(Record, frozen=True):
    mark: int
    """The entry that tells of it, by which it is undone."""
    text: str
    files: int
    conversation: bool
    prompt: Message | None
    """The user's prompt that was taken back, to send again."""


def joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    """In order, and with those that touch made one."""
    whole: list[Span] = []
    for span in sorted(spans, key=lambda span: span.first):
        if whole and span.first <= whole[-1].last + 1:
            whole[-1] = Span(whole[-1].first, max(whole[-1].last, span.last))
        else:
            whole.append(span)
    return tuple(whole)


def standing(entries: Iterable[int], set_aside: Sequence[Span]) -> list[int]:
    return [id for id in entries if not any(span.first <= id <= span.last for span in set_aside)]


def after_undo(earlier: Sequence[Span], mark: int, prompts: Sequence[int], last: int) -> tuple[Span, ...]:
    """What is set aside once a rewind is undone. Turns since its mark belong to another course of events."""
    return joined([*earlier, Span(mark, last)] if prompts and prompts[-1] > mark else earlier)
