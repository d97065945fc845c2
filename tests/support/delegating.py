"""Delegating through the API, as `splashdeck mcp` does, and as a worker does with its token."""

import itertools

from splashdeck.api.client import open_client
from splashdeck.api.commands import delegations as api
from splashdeck.model.delegations import Start
from splashdeck.system.worker_access import WORKER_VARIABLE
from tests.support import steps as s
from tests.support.commands import problem_of
from tests.support.tasks import CHECK

_keys = itertools.count()


def as_host(world, start=None, **env):
    world.daemon()
    return open_client(world.data, world.env | env, host=start or Start(str(world.repo), str(world.repo)))


def access_of(worker):
    """What its latest process was given."""
    return worker.received("env")[-1]["env"].get(WORKER_VARIABLE)


def as_worker(world, access, **env):
    return open_client(world.data, world.env | env | {WORKER_VARIABLE: access})


def work(folder, **fields):
    return api.Delegate(
        **{"key": f"k{next(_keys)}", "folder": str(folder), "request": "Make it green", "checks": (CHECK,)} | fields
    )


def review(folder, **fields):
    return api.DelegateReview(**{"key": f"k{next(_keys)}", "folder": str(folder), "request": "Look closely"} | fields)


def finds(*findings, summary="Read it all."):
    return s.submit(summary=summary, findings=findings)


async def started(client, command):
    return (await client.call(command)).delegation.id


async def ended(client, command_or_id):
    id = command_or_id if isinstance(command_or_id, str) else await started(client, command_or_id)
    return await client.call(api.GetDelegation(id, wait=120))


async def refusal(client, command):
    return (await problem_of(client.call(command))).message
