"""`splashdeck plans approve`: it shows every command, and runs only the revision that the user has read."""

from typing import Annotated

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.plans import ApprovePlan, GetPlan, PreviewPlan
from splashdeck.cli.asking import confirm, has_terminal
from splashdeck.cli.follow import result_json
from splashdeck.cli.invoke import AgentId, Json, OutputFormat, chosen_format, invoke
from splashdeck.cli.offers import plan_ids
from splashdeck.cli.order import Order
from splashdeck.cli.output import err
from splashdeck.cli.plan_review import print_commands
from splashdeck.cli.plan_run import see_plan_out, settled_for, starting
from splashdeck.cli.task_flags import NO_FLAGS, TaskFlags
from splashdeck.cli.task_view import NO_TASK
from splashdeck.model.plan_review_lines import critique_lines
from splashdeck.model.plan_rules import needs_override, require_approvable
from splashdeck.model.problems import DeckError, usage


def approve(
    id: Annotated[str, Parameter(completer=plan_ids)],
    /,
    *,
    revision: int | None = None,
    override: bool = False,
    agent: AgentId = None,
    flags: TaskFlags = NO_FLAGS,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Show every command that a plan will run, and run it once you agree.

    Parameters
    ----------
    id
        A plan's id, or the start of one.
    revision
        The revision that you have read, which must be the latest. Without it, a terminal asks.
    override
        Run it although its critic blocks it, or none has read it.
    """
    format = chosen_format(output_format, json=json)

    async def work(client: Client) -> int:
        plan, changes = await client.call(GetPlan(id)), flags.changes()
        number = len(plan.revisions) if revision is None else revision
        try:
            require_approvable(plan, number, override=override)
        except DeckError as error:
            hint = f"Read it with `splashdeck plans show {plan.id}`. Revise it, or add --override."
            raise DeckError(replace(error.problem, hint=hint)) if error.problem.kind == "blocked" else error from None
        wanted = replace(flags.task(plan.folder, (agent,), attended=False), base=flags.base or plan.base)
        order = Order(
            wanted, (agent or plan.writer or None,), None, changes, format, flags.trust, flags.detach, False, False
        )
        wanted = await settled_for(client, order, plan.blueprint)
        if needs_override(last := plan.revisions[-1]):
            err.line(("You override this critique", "bold"))
            err.lines(critique_lines(last.critique))
        print_commands(err, await client.call(PreviewPlan(wanted, plan.id)))
        if revision is None and not has_terminal():
            hint = f"Once you have read the plan and those commands, add: --revision {number}"
            raise usage("Nothing was run, since there is no terminal to ask in.", hint)
        if revision is None:
            await confirm(f"Run revision {number} of the plan, with those commands?", "Nothing was run")
        plan = await starting(client, order, ApprovePlan(plan.id, number, wanted, override))
        return await see_plan_out(client, plan, format, detach=flags.detach)

    return invoke(work, result_json(format, NO_TASK))
