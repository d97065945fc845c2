"""`splashdeck run`: its flags, and which way of working they ask for."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter
from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.tasks import ResumeTask
from splashdeck.cli.again import go_on, require_only_prompt
from splashdeck.cli.follow import result_json
from splashdeck.cli.inputs import FileIfAny, Images, PromptFile, read_images, read_prompt
from splashdeck.cli.invoke import (
    Json,
    NoHistory,
    OutputFormat,
    PromptIfAny,
    chosen_format,
    invoke,
)
from splashdeck.cli.offers import work_ids
from splashdeck.cli.order import Order, run_task
from splashdeck.cli.piped import run_piped
from splashdeck.cli.races import (
    AgentIds,
    Attempts,
    Judge,
    entrants_of,
)
from splashdeck.cli.stages import Critic, hand_of
from splashdeck.cli.task_flags import NO_FLAGS, TaskFlags
from splashdeck.cli.task_view import NO_TASK
from splashdeck.cli.tools import ListTools, ModeFlag, Only, Without, no_prompt, print_tools, tool_terms
from splashdeck.model.problems import usage
from splashdeck.system.far import daemons_path


def run(
    prompt: PromptIfAny = None,
    /,
    *,
    file: PromptFile = None,
    image: Images = (),
    input_format: Literal["text", "stream-json"] = "text",
    resume: Annotated[str | None, Parameter(metavar="ID", completer=work_ids)] = None,
    item: Annotated[str | None, Parameter(metavar="ITEM")] = None,
    trust_head: bool = False,
    in_place: bool = False,
    plan: FileIfAny = None,
    spec: bool = False,
    critic: Critic = None,
    agent: AgentIds = (),
    attempts: Attempts = 1,
    judge: Judge = None,
    repo: Path | None = None,
    flags: TaskFlags = NO_FLAGS,
    pr: bool = False,
    dry_run: bool = False,
    mode: ModeFlag = None,
    tool: Only = (),
    no_tool: Without = (),
    list_tools: ListTools = False,
    no_history: NoHistory = False,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Have an agent do a task in a worktree, and check its work.

    It exits with 0 only if the checks pass. Your own files change only when the work lands, as with --apply.

    Parameters
    ----------
    input_format
        With `stream-json`, standard input has a JSON line for each prompt.
    resume
        Go on with this task: where it stopped, or with PROMPT.
    item
        Work on this issue or pull request: its address, owner/name#N, or N. PROMPT then says what to do about it.
    trust_head
        Treat the commits of a stranger's pull request as your own.
    in_place
        Work in the folder itself, and leave the changes there uncommitted.
    plan
        Run the tasks of this JSON file in place of a prompt; `-` reads it from standard input. Commands that take
        a task's id take the plan's.
    spec
        Have a plan drafted and critiqued, and stop for your review. `splashdeck plans` goes on from there.
    repo
        The project's folder; by default the present one.
    pr
        If the work passes, push it and open a pull request, or update the one that it has.
    dry_run
        Show the contract and who would work on it, and make nothing.
    """
    format = chosen_format(output_format, json=json)
    tools, detach = tool_terms(mode, tool, no_tool), flags.detach
    if list_tools:
        return print_tools(tools, json=format != "text")

    async def work(client: Client) -> int:
        if input_format != "text" and not (prompt is None and file is None):
            raise usage("With --input-format stream-json, prompts come as its lines.", "Leave out PROMPT, and --file.")
        agents = entrants_of(agent, attempts, judge)
        wanted = flags.task(daemons_path(repo or Path(), "--repo"), agents, attended=not detach)
        wanted = replace(
            wanted,
            request="" if prompt is None and file is None else read_prompt(prompt, file),
            policy=replace(wanted.policy, tools=tools),
            attachments=read_images(image),
            in_place=in_place,
        )
        order = Order(wanted, agents, judge, flags.changes(), format, flags.trust, detach, dry_run, no_history, pr)
        if pr and (spec or input_format != "text"):
            raise usage("--pr goes with neither --spec nor --input-format.", "Afterwards, run: splashdeck pr open ID")
        if spec and (plan is not None or resume is not None or input_format != "text"):
            raise usage("--spec goes with none of --plan, --resume and --input-format.", "Leave one out.")
        if critic is not None and not spec:
            raise usage("A critic reads a plan that is being drafted.", "Add --spec, or leave out --critic.")
        if item is not None or trust_head:
            from splashdeck.cli.items import run_item

            is_alone = not spec and plan is None and resume is None and input_format == "text"
            return await run_item(client, order, item, trust_head=trust_head, is_alone=is_alone)
        if plan is not None:
            from splashdeck.cli.plan_run import run_plan

            if resume is not None or input_format != "text":
                raise usage("--plan goes with neither --resume nor --input-format.", "To go on: splashdeck resume ID")
            return await run_plan(client, order, str(plan))
        if resume is not None:
            require_only_prompt(order, named_folder=repo is not None, named_grants=flags.allow is not None)
        if input_format != "text":
            return await run_piped(client, order, resume)
        if resume is not None:
            apply = False if pr else flags.apply or None
            further = ResumeTask(
                resume, apply, wanted.policy.ask, wanted.request or None, wanted.attachments, flags.keep
            )
            return await go_on(client, further, format, detach=detach, pr=pr)
        if not wanted.request:
            raise no_prompt()
        if spec:
            from splashdeck.cli.spec import run_spec

            return await run_spec(client, order, hand_of(critic))
        return await run_task(client, order)

    return invoke(work, result_json(format, NO_TASK), no_history=no_history)
