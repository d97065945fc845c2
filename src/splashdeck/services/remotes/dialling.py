"""One life of a link: one ssh, from its start to its end."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import NoReturn

import msgspec

from splashdeck.api import bridging
from splashdeck.api.bridging import News, Watch
from splashdeck.services.remotes.failures import Failures
from splashdeck.services.remotes.ssh import SAID
from splashdeck.system.background import until_one_ends
from splashdeck.system.channels import Channels, Junk
from splashdeck.system.jsonrpc import Closed
from splashdeck.system.processes import Child

OPENING_SECONDS = 40
_BANNER_BYTES = 256 * 1024
_ERROR_BYTES = 2000
_NEWS_BYTES_A_SECOND = 1024 * 1024
_NEWS_A_SECOND = 200
_NEWS: msgspec.json.Decoder[News] = msgspec.json.Decoder(News)


class Call:
    def __init__(self, failures: Failures, on_news: Callable[[News], None]) -> None:
        """`on_news` may raise to end the call."""
        self._failures, self._on_news = failures, on_news
        self._child: Child | None = None
        self._errors = b""
        self._heard = 0.0
        self.channels = Channels(lambda data: self._child.write(data) if self._child else None)

    async def hold(self, dial: Callable[[], Awaitable[Child]], *, start: bool) -> NoReturn:
        """Raises why it ended, once ssh is gone."""
        listening = None
        try:
            async with asyncio.timeout(OPENING_SECONDS) as opening:
                child = self._child = await dial()
                listening = asyncio.create_task(self._keep_errors(child))
                chunks = child.stdout()
                self.channels.feed(await self._after_banner(child, chunks, listening))
                await until_one_ends(self._watch(opening, start=start), self._read(chunks), self._ping())
            raise Closed
        except TimeoutError:
            raise self._failures.slow(OPENING_SECONDS, self._said) from None
        except Closed:
            raise self._failures.lost(self._said) from None
        except Junk as junk:
            raise self._failures.junk(str(junk)) from None
        finally:
            self.channels.end()
            await asyncio.shield(self._hang_up(listening))

    async def _hang_up(self, listening: asyncio.Task[None] | None) -> None:
        if self._child and listening:
            listening.cancel()
            await asyncio.wait([listening])
            await self._child.end()
            # A shared master holds the streams too, and may be stuck.
            await until_one_ends(self._child.release(), asyncio.sleep(2))

    @property
    def _said(self) -> str:
        return self._errors.decode(errors="replace").replace("\r", "").strip()

    async def _keep_errors(self, child: Child) -> None:
        async for chunk in child.stderr():
            self._errors = (self._errors + chunk)[-_ERROR_BYTES:]

    async def _after_banner(self, child: Child, chunks: AsyncIterator[bytes], listening: asyncio.Task[None]) -> bytes:
        banner = b""
        async for chunk in chunks:
            _, is_ready, rest = (banner := banner + chunk).partition(bridging.READY)
            if is_ready:
                return rest
            if len(banner) > _BANNER_BYTES:
                raise Junk(f"more than {_BANNER_BYTES >> 10} KiB at the login")
            if SAID.search(banner):
                break
        await asyncio.wait([listening], timeout=2)
        code = await child.end(grace=2)
        if said := SAID.search(banner):
            raise self._failures.of_script(said[1].decode(), said[2].decode(), self._said)
        raise self._failures.of_ssh(code, self._said)

    async def _read(self, chunks: AsyncIterator[bytes]) -> None:
        async for chunk in chunks:
            self._heard = time.monotonic()
            self.channels.feed(chunk)

    async def _ping(self) -> NoReturn:
        """ssh's own keep-alive is off by default, and says nothing of a shared master or of the bridge."""
        unanswered = 0
        while unanswered * bridging.PING_SECONDS < bridging.SILENT_SECONDS:
            sent = time.monotonic()
            self.channels.ping()
            await asyncio.sleep(bridging.PING_SECONDS)
            unanswered = 0 if self._heard >= sent else unanswered + 1
        raise self._failures.silent()

    async def _watch(self, opening: asyncio.Timeout, *, start: bool) -> NoReturn:
        channel = self.channels.open()
        await channel.send(msgspec.json.encode(Watch(start)))
        while True:
            message = await channel.receive(bridging.NEWS_BYTES)
            try:
                news = _NEWS.decode(message)
            except (msgspec.DecodeError, ValueError, RecursionError) as error:
                raise Junk(str(error)) from None
            self._on_news(news)
            opening.reschedule(None)
            # Every face is told of each, so a host must not set their pace.
            await asyncio.sleep(max(1 / _NEWS_A_SECOND, len(message) / _NEWS_BYTES_A_SECOND))
