"""A rewind's points and its preview, as lines for a terminal."""

from collections.abc import Iterator

from splashdeck.model.diffs import FileDiff
from splashdeck.model.lines import Line, flat
from splashdeck.model.rewind_words import title
from splashdeck.model.rewinds import FilesPart, Point, RewindPreview
from splashdeck.model.words import count

_VERBS = {"added": "bring back", "deleted": "remove    ", "modified": "change    "}


def restores(point: Point) -> str:
    return " and ".join(["files"] * point.files + ["conversation"] * point.conversation) or "nothing"


def when(point: Point) -> str:
    return f"{point.at.astimezone():%b %d %H:%M}" if point.at else ""


def heading(point: Point) -> str:
    return flat(f"Undo: {point.text}" if point.undo else title(point))


def preview_lines(plan: RewindPreview, files: bool, conversation: bool) -> Iterator[Line | FileDiff]:
    """A file's line is followed by its diff, for a face that shows those."""
    for note in plan.notes:
        yield [note]
    for name, part, chosen in (("Files", plan.files, files), ("Conversation", plan.conversation, conversation)):
        if not chosen:
            continue
        yield [(f"{name}:", "bold")]
        if part.problem:
            yield ["  ", (flat(f"{part.problem.message} {part.problem.hint}"), "yellow")]
        elif isinstance(part, FilesPart):
            yield from _files(part)
        for note in part.notes:
            yield ["  ", flat(note)]


def _files(files: FilesPart) -> Iterator[Line | FileDiff]:
    if not files.count:
        yield ["  None would change."]
    for change in files.changes:
        counts = f"  +{change.added} -{change.removed}" if change.patch else ""
        yield [f"  {_VERBS[change.status]}  ", flat(change.path), (counts, "dim")]
        yield change
    if more := files.count - len(files.changes):
        yield [f"  and {count(more, 'more file')}"]
    for left in files.left_alone:
        yield [("  leave       ", "dim"), (f"{flat(left.path)} ({left.why})", "dim")]
    if files.more_left_alone:
        yield [(f"  and {files.more_left_alone} more are left alone", "dim")]
