"""What the flags of `run` come to, and the ordinary way to carry that out: as one task, or a race."""

from dataclasses import dataclass

from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.tasks import CreateTask, GetTask
from splashdeck.cli.dry_run import rehearse
from splashdeck.cli.invoke import Format, cancel_on_interrupt, out_of_reach
from splashdeck.cli.output import err
from splashdeck.cli.preparing import making_worktree, settle_extensions, settle_trust
from splashdeck.cli.races import start_race
from splashdeck.cli.terms import Changes, settle_terms, show_terms
from splashdeck.cli.watching import conclude, follow_task, race_to_end
from splashdeck.model import exits
from splashdeck.model.problems import usage
from splashdeck.model.tasks import Task


@dataclass(frozen=True)
class Order:
    wanted: CreateTask
    """Its request is empty where no prompt was given."""
    agents: tuple[str | None, ...]
    """Several make a race."""
    judge: str | None
    changes: Changes | None
    format: Format
    trust: bool
    detach: bool
    dry_run: bool
    no_history: bool
    pr: bool = False

    def __post_init__(self) -> None:
        if self.no_history and self.detach:
            raise usage("With --no-history, the task ends with this command.", "Leave out --detach, or --no-history.")
        if self.wanted.in_place and self.changes == "exclude":
            raise usage("Work in place begins with all that your folder holds.", "Leave out --exclude-changes.")
        if self.pr and (self.detach or self.wanted.apply or self.wanted.in_place):
            raise usage("--pr goes with none of --apply, --in-place and --detach.", "Leave one out.")
        if self.dry_run and self.trust:
            raise usage("A dry run changes nothing, so it cannot trust a file.", "Leave out --trust, or --dry-run.")

    async def settled(self, client: Client) -> CreateTask:
        """With trust, consent and uncommitted changes settled, by asking where there is someone to ask."""
        await settle_trust(client, self.wanted.folder, trust=self.trust, needed=True)
        await settle_extensions(client, self.wanted.folder, self.agents, trust=self.trust)
        return await settle_terms(client, self.wanted, self.changes)


async def run_task(client: Client, order: Order) -> int:
    agents, format = order.agents, order.format
    if order.dry_run:
        return await rehearse(client, order.wanted, agents, format)
    wanted = await order.settled(client)
    with cancel_on_interrupt(client, wanted.key):
        with making_worktree():
            race = await start_race(client, wanted, agents, order.judge) if agents[1:] else None
            task = await client.call(GetTask(race.leader) if race else wanted)
        show_start(task, order)
        if race and not order.detach:
            race, task = await race_to_end(client, race, task, format)
        elif not order.detach:
            task = await follow_task(client, task, format, ask=wanted.policy.ask)
    if order.no_history and task.problem:
        task = replace(task, problem=out_of_reach(task.problem))
    code = await conclude(client, task, format, detach=order.detach, pr=order.pr)
    return exits.INTERRUPTED if race and race.state == "cancelled" else code


def show_start(task: Task, order: Order) -> None:
    show_terms(task.contract, order.changes)
    if task.contract.routed:
        err.line((f"Routed to {task.contract.agent}. For why, run: splashdeck explain {task.id}", "dim"))
