"""`splashdeck sessions rewind`."""

import re
from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands import rewind as api
from splashdeck.cli import output
from splashdeck.cli.asking import confirm
from splashdeck.cli.invoke import Id, Json, Yes, invoke
from splashdeck.cli.output import Printer, err, out
from splashdeck.model.diffs import FileDiff
from splashdeck.model.lines import Part
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.rewind_lines import heading, preview_lines, restores, when
from splashdeck.model.rewinds import Point, RewindPreview
from splashdeck.system.display import one_line


def rewind(
    id: Id,
    /,
    *,
    to: Annotated[str | None, Parameter(help="An entry of the list, or `last`.")] = None,
    undo: Annotated[bool, Parameter(help="Undo the last rewind, or the one at --to.")] = False,
    files: Annotated[bool, Parameter(help="Only the files.")] = False,
    conversation: Annotated[bool, Parameter(help="Only the conversation.")] = False,
    preview: Annotated[bool, Parameter(help="Show what would happen, with diffs, and do nothing.")] = False,
    yes: Yes = False,
    json: Json = False,
) -> int:
    """Go back to just before a prompt: the files, the conversation, or both. With no flag, list the points."""

    async def work(client: Client) -> None:
        if to is None and not undo:
            if files or conversation or preview or yes:
                raise usage("Say where to go back to.", "Add --to ENTRY or --to last. With no flag, it lists them.")
            points = await client.call(api.ListPoints(id))
            return output.json(points) if json else _list(id, points)
        if to is not None and not re.fullmatch(r"last|0*[1-9][0-9]{0,8}", to):
            hint = f"To list the points, run: splashdeck sessions rewind {id}"
            raise usage(f"--to takes an entry's number or `last`, and not {to!r}.", hint)
        plan = await client.call(api.PreviewRewind(id, int(to) if to and to != "last" else None, undo))
        # An undo is of the parts that the rewind had.
        both = (plan.point.files, plan.point.conversation) if undo else (True, True)
        parts = (files, conversation) if files or conversation else both
        if preview:
            return output.json(plan) if json else _show(out, plan, *parts, diffs=True)
        _require_possible(plan, *parts)
        _show(err if json else out, plan, *parts, diffs=False)
        if not yes:
            await confirm("Go ahead?", "Nothing was changed")
        ids = (plan.files.id if parts[0] else None, plan.conversation.id if parts[1] else None)
        done = await client.call(api.ApplyRewind(plan.session, plan.point.entry, undo, *ids))
        if json:
            return output.json(done)
        out.line(one_line(done.text))
        if done.prompt:
            out.line(("The prompt was:", "dim"))
            out.block(done.prompt.text, "> ", "")
        if done.files or done.conversation:
            out.line(f"To undo this, run: splashdeck sessions rewind {plan.session} --undo --to {done.mark}")
        return None

    return invoke(work, {} if json else None)


def _require_possible(plan: RewindPreview, files: bool, conversation: bool) -> None:
    """Half of what was asked for is never done unasked."""
    wanted = {"--conversation": files and plan.files.problem, "--files": conversation and plan.conversation.problem}
    problems = {other: problem for other, problem in wanted.items() if problem}
    for other, problem in problems.items():
        way = f"For the rest alone, add {other}." if files and conversation and len(problems) == 1 else ""
        raise DeckError(replace(problem, hint=f"{problem.hint} {way}".strip()))


def _list(id: str, points: tuple[Point, ...]) -> None:
    rows: list[list[Part]] = []
    for point in points:
        text = f"{point.text} (--undo)" if point.undo else point.text
        rows.append(
            [
                str(point.entry),
                when(point),
                restores(point),
                (text, "" if point.conversation and not point.undo else "dim"),
            ]
        )
    if rows:
        out.table(["ENTRY", "WHEN", "RESTORES", "PROMPT"], rows)
        out.line(f"To go back to just before one, run: splashdeck sessions rewind {id} --to ENTRY")
    else:
        out.line("This session has had no prompt yet.")


def _show(to: Printer, plan: RewindPreview, files: bool, conversation: bool, *, diffs: bool) -> None:
    to.line((heading(plan.point), "bold"))
    for line in preview_lines(plan, files, conversation):
        if not isinstance(line, FileDiff):
            to.line(*line)
        elif diffs:
            to.patch(line.patch, "    ")
