"""`run --item`: a task on an issue or a pull request."""

import dataclasses

from msgspec.structs import replace

from splashdeck.api.client import Client
from splashdeck.api.commands.items import FetchHead, PrepareItem
from splashdeck.cli.asking import agrees, is_attended
from splashdeck.cli.order import Order, run_task
from splashdeck.cli.output import err
from splashdeck.model.github.items import WorkOn
from splashdeck.model.github.strangers import HELD_BACK
from splashdeck.model.problems import blocked, usage


async def run_item(client: Client, order: Order, name: str | None, *, trust_head: bool, is_alone: bool) -> int:
    """The request is always shown, and on a terminal it is sent only once the user agrees."""
    if name is None:
        raise usage("--trust-head is for a pull request.", "Name it with --item.")
    if not is_alone:
        raise usage("--item goes with none of --spec, --plan, --resume and --input-format.", "Leave one out.")
    wanted = order.wanted
    found = await client.call(PrepareItem(name, wanted.folder, wanted.request))
    item, head, pull = found.item, found.head, None
    if trust_head and not head:
        raise usage(f"{item.label} is an issue, so it has no head to trust.", "Leave out --trust-head.")
    if head:
        pull = await client.call(FetchHead(wanted.folder, item, head, trust_head))
    err.line(("Request", "bold"))
    err.block(found.request, "  ", "")
    if found.is_cut:
        err.line(("Parts of the description that GitHub's page hides are left out.", "dim"))
    if found.state != "open":
        err.line((f"{item.label} is {found.state}.", "yellow"))
    if pull and pull.stranger:
        err.line((HELD_BACK, "yellow"))
    if is_attended() and not order.dry_run and not await agrees((), "Send this to the agent?"):
        raise blocked("Nothing was started.", "To word it yourself, use Work on this in `splashdeck web`.")
    wanted = replace(wanted, request=found.request, on=WorkOn(item, found.title, pull))
    changes = order.changes or ("exclude" if pull else None)
    return await run_task(client, dataclasses.replace(order, wanted=wanted, changes=changes))
