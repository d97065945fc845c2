"""Comments on the lines of a diff, and the one message that takes them to an agent."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from splashdeck.model.base import Record
from splashdeck.model.diffs import LINE_CHARS
from splashdeck.model.quoting import fenced, ticks_for


class Comment(Record, frozen=True):
    id: str
    path: str
    """From the top of the repository."""
    side: Literal["old", "new"]
    start: Annotated[int, Meta(ge=1)]
    lines: Annotated[tuple[str, ...], Meta(min_length=1, max_length=200)]
    """The code that it is about, as it was shown."""
    text: str


def place_of(comment: Comment, content: Sequence[str], mask: str) -> int | None:
    """The number that its first line has in `content`: the nearest to the one it had. None if the lines are gone."""
    # What was shown of a line may have been masked or cut short.
    starts = [line.partition(mask)[0] if mask in line or len(line) >= LINE_CHARS else None for line in comment.lines]

    def fits(at: int) -> bool:
        return all(
            content[at + index] == line if start is None else content[at + index].startswith(start)
            for index, (line, start) in enumerate(zip(comment.lines, starts, strict=True))
        )

    places = sorted(range(len(content) - len(comment.lines) + 1), key=lambda at: abs(at + 1 - comment.start))
    return next((at + 1 for at in places if fits(at)), None)


def message_of(placed: Sequence[tuple[Comment, int | None]], note: str) -> str:
    """Each comment comes with its present place, or None if it is outdated."""
    opening = "Please address this review comment" if len(placed) == 1 else "Please address these review comments"
    parts = [f"{opening} on the changes.", note.strip()]
    ordered = sorted(placed, key=lambda pair: (pair[0].path, pair[1] or pair[0].start))
    for number, (comment, place) in enumerate(ordered, 1):
        code = "\n".join(line.removesuffix("\r") for line in comment.lines)
        parts.append(f"**{number}.** {_heading(comment, place)}\n{fenced(code, '')}\n{comment.text.strip()}")
    return "\n\n".join(filter(None, parts))


def _heading(comment: Comment, place: int | None) -> str:
    first = place or comment.start
    lines = f"line {first}" if len(comment.lines) == 1 else f"lines {first}-{first + len(comment.lines) - 1}"
    side = "old side, before the change" if comment.side == "old" else "new side"
    path = comment.path.replace("\n", "\\n")
    ticks, space = ticks_for(path, 1), " " if "`" in path else ""
    return f"{ticks}{space}{path}{space}{ticks}, {lines} ({side}{'' if place else '; this code has changed since'}):"
