"""The blocks of each kind of entry that is not Markdown, in full and in the outline."""

from collections.abc import Iterator

from rich.text import Text

from splashdeck.model.forms import shown_value
from splashdeck.model.transcript import Message, Notice, Plan, Question, TurnEnd, Unknown
from splashdeck.model.words import duration
from splashdeck.system.display import exact, one_line
from splashdeck.tui.hinting import hint_here
from splashdeck.tui.text import styled
from splashdeck.tui.transcript.blocks import Block, long_text, one_row, paragraph
from splashdeck.tui.transcript.tools import BORDER, INDENT, TITLE_CHARS, arrow, attachment, json_text, note

Plain = Message | Plan | Question | Notice | TurnEnd

_PROMPT = Text("▌ ", "blue")
_ORIGINS = {"steer": "Steered during the turn", "splashdeck": "Sent by Splashdeck"}
_LONG_LINES, _LONG_CHARS, _START_LINES = 10, 1500, 3
_STEPS = {"pending": ("☐ ", ""), "in_progress": ("▶ ", "bold"), "completed": ("☑ ", "dim")}
_QUESTIONS = {"pending": "Waiting for you", "answered": "Answered", "declined": "Declined", "cancelled": "Not answered"}
_LEVELS = {"info": ("· ", "dim"), "warning": ("! ", "yellow"), "error": ("✗ ", "red")}
_OUTCOMES = {
    "completed": ("Finished", "dim"),
    "empty": ("No output", "yellow"),
    "failed": ("Failed", "red"),
    "cancelled": ("Stopped", "dim"),
    "interrupted": ("Interrupted", "yellow"),
}


def in_full(entry: Plain, unfolded: bool) -> Iterator[Block]:
    match entry:
        case Message():
            yield from _prompt(entry, unfolded)
        case Plan():
            yield one_row(_plan_title(entry))
            for item in entry.items:
                mark, style = _STEPS[item.status]
                yield paragraph(styled((item.text, style)), Text(mark, style))
        case Question():
            yield from _question(entry)
        case Notice():
            mark, style = _LEVELS[entry.level]
            yield paragraph(styled((entry.text.strip(), style)), Text(mark, style))
        case TurnEnd(problem=problem):
            yield one_row(_ending(entry))
            if problem:
                yield from long_text(problem.message, _OUTCOMES[entry.outcome][1], INDENT)
                yield from long_text(hint_here(problem.hint), "", INDENT)
                if detail := problem.detail.strip():
                    last = "" if unfolded else _brief(detail.rpartition("\n")[2])
                    yield one_row(Text.assemble(INDENT, arrow(unfolded), (f"Details  {last}", "dim")), folds=entry.id)
                    yield from long_text(detail, "dim", BORDER) if unfolded else ()


def in_outline(entry: Plain) -> Iterator[Block]:
    match entry:
        case Message():
            words = _brief(entry.text) or _brief(", ".join(file.name for file in entry.attachments))
            yield one_row(Text.assemble(_PROMPT, (words, "bold")))
        case Plan():
            yield one_row(Text.assemble(INDENT, _plan_title(entry)))
        case Question():
            yield one_row(Text(f"? {_brief(entry.text)}"), Text(f"  {_QUESTIONS[entry.state]}", "dim"))
        case Notice():
            mark, style = _LEVELS[entry.level]
            yield one_row(Text(mark + _brief(entry.text), style))
        case TurnEnd() if entry.outcome != "completed":
            yield one_row(_ending(entry))


def unknown(entry: Unknown, unfolded: bool) -> Iterator[Block]:
    yield one_row(Text.assemble(arrow(unfolded), (f"Unrecognized update: {_brief(entry.kind)}", "dim")), folds=entry.id)
    if unfolded:
        yield from json_text(entry.payload)
        if entry.clipped:
            yield note("Only a part is shown so far.")


def _brief(text: str) -> str:
    return one_line(text.lstrip()[:TITLE_CHARS])


def _prompt(prompt: Message, unfolded: bool) -> Iterator[Block]:
    """A long one, which is mostly pasted output, starts folded."""
    if origin := _ORIGINS.get(prompt.origin):
        yield one_row(Text.assemble(_PROMPT, (origin, "dim italic")))
    text, style = prompt.text, "dim" if prompt.origin == "splashdeck" else "bold"
    long = len(text) > _LONG_CHARS or text.count("\n") >= _LONG_LINES
    start = "\n".join(text[:TITLE_CHARS].split("\n")[:_START_LINES]).rstrip() + " …"
    yield from long_text(start if long and not unfolded else text, style, _PROMPT)
    if long:
        label = "Show less" if unfolded else "Show all"
        yield one_row(Text.assemble(_PROMPT, arrow(unfolded), (label, "dim")), folds=prompt.id)
    yield from map(attachment, prompt.attachments)


def _plan_title(plan: Plan) -> Text:
    done = sum(item.status == "completed" for item in plan.items)
    return Text.assemble(("Plan", "bold"), (f"  {done} of {len(plan.items)} done", "dim"))


def _question(question: Question) -> Iterator[Block]:
    state = f"  {_QUESTIONS[question.state]}"
    if question.state == "pending":
        yield one_row(Text(f"? {_brief(question.text)}"), Text(state, "yellow"))
        return
    yield paragraph(styled(question.text, (state, "dim")), Text("? "))
    if question.url:
        yield note(exact(question.url))
    # Until it is answered, a field's value is only its default.
    for field in question.fields if question.state == "answered" else ():
        if field.value is not None:
            label = "Answer" if field.label == field.id and len(question.fields) == 1 else field.label
            yield paragraph(styled((f"{label}: ", "dim"), shown_value(field)), INDENT)


def _ending(end: TurnEnd) -> Text:
    label, style = _OUTCOMES[end.outcome]
    time = f" {'in' if end.outcome == 'completed' else 'after'} {duration(end.seconds)}" if end.seconds else ""
    return Text.assemble(("─ ", "dim"), (label, style), (time, "dim"))
