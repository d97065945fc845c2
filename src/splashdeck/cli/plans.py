"""`splashdeck plans`: reviewing a plan before it runs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands import design as api
from splashdeck.api.commands.plans import GetPlan, ListPlans
from splashdeck.cli import output
from splashdeck.cli.asking import has_terminal
from splashdeck.cli.inputs import FileIfAny, read_prompt, read_text
from splashdeck.cli.invoke import Json, invoke, policy_for
from splashdeck.cli.offers import plan_ids
from splashdeck.cli.output import err, out
from splashdeck.cli.plan_approve import approve
from splashdeck.cli.plan_review import NO_PLAN, print_review, review_json, see_round_out
from splashdeck.cli.stages import Critic, hand_of
from splashdeck.model.plan_review_lines import plan_title, standing
from splashdeck.model.plan_rules import numbered
from splashdeck.model.problems import DeckError, failed, usage
from splashdeck.system.desktop import editing, editor_of
from splashdeck.system.display import escape_json, plain
from splashdeck.system.executables import startable

app = App(help="Review, change and approve plans. `run --spec` drafts one.")

PlanId = Annotated[str, Parameter(help="A plan's id, or the start of one.", completer=plan_ids)]
Number = Annotated[int | None, Parameter(help="The revision's number; by default the latest.")]


@app.command(name="list", sort_key=0)
def list_(*, json: Json = False) -> int:
    """List the plans, newest first."""

    async def work(client: Client) -> None:
        plans = await client.call(ListPlans())
        if json:
            rows = ((plan, review_json(plan, plan.revisions[-1] if plan.revisions else None)) for plan in plans)
            keys = ("plan", "state", "revisions", "needs_override", "session")
            output.json([{**{key: row[key] for key in keys}, "title": plan_title(plan)} for plan, row in rows])
        elif plans:
            table = [[plan.id, standing(plan), str(plan.revision_count), plan_title(plan)] for plan in plans]
            out.table(["ID", "STATE", "REVISIONS", "TITLE"], table, fit=True)
        else:
            out.line('No plans yet. Draft one: splashdeck run --spec "PROMPT"')

    return invoke(work, {} if json else None)


@app.command(sort_key=1)
def show(id: PlanId, /, *, revision: Number = None, json: Json = False) -> int:
    """Show a plan, its critique, and every command that approval would run."""

    async def work(client: Client) -> None:
        plan = await client.call(GetPlan(id))
        shown = numbered(plan, revision) if plan.revisions or revision is not None else None
        await print_review(client, plan, shown, "json" if json else "text")

    return invoke(work, NO_PLAN if json else None)


@app.command(sort_key=2)
def export(id: PlanId, /, *, revision: Number = None, json: Json = False) -> int:
    """Print a plan as the JSON that `run --plan` reads."""

    async def work(client: Client) -> None:
        sys.stdout.buffer.write(plain(escape_json(await client.call(api.ExportPlan(id, revision)))).encode())

    return invoke(work, {} if json else None)


@app.command(sort_key=3)
def edit(
    id: PlanId,
    /,
    *,
    file: FileIfAny = None,
    critic: Critic = None,
    no_critique: bool = False,
    json: Json = False,
) -> int:
    """Change a plan yourself, as a new revision that the critic then reads.

    Parameters
    ----------
    file
        The whole plan as JSON, in place of your editor; `-` reads it from standard input.
    no_critique
        Ask no critic. Approval then needs --override.
    """

    async def work(client: Client) -> int:
        before, hand = await client.call(GetPlan(id)), hand_of(critic)
        number = numbered(before, None).number
        own = None if file else _edited(await client.call(api.ExportPlan(before.id, number)))
        try:
            text = read_text(str(file or own), "plan", "--file")
            plan = await client.call(api.EditPlan(before.id, number, text, not no_critique, hand))
        except DeckError as error:
            kept = f"\nYour text is kept. Mend it, then run: splashdeck plans edit {before.id} --file {own}"
            raise DeckError(replace(error.problem, hint=(error.problem.hint + kept * bool(own)).strip())) from None
        if own:
            own.unlink()
        if len(plan.revisions) == number:
            err.line(("Nothing changed, so there is no new revision.", "yellow"))
            plan = replace(plan, problem=None)
        return await see_round_out(client, plan, "json" if json else "text", ask=False)

    return invoke(work, NO_PLAN if json else None)


@app.command(sort_key=4)
def revise(id: PlanId, note: str | None = None, /, *, critic: Critic = None, json: Json = False) -> int:
    """Send the critique and your note back to the drafter.

    Parameters
    ----------
    note
        What else should change; `-` reads it from standard input.
    """

    async def work(client: Client) -> int:
        ask, words = policy_for(None, "none").ask, read_prompt(note) if note else ""
        plan = await client.call(api.RevisePlan(id, words, hand_of(critic), ask))
        return await see_round_out(client, plan, "json" if json else "text", ask=ask)

    return invoke(work, NO_PLAN if json else None)


@app.command(sort_key=5)
def critique(id: PlanId, /, *, critic: Critic = None, json: Json = False) -> int:
    """Have a critic read the latest revision, where none has."""

    async def work(client: Client) -> int:
        plan = await client.call(api.CritiquePlan(id, hand_of(critic)))
        return await see_round_out(client, plan, "json" if json else "text", ask=False)

    return invoke(work, NO_PLAN if json else None)


app.command(approve, sort_key=6)


def _edited(text: str) -> Path:
    if not has_terminal():
        raise usage("There is no terminal for an editor.", "Give the changed plan with --file.")
    with tempfile.NamedTemporaryFile(prefix="splashdeck-plan-", suffix=".json", delete=False) as file:
        file.write(text.encode())
    # Standard output may be a pipe that waits for JSON.
    if status := subprocess.call(startable(editing(editor := editor_of(os.environ), file.name)), stdout=2):
        hint = f"Nothing was stored. What it saved is in {file.name}"
        raise failed(f"The editor, {editor}, exited with {status}.", hint)
    return Path(file.name)
