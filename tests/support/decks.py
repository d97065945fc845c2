"""The daemon's services, in the test's own process."""

import contextlib
from unittest import mock

from splashdeck.daemon.deck import Deck
from splashdeck.system.redaction import Redactor


@contextlib.asynccontextmanager
async def opened(world):
    world.data.prepare()
    with mock.patch("os.environ", world.env):
        deck = await Deck.open(world.data, Redactor())
        try:
            yield deck
        finally:
            await deck.stop_work()
            await deck.core.store.database.close()
