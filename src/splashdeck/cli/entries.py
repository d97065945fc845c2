"""Transcript entries as lines of text."""

from splashdeck.api.client import Client
from splashdeck.api.commands.sessions import GetEntry
from splashdeck.cli.output import Printer
from splashdeck.model.lines import Style, status
from splashdeck.model.transcript import Entry, Message, Notice, Permission, Plan, Question, ToolCall, TurnEnd, Unknown
from splashdeck.model.words import title_from
from splashdeck.system.display import one_line

_TOOL_MARKS: dict[str, tuple[str, Style]] = {
    "completed": ("✓ ", "green"),
    "failed": ("✗ ", "red"),
    "cancelled": ("- ", "dim"),
}
_PLAN_MARKS = {"pending": "[ ]", "in_progress": "[>]", "completed": "[x]"}
OUTPUT_LINES = 10
_TITLE_CHARS = 160


def tool_title(tool: ToolCall) -> str:
    return title_from(one_line(tool.command or tool.title or tool.kind), _TITLE_CHARS)


def print_entry(to: Printer, entry: Entry) -> None:
    """Any entry but a message, briefly."""
    match entry:
        case ToolCall():
            added, removed = sum(diff.added for diff in entry.diffs), sum(diff.removed for diff in entry.diffs)
            counts = f"  +{added} -{removed}" if entry.diffs else ""
            code = f"  exit {entry.exit_code}" if entry.exit_code else ""
            to.line(_TOOL_MARKS.get(entry.status, "… "), (tool_title(entry) + counts + code, "dim"))
            if entry.status == "failed":
                to.block(entry.output, last=OUTPUT_LINES)
        case Plan():
            for item in entry.items:
                to.line((f"{_PLAN_MARKS[item.status]} {one_line(item.text)}", "dim"))
        case Permission() if entry.state != "allowed":
            to.line(
                status(entry.state),
                (f"{' by policy' if entry.by == 'policy' else ''}: {tool_title(entry.tool)}", "dim"),
            )
        case Question():
            to.line((f"Question {entry.state}: {title_from(one_line(entry.text), _TITLE_CHARS)}", "dim"))
        case Notice():
            to.block(entry.text, "", "dim" if entry.level == "info" else "yellow")
        case Unknown():
            to.line((f"(an update of the unknown kind {one_line(entry.kind)})", "dim"))
        case TurnEnd():
            to.line(("Turn ", "dim"), status(entry.outcome), (f" after {entry.seconds:g} s", "dim"))
            if entry.problem:
                to.problem(entry.problem, "")


async def unclipped(client: Client, session: str, entries: list[Entry]) -> list[Entry]:
    return [await client.call(GetEntry(session, entry.id)) if _is_clipped(entry) else entry for entry in entries]


def _is_clipped(entry: Entry) -> bool:
    shown = getattr(entry, "tool", entry)
    return isinstance(shown, ToolCall | Unknown) and shown.clipped


def print_whole(to: Printer, entry: Entry) -> None:
    match entry:
        case Message(role="user"):
            to.line()
            to.block(entry.text, "> ", "bold")
        case Message():
            to.block(entry.text, "", "dim" if entry.role == "thought" else "")
        case _:
            print_entry(to, entry)
            if isinstance(entry, ToolCall) and entry.status != "failed":
                to.block(entry.output, last=OUTPUT_LINES)
    for attachment in entry.attachments if isinstance(entry, Message | ToolCall) else ():
        to.block(f"[{attachment.name}, {attachment.size:,} bytes]")
