"""Finding sessions: the filters, what of a session is searched, and what is found."""

from typing import Literal, assert_never

from splashdeck.model.base import Record
from splashdeck.model.sessions import Session
from splashdeck.model.statuses import Status
from splashdeck.model.transcript import Entry, Message, Notice, Permission, Plan, Question, ToolCall, TurnEnd, Unknown

StatusFilter = Literal[
    "idle", "working", "waiting", "failed", "interrupted", "attention", "pinned", "archived", "unarchived"
]
ExportFormat = Literal["markdown", "json"]


class Filter(Record, frozen=True):
    project: str | None = None
    """Its id, name or folder."""
    agent: str | None = None
    status: StatusFilter | None = None


class Hit(Record, frozen=True):
    entry: int | None
    """None where the title or the folder matches."""
    kind: str
    """`session`, the role of a message, or the type of any other entry."""
    parts: tuple[str, ...]
    """A snippet. Every second part is a match."""


class Found(Record, frozen=True):
    session: Session
    status: Status = "idle"
    hits: tuple[Hit, ...] = ()
    more: str | None = None
    """The cursor of the session's further hits."""


def has_status(session: Session, status: StatusFilter) -> bool:
    match status:
        case "working":
            return session.is_busy and session.state != "waiting"
        case "attention":
            return session.attention is not None
        case "pinned":
            return session.pinned
        case "archived":
            return session.archived is not None
        case "unarchived":
            return session.archived is None
        case _:
            return session.state == status


def searched_text(item: Session | Entry) -> str:
    match item:
        case Session():
            # A worktree's own path is ours, and says nothing.
            tree = item.worktree
            place = (tree.repository + item.folder.removeprefix(tree.root), tree.branch) if tree else (item.folder,)
            return "\n".join((item.title, *place, *item.extra_folders))
        case Message():
            return "\n".join((item.text, *(attachment.name for attachment in item.attachments)))
        case ToolCall():
            edits = (line[1:] for diff in item.diffs for line in diff.patch.split("\n") if line[:1] in ("+", "-"))
            paths = (*item.paths, *(diff.path for diff in item.diffs))
            return "\n".join((*dict.fromkeys((item.title, item.command, item.output, *paths)), *edits, item.input))
        case Plan():
            return "\n".join(step.text for step in item.items)
        case Question():
            return "\n".join((item.text, *(field.value for field in item.fields if isinstance(field.value, str))))
        case Notice():
            return item.text
        case Unknown():
            return item.payload
        case TurnEnd():
            return f"{item.problem.message}\n{item.problem.detail}" if item.problem else ""
        case Permission():
            return ""  # its call is an entry too
        case _:
            assert_never(item)
