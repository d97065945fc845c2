"""Asks for what the triage page asks for, in its order."""

import asyncio
import contextlib

from splashdeck.api.commands import github as api
from splashdeck.daemon.caller import Caller
from splashdeck.daemon.handlers import all_handlers
from splashdeck.model.github.rows import FeedCursor
from tests.support.decks import opened


@contextlib.asynccontextmanager
async def handlers(world, clock=None):
    """Gives a `call` like a client's, with the daemon's services in this process."""
    caller = Caller(None, lambda event: None)
    caller.env = world.env
    async with opened(world) as deck:
        deck.github.clock = clock or deck.github.clock
        yield lambda command: all_handlers()[type(command)](deck, command, caller)


def cursors(names, *feeds):
    return tuple(FeedCursor(name, feed) for name in names for feed in feeds or ("issues", "pulls"))


async def all_repositories(call, page):
    names = [each.name for each in page.repositories]
    while page.after:
        page = await call(api.ListRepositories(page.after))
        names += [each.name for each in page.repositories]
    return names


async def load_feeds(call, names, batch, *feeds):
    asked = [call(api.LoadFeeds(cursors(names[at : at + batch], *feeds))) for at in range(0, len(names), batch)]
    return [page for pages in await asyncio.gather(*asked) for page in pages]


async def load_the_rest(call, opening):
    """All first pages of issues and pull requests, and Needs me."""
    await call(api.GetGitHubStatus())
    loaded = {page.repository for page in opening.feeds}
    names = [name for name in await all_repositories(call, opening.catalogue) if name not in loaded]
    await call(api.ListLinks(opening.login))
    pages = await load_feeds(call, names, opening.catalogue.batch)
    return [*opening.feeds, *pages], await call(api.ListNeedsMe())
