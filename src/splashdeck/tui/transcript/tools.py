"""A tool call, or the record of a request to make one, as a line that unfolds."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
from rich.text import Text

from splashdeck.model.attachments import Attachment
from splashdeck.model.diffs import FileDiff
from splashdeck.model.transcript import Entry, Permission, ToolCall
from splashdeck.model.words import shown_size
from splashdeck.system.display import exact, one_line, plain, without_colours
from splashdeck.system.spellings import below
from splashdeck.tui.drawing.diffs import counts, diff_heading, draw_diff
from splashdeck.tui.drawing.rows import indented, verbatim
from splashdeck.tui.drawing.wrapping import cells
from splashdeck.tui.text import styled
from splashdeck.tui.transcript.blocks import Block, long_text, one_row, paragraph

INDENT = Text("  ")
BORDER = Text("  │ ", "dim")
TITLE_CHARS = 400
_ANSWERS = {
    "pending": ("Waiting for you", "yellow"),
    "allowed": ("Allowed", "dim"),
    "denied": ("Denied", "red"),
    "cancelled": ("Not answered", "dim"),
}


def arrow(unfolded: bool) -> Text:
    return Text("▾ " if unfolded else "▸ ", "dim")


def request_for(call: Entry | None, following: Entry | None) -> Permission | None:
    """A request that directly follows its call shares the call's line."""
    if isinstance(call, ToolCall) and isinstance(following, Permission):
        return following if (following.tool.id, following.tool.command) == (call.id, call.command) else None
    return None


def tool_line(entry: ToolCall | Permission, request: Permission | None, folder: str, unfolded: bool) -> Block:
    tool = entry if isinstance(entry, ToolCall) else entry.tool
    if tool.kind == "execute" and tool.command:
        title = "$ " + exact(tool.command[:TITLE_CHARS].strip()).replace("\n", " ⏎ ").replace("\t", " ")
    else:
        title = one_line(tool.title[:TITLE_CHARS].replace(f" {folder}/", " ")) or "Use a tool"
    tail = Text()
    if entry is tool and tool.diffs and tool.status == "completed":
        tail.append(counts(sum(diff.added for diff in tool.diffs), sum(diff.removed for diff in tool.diffs)))
    if request:
        answer, style = _ANSWERS[request.state]
        tail.append(f"  {answer}{' by policy' * (request.by == 'policy')}", style)
    # A refusal explains the failure that follows from it.
    if entry is tool and (not request or request.state == "allowed"):
        tail.append(_ending(tool))
    return one_row(Text.assemble(arrow(unfolded), (title, "" if unfolded else "dim")), tail, folds=entry.id)


def _ending(tool: ToolCall) -> Text:
    if tool.is_open:
        return Text("  Running…", "blue")
    if tool.exit_code or tool.status == "failed":
        return Text(f"  Exit {tool.exit_code}" if tool.exit_code else "  Failed", "red")
    return Text("  Cancelled" * (tool.status == "cancelled"), "dim")


def tool_details(entry: ToolCall | Permission, request: Permission | None, folder: str) -> Iterator[Block]:
    tool = entry if isinstance(entry, ToolCall) else entry.tool
    if tool.command:
        yield Block(partial(_command, tool))
    changed = {diff.path for diff in tool.diffs}
    yield from (note(below(path, folder)) for path in tool.paths if path not in changed)
    for diff in tool.diffs:
        yield paragraph(diff_heading(diff, folder), INDENT)
        yield Block(partial(_diff, diff))
    if not (tool.command or tool.diffs or (tool.kind == "read" and tool.paths) or tool.input == "{}"):
        yield from json_text(tool.input)
    yield from long_text(tool.output, "", BORDER, lambda part: plain(without_colours(part)))
    yield from map(attachment, tool.attachments)
    if tool.clipped:
        yield note("Only a part is shown so far.")
    if request and request.chosen:
        yield note(f"Answer: {next((c.label for c in request.choices if c.id == request.chosen), request.chosen)}")
    if entry is tool and not (tool.output or tool.diffs or tool.attachments):
        yield note("No output yet." if tool.is_open else "No output.")


def _command(tool: ToolCall, width: int) -> Sequence[Text]:
    """Unless the line above has room for all of it."""
    command = exact(tool.command.strip())
    is_above = tool.kind == "execute" and "\n" not in command and cells(command) <= min(width // 2, TITLE_CHARS)
    return () if is_above else verbatim(command, width, "cyan", BORDER)


def _diff(diff: FileDiff, width: int) -> Sequence[Text]:
    return indented(draw_diff(diff, width - len(INDENT)), INDENT)


def json_text(text: str) -> Iterator[Block]:
    # A preview is cut short, and so is not JSON.
    with contextlib.suppress(msgspec.DecodeError, RecursionError):
        text = msgspec.json.format(text)
    return long_text(text, "dim", BORDER)


def note(text: str) -> Block:
    return paragraph(styled((text, "dim")), INDENT)


def attachment(file: Attachment) -> Block:
    return note(f"{'Image' if file.image else 'File'}: {file.name} ({shown_size(file.size)})")
