"""A plan's run on the command line: following it, and its nodes beside its task."""

from collections.abc import Mapping

import msgspec

from splashdeck.api.client import Client
from splashdeck.api.commands.plans import GetPlan
from splashdeck.api.commands.tasks import GetTask, ListTasks
from splashdeck.api.events import Event, PlanChanged, SessionChanged, TaskChanged
from splashdeck.cli.invoke import Format, cancel_on_interrupt
from splashdeck.cli.landing import show_queue
from splashdeck.cli.output import err, out
from splashdeck.cli.progress import live_progress, news_of
from splashdeck.cli.stream import NodeLine, StartLine, emit
from splashdeck.model.lines import status
from splashdeck.model.plan_contracts import title_of
from splashdeck.model.plan_endings import way_on
from splashdeck.model.plan_lines import NODE_HEADINGS, node_line, node_rows
from splashdeck.model.plans import WorkPlan
from splashdeck.model.tasks import Task
from splashdeck.model.words import duration, money
from splashdeck.system.display import one_line


async def follow_plan(client: Client, id: str, format: Format) -> WorkPlan:
    """Until it is over, and any landing that was asked for."""
    shown: dict[str, object] = {}
    tasks: dict[str, Task] = {}

    def see(event: Event) -> None:
        if isinstance(event, PlanChanged) and event.plan.id == id:
            for node in event.plan.nodes:
                is_news = node.state != "waiting" and (node.task or node.state != "running")
                if is_news and shown.get(node.id) != node.state:
                    shown[node.id] = node.state
                    if format == "stream-json":
                        emit(NodeLine(id, node))
                    else:
                        err.line(*node_line(node))
        elif isinstance(event, TaskChanged) and (task := event.task).is_node and task.plan == id:
            if format == "stream-json":
                for line in news_of(tasks.get(task.id, task), task, is_first=task.id not in tasks):
                    emit(line)
            tasks[task.id] = task
        elif isinstance(event, SessionChanged) and (session := event.session).worktree:
            item = session.attention if session.worktree.plan == id else None
            if item and item.entry is not None and shown.get(session.id) != item:
                shown[session.id] = item
                err.line((f"Session {session.id} asks, in the workbench: {one_line(item.text)}", "yellow"))

    whole = await client.call(GetTask(id))
    if format == "stream-json":
        emit(StartLine(whole.session, whole.agent, task=id))
    show_queue(client, id)
    with live_progress(client, [whole], format), cancel_on_interrupt(client, id):
        client.listeners.append(see)
        plan = await client.call(GetPlan(id))
        if not shown:
            see(PlanChanged(plan))
        return await client.call(GetPlan(id, wait=True))


async def plan_json(client: Client, task: Task) -> Mapping[str, object]:
    """What the JSON of a plan's whole gains."""
    if task.plan != task.id:
        return {}
    plan = await client.call(GetPlan(task.id))
    tasks = {one.id: one for one in await client.call(ListTasks(plan.id))}
    parts, nodes = {part.id: part for part in plan.blueprint.tasks}, []
    for node in plan.nodes:
        own, part = tasks.get(node.task or ""), parts[node.id]
        more = {"title": title_of(part), "depends_on": part.depends_on, "verdict": own.verdict if own else "unverified"}
        nodes.append({**msgspec.structs.asdict(node), **more, "agent": own and own.agent, "spent": own and own.spent})
    return {"plan_state": plan.state, "nodes": nodes, "spent": plan.spent}


async def print_nodes(client: Client, task: Task) -> None:
    if task.is_node:
        out.line((f"It is one task of plan {task.plan}.", "dim"))
    if task.plan != task.id:
        return
    plan = await client.call(GetPlan(task.id))
    spent = plan.spent
    used = [duration(spent.seconds), *([f"about {spent.tokens:,} tokens"] if spent.tokens else [])]
    used += [money(spent.cost, spent.currency)] if spent.cost else []
    out.line((f"Plan {plan.id}", "bold"), "  ", status(plan.state), (f"  {', '.join(used)}", "dim"))
    out.table(NODE_HEADINGS, node_rows(plan))
    out.lines(node_line(node) for node in plan.nodes if node.reason)
    out.line()


async def print_way_on(client: Client, task: Task) -> None:
    """A task's problem tells its own. With no history there is none."""
    if task.plan != task.id or task.is_running or task.problem or task.landing or client.server.single_run:
        return
    if (plan := await client.call(GetPlan(task.id))).successor:
        return
    if task.incomplete:
        out.block(way_on(plan), "", "")
    elif task.verdict == "failed":
        out.line(f"To give the failure to an agent, run: splashdeck resume {task.id}")
