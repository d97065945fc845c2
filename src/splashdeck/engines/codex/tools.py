"""Reads the items of a turn that are tool calls."""

import shlex
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from splashdeck.engines.content import block_image, block_text
from splashdeck.engines.fields import Json, as_json, at, field, objects, text
from splashdeck.model.changes import ToolChanged
from splashdeck.model.diffs import FileDiff, diff_texts
from splashdeck.model.transcript import ToolStatus
from splashdeck.system.display import without_colours

_STATUSES: dict[str, ToolStatus] = {
    "inProgress": "in_progress",
    "completed": "completed",
    "failed": "failed",
    "declined": "cancelled",
    "interrupted": "cancelled",
}
_SHELLS = ("sh", "bash", "zsh")
_LONGEST_COMMAND = 128 * 1024
"""Linux takes no longer argument, and shlex's time grows with the square of a word."""


def tool_change(item: Json, *, done: bool) -> ToolChanged | None:
    """None if the item is no call that is known here."""
    status = _STATUSES.get(text(item, "status"), "completed" if done else "in_progress")
    call = ToolChanged(text(item, "id"), status=status)
    match text(item, "type"):
        case "commandExecution":
            command = typed_command(text(item, "command"))
            # The deltas lack what a command wrote in its first moments.
            output = without_colours(text(item, "aggregatedOutput")) or None
            # Never `read`, whatever Codex makes of the command: that is a guess, and a policy goes by the kind.
            call = replace(call, title=command, kind="execute", command=command, output=output)
            return replace(call, exit_code=field(int, item, "exitCode"))
        case "fileChange":
            return with_changes(call, item)
        case "mcpToolCall":
            return _mcp_call(call, item)
        case "dynamicToolCall":
            output = "\n".join(text(part, "text") for part in objects(item, "contentItems")) or None
            return replace(call, title=text(item, "tool"), input=_arguments(item), output=output)
        case "webSearch":
            subject = text(item, "action", "url") or text(item, "query")
            return replace(call, title=f"Search the web: {subject}".removesuffix(": "), kind="fetch")
        case "imageView":
            return replace(call, title="Read", kind="read", paths=(text(item, "path"),))
        case "imageGeneration":
            image, path = block_image({"data": text(item, "result")}), text(item, "savedPath")
            call = replace(call, title="Generate an image", output=text(item, "revisedPrompt") or None)
            return replace(call, images=(image,) if image else None, paths=(path,) if path else None)
        case "collabAgentToolCall":
            said = "\n\n".join(text(state, "message") for state in (field(dict, item, "agentsStates") or {}).values())
            title = f"Subagent: {text(item, 'prompt') or text(item, 'tool')}"
            return replace(call, title=title, kind="think", output=said.strip() or None)
        case "subAgentActivity":
            return replace(call, title=f"Subagent {text(item, 'agentPath')}: {text(item, 'kind')}", kind="think")
        case "contextCompaction":
            return replace(call, title="Compact the conversation", kind="think")
        case "sleep":
            return replace(call, title=f"Wait {(field(int, item, 'durationMs') or 0) / 1000:g} s", kind="think")
        case _:
            return None


def with_changes(call: ToolChanged, holder: Any) -> ToolChanged:
    diffs = tuple(map(_diff, objects(holder, "changes")))
    # Both ends of a move, so that a policy covers both.
    paths = tuple(path for diff in diffs for path in (diff.path, diff.old_path) if path)
    deletes = bool(diffs) and all(diff.status == "deleted" for diff in diffs)
    return replace(call, title="Edit", kind="delete" if deletes else "edit", paths=paths, diffs=diffs)


def typed_command(line: str) -> str:
    """Without the login shell that Codex puts around it. Any other program of that name stays in sight."""
    try:
        words = shlex.split(line) if len(line) <= _LONGEST_COMMAND else []
    except ValueError:
        return line
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        shell = PurePath(words[0])
        if shell.name in _SHELLS and str(shell.parent) in ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"):
            return words[2]
    return line


def _diff(change: Json) -> FileDiff:
    """That of a file which is added or deleted is its bare content."""
    path, content, moved = text(change, "path"), text(change, "diff"), text(change, "kind", "move_path")
    match text(change, "kind", "type"):
        case "add":
            return diff_texts(path, None, content)
        case "delete":
            return replace(diff_texts(path, content, ""), status="deleted")
    patch = content.removesuffix(f"\n\nMoved to: {moved}")
    marks = [line[:1] for line in patch.split("\n")]
    diff = FileDiff(path, "modified", patch, marks.count("+"), marks.count("-"))
    return replace(diff, path=moved, old_path=path, status="renamed") if moved else diff


def _mcp_call(call: ToolChanged, item: Json) -> ToolChanged:
    blocks = [(block, block_image(block)) for block in objects(item, "result", "content")]
    words = "\n".join(block_text(block) or f"[{text(block, 'type')}]" for block, image in blocks if image is None)
    structured = at(item, "result", "structuredContent")
    output = text(item, "error", "message") or words or (as_json(structured) if structured else "")
    return replace(
        call,
        title=f"{text(item, 'server')}: {text(item, 'tool')}",
        input=_arguments(item),
        output=without_colours(output) or None,
        images=tuple(image for _, image in blocks if image) or None,
    )


def _arguments(item: Json) -> str | None:
    return as_json(item["arguments"]) if item.get("arguments") else None
