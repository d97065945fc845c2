"""`run --plan`: reading the file, and running it or showing what that would do."""

from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.plans import ApprovePlan, PlanPreview, PreviewPlan, RunPlan
from splashdeck.api.commands.tasks import CreateTask, GetTask
from splashdeck.cli import output
from splashdeck.cli.follow import result_json
from splashdeck.cli.inputs import read_text
from splashdeck.cli.invoke import Format, cancel_on_interrupt, out_of_reach
from splashdeck.cli.order import Order
from splashdeck.cli.output import err, out
from splashdeck.cli.plan_view import follow_plan
from splashdeck.cli.preparing import making_worktree, settle_extensions
from splashdeck.cli.terms import show_terms
from splashdeck.cli.watching import conclude, naming
from splashdeck.model.plan_files import read_blueprint
from splashdeck.model.plans import Blueprint, WorkPlan
from splashdeck.model.problems import usage
from splashdeck.model.story import contract_terms
from splashdeck.model.tasks import AskedLimits
from splashdeck.system.display import one_line


async def run_plan(client: Client, order: Order, file: str) -> int:
    if order.wanted.request:
        raise usage("A plan has its own prompts.", "Leave out the prompt, or --plan.")
    if order.agents[1:]:
        raise usage("A plan cannot be a race.", "Give one --agent. A task of the plan may name its own `agent`.")
    blueprint = read_blueprint(text := read_text(file, "plan", "--plan"))
    # One terminal cannot put several agents' questions at once.
    policy = replace(order.wanted.policy, ask=False)
    if order.dry_run:
        found = await client.call(PreviewPlan(replace(order.wanted, policy=policy), text=text))
        return _print_preview(found, order.wanted.limits, order.format)
    wanted = replace(await settled_for(client, order, blueprint), policy=policy)
    plan = await starting(client, order, RunPlan(text, wanted))
    return await see_plan_out(client, plan, order.format, detach=order.detach, no_history=order.no_history, pr=order.pr)


async def settled_for(client: Client, order: Order, blueprint: Blueprint) -> CreateTask:
    wanted = await order.settled(client)
    if agents := tuple(dict.fromkeys(task.agent for task in blueprint.tasks if task.agent)):
        await settle_extensions(client, wanted.folder, agents, trust=order.trust)
    return wanted


async def starting(client: Client, order: Order, command: RunPlan | ApprovePlan) -> WorkPlan:
    with cancel_on_interrupt(client, command.terms.key), making_worktree():
        plan = await client.call(command)
        show_terms((await client.call(GetTask(plan.id))).contract, order.changes)
    return plan


async def see_plan_out(
    client: Client, plan: WorkPlan, format: Format, *, detach: bool = False, no_history: bool = False, pr: bool = False
) -> int:
    """Follow a plan that has been started, and print its end. Gives the exit code."""
    if not detach:
        with naming(client, await client.call(GetTask(plan.id))):
            await follow_plan(client, plan.id, format)
    task = await client.call(GetTask(plan.id))
    if no_history and task.problem:
        task = replace(task, problem=out_of_reach(task.problem))
    return await conclude(client, task, format, detach=detach, pr=pr)


def _print_preview(found: PlanPreview, asked: AskedLimits, format: Format) -> int:
    if format != "text":
        fields = {"task": None, "state": "dry_run", "verdict": "unverified"}
        output.json(result_json(format, {**fields, "nodes": found.tasks, "contract": found.whole, "error": None}))
        return 0
    out.line(("Plan", "bold"), f" {one_line(found.blueprint.title)}, from commit {found.whole.base[:10]}")
    after = {task.id: ", ".join(task.depends_on) for task in found.blueprint.tasks}
    for task in found.tasks:
        out.line(
            (one_line(task.id), "bold"), f", by {task.agent}", f", after {after[task.id]}" if after[task.id] else ""
        )
        condition = ", if it passes on the base" if task.may_defer else ""
        checks = [f"Check{condition}: {check}" for check in task.checks]
        out.block("\n".join(checks or ["No check of its own, so it is checked only with the whole."]), "  ", "")
    if found.is_routed:
        out.line(("A task that names no agent is routed as it starts, so another worker may get it.", "dim"))
    out.line(("The whole", "bold"))
    terms = contract_terms(replace(found.whole, checks=found.checks, limits=found.limits, pipeline=None))[1:]
    out.block("\n".join(term.replace("At most:", "At most, for each task:") for term in terms), "  ", "")
    limits = {"--timeout": asked.seconds, "--max-tokens": asked.tokens, "--max-cost": asked.cost}
    if together := [flag for flag, limit in limits.items() if limit]:
        out.line(f"  For all the tasks together too: {', '.join(together)}.")
    if not (found.checks or found.whole.hidden):
        out.line(("  With no check, the verdict would be unverified.", "yellow"))
    err.line(("This was a dry run: nothing was made or spent.", "dim"))
    return 0
