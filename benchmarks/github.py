"""What it costs at GitHub to load the triage page, counted by the stand-in behind the real `gh`."""

import asyncio
import os
from unittest import mock

from benchmarks.harness import table, world_in
from splashdeck.api.commands import github as api
from tests.support.hub.server import QUOTA, serving
from tests.support.hub.triage import about
from tests.support.inbox import all_repositories, handlers, load_feeds, load_the_rest

REPOSITORIES, MOST_REQUESTS = 200, 25


def fill(hub):
    for number in range(REPOSITORIES):
        name = f"owner{number % 7}/repository{number}"
        hub.commit(name, "Begin")
        for item in range(4):
            hub.issue(name, f"Issue {item}", **about(labels=["bug"]))
            hub.pull(name, f"Pull {item}", f"branch{item}", checks=[hub.check("tests", "SUCCESS")])


async def load(world, hub, row):
    def cost():
        points = sum(call.cost for call in hub.calls)
        text = f"{len(hub.calls)} requests, {points} points ({points / QUOTA:.1%} of an hour's)"
        hub.calls.clear()
        return text

    async with handlers(world) as call:
        opening = await call(api.OpenInbox())
        rows, requests = sum(len(page.rows) for page in opening.feeds), len(hub.calls)
        row(
            "Requests before the first rows", f"{requests}, for {rows} rows", target="1", met=requests == 1 and rows > 0
        )
        pages, _ = await load_the_rest(call, opening)
        assert sum(len(page.rows) for page in pages) == 8 * REPOSITORIES
        is_met = len(hub.calls) <= MOST_REQUESTS
        name = f"{REPOSITORIES} repositories: the list, issues, pull requests and Needs me"
        row(name, cost(), target=f"at most {MOST_REQUESTS} requests", met=is_met)
        names = await all_repositories(call, opening.catalogue)
        for feed in ("branches", "activity"):
            assert all(page.rows for page in await load_feeds(call, names, opening.catalogue.batch, feed))
            row(f"Their {feed}", cost())


def measure(world, row):
    with world_in(world.root) as inner, serving(inner.home, inner.env) as hub:
        fill(hub)
        with mock.patch.dict(os.environ, inner.env, clear=True):
            asyncio.run(load(inner, hub, row))


def main():
    with world_in(None) as world:
        measure(world, table("GitHub's inbox", "Measured"))
