"""`splashdeck resume` and `verify`: go round the loop again with work that exists."""

import contextlib

from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.races import GetRace
from splashdeck.api.commands.sessions import GetSession
from splashdeck.api.commands.tasks import CreateTask, GetTask, ResumeTask, Verify
from splashdeck.api.consents import project_of
from splashdeck.cli.follow import last_entry, result_json
from splashdeck.cli.inputs import Images, PromptFile, read_images, read_prompt
from splashdeck.cli.invoke import Format, Id, Json, OutputFormat, cancel_on_interrupt, chosen_format, invoke, policy_for
from splashdeck.cli.landing import Keep
from splashdeck.cli.order import Order
from splashdeck.cli.output import err
from splashdeck.cli.preparing import Trust, settle_trust
from splashdeck.cli.progress import live_progress
from splashdeck.cli.task_view import NO_TASK
from splashdeck.cli.terms import Checks
from splashdeck.cli.watching import conclude, follow_task, naming, race_to_end
from splashdeck.model import exits
from splashdeck.model.problems import DeckError, usage
from splashdeck.model.sessions import Session
from splashdeck.model.story import contract_notes
from splashdeck.system.display import one_line


def resume(
    id: Id,
    prompt: str | None = None,
    /,
    *,
    file: PromptFile = None,
    image: Images = (),
    apply: bool = False,
    no_apply: bool = False,
    keep: Keep = False,
    detach: bool = False,
    output_format: OutputFormat = "text",
    json: Json = False,
) -> int:
    """Go on with a task, a plan or a race where it stopped early, or with a task on a further prompt.

    Parameters
    ----------
    prompt
        It renews the task's limits; `-` reads it from standard input.
    apply
        Land the work if it passes.
    no_apply
        Do not land it, though that was asked for before it stopped.
    detach
        Print the task's id, and leave it running.
    """
    format = chosen_format(output_format, json=json)
    attended = policy_for(None, "edit", attended=not detach).ask

    async def work(client: Client) -> int:
        text = None if prompt is None and file is None else read_prompt(prompt, file)
        if apply and no_apply:
            raise usage("--apply does not go with --no-apply.", "Leave one out.")
        command = ResumeTask(id, False if no_apply else apply or None, attended, text, read_images(image), keep)
        return await go_on(client, command, format, detach=detach)

    return invoke(work, result_json(format, NO_TASK))


def require_only_prompt(order: Order, *, named_folder: bool, named_grants: bool) -> None:
    """For `run --resume`, whose task has its terms already."""
    wanted, usual = order.wanted, CreateTask("", "", "", ())
    given = {
        "--verify or --hidden-check": wanted.checks or wanted.hidden,
        "--agent or --attempts": order.agents != (None,),
        "--path": wanted.allowed,
        "--repo or --base": named_folder or wanted.base,
        "--include-changes or --exclude-changes": order.changes,
        "--in-place": wanted.in_place,
        "--allow, --mode or a tool": named_grants or wanted.policy.tools,
        "--no-sandbox or --no-network": wanted.isolation != usual.isolation,
        "a limit": wanted.limits != usual.limits,
        "--tier, --model, --stage or --accept": wanted.pipeline != usual.pipeline,
        "--trust, --dry-run or --no-history": order.trust or order.dry_run or order.no_history,
    }
    for flags in (flags for flags, is_given in given.items() if is_given):
        message = f"A task keeps its contract, so --resume does not go with {flags}."
        raise usage(message, "Leave that out, or start a new task.")


async def go_on(client: Client, command: ResumeTask, format: Format, *, detach: bool, pr: bool = False) -> int:
    after = await last_entry(client, command.id)
    if command.prompt is None and not command.attachments and (race := await _cut_off_race(client, command.id)):
        return await _go_on_racing(client, replace(command, id=race), format, detach=detach, pr=pr)
    task = await client.call(command)
    if not detach:
        with cancel_on_interrupt(client, task.id):
            task = await follow_task(client, task, format, ask=command.attended, after=after)
    return await conclude(client, task, format, detach=detach, pr=pr)


async def _cut_off_race(client: Client, id: str) -> str | None:
    with contextlib.suppress(DeckError):
        race = await client.call(GetRace(id))
        return race.id if race.is_cut_off and race.id.startswith(id.strip().lower()) else None
    return None


async def _go_on_racing(client: Client, command: ResumeTask, format: Format, *, detach: bool, pr: bool) -> int:
    # One terminal cannot put several agents' questions at once.
    task, race = await client.call(replace(command, attended=False)), await client.call(GetRace(command.id))
    if not detach:
        with cancel_on_interrupt(client, race.id):
            race, task = await race_to_end(client, race, task, format)
    code = await conclude(client, task, format, detach=detach, pr=pr)
    return exits.INTERRUPTED if race.state == "cancelled" else code


def verify(id: Id, /, *, verify: Checks = (), trust: Trust = False, json: Json = False) -> int:
    """Run the checks again on a task's or a session's present files."""
    format: Format = "json" if json else "text"

    async def work(client: Client) -> int:
        await settle_trust(client, (await project_of(client, await _session_of(client, id))).folder, trust=trust)
        task = await client.call(Verify(id, verify or None))
        if not task.is_running:
            err.line((f"Task {task.id}: nothing is new since it landed", "cyan"))
        elif task.contract.checks and task.contract.source != "named":
            err.line((one_line(contract_notes(task.contract)[0]), "dim"))
        with naming(client, task), cancel_on_interrupt(client, task.id), live_progress(client, [task], format):
            task = await client.call(GetTask(task.id, wait=True))
        return await conclude(client, task, format)

    return invoke(work, result_json(format, NO_TASK))


async def _session_of(client: Client, id: str) -> Session:
    try:
        return await client.call(GetSession(id))
    except DeckError:
        return await client.call(GetSession((await client.call(GetTask(id))).session))
