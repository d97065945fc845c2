"""Decides when one login's requests go to one host: a few at once, none twice, and none against a limit."""

import asyncio
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from splashdeck.github.gh import Reply, Request, Sink, knows_host, send, signed_out
from splashdeck.github.refusals import Held, Refused, is_rate_limit, require_answer
from splashdeck.model.base import now
from splashdeck.model.github.access import Freshness, Quota, Urgency
from splashdeck.model.problems import DeckError

AT_ONCE = 4
CACHED_BYTES = 8 * 1024 * 1024
_FIRST_PAUSE, _LONGEST_PAUSE = timedelta(minutes=1), timedelta(minutes=30)
_LIMITED = "GitHub's rate limit has been reached."

Env = Mapping[str, str]


@dataclass(frozen=True)
class Known:
    reply: Reply
    freshness: Freshness

    def with_body(self, change: Callable[[bytes], bytes]) -> "Known":
        return replace(self, reply=replace(self.reply, body=change(self.reply.body)))


class Scheduler:
    def __init__(self, host: str, clock: Callable[[], datetime] = now) -> None:
        self.host = host
        self.clock = clock
        self.quotas: dict[str, Quota] = {}
        self._places = asyncio.Semaphore(AT_ONCE)
        self._known: dict[Request, Known] = {}
        """The one that was used last is last. Bodies are packed, as a page of runs is 400 kB of much the same."""
        self._under_way: dict[tuple[Request, Urgency], asyncio.Task[Known]] = {}
        self._paused_until = clock()
        self._pause = timedelta()
        self._is_chosen = False

    async def read(self, env: Env, request: Request, urgency: Urgency = "asked", max_age: float = 0) -> Known:
        """Where GitHub cannot be asked or is in trouble, this gives what it last said, with the reason."""
        known, key = self._known.get(request), (request, urgency)
        if known and self.clock() - known.freshness.at < timedelta(seconds=max_age):
            return known.with_body(zlib.decompress)
        if key not in self._under_way:
            self._under_way[key] = asyncio.create_task(self._refresh(env, request, urgency))
            self._under_way[key].add_done_callback(lambda _: self._under_way.pop(key))
        # Others may wait for it too, so it is not cancelled with this caller.
        await asyncio.wait([work := self._under_way[key]])
        return work.result()

    async def send(
        self, env: Env, request: Request, urgency: Urgency, etag: str = "", sink: Sink | None = None
    ) -> Reply:
        """Exactly one request: a write is never repeated, as a lost answer does not show that it failed."""
        resource = "graphql" if request.path == "graphql" else "core"
        async with self._places:
            self._require_room(resource, urgency)
            await self._require_chosen(env)
            reply = await send(self.host, env, request, etag, sink)
            self._note_quota(resource, reply)
            if is_rate_limit(reply, is_graph=resource == "graphql"):
                raise Held(_LIMITED, self._back_off(resource, reply))
        self._pause = timedelta()
        require_answer(self.host, reply, is_graph=resource == "graphql")
        return reply

    def hold(self) -> Held | None:
        """What is in the way of something that the user asks for now."""
        try:
            for resource in ("graphql", "core"):
                self._require_room(resource, "asked")
        except Held as held:
            return held
        return None

    def forget(self) -> None:
        """After a write, which may have changed anything, or when the login has changed."""
        self._known.clear()
        self._is_chosen = False

    def close(self) -> None:
        for work in self._under_way.values():
            work.cancel()

    async def _refresh(self, env: Env, request: Request, urgency: Urgency) -> Known:
        known = packed.with_body(zlib.decompress) if (packed := self._known.get(request)) else None
        try:
            etag = known.reply.headers.get("etag", "") if known and request.method == "GET" else ""
            reply = await self.send(env, request, urgency, etag)
        except DeckError as error:
            is_denied = isinstance(error, Refused) and error.status < 500
            if known is None or is_denied:
                self._known.pop(request, None)
                raise
            retry_at = error.until if isinstance(error, Held) else None
            return replace(known, freshness=Freshness(known.freshness.at, error.problem, retry_at))
        return self._keep(
            request, Known(known.reply if known and reply.status == 304 else reply, Freshness(self.clock()))
        )

    def _keep(self, request: Request, known: Known) -> Known:
        self._known.pop(request, None)
        self._known[request] = known.with_body(zlib.compress)
        size = sum(len(key.body) + len(each.reply.body) for key, each in self._known.items())
        while size > CACHED_BYTES:
            oldest = next(iter(self._known))
            size -= len(oldest.body) + len(self._known.pop(oldest).reply.body)
        return known

    async def _require_chosen(self, env: Env) -> None:
        """To ask costs a start of gh, so a yes is remembered."""
        if not (self._is_chosen or await knows_host(self.host, env)):
            raise signed_out(self.host)
        self._is_chosen = True

    def _require_room(self, resource: str, urgency: Urgency) -> None:
        at, quota = self.clock(), self.quotas.get(resource)
        if at < self._paused_until:
            raise Held(_LIMITED, self._paused_until)
        if quota and not quota.allows(urgency, at):
            kept = f"The last {quota.remaining} of your hourly quota at GitHub are left for your other tools."
            raise Held(kept if quota.remaining else _LIMITED, quota.resets)

    def _note_quota(self, resource: str, reply: Reply) -> None:
        figures = [reply.headers.get(f"x-ratelimit-{name}", "") for name in ("limit", "remaining", "reset")]
        if all(figure.isdecimal() and len(figure) <= 10 for figure in figures):
            limit, remaining, reset = map(int, figures)
            self.quotas[resource] = Quota(resource, limit, remaining, datetime.fromtimestamp(reset, UTC))

    def _back_off(self, resource: str, reply: Reply) -> datetime:
        """GitHub's order: Retry-After, else the reset of a quota that is used up, else a minute, and then longer."""
        at, quota, after = self.clock(), self.quotas.get(resource), reply.headers.get("retry-after", "")
        if not after.isdecimal() and quota and not quota.remaining and quota.resets > at:
            return quota.resets
        if at >= self._paused_until:
            self._pause = min(2 * self._pause or _FIRST_PAUSE, _LONGEST_PAUSE)
            self._paused_until = at + (timedelta(seconds=int(after)) if after.isdecimal() else self._pause)
        return self._paused_until
